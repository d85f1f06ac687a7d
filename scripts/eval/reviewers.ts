import { execFile } from 'node:child_process';
import * as z from 'zod';
import { formatPlace } from '../../src/base/place';
import { SEVERITIES, type Severity } from '../../src/base/severity';
import { looseEnum } from '../../src/model/json';
import type { Audit } from '../../src/report/audit';
import type { StoredFinding } from '../../src/report/audit-finding';
import { allFindings } from '../../test/support/audit';
import { cleanEnv, scratchFolder } from '../../test/support/repository';
import { askOnce, type Trial } from './ask';

/** A finding of any reviewer. Only `shown` ones reach the author as a Block or a Nit. */
export interface Claimed {
  severity: Severity;
  place: string;
  text: string;
  shown: boolean;
  /** Ours only. */
  finding?: StoredFinding;
}

/** A build of Review Deep, this one or an older one, through its command line. */
export async function build(cli: string, { root, intent, url }: Trial): Promise<Claimed[]> {
  const args = [cli, '--prompt', intent, '--format', 'json', '--no-cache', '--output-dir', scratchFolder()];
  const env = cleanEnv({ ANTHROPIC_API_KEY: 'the-recorder-has-it', ANTHROPIC_BASE_URL: url });
  const output = await new Promise<string>((resolve, reject) =>
    execFile(process.execPath, args, { cwd: root, env, maxBuffer: Infinity }, (_, stdout, stderr) =>
      stdout ? resolve(stdout) : reject(new Error(stderr)),
    ),
  );
  const audit = JSON.parse(output) as Audit;
  const unfinished = audit.gaps.find(({ kind }) => kind !== 'undecided_block');
  if (unfinished) throw new Error(unfinished.message);
  return allFindings(audit).map((finding) => ({
    finding,
    severity: finding.severity,
    place: finding.file_line,
    text: [
      `${finding.title}.`,
      finding.rationale.replace(/^Demoted per rule \d: /, ''),
      ...finding.related.map(({ file_line }) => `See ${file_line}.`),
    ].join(' '),
    shown: finding.status === 'open' && finding.severity !== 'FYI',
  }));
}

const AGENT_PROMPT = `You are a senior engineer reviewing a code change. Find the real defects that it introduces: wrong behaviour, crashes, broken callers, security holes, data loss. Mark each Block (must be fixed before merging), Nit (should be considered) or FYI. Report nothing if the change is sound.`;

const agentSchema = z.object({
  findings: z.array(
    z.object({
      title: z.string(),
      file: z.string(),
      line: z.number().int(),
      rationale: z.string(),
      severity: looseEnum(SEVERITIES),
    }),
  ),
});

/** One agent with a plain prompt, the diff and our read-only tools. */
export async function loneAgent(trial: Trial): Promise<Claimed[]> {
  const { findings } = await askOnce(trial, {
    task: 'agent',
    system: AGENT_PROMPT,
    instruction:
      'Review this change. Use the tools to read and search the repository for whatever the change may break. You have four rounds.',
    schema: agentSchema,
  });
  return findings.map(({ title, file, line, rationale, severity }) => ({
    severity,
    place: formatPlace({ file, start: line, end: line }),
    text: `${title}. ${rationale}`,
    shown: severity !== 'FYI',
  }));
}
