import { truncate } from '../base/text';
import { inline } from '../report/markdown-text';

const ZERO_WIDTH = '\u200b';

/** What makes a forge act: a mention, a reference that a closing keyword could use, a hidden marker. */
const ACTIVE = /[@＠](?=\S)|[#!](?=\d)|\bGH(?=-\d)/gi;

/** A model's or a person's text as one line that notifies nobody, closes nothing and commands nothing. */
export function words(text: string, most = 1000): string {
  const parts = inline(truncate(text, most)).split('`');
  const quiet = parts.map((part, i) => (i % 2 === 0 ? part.replace(ACTIVE, `$&${ZERO_WIDTH}`) : part));
  // GitLab takes a line that starts with a slash for a command.
  return withoutMarkers(quiet.join('`')).replace(/^\//, '\\/');
}

export function withoutMarkers(text: string): string {
  return text.replace(/<(?=!--\s*review-deep)/g, `<${ZERO_WIDTH}`);
}

/** An account's name, which is not notified. */
export const nameOf = (user: string): string => words(`\`${user.replaceAll('`', '')}\``);
