import type * as z from 'zod';
import { diffRows } from '../../src/context/diff-rows';
import { joinSections, renderDiff, section } from '../../src/context/material';
import { anthropicModel } from '../../src/model/providers/anthropic';
import { ModelFailure } from '../../src/model/failure';
import { strictSchemaOf } from '../../src/model/json';
import { ModelSession, type Question } from '../../src/model/session';
import { withPrepared, type Prepared } from '../../src/review/prepare';
import { scratchFolder } from '../../test/support/repository';

/** A case, staged in `root`, and the recorder to ask about it. */
export interface Trial {
  root: string;
  intent: string;
  url: string;
}

const NEVER = new AbortController().signal;

export function withCase<T>({ root, intent }: Trial, job: (prepared: Prepared) => Promise<T>): Promise<T> {
  const target = { folder: root, scope: { kind: 'staged' as const }, intent };
  return withPrepared(
    { target, policy: {}, environment: { outputDir: scratchFolder() } },
    { signal: NEVER },
    job,
  );
}

export function sessionOf({ url }: Trial, { context, settings }: Prepared): ModelSession {
  return new ModelSession(anthropicModel({ apiKey: 'the-recorder-has-it', baseUrl: url }), {
    signal: NEVER,
    limit: settings.budgets,
    replyTokens: 2 * settings.budgets.replyTokens,
    retryDelayMs: 30_000,
    redact: context.redactor.redact,
    log: console.error,
    onWait: (message) => message && console.error(message),
  });
}

/** One question about the intent and the plain diff, with the tools and on the tier that the lenses have. */
export function askOnce<Answer>(
  trial: Trial,
  {
    schema,
    ...question
  }: Pick<Question<Answer>, 'task' | 'system' | 'instruction'> & { schema: z.ZodType<Answer> },
): Promise<Answer> {
  return withCase(trial, async (prepared) => {
    const { change, intent, toolbox } = prepared.context;
    const answer = await sessionOf(trial, prepared).ask({
      ...question,
      toolbox,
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
  });
}
