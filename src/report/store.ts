import { existsSync } from 'node:fs';
import { lstat, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf, reviewError } from '../base/errors';
import { errorCode, readText, writeAtomically } from '../base/files';
import { firstIssue } from '../base/jsonc';
import { inert } from '../base/text';
import type { LintReport } from '../context/linters/lint-report';
import { withProof, type Proof } from '../findings/finding';
import type { RuntimeEvidence } from '../runtime/lane/evidence';
import { auditSchema, type Audit } from './audit';
import { auditOf, reviewOf } from './audit-codec';
import { renderMarkdown } from './markdown';
import type { Review } from './review';
import { dateOf, timestampOf } from './timestamp';
import { upgradeV3, v3Schema } from './upgrade';

const AUDIT_NAME = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.json$/;

export function outputDirOf(root: string, outputDir?: string): string {
  return resolve(root, outputDir || '.review-deep');
}

/** Makes a folder that ignores itself in git. A cloned link in its place could lead anywhere, so it is refused. */
export async function makeIgnoredFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  if ((await lstat(folder)).isSymbolicLink()) throw new Error('it is a symbolic link');
  await createIfAbsent(join(folder, '.gitignore'), '*\n');
}

/** Writes the audit file and its Markdown under the first free timestamp, and returns the review as written. */
export async function saveReview(
  draft: Review,
  folder: string,
  lint?: LintReport,
  pictures: Buffer[] = [],
): Promise<{ review: Review; jsonPath: string }> {
  await mkdir(folder, { recursive: true });
  for (let time = dateOf(draft.timestamp).getTime(); ; time += 1000) {
    const timestamp = timestampOf(new Date(time));
    const [json = '', markdown = '', claim = ''] = ['json', 'md', 'lock'].map((extension) =>
      join(folder, `${timestamp}.${extension}`),
    );
    if (!(await createIfAbsent(claim, ''))) continue;
    try {
      if (existsSync(json) || existsSync(markdown)) continue;
      const review = { ...draft, timestamp };
      if (draft.runtime)
        review.runtime = await saveEvidence(draft.runtime, pictures, folder, `${timestamp}.evidence`);
      await writeReport(json, `${JSON.stringify(auditOf(review), null, 2)}\n`);
      await writeReport(markdown, renderMarkdown(review, json));
      if (lint)
        await writeReport(
          join(folder, 'lint-findings.json'),
          `${JSON.stringify(lintFileOf(lint, timestamp), null, 2)}\n`,
        );
      return { review, jsonPath: json };
    } finally {
      await rm(claim, { force: true });
    }
  }
}

/** Writes the evidence into a folder of its own, and returns it with the screenshots' places. */
async function saveEvidence(
  evidence: RuntimeEvidence,
  pictures: Buffer[],
  folder: string,
  name: string,
): Promise<RuntimeEvidence> {
  const { server_log, console, network, screenshots } = evidence;
  const write = (file: string, content: string | Buffer): Promise<void> =>
    writeFile(join(folder, name, file), content);
  await mkdir(join(folder, name), { recursive: true });
  await Promise.all([
    write('server.log', server_log),
    write('browser.json', `${JSON.stringify({ console, network }, null, 2)}\n`),
    ...screenshots.map(({ file }, i) => write(file, pictures[i] ?? '')),
  ]);
  return { ...evidence, screenshots: screenshots.map((shot) => ({ ...shot, file: `${name}/${shot.file}` })) };
}

/** Adds a proof to a stored review. */
export async function recordProof(path: string, findingId: string, proof: Proof): Promise<void> {
  const finding = (await readReview(path)).findings.find(({ id }) => id === findingId);
  const proved = finding && withProof(finding, proof);
  // Changed as it is stored, so that keys of a later release survive.
  const stored = JSON.parse((await readText(path)) ?? '') as Audit;
  const record = stored.lens_verdicts.flatMap(({ findings }) => findings).find(({ id }) => id === findingId);
  if (record) Object.assign(record, { proof: proved?.proof, evidence_grade: proved?.grade ?? null });
  await writeReport(path, `${JSON.stringify(stored, null, 2)}\n`);
  await writeReport(path.replace(/(\.json)?$/, '.md'), renderMarkdown(await readReview(path), path));
}

/** Reads an audit file of this or any earlier format. */
export async function readReview(path: string): Promise<Review> {
  const fail = (cause: string): Error =>
    reviewError('bad_file', path, cause, 'Give a JSON file that a review wrote.');
  const text = await readText(path);
  if (text === undefined) throw fail('there is no such text file');
  let json: { schema_version?: unknown } | null;
  try {
    json = JSON.parse(text) as typeof json;
  } catch (error) {
    throw fail(`not valid JSON (${messageOf(error)})`);
  }
  if (typeof json?.schema_version === 'number' && json.schema_version > 1) {
    throw reviewError(
      'bad_file',
      path,
      `its format (version ${json.schema_version}) is newer than this release`,
      'Update Review Deep.',
    );
  }
  const parsed =
    json?.schema_version === undefined
      ? v3Schema.transform(upgradeV3).safeParse(json)
      : auditSchema.safeParse(json);
  if (!parsed.success) throw fail(`not an audit file: ${firstIssue(parsed.error).cause}`);
  return reviewOf(parsed.data);
}

/** The names of a folder's audit files, oldest first. */
export async function auditNames(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).filter((name) => AUDIT_NAME.test(name)).sort();
}

/** A job may print these files into its log. */
function writeReport(path: string, text: string): Promise<void> {
  return writeAtomically(path, inert(text));
}

async function createIfAbsent(path: string, text: string): Promise<boolean> {
  try {
    await writeFile(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

function lintFileOf({ toolsRun, toolsSkipped, results }: LintReport, timestamp: string): object {
  const findings = results.map(({ tool, rule, file, line, message }) => ({
    tool,
    rule,
    file_line: `${file}:${line}`,
    message,
  }));
  return { timestamp, tools_run: toolsRun, tools_skipped: toolsSkipped, findings };
}
