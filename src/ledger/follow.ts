import { REDACTED } from '../base/text';
import { changedPaths } from '../change/change';
import { headersOf } from '../change/headers';
import { mapToPresent } from '../change/mapping';
import { evidenceFor, type Finding } from '../findings/finding';
import { Sources } from '../findings/quotes';
import { loadEvidence } from '../report/audit-finding';
import type { Earlier } from './earlier';
import type { Entry, Line } from './ledger';
import { readsLater } from './lines';
import { moved } from './moved';
import type { Found, Present } from './present';
import { nameOf } from './texts';

// Where one earlier finding is now, and what this review owes it.

/** A finding of the ledger. */
export interface Known {
  finding: Finding;
  entry: Entry;
  /** This review's line, if the entry is on it. */
  line?: Line;
}

/** With `detected`, the local checks ran, and speak for themselves where they can see. */
export async function followOpen(
  { finding, entry, line }: Known,
  present: Present,
  detected: boolean,
): Promise<Earlier | undefined> {
  const { snapshot, context } = present;
  const { severity, finder } = finding;
  const files = [finding, ...evidenceFor(finding)].map(({ place }) => place.file);
  const isOwn = line !== undefined;
  const isRecent = isOwn && entry.seen >= (line.baseline?.seen ?? 0);
  const isAtWork = files.some((file) => present.isAtWork(file));
  const found = (isRecent || isAtWork) && (await whereNow(finding, entry, present));
  if (!found) return undefined;

  // A review answers for its own change, for what the last one left if it continues that, and for uncommitted Blocks.
  const isIntact = found.lines === 'same';
  const evidence = await Promise.all(
    evidenceFor(finding).map(({ place, excerpt }) =>
      present.find({ place, code: excerpt }, entry.texts[place.file]),
    ),
  );
  const inChange = [found, ...evidence].some((one) => one && present.isInChange(one));
  const isContinued = isRecent && snapshot.scope.kind === 'since-last';
  const isUncommitted =
    hasOwnLines(finding) && found.lines !== 'lost'
      ? await present.isUncommitted(found.place)
      : present.uncommitted.has(found.place.file);
  const inReach = inChange || isContinued || (severity === 'Block' && isOwn && isUncommitted);
  // Another line's finding, or a resolved one, counts only where its very lines are under review.
  const isNew = !isOwn || entry.resolved !== undefined;
  if (isNew && !(isIntact && inReach && (await isUndone(finding, entry, found, present)))) return undefined;

  const textsNow = await Promise.all(files.map((file) => present.textOf(present.pathNow(file))));
  const isEdited =
    !isIntact ||
    files.some((file, i) => file in entry.texts && nameOf(textsNow[i] ?? []) !== entry.texts[file]);
  // Nothing has been committed since, so what is neither in the change nor uncommitted was taken back.
  const isTakenBack =
    !inReach &&
    !isUncommitted &&
    isEdited &&
    entry.base === (snapshot.rulesCommit ?? snapshot.baseCommit) &&
    (!isIntact || !isAtWork);
  const now = await moved(finding, found, entry.texts, present);

  let due: Earlier['due'] = 'verify';
  if (found.lines === 'removed' || isTakenBack) due = 'resolve';
  else if (!inReach || (!isOwn && severity !== 'Block')) due = 'nothing';
  else if (changedPaths(context.change).length === 0 && isIntact) due = 'keep';
  else if (finder.source === 'detector')
    due = dueOfLocalCheck(now, isIntact, detected && inChange && !isContinued);
  else if (severity === 'FYI') due = 'nothing';
  else if (severity === 'Nit' && !isEdited && finder.source !== 'carried') due = 'list';

  // A finding in unstaged lines is not gone because the staged text lacks them.
  const livesElsewhere =
    isOwn && readsLater(entry.scope, snapshot.scope.kind) && (await present.differOnDisk(files));
  if (livesElsewhere && due === 'resolve') due = 'nothing';
  if (due === 'nothing' && !isIntact) return undefined;
  const isLost = due === 'verify' && hasOwnLines(finding) && now.quote.code === '';
  const status = isLost
    ? ({ is: 'unverified', reason: 'Its code has changed.', awaits: 'quote' } as const)
    : now.status;
  return { finding: { ...now, status }, due, isIntact, livesElsewhere, isNew };
}

/** An absence, or removed code, is only put near what it is about. */
function hasOwnLines({ kind, quote }: Finding): boolean {
  return kind === 'code' && quote.side === 'new';
}

async function whereNow(finding: Finding, { texts }: Entry, present: Present): Promise<Found | undefined> {
  const { place, quote } = finding;
  const anchor = { place, code: quote.code, surroundings: quote.surroundings };
  const found = await present.find(anchor, texts[place.file]);
  if (found?.lines !== 'removed') return found;
  if (!hasOwnLines(finding)) return { ...found, lines: quote.code === '' && !found.text ? 'same' : 'lost' };
  // Code that left its file may have moved to another, and have been edited on the way. Then its block's header tells.
  const reviewed = (await present.earlierText(texts[place.file])) ?? [];
  const header = reviewed[(headersOf(reviewed, place.start).at(-1) ?? 0) - 1] ?? '';
  const [heir] = [header, quote.code].flatMap((code) =>
    present.context.change.files.filter(
      ({ path }) =>
        path !== found.place.file &&
        present.sources.occurrences(path, code).some(({ side, inChange }) => inChange && side === 'new'),
    ),
  );
  const there = heir && (await present.find(anchor, texts[place.file], heir.path));
  if (!there) return found;
  return there.lines === 'same' && !found.text ? there : { ...there, lines: 'lost' };
}

/** A secret or a conflict marker is wrong for as long as its line is there. Anything else may be mended elsewhere. */
function dueOfLocalCheck(
  { kind, pattern, quote, severity }: Finding,
  isIntact: boolean,
  isSeen: boolean,
): Earlier['due'] {
  if (isSeen) return 'resolve';
  if (kind === 'code' && !pattern) return isIntact || REDACTED.test(quote.code) ? 'keep' : 'resolve';
  return severity === 'FYI' ? 'nothing' : 'verify';
}

/** Whether anything that resolved a Block, whose lines are here again, has been taken back. */
async function isUndone(
  { place }: Finding,
  { texts, resolved }: Entry,
  { text = [] }: Found,
  present: Present,
): Promise<boolean> {
  if (!resolved) return true;
  const evidence = resolved.evidence.map(loadEvidence);
  const [confirmed, mended] = await Promise.all(
    [texts[place.file], resolved.text].map((name) => present.earlierText(name)),
  );
  const wasRewritten =
    confirmed && mended && mapToPresent({ place, text: confirmed }, mended).lines !== 'same';
  if (evidence.length === 0 || wasRewritten) return true;
  if (nameOf(text) === texts[place.file] && resolved.text !== texts[place.file]) return true;
  const sources = await Sources.of(
    present.context.change,
    evidence.map((one) => one.place),
  );
  return sources.check(evidence).length < evidence.length;
}
