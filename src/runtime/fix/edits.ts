import { groupBy, sum, unique } from '../../base/collections';
import { parsePlace } from '../../base/place';
import { REDACTED } from '../../base/text';
import { isSecretBearing } from '../../change/file-kinds';
import { compareLines } from '../../change/git-diff';
import { withSyntax } from '../../context/code/syntax';
import type { Finding } from '../../findings/finding';

/** One replacement, as the fixer proposes it. */
export interface Edit {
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

export function isFixable({ status, confidence, actionability, severity }: Finding): boolean {
  return status === 'open' && confidence === 'verified' && actionability === 'auto-fix' && severity !== 'FYI';
}

/** The only files that a finding's fix may touch. */
export function filesCitedBy({ file_line, related }: Finding): string[] {
  const paths = [file_line, ...related.map((evidence) => evidence.file_line)].map(
    (place) => parsePlace(place).file,
  );
  return unique(paths).filter((path) => !isSecretBearing(path));
}

export interface GatedEdits {
  /** The cited files, with the accepted edits made. */
  texts: Map<string, string>;
  accepted: Edit[];
  refused: { finding_id: string; reason: string }[];
}

/** Accepts each finding's edits whole or not at all. The prompt asks for the same, but only this enforces it. */
export async function gateEdits(
  edits: Edit[],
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
  edits: Edit[],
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
export function fixedText({ before, after }: FileFix, present: string): string | undefined {
  const [reviewed, fixed] = [before.split('\n'), after.split('\n')];
  const lines = present.split('\n');
  const userEdits = compareLines(
    reviewed,
    lines.map((line) => line.replace(/\r$/, '')),
  );
  const cr = present.includes('\r\n') ? '\r' : '';
  // From the end, so that one edit does not move the next. Never by searching: the same lines may stand elsewhere.
  for (const { oldStart, oldCount, newStart, newCount } of compareLines(reviewed, fixed).reverse()) {
    const above = userEdits.filter(
      (edit) => edit.oldStart + Math.max(edit.oldCount, oldCount > 0 ? 0 : 1) <= oldStart,
    );
    if (userEdits.some((edit) => !above.includes(edit) && edit.oldStart < oldStart + Math.max(1, oldCount)))
      return undefined;
    const shift = sum(above.map((edit) => edit.newCount - edit.oldCount));
    const added = fixed
      .slice(newStart - 1, newStart - 1 + newCount)
      .map((line, i) => (newStart + i < fixed.length ? line + cr : line));
    lines.splice(oldStart - 1 + shift, oldCount, ...added);
  }
  return lines.join('\n');
}
