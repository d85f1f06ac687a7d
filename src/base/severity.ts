/** Most severe first. */
export const SEVERITIES = ['Block', 'Nit', 'FYI'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const IMPACTS = ['critical', 'high', 'medium', 'low'] as const;

export const ACTIONABILITIES = ['auto-fix', 'needs-discussion', 'architectural'] as const;

/** A fixed list, because a finding's id and its dismissal depend on it. */
export const CATEGORIES = [
  'logic',
  'null-access',
  'error-handling',
  'concurrency',
  'resource-leak',
  'data-loss',
  'contract',
  'security',
  'performance',
  'missing-requirement',
  'test',
  'docs',
  'style',
  'design',
  'config',
  'other',
] as const;
export type Category = (typeof CATEGORIES)[number];

export function isMoreSevere(a: Severity, b: Severity): boolean {
  return SEVERITIES.indexOf(a) < SEVERITIES.indexOf(b);
}

export function atMost(severity: Severity, ceiling: Severity): Severity {
  return isMoreSevere(severity, ceiling) ? ceiling : severity;
}
