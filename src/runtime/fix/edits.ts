import { groupBy, unique } from '../../base/collections';
import { linesAt } from '../../base/place';
import { isSecretBearing } from '../../change/file-kinds';
import { compareLines } from '../../change/compare-lines';
import { mapToPresent } from '../../change/mapping';
import { isOpen, type Finding } from '../../findings/finding';
import { damageOf } from '../../findings/fix/damage';
import { flawOf, whyUnseen } from '../../findings/fix/flaws';
import { siteAt } from '../../findings/fix/site';

/** One replacement, as the fixer proposes it. */
export interface Replacement {
  finding_id: string;
  file: string;
  old_text: string;
  new_text: string;
}

/** A file's text as it was reviewed, and with the fixes. Line ends are `\n`. */
export interface FileFix {
  path: string;
  before: string;
  after: string;
}

export function isFixable(finding: Finding): boolean {
  const { confidence, fix, severity } = finding;
  return (
    isOpen(finding) && confidence === 'verified' && fix.actionability === 'auto-fix' && severity !== 'FYI'
  );
}

/** The only files that a finding's fix may touch. */
export function filesCitedBy(finding: Finding): string[] {
  return unique([finding, ...finding.related].map(({ place }) => place.file)).filter(
    (path) => !isSecretBearing(path),
  );
}

export interface GatedEdits {
  /** The cited files, with the accepted edits made. */
  texts: Map<string, string>;
  accepted: Replacement[];
  refused: { finding_id: string; reason: string }[];
}

/** Accepts each finding's edits whole or not at all. The prompt asks for the same, but only this enforces it. */
export async function gateEdits(
  edits: Replacement[],
  findings: Finding[],
  texts: Map<string, string>,
): Promise<GatedEdits> {
  const gated: GatedEdits = { texts, accepted: [], refused: [] };
  for (const [finding_id, own] of groupBy(edits, (edit) => edit.finding_id)) {
    const outcome = await tryEdits(
      own,
      findings.find(({ id }) => id === finding_id),
      gated.texts,
    );
    if (typeof outcome === 'string') gated.refused.push({ finding_id, reason: outcome });
    else {
      gated.texts = outcome;
      gated.accepted.push(...own);
    }
  }
  return gated;
}

/** The new texts, or why not. */
async function tryEdits(
  edits: Replacement[],
  finding: Finding | undefined,
  before: Map<string, string>,
): Promise<Map<string, string> | string> {
  if (!finding || !isFixable(finding)) return 'it is not an open, verified auto-fix finding';
  const texts = new Map(before);
  for (const { file, old_text, new_text } of edits) {
    const old = old_text.replaceAll('\r\n', '\n');
    const replacement = new_text.replaceAll('\r\n', '\n');
    const text = texts.get(file);
    if (text === undefined || !filesCitedBy(finding).includes(file))
      return `it edits ${file}, which the finding does not cite`;
    const unseen = whyUnseen(file, old + replacement);
    if (unseen) return unseen;
    if (!old || text.split(old).length !== 2)
      return `the text that it replaces is not in ${file} exactly once`;
    if (old === replacement) return 'it changes nothing';
    const flaw = flawInLines(file, text, old, replacement);
    if (flaw) return flaw;
    texts.set(
      file,
      text.replace(old, () => replacement),
    );
  }
  for (const file of unique(edits.map((edit) => edit.file))) {
    const damage = await damageOf(file, before.get(file) ?? '', texts.get(file) ?? '');
    if (damage) return damage;
  }
  return texts;
}

/** The fixer may replace a part of a line, so its edit is judged by the whole lines that it touches. */
function flawInLines(file: string, text: string, old: string, replacement: string): string | undefined {
  const start = text.slice(0, text.indexOf(old)).split('\n').length;
  const site = siteAt({ file, start, end: start + old.split('\n').length - 1 }, text.split('\n'));
  const rows = site.original
    .join('\n')
    .replace(old, () => replacement)
    .split('\n');
  // An edit that ends with a line end leaves the next line as it is.
  if (old.endsWith('\n') && rows.at(-1) === site.original.at(-1)) {
    rows.pop();
    site.below.unshift(...site.original.splice(-1));
  }
  return flawOf(rows, site);
}

/** The fix, made in a file's present text, which may differ from the reviewed one. Undefined when it no longer fits. */
export function fixedText({ path, before, after }: FileFix, present: string): string | undefined {
  // A file keeps its final line end, or its lack of one.
  const ending = before.endsWith('\n') ? '\n' : '';
  const reviewed = before.split('\n');
  const fixed = (after.replace(/\n$/, '') + ending).split('\n');
  const plain = present.split(/\r?\n/);
  const ends: string[] = present.match(/\r?\n/g) ?? [];
  const endAt = (index: number): string => ends[Math.max(0, index)] ?? ends.at(-1) ?? '\n';
  const lines = plain.map((text, i) => ({ text, end: endAt(i) }));
  const edits = [];
  for (const { oldStart, oldCount, newStart, newCount } of compareLines(reviewed, fixed)) {
    // Added lines replace nothing, so the lines on both sides of them must still be neighbours.
    const start = oldCount > 0 ? oldStart : Math.max(1, oldStart - 1);
    const place = { file: path, start, end: Math.min(reviewed.length, oldStart + Math.max(0, oldCount - 1)) };
    const now = mapToPresent({ place, text: reviewed }, plain);
    if (now.lines !== 'same' || linesAt(plain, now.place).join('\n') !== linesAt(reviewed, place).join('\n'))
      return undefined;
    const at = now.place.start - 1 + oldStart - start;
    // Each line ends as the one that it replaces, and a further one as the line above it.
    const added = fixed
      .slice(newStart - 1, newStart - 1 + newCount)
      .map((text, i) => ({ text, end: endAt(at + Math.min(i, oldCount - 1)) }));
    edits.push({ at, oldCount, added });
  }
  // From the end, so that one edit does not move the next.
  for (const { at, oldCount, added } of edits.sort((a, b) => b.at - a.at))
    lines.splice(at, oldCount, ...added);
  return lines.map(({ text, end }, i) => (i < lines.length - 1 ? text + end : text)).join('');
}
