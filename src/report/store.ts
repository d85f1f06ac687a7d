import { existsSync } from 'node:fs';
import { lstat, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf, reviewError } from '../base/errors';
import { errorCode, readText, writeAtomically } from '../base/files';
import { firstIssue } from '../base/jsonc';
import type { LintReport } from '../context/linters/lint-report';
import type { Proof } from '../findings/finding';
import type { RuntimeEvidence } from '../runtime/lane/evidence';
import { auditSchema, type Audit } from './audit';
import { renderMarkdown } from './markdown';
import { dateOf, timestampOf } from './timestamp';
import { upgradeV3, v3Schema } from './upgrade';

const AUDIT_NAME = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.json$/;

export interface Saved {
  json: string;
  markdown: string;
}

export function outputDirOf(root: string, outputDir?: string): string {
  return resolve(root, outputDir || '.review-deep');
}

/** Makes the default folder, which ignores itself in git. A cloned link in its place could lead anywhere, so it is refused. */
export async function makeDefaultFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  if ((await lstat(folder)).isSymbolicLink()) throw new Error('it is a symbolic link');
  await createIfAbsent(join(folder, '.gitignore'), '*\n');
}

/** Writes the audit file and its Markdown under the first free timestamp, and returns the record as written. */
export async function saveAudit(
  draft: Audit,
  folder: string,
  lint?: LintReport,
  pictures: Buffer[] = [],
): Promise<{ audit: Audit; saved: Saved }> {
  await mkdir(folder, { recursive: true });
  for (let time = dateOf(draft.timestamp).getTime(); ; time += 1000) {
    const timestamp = timestampOf(new Date(time));
    const [json = '', markdown = '', claim = ''] = ['json', 'md', 'lock'].map((extension) =>
      join(folder, `${timestamp}.${extension}`),
    );
    if (!(await createIfAbsent(claim, ''))) continue;
    try {
      if (existsSync(json) || existsSync(markdown)) continue;
      const audit = { ...draft, timestamp };
      if (draft.runtime)
        audit.runtime = await saveEvidence(draft.runtime, pictures, folder, `${timestamp}.evidence`);
      await writeAtomically(json, `${JSON.stringify(audit, null, 2)}\n`);
      await writeAtomically(markdown, renderMarkdown(audit, json));
      if (lint)
        await writeAtomically(
          join(folder, 'lint-findings.json'),
          `${JSON.stringify(lintFileOf(lint, timestamp), null, 2)}\n`,
        );
      return { audit, saved: { json, markdown } };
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

/** Adds a proof to a stored review. Only one that reproduces the finding changes its grade, and never downwards. */
export async function recordProof(path: string, findingId: string, proof: Proof): Promise<void> {
  // Changed as it is stored, so that keys of a later release survive.
  const stored = JSON.parse((await readText(path)) ?? '') as Audit;
  for (const finding of stored.lens_verdicts.flatMap(({ findings }) => findings)) {
    if (finding.id !== findingId || (finding.proof?.result === 'reproduced' && proof.result !== 'reproduced'))
      continue;
    Object.assign(finding, { proof }, proof.result === 'reproduced' && { evidence_grade: 'A' });
  }
  await writeAtomically(path, `${JSON.stringify(stored, null, 2)}\n`);
  await writeAtomically(path.replace(/(\.json)?$/, '.md'), renderMarkdown(await readAudit(path), path));
}

/** Reads an audit file of this or any earlier format. */
export async function readAudit(path: string): Promise<Audit> {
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
  return parsed.data;
}

/** The readable audit files of a folder, newest first. */
export async function* auditsIn(folder: string): AsyncGenerator<{ path: string; audit: Audit }> {
  const names = await readdir(folder).catch(() => []);
  for (const name of names
    .filter((one) => AUDIT_NAME.test(one))
    .sort()
    .reverse()) {
    const path = join(folder, name);
    const audit = await readAudit(path).catch(() => undefined);
    if (audit) yield { path, audit };
  }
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
