import { REDACTED } from '../base/text';
import { changedPaths } from '../change/change';
import { isContinuation } from '../change/scope';
import { quotedCode } from '../findings/claim';
import { evidenceFor, type Finding } from '../findings/finding';
import { SearchableText } from '../findings/quotes';
import type { Earlier } from './earlier';
import type { Entry } from './ledger';
import { isOfTheBranch, readsLater } from './lines';
import { moved } from './moved';
import type { Found, Present } from './present';
import { hasOwnLines, isBack, whereNow } from './where';

// What this review owes one earlier finding.

/** A finding of the ledger. */
export interface Known {
  finding: Finding;
  entry: Entry;
  /** It is on this review's line. */
  isOwn: boolean;
  /** The last complete review there, or a later one, had it. */
  isRecent: boolean;
}

/** With `detected`, the local checks ran, and speak for themselves where they can see. */
export async function followOpen(
  known: Known,
  present: Present,
  detected: boolean,
): Promise<Earlier | undefined> {
  const { finding, entry, isOwn, isRecent } = known;
  const { severity, finder } = finding;
  const { kind } = present.snapshot.scope;
  const isOwnBlock = isOwn && severity === 'Block';
  const goesOn = isContinuation({ kind });
  // These reviews answer for every Block of their branch, whose file may have been renamed since.
  const isSought =
    isRecent || isAtWork(finding, present) || (isOwnBlock && (goesOn || ['branch', 'all'].includes(kind)));
  const found = isSought && (await whereNow(finding, entry, present));
  if (!found) return undefined;

  // A review answers for its own change, for what the last one left if it continues that, and for uncommitted Blocks.
  const isIntact = found.lines === 'same';
  const { inChange, isUncommitted, isEdited, isGone } = await standingOf(known, found, present);
  // A review of other work has passed it by, and that work may have mended it.
  const isOverdue =
    goesOn && !isRecent && isOwnBlock && !entry.resolved && (await isStillThere(known, found, present));
  const isContinued = (goesOn && isRecent) || isOverdue;
  const inReach = inChange || isContinued || (isOwnBlock && isUncommitted);
  const isAsChecked = isIntact && !isOverdue;
  // Another line's finding, or a resolved one, counts only where its very lines are under review.
  const isNew = !isOwn || entry.resolved !== undefined;
  if (isNew && !(inReach && (isOwn || isIntact) && (await isBack(finding, entry, found, present))))
    return undefined;

  // Nothing has been committed since, so what is neither in the change nor uncommitted was taken back.
  const { rulesCommit, baseCommit } = present.snapshot;
  const isTakenBack =
    !inReach &&
    !isUncommitted &&
    isEdited &&
    entry.base === (rulesCommit ?? baseCommit) &&
    !entry.predatesBase &&
    (!isIntact || !isAtWork(finding, present));
  const now = await moved(finding, found, entry.texts, present);

  let due: Earlier['due'] = 'verify';
  if (isGone || isTakenBack) due = 'resolve';
  else if (!inReach || (!isOwn && severity !== 'Block')) due = 'nothing';
  else if (changedPaths(present.context.change).length === 0 && isAsChecked) due = 'keep';
  else if (finder.source === 'detector')
    due = dueOfLocalCheck(
      now,
      isIntact,
      detected && !isContinued && (await isInSight(now, inChange, present)),
    );
  else if (severity === 'FYI') due = 'nothing';
  // Only a lockfile or a name has changed, so there is nothing to ask a verifier.
  else if (present.context.partitions.length === 0 && isAsChecked) due = 'keep';
  // A pull request has one verdict for all of its pushes.
  else if (severity === 'Nit' && !isEdited && kind === 'pushed') due = 'keep';
  else if (severity === 'Nit' && !isEdited && finder.source !== 'carried') due = 'list';

  const livesElsewhere = isOwn && (await livesOnDisk(known, isIntact, present));
  if (livesElsewhere && due === 'resolve') due = 'nothing';
  if (due === 'nothing' && !isIntact) return undefined;
  const isLost = due === 'verify' && hasOwnLines(finding) && now.quote.code === '';
  const status = isLost
    ? ({ is: 'unverified', reason: 'Its code has changed.', awaits: 'quote' } as const)
    : now.status;
  const hasTwins = isLost && new SearchableText(found.text ?? []).find(now.quote.excerpt).length > 1;
  const hasMoved = found.place.file !== finding.place.file;
  return { finding: { ...now, status }, due, isIntact, hasTwins, hasMoved, livesElsewhere, isNew };
}

function filesOf(finding: Finding): string[] {
  return [finding, ...evidenceFor(finding)].map(({ place }) => place.file);
}

export function isAtWork(finding: Finding, present: Present): boolean {
  return filesOf(finding).some((file) => present.isAtWork(file));
}

/** Its lines are as they were, or were committed and have been edited since. Stashed ones may look edited too. */
async function isStillThere(
  { finding, entry }: Known,
  { lines, text }: Found,
  present: Present,
): Promise<boolean> {
  if (!text || lines === 'removed') return false;
  return lines === 'same' || wasCommitted(finding, entry, present);
}

function wasCommitted(finding: Finding, { base }: Entry, present: Present): Promise<boolean> {
  return present.wasCommittedSince(
    base,
    finding.place.file,
    finding.kind === 'code' ? quotedCode(finding) : '',
  );
}

/** How a finding's code stands to the change and to the last commit. */
async function standingOf(
  { finding, entry }: Known,
  found: Found,
  present: Present,
): Promise<Record<'inChange' | 'isUncommitted' | 'isEdited' | 'isGone', boolean>> {
  const { file } = found.place;
  const isPlaced = hasOwnLines(finding) && found.text !== undefined && found.lines !== 'lost';
  // Without lines of its own to look for in the last commit, its file's history must tell.
  const isCommitted = !isPlaced && (await wasCommitted(finding, entry, present));
  const evidence = await Promise.all(
    evidenceFor(finding).map(({ place, excerpt }) =>
      present.find({ place, code: excerpt }, entry.texts[place.file]),
    ),
  );
  const edits = await Promise.all(
    filesOf(finding)
      .filter((path) => path in entry.texts)
      .map(async (path) => !(await present.isUnedited(path, entry.texts[path]))),
  );
  return {
    inChange: [found, ...evidence].some((one) => one && present.isInChange(one, isCommitted)),
    isUncommitted: isPlaced
      ? await present.isUncommitted(found.place)
      : !isCommitted && present.uncommitted.has(file),
    isEdited: found.lines !== 'same' || edits.includes(true),
    // Code that an earlier commit took away may have been moved, which only a review of that commit can tell.
    isGone: found.lines === 'removed' && (!isCommitted || present.isAtWork(file)),
  };
}

/** A finding in unstaged lines is not gone because the staged text lacks them. */
async function livesOnDisk({ finding, entry }: Known, isIntact: boolean, present: Present): Promise<boolean> {
  const { kind } = present.snapshot.scope;
  if (readsLater(entry.scope, kind)) return present.differOnDisk(filesOf(finding));
  const mayBeUnstaged =
    !isIntact && hasOwnLines(finding) && isOfTheBranch(kind) && readsLater('working', kind);
  return mayBeUnstaged && present.standsOnDisk(finding.place, entry.texts[finding.place.file]);
}

/** Whether a local check would find it again if it still held. A working review cannot see a staged cause. */
async function isInSight(finding: Finding, inChange: boolean, present: Present): Promise<boolean> {
  const { place, quote } = finding;
  if (!inChange && !present.sources.changeOf(place.file)) return false;
  return (
    present.sources.locate({ place, excerpt: quote.excerpt })?.inChange ||
    present.holdsAllOf(filesOf(finding))
  );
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
