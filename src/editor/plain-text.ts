import { oneLine, showControls } from '../base/text';

/** A notification turns `[text](command:…)` into a link, and a message can quote a file name or git. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** Text from a model or a file as one line for a label or a notification, where it makes no link and no `$(icon)`. */
export function plain(text: string): string {
  return withoutLinks(showControls(oneLine(text))).replaceAll('$(', '$\u200b(');
}
