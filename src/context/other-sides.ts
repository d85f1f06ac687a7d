import { flatMapInSteps, heedCancel } from '../base/cancellable';
import { remember, unique } from '../base/collections';
import { isProse, isTest } from '../change/file-kinds';
import { isSearchable } from './code/names';
import { rowsWithLines, someRows } from './diff-rows';
import { sizeOf, type Piece } from './partition';

// A change that is split must not split a contract: a name that changed lines of two parts share.

/** A name in more changed files than this is vocabulary, not a contract. */
const MAX_FILES = 6;
const ROWS_AROUND = 10;
const MAX_ROWS_PER_NAME = 3;

/** For each part, the rows of other parts that use its rarest names, within `chars`. */
export async function otherSides(parts: Piece[][], chars: number): Promise<Piece[][]> {
  if (parts.length < 2) return parts.map(() => []);
  const uses = new Map<string, [Piece, number[]][]>();
  const namesIn = new Map<Piece, Set<string>>();
  for (const piece of parts.flat().filter(({ file }) => !isProse(file.path) && !isTest(file.path))) {
    await heedCancel();
    for (const [row, { text, isChanged }] of rowsWithLines(piece.rows).entries()) {
      for (const name of isChanged ? namesOn(text) : []) {
        remember(namesIn, piece, () => new Set<string>()).add(name);
        const users = uses.get(name);
        const [last, rows = []] = users?.at(-1) ?? [];
        if (!users) uses.set(name, [[piece, [row]]]);
        else if (last !== piece) users.push([piece, [row]]);
        else if (rows.length < MAX_ROWS_PER_NAME) rows.push(row);
      }
    }
  }

  return flatMapInSteps(parts, (own) => {
    const isOwn = new Set(own);
    const shared = unique(own.flatMap((piece) => [...(namesIn.get(piece) ?? [])]))
      .map((name) => uses.get(name) ?? [])
      .filter((users) => users.length <= MAX_FILES)
      .sort((a, b) => a.length - b.length);
    const shown = new Map<Piece, Set<number>>();
    let room = chars;
    for (const [piece, rows] of shared.flat().filter(([user]) => !isOwn.has(user))) {
      for (const row of rows) {
        const window = Array.from({ length: 2 * ROWS_AROUND + 1 }, (_, i) => row - ROWS_AROUND + i);
        const added = window.filter((i) => i in piece.rows && !shown.get(piece)?.has(i));
        const cost = sizeOf([{ ...piece, rows: added.map((i) => piece.rows[i] ?? '') }]);
        if (cost > room) continue;
        room -= cost;
        for (const i of added) remember(shown, piece, () => new Set<number>()).add(i);
      }
    }
    const sides = [...shown].map(([{ file, rows }, chosen]) => ({
      file,
      rows: someRows(rows, (i) => chosen.has(i)),
    }));
    return [sides];
  });
}

/** `amount_cents` in one language is `amountCents` in another. */
function namesOn(text: string): Set<string> {
  const words = text.slice(0, 500).match(/[A-Za-z]\w*/g) ?? [];
  return new Set(words.filter(isSearchable).map((word) => word.replaceAll('_', '').toLowerCase()));
}
