import { linesAt } from '../base/place';
import { squash } from '../base/text';
import { headersOf } from '../change/headers';
import { mapToPresent } from '../change/mapping';
import type { Finding } from '../findings/finding';
import { Sources } from '../findings/quotes';
import { holdsTheWords, resembles, wordsOf } from '../findings/same';
import { loadEvidence } from '../report/audit-finding';
import type { Entry } from './ledger';
import { readsLater } from './lines';
import type { Found, Present } from './present';
import { areBothOnDisk } from './renames';

// What has become of an earlier finding's code.

/** An absence, or removed code, is only put near what it is about. */
export function hasOwnLines({ kind, quote }: Finding): boolean {
  return kind === 'code' && quote.side === 'new';
}

export async function whereNow(
  finding: Finding,
  { texts, base, scope }: Pick<Entry, 'texts' | 'base' | 'scope'>,
  present: Present,
): Promise<Found | undefined> {
  const { place, quote } = finding;
  const anchor = { place, code: quote.code, surroundings: quote.surroundings };
  const found = await present.find(anchor, texts[place.file]);
  if (found?.lines !== 'removed') return found;
  if (!hasOwnLines(finding)) return { ...found, lines: quote.code === '' && !found.text ? 'same' : 'lost' };
  const reviewed = (await present.earlierText(texts[place.file], place.file)) ?? [];
  // A diff shows code that was moved and edited as removed. New lines with its words give it away.
  const old = new Set(reviewed.map(squash));
  const added = found.text?.filter((line) => !old.has(squash(line))) ?? [];
  if (resembles(added, quote.code, 1)) return { ...found, lines: 'lost' };

  const heir = await heirOf(finding, { reviewed, base }, found, present);
  const there = heir && heir !== found.place.file && (await present.find(anchor, texts[place.file], heir));
  if (!there) return found;
  // This review may see only a copy of code that was found in unstaged or uncommitted lines.
  const isCopy =
    readsLater(scope, present.snapshot.scope.kind) &&
    areBothOnDisk(present.snapshot.repository.root, place.file, heir) &&
    (await present.standsOnDisk(place, texts[place.file])) &&
    (await present.holdsOnDisk(heir, quote.code));
  if (isCopy) return found;
  return there.lines === 'same' && !found.text ? there : { ...there, lines: 'lost' };
}

/** The file that code may have moved to. */
async function heirOf(
  { place, quote, severity }: Finding,
  { reviewed, base }: { reviewed: string[]; base: string | null },
  found: Found,
  present: Present,
): Promise<string | undefined> {
  // A rename that is not staged leaves the same code, unchanged, under the file's old name.
  const isUnstaged = present.snapshot.scope.kind === 'staged' && !found.text && present.isOnDisk(place.file);
  const gainerOf = (code: string): string | undefined =>
    present.context.change.files
      .map(({ path }) => path)
      .filter((path) => path !== found.place.file)
      .find((path) =>
        present.sources
          .occurrences(path, code)
          .some(
            ({ side, inChange }) => side === 'new' && (inChange || (isUnstaged && !present.isOnDisk(path))),
          ),
      );
  // Its block's header tells where it went, even if it was edited on the way.
  const header = reviewed[(headersOf(reviewed, place.start).at(-1) ?? 0) - 1] ?? '';
  const heir = gainerOf(header) ?? gainerOf(quote.code);
  // If this change did not take a Block's code away, an earlier commit did, and may have moved it.
  const isInDiff = present.sources.occurrences(found.place.file, quote.code).length > 0;
  return heir || isInDiff || severity !== 'Block' ? heir : present.gainedSince(base, quote.code);
}

/** Whether a resolved Block's lines are here again, and anything that resolved it has been taken back. */
export async function isBack(
  { place, quote }: Finding,
  { texts, resolved }: Entry,
  found: Found,
  present: Present,
): Promise<boolean> {
  const { lines, text = [] } = found;
  const evidence = resolved?.evidence.map((one) => present.renamed(loadEvidence(one))) ?? [];
  // No verifier saw a fix, so it may only have been put aside, and edited since.
  if (resolved && evidence.length === 0 && lines === 'changed') {
    const now = linesAt(text, found.place);
    const committed = (await present.textOf(found.place.file, 'committed')) ?? [];
    const there = mapToPresent({ place: found.place, text }, committed);
    // The words that the committed lines have too say nothing.
    const old = wordsOf(there.lines === 'removed' ? '' : linesAt(committed, there.place).join('\n'));
    const own = [...wordsOf(quote.code)].filter((word) => !old.has(word)).join(' ');
    return resembles(now, quote.code) && holdsTheWords(now.join('\n'), own);
  }
  if (lines !== 'same' || !resolved) return lines === 'same';
  const [confirmed, mended] = await Promise.all(
    [texts[place.file], resolved.text].map((name) => present.earlierText(name, place.file)),
  );
  const wasRewritten =
    confirmed && mended && mapToPresent({ place, text: confirmed }, mended).lines !== 'same';
  if (evidence.length === 0 || wasRewritten) return true;
  const isAs = (name?: string): Promise<boolean> => present.isUnedited(place.file, name);
  if ((await isAs(texts[place.file])) && !(await isAs(resolved.text))) return true;
  const sources = await Sources.of(
    present.context.change,
    evidence.map((one) => one.place),
  );
  return !evidence.every((one) => sources.stillHolds(one));
}
