import * as z from 'zod';
import { formatPlace } from '../../src/base/place';
import { SEVERITIES, type Severity } from '../../src/base/severity';
import { DEFAULT_BUDGETS } from '../../src/settings/resolve';
import { diffRows } from '../../src/context/diff-rows';
import type { Context } from '../../src/context/gather';
import { joinSections, renderDiff, section } from '../../src/context/material';
import { ModelFailure } from '../../src/model/failure';
import { looseEnum, strictSchemaOf } from '../../src/model/json';
import type { Model } from '../../src/model/model';
import { ModelSession, type Question } from '../../src/model/session';
import type { StoredFinding } from '../../src/report/audit-finding';
import { auditOf, review, type ReviewRequest } from '../../src/review';
import { allFindings } from '../../test/support/audit';

/** A finding of any system. Only `shown` ones reach the author as a Block or a Nit. */
export interface Claimed {
  severity: Severity;
  place: string;
  text: string;
  shown: boolean;
  /** Ours only. */
  finding?: StoredFinding;
}

export interface Trial {
  request: ReviewRequest;
  context: Context;
  model: Model;
}

const NEVER = new AbortController().signal;

const BASELINE_PROMPT = `You are a senior engineer reviewing a code change. Find the real defects that it introduces: wrong behaviour, crashes, broken callers, security holes, data loss. Mark each Block (must be fixed before merging), Nit (should be considered) or FYI. Report nothing if the change is sound.`;
const USE_TOOLS =
  'Use the tools to read and search the repository for whatever the change may break. You have four rounds.';

const baselineSchema = z.object({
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

export const SYSTEMS = {
  'review-deep': reviewDeep,
  'plain-prompt': (trial: Trial) => baseline(trial, false),
  'lone-agent': (trial: Trial) => baseline(trial, true),
};
export type SystemName = keyof typeof SYSTEMS;

async function reviewDeep({ request, model }: Trial): Promise<Claimed[]> {
  const audit = auditOf((await review(request, { model, signal: NEVER, emit: () => undefined })).review);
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

async function baseline({ context, model }: Trial, hasTools: boolean): Promise<Claimed[]> {
  const { findings } = await askOnce(model, context, {
    task: hasTools ? 'baseline:agent' : 'baseline:prompt',
    system: BASELINE_PROMPT,
    instruction: hasTools ? `Review this change. ${USE_TOOLS}` : 'Review this change.',
    toolbox: hasTools ? context.toolbox : undefined,
    schema: baselineSchema,
  });
  return findings.map(({ title, file, line, rationale, severity }) => ({
    severity,
    place: formatPlace({ file, start: line, end: line }),
    text: `${title}. ${rationale}`,
    shown: severity !== 'FYI',
  }));
}

/** One question about the intent and the plain diff, on the tier that the lenses use. */
export async function askOnce<Answer>(
  model: Model,
  { change, intent, redactor }: Context,
  {
    schema,
    ...question
  }: Pick<Question<Answer>, 'task' | 'system' | 'instruction' | 'toolbox'> & { schema: z.ZodType<Answer> },
): Promise<Answer> {
  const options = {
    signal: NEVER,
    limit: DEFAULT_BUDGETS,
    replyTokens: DEFAULT_BUDGETS.replyTokens,
    retryDelayMs: 30_000,
  };
  const answer = await new ModelSession(model, {
    ...options,
    redact: redactor.redact,
    log: console.error,
  }).ask({
    ...question,
    tier: 'sonnet',
    effort: 'medium',
    material: joinSections(
      section('intent', intent),
      renderDiff(change.files.map((file) => ({ file, rows: diffRows(file) }))),
    ),
    replySchema: strictSchemaOf(schema),
    read: (json) => schema.safeParse(json).data,
  });
  if (answer instanceof ModelFailure) throw answer;
  return answer;
}
