import { groupBy, unique } from '../../base/collections';
import { linesAt } from '../../base/place';
import { REDACTED } from '../../base/text';
import { isSecretBearing } from '../../change/file-kinds';
import { compareLines } from '../../change/compare-lines';
import { mapToPresent } from '../../change/mapping';
import { withSyntax } from '../../context/code/syntax';
import { isOpen, type Finding } from '../../findings/finding';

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
    else [gated.texts, gated.accepted] = [outcome, [...gated.accepted, ...own]];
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
  for (const { file, old_text: old, new_text: replacement } of edits) {
    const text = texts.get(file);
    if (text === undefined || !filesCitedBy(finding).includes(file))
      return `it edits ${file}, which the finding does not cite`;
    if (REDACTED.test(old + replacement)) return 'it touches a redacted secret';
    if (!old || text.split(old).length !== 2)
      return `the text that it replaces is not in ${file} exactly once`;
    if (old === replacement) return 'it changes nothing';
    texts.set(
      file,
      text.replace(old, () => replacement),
    );
  }
  for (const file of unique(edits.map((edit) => edit.file))) {
    // A file that the grammar could not read before proves nothing by failing now.
    if (!(await parses(file, texts.get(file) ?? '')) && (await parses(file, before.get(file) ?? '')))
      return `${file} would no longer parse`;
  }
  return texts;
}

async function parses(path: string, text: string): Promise<boolean> {
  if (/\.ya?ml$/.test(path))
    return (await import('yaml')).parseAllDocuments(text).every(({ errors }) => errors.length === 0);
  if (!path.endsWith('.json')) return (await withSyntax(path, text, (root) => !root.hasError)) ?? true;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The fix, made in a file's present text, which may differ from the reviewed one. Undefined when it no longer fits. */
export function fixedText({ path, before, after }: FileFix, present: string): string | undefined {
  const [reviewed, fixed, lines] = [before.split('\n'), after.split('\n'), present.split('\n')];
  const plain = lines.map((line) => line.replace(/\r$/, ''));
  const cr = present.includes('\r\n') ? '\r' : '';
  const edits = [];
  for (const { oldStart, oldCount, newStart, newCount } of compareLines(reviewed, fixed)) {
    // Added lines replace nothing, so the lines on both sides of them must still be neighbours.
    const start = oldCount > 0 ? oldStart : Math.max(1, oldStart - 1);
    const place = { file: path, start, end: Math.min(reviewed.length, oldStart + Math.max(0, oldCount - 1)) };
    const now = mapToPresent({ place, text: reviewed }, plain);
    if (now.lines !== 'same' || linesAt(plain, now.place).join('\n') !== linesAt(reviewed, place).join('\n'))
      return undefined;
    const added = fixed
      .slice(newStart - 1, newStart - 1 + newCount)
      .map((line, i) => (newStart + i < fixed.length ? line + cr : line));
    edits.push({ at: now.place.start - 1 + oldStart - start, oldCount, added });
  }
  // From the end, so that one edit does not move the next.
  for (const { at, oldCount, added } of edits.sort((a, b) => b.at - a.at))
    lines.splice(at, oldCount, ...added);
  return lines.join('\n');
}
