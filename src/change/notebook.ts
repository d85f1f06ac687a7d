import { findNodeAtLocation, parseTree, type Node, type ParseError } from 'jsonc-parser';
import type { Place } from '../base/place';
import { mapToPresent, type Anchor } from './mapping';

// A notebook is read as its cells. Each line keeps its number in the file, so a place means the same everywhere.

/** Stands for each line of outputs, metadata and JSON punctuation. */
export const NOT_A_CELL = '[ELIDED:notebook]';

const HEADER = /^# %% cell \d+, \w+$/;
/** A header without its number, which changes as cells come and go. */
const CELL = '# %% cell';
const BREAK = ' ⏎ ';
/** Ends a part of a cell's source that the next part continues. */
const RUNS_ON = ' [no line break]';

/** The source of each cell under a header, unescaped. Undefined for a text that is not a whole notebook. */
export function cellsOf(lines: string[]): string[] | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(lines.join('\n'), errors, { disallowComments: true });
  const cells = root && findNodeAtLocation(root, ['cells'])?.children;
  if (!cells || errors.length > 0) return undefined;

  const view = lines.map((): string[] => []);
  let line = 0;
  let end = lines[0]?.length ?? 0;
  // Nodes come in the order of the text.
  const put = ({ offset }: Node, text: string): void => {
    while (offset > end) end += 1 + (lines[++line]?.length ?? Infinity);
    view[line]?.push(text);
  };
  for (const [i, cell] of cells.entries()) {
    const [kind, source] = ['cell_type', 'source'].map((key) => findNodeAtLocation(cell, [key]));
    // On the line of its type where that comes first, so that a new type shows as a change.
    put(
      kind && kind.offset < (source?.offset ?? Infinity) ? kind : cell,
      `# %% cell ${i + 1}, ${/^\w+$/.exec(String(kind?.value))?.[0] ?? 'code'}`,
    );
    const parts = source?.children ?? (source ? [source] : []);
    for (const part of parts) {
      const text = String(part.value);
      put(part, text.endsWith('\n') || part === parts.at(-1) ? text.replace(/\r?\n$/, '') : text + RUNS_ON);
    }
  }
  // Some programs write a whole cell, or a whole notebook, on one line.
  return view.map((parts) => (parts.length > 0 ? parts.join('\n').replace(/\r?\n/g, BREAK) : NOT_A_CELL));
}

/** Which of a notebook's present cells holds some lines of a text that `cellsOf` made, and those lines in it. */
export function inCells(
  reviewed: string[],
  place: Place,
  excerpt: string,
  present: string[][],
): { cell: number; anchor: Anchor } | undefined {
  const rows = reviewed.flatMap((line, i) =>
    line === NOT_A_CELL
      ? []
      : line.split(BREAK).map((text) => ({ number: i + 1, text: text.replace(HEADER, CELL) })),
  );
  const own = [...rows.keys()].filter((i) => rows[i]?.text !== CELL && isWithin(rows[i]?.number ?? 0, place));
  const [quoted = ''] = excerpt.trim().replaceAll(BREAK, '\n').split('\n');
  // An output has no line of its own, so its cell's first line stands for it.
  const first =
    own.find((i) => rows[i]?.text.includes(quoted.trim())) ??
    own[0] ??
    rows.findLastIndex(({ number, text }) => text === CELL && number <= place.start) + 1;

  const text = rows.map((row) => row.text);
  const now = present.flatMap((lines) => [CELL, ...lines]);
  const mapped = mapToPresent({ text, place: { ...place, start: first + 1, end: first + 1 } }, now);
  if (mapped.lines === 'lost' || mapped.lines === 'removed') return undefined;

  const header = text.lastIndexOf(CELL, first);
  const next = text.indexOf(CELL, header + 1);
  const lines = text.slice(header + 1, next < 0 ? undefined : next);
  const start = Math.max(1, first - header);
  const end = Math.max(start, Math.min(lines.length, start + place.end - (rows[first]?.number ?? place.end)));
  return {
    cell: Math.max(0, now.slice(0, mapped.place.start).filter((line) => line === CELL).length - 1),
    anchor: { text: lines, place: { ...place, start, end } },
  };
}

const isWithin = (line: number, { start, end }: Place): boolean => start <= line && line <= end;
