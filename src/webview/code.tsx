import { diffArrays } from 'diff';
import type { JSX } from 'preact';
import { showControls, splitLines } from '../base/text';

interface Line {
  text: string;
  gutter?: string | number;
  change?: 'added' | 'removed';
}

/** Lines wrap, so that nothing needs scrolling sideways. */
function Lines({ lines }: { lines: Line[] }): JSX.Element {
  const indents = lines.filter(({ text }) => text.trim()).map(({ text }) => text.search(/[^ \t]/));
  const sharedIndent = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return (
    <div class="code">
      {lines.map(({ text, gutter, change }) => (
        <div class="line" data-change={change}>
          <span class="gutter" aria-hidden="true">
            {gutter}
          </span>
          {change && <span class="spoken">{change}: </span>}
          <code>{showControls(text.slice(sharedIndent))}</code>
        </div>
      ))}
    </div>
  );
}

export function Quote({ code, firstLine }: { code: string; firstLine?: number }): JSX.Element {
  const lines = splitLines(code).map((text, index) => ({ text, gutter: firstLine && firstLine + index }));
  return <Lines lines={lines} />;
}

/** What a program printed. Long output scrolls, so it takes the keyboard's focus. */
export function Output({ text, label }: { text: string; label: string }): JSX.Element {
  return (
    <div class="output" tabIndex={0} role="group" aria-label={label}>
      <Quote code={text.trimEnd() || '(no output)'} />
    </div>
  );
}

export function Diff({ original, replacement }: { original: string; replacement: string }): JSX.Element {
  const lines = diffArrays(splitLines(original), splitLines(replacement)).flatMap(
    ({ value, added, removed }) =>
      value.map((text): Line => {
        if (added) return { text, gutter: '+', change: 'added' };
        return removed ? { text, gutter: '−', change: 'removed' } : { text };
      }),
  );
  return <Lines lines={lines} />;
}
