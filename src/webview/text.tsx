import type { JSX } from 'preact';
import { showControls, splitLines } from '../base/text';
import { dateOf } from '../report/timestamp';

/** Text that a model or a repository wrote. It only ever becomes text nodes; `backticks` mark code. */
export function Prose({ text }: { text: string }): JSX.Element {
  const parts = showControls(splitLines(text).join('\n')).split(/(?<!`)`([^`\n]+)`(?!`)/);
  return <span class="prose">{parts.map((part, index) => (index % 2 ? <code>{part}</code> : part))}</span>;
}

export function ProseList({ items }: { items: string[] }): JSX.Element {
  return (
    <ul class="bullets">
      {items.map((item) => (
        <li>
          <Prose text={item} />
        </li>
      ))}
    </ul>
  );
}

/** `not_found` and `NEEDS-WORK` as words. */
export function words(token: string): string {
  return token.replace(/[-_]/g, ' ').toLowerCase();
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function timeOf(timestamp: string): string {
  const date = dateOf(timestamp);
  return isNaN(date.getTime())
    ? timestamp
    : date.toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
}
