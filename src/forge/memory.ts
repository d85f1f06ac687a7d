import '../base/zod';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { defined, unique } from '../base/collections';
import { reviewError } from '../base/errors';
import { truncate } from '../base/text';
import type { Repository } from '../change/repository';
import { pullLabel } from '../change/scopes/commits';
import { dismissalSchema } from '../ledger/dismissals';
import { emptyLedger, entrySchema, type Entry, type Ledger } from '../ledger/ledger';
import { record } from '../ledger/record';
import { isGitName } from '../ledger/texts';
import type { Review } from '../report/review';
import { blobsAt } from './commits';
import type { Comment } from './forge';

// Runners keep nothing, so the summary comment holds what the ledger would. Reviewed text is named by git's blob ids.

const MARKER = /^<!-- review-deep:summary (\S*) -->/;

/** GitHub takes 65,536 characters in a comment, and the others more. The rest is for what people read. */
const MOST_CHARS = 40_000;

const memorySchema = z.object({
  version: z.literal(1),
  number: z.number(),
  timestamp: z.string(),
  /** The last complete review, with a hash of the flags that decided how much it read. */
  reviewed: z.object({ base: z.string(), head: z.string(), policy: z.string().optional() }).optional(),
  entries: z.array(entrySchema),
  /** Each with the comment that asked for it, and its author. */
  dismissals: z.array(dismissalSchema.extend({ comment: z.number(), by: z.string() })),
  /** From all pushes so far, in words. */
  resolved: z.array(z.string()),
  toConfirm: z.array(z.string()),
});
export type Memory = z.infer<typeof memorySchema>;

export function summaryIn(own: Comment[]): Comment | undefined {
  return own.find(({ body, thread }) => !thread && MARKER.test(body));
}

/** Undefined where there is none yet, or it is damaged. Then the whole pull request is reviewed. */
export function memoryIn(summary: Comment | undefined, number: number): Memory | undefined {
  let json;
  try {
    const bytes = Buffer.from(MARKER.exec(summary?.body ?? '')?.[1] ?? '', 'base64');
    json = JSON.parse(gunzipSync(bytes, { maxOutputLength: 2 ** 25 }).toString()) as { version: number };
  } catch {
    return undefined;
  }
  if (json.version > 1)
    throw reviewError('bad_file', 'The summary comment', 'a later release wrote it', 'Update Review Deep.');
  const { data } = memorySchema.safeParse(json);
  return data?.number === number ? data : undefined;
}

export function ledgerOf(memory: Memory | undefined): Ledger {
  if (!memory) return emptyLedger();
  const { number, timestamp, entries } = memory;
  return {
    ...emptyLedger(),
    lines: { [pullLabel(number)]: { timestamp, seen: 0, entries: structuredClone(entries) } },
  };
}

/** What a pull request is to remember after a review. */
export async function memoryAfter(
  before: Memory | undefined,
  review: Review,
  dismissals: Memory['dismissals'],
  { number, base, head, since, policy }: NonNullable<Memory['reviewed']> & { number: number; since?: string },
  repository: Repository,
): Promise<Memory> {
  const ledger = ledgerOf(before);
  record(ledger, review, repository.root);
  const kept = (ledger.lines[pullLabel(number)]?.entries ?? []).filter(
    ({ finding }) => finding.severity !== 'FYI',
  );
  const blobs = await blobsAt(repository, head, [
    ...new Set(kept.flatMap(({ texts }) => Object.keys(texts))),
  ]);
  const inGit = (texts: Entry['texts']): Entry['texts'] =>
    defined(
      Object.fromEntries(
        Object.entries(texts).map(([path, name]) => [path, isGitName(name) ? name : blobs.get(path)]),
      ),
    ) as Entry['texts'];
  // A rename shows only in the push that makes it, so the dismissal moves with its finding.
  const followed = (dismissal: Memory['dismissals'][number]): typeof dismissal => {
    const { place } =
      review.findings.find(({ id, status }) => id === dismissal.id && status.is === 'dismissed') ?? {};
    const text = place && place.file !== dismissal.file && blobs.get(place.file);
    return text
      ? { ...dismissal, file: place.file, at: { start: place.start, end: place.end, text } }
      : dismissal;
  };
  const resolved = review.comparison?.resolved.map(({ severity, title }) => `${severity}: ${title}`) ?? [];
  const open = review.findings.flatMap(({ status, severity, title }) =>
    status.is === 'open' ? `${severity}: ${title}` : [],
  );
  const toConfirm = review.deferrals.map(
    ({ reason, toVerify }) => `${reason.replace(/\.$/, '')}. ${toVerify}`,
  );
  const latest = (items: string[]): string[] => unique(items.map((item) => truncate(item, 400))).slice(-20);
  return {
    version: 1,
    number,
    timestamp: review.timestamp,
    dismissals: dismissals.map(followed),
    reviewed:
      review.verdict.complete && review.invocation.reviewers_flag !== 'runtime'
        ? { base, head, policy }
        : before?.reviewed,
    entries: kept.map((entry) => ({ ...entry, base, seen: 0, texts: inGit(entry.texts) })),
    resolved: latest([...(before?.resolved ?? []), ...resolved].filter((one) => !open.includes(one))),
    toConfirm: latest([...(since ? (before?.toConfirm ?? []) : []), ...toConfirm]),
  };
}

/** The summary's first line. What does not fit goes, least needed first, and then the next review reads everything again. */
export function markerOf(memory: Memory): string {
  const data = gzipSync(JSON.stringify(memory)).toString('base64');
  const { entries, dismissals } = memory;
  if (data.length <= MOST_CHARS) return `<!-- review-deep:summary ${data} -->`;
  const brief = entries.filter(({ resolved }) => !resolved).map(briefly);
  if (JSON.stringify(brief) !== JSON.stringify(entries)) return markerOf({ ...memory, entries: brief });
  const byNeed = entries.toSorted(
    (a, b) => Number(b.finding.severity === 'Block') - Number(a.finding.severity === 'Block'),
  );
  const most = <T>(items: T[]): T[] => items.slice(0, Math.floor(items.length * 0.8));
  return markerOf({
    ...memory,
    reviewed: undefined,
    ...(entries.length > 0
      ? { entries: most(byNeed) }
      : { dismissals: most(dismissals), resolved: [], toConfirm: [] }),
  });
}

/** Enough to know a finding again, and to verify it. */
function briefly({ finding, ...entry }: Entry): Entry {
  const { verification, proof, ...rest } = finding;
  const emptied = { root_cause: '', expected: '', actual: '', notes: [], fix: { description: '' } };
  const rationale = truncate(finding.rationale, 300);
  const scenario = truncate(finding.scenario, 200);
  return { ...entry, finding: { ...rest, ...emptied, rationale, scenario } };
}
