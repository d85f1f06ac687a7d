// An audit file's name: `YYYY-MM-DDTHH-MM-SS`, in UTC.

export function timestampOf(date: Date): string {
  return date.toISOString().slice(0, 19).replaceAll(':', '-');
}

export function dateOf(timestamp: string): Date {
  return new Date(timestamp.replace(/T(\d\d)-(\d\d)-(\d\d)$/, 'T$1:$2:$3Z'));
}
