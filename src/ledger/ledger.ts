import '../base/zod';
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { messageOf, reviewError } from '../base/errors';
import { errorCode, writeAtomically } from '../base/files';
import { firstIssue } from '../base/jsonc';
import type { Repository } from '../change/repository';
import { reviewedContentSchema } from '../change/reviewed-content';
import { deferredItemSchema, evidenceSchema, findingSchema } from '../report/audit-finding';
import { exclusively, ledgerPath } from './folder';

// What outlives a review. Time is counted in reviews, since clocks and file names cannot be trusted to order them.

const textNames = z.record(z.string(), z.string());

export const entrySchema = z.object({
  /** As it was last shown. */
  finding: findingSchema,
  /** By path, the reviewed text of the files that it cites. */
  texts: textNames,
  /** The kind of scope of that review, the commit that it started from, and its number. */
  scope: z.string(),
  base: z.string().nullable(),
  /** It was seen from an earlier base too, so its problem may be committed, whatever its latest lines are. */
  predatesBase: z.boolean().optional(),
  seen: z.number(),
  /** An agent, as the model, was the first to find it. */
  byAgent: z.boolean().optional(),
  /** What showed that a Block was mended. If that is undone, the Block stands again. */
  resolved: z.object({ evidence: z.array(evidenceSchema), text: z.string().optional() }).optional(),
});
export type Entry = z.infer<typeof entrySchema>;

const baselineSchema = z.object({ content: reviewedContentSchema, texts: textNames, seen: z.number() });

/** The reviews of one branch, pull request, patch or range. */
const lineSchema = z.object({
  /** Set for a branch's line: the worktree that last reviewed it, and its name (null when detached). */
  checkout: z.object({ root: z.string(), branch: z.string().nullable() }).optional(),
  timestamp: z.string(),
  seen: z.number(),
  /** Oldest first. */
  entries: z.array(entrySchema),
  /** Its last complete review, where `since-last` starts. */
  baseline: baselineSchema.optional(),
  /** A later one that an agent answered. Only an agent's review starts there. */
  agentBaseline: baselineSchema.optional(),
});
export type Line = z.infer<typeof lineSchema>;

const ledgerSchema = z.object({
  version: z.literal(1),
  reviews: z.number(),
  lines: z.record(z.string(), lineSchema),
  ticks: z.array(
    z.object({
      key: z.string(),
      result: z.enum(['passed', 'failed']),
      item: deferredItemSchema,
      text: z.string().optional(),
      fingerprint: z.string(),
    }),
  ),
  /** By output folder: its newest audit file that has been taken in, and those that could not be read. */
  folders: z.record(z.string(), z.object({ newest: z.string(), unreadable: z.array(z.string()) })),
});
export type Ledger = z.infer<typeof ledgerSchema>;

export function emptyLedger(): Ledger {
  return { version: 1, reviews: 0, lines: {}, ticks: [], folders: {} };
}

/** A ledger that is damaged, or of a later release, is an error that names it. It is never written over. */
export async function readLedger(repository: Repository): Promise<Ledger> {
  const path = ledgerPath(repository, 'ledger.json');
  const damaged = (cause: string): Error =>
    reviewError('bad_file', path, cause, 'Restore it, or delete it to have it rebuilt from the audit files.');
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(await readFile(path, 'utf8')) as typeof json;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error))) return emptyLedger();
    throw damaged(`it cannot be read (${messageOf(error)})`);
  }
  if (typeof json?.version === 'number' && json.version > 1)
    throw reviewError(
      'bad_file',
      path,
      `its format (version ${json.version}) is newer than this release`,
      'Update Review Deep.',
    );
  const { data, error } = ledgerSchema.safeParse(json);
  if (error) throw damaged(firstIssue(error).cause);
  return data;
}

export function updateLedger(
  repository: Repository,
  change: (ledger: Ledger) => Promise<void> | void,
): Promise<void> {
  return exclusively(repository, async () => {
    const ledger = await readLedger(repository);
    await change(ledger);
    await writeAtomically(ledgerPath(repository, 'ledger.json'), JSON.stringify(bounded(ledger)));
  });
}

/** Of each kind, the newest are kept. Blocks that stand are a kind of their own, so that nothing else crowds them out. */
const MOST = { standing: 2000, others: 500, lines: 200, ticks: 1000 };

function bounded(ledger: Ledger): Ledger {
  const newest = <T extends { seen: number }>(items: T[], most: number): T[] =>
    items.toSorted((a, b) => b.seen - a.seen).slice(0, most);
  const stands = ({ finding, resolved }: Entry): boolean => finding.severity === 'Block' && !resolved;
  const lines = Object.values(ledger.lines);
  const entries = Object.values(ledger.lines).flatMap((line) => line.entries);
  const kept = new Set<Entry | Line>([
    ...newest(entries.filter(stands), MOST.standing),
    ...newest(
      entries.filter((entry) => !stands(entry)),
      MOST.others,
    ),
    ...newest(lines, MOST.lines),
  ]);
  for (const [key, line] of Object.entries(ledger.lines)) {
    line.entries = line.entries.filter((entry) => kept.has(entry));
    if (!kept.has(line) && !line.entries.some(stands)) delete ledger.lines[key];
  }
  return { ...ledger, ticks: ledger.ticks.slice(-MOST.ticks) };
}
