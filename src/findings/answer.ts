import '../base/zod';
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { packagePath } from '../base/locations';
import { formatPlace } from '../base/place';
import type { Context } from '../context/gather';
import { joinSections, renderMaterial, section, type Material } from '../context/material';
import { verificationSchema } from '../lenses/reply';
import { ModelFailure } from '../model/failure';
import { strictSchemaOf } from '../model/json';
import type { ModelSession } from '../model/session';
import type { Tier } from '../model/tiers';
import { cited } from './claim';
import { outcomeOf, type Answer } from './conversation';
import { evidenceFor, isOpen, OPEN, reasonOf, type Finding } from './finding';
import { fitted } from './fix/fit';
import { siteAt } from './fix/site';
import { evidenceOf, Sources, type Located } from './quotes';
import { applyVerification } from './ruling';
import { candidateBlock, citedCode } from './verifier-task';

const replySchema = z.object({
  verifications: z.array(verificationSchema).catch([]),
  answer: z.string().catch(''),
  fix: z.string().catch(''),
  replacement: z.string().catch(''),
});
type Reply = z.infer<typeof replySchema>;
const SCHEMA = strictSchemaOf(replySchema);

const MOST_TURNS = 10;
const EDITED = 'Its lines have been edited since the review, so its quote may not be there any more.';

export interface Asking {
  /** At its present place. */
  finding: Finding;
  /** Its lines are as they were reviewed. */
  isIntact: boolean;
  question: string;
  context: Context;
  material: Material;
  tier: Tier;
  /** Whether a quote of these lines shows the same of the reviewed code. */
  wasReviewed: (quote: Located, lines: string[]) => Promise<boolean>;
  /** Why nothing that this model says can change the ruling. */
  powerless?: string;
}

export async function answerOf(asking: Asking, session: ModelSession): Promise<Answer | ModelFailure> {
  const { context, material, tier } = asking;
  const reply = await session.ask({
    task: 'ask',
    tier,
    effort: 'medium',
    replySchema: SCHEMA,
    toolbox: context.toolbox,
    system: await readFile(packagePath('lenses', 'actions', 'ask.md'), 'utf8'),
    material: renderMaterial(material),
    cacheUpTo: 'instruction',
    instruction: await taskOf(asking),
    read: (json) => {
      const { data } = replySchema.safeParse(json);
      const answer = data?.answer.trim() || data?.verifications[0]?.explanation.trim();
      return data && answer ? { ...data, answer } : undefined;
    },
    isFinal: () => false,
  });
  return reply instanceof ModelFailure ? reply : context.redactor.redact(await checked(reply, asking));
}

async function taskOf({ finding, isIntact, question, context, material }: Asking): Promise<string> {
  const { status, ruling, proof, fix, conversation = [] } = finding;
  const state = [
    `It is ${status.is}. ${reasonOf(finding) ?? ''}`,
    ruling?.explanation && `The verifier said: ${ruling.explanation}`,
    ...(ruling?.evidence ?? []).map(({ place, excerpt }) => `Evidence at ${formatPlace(place)}: ${excerpt}`),
    proof && `A test was run: ${proof.explanation}`,
    (fix.description || fix.edit) && `The fix on offer: ${fix.description}\n${fix.edit?.replacement ?? ''}`,
  ];
  return joinSections(
    candidateBlock({ ...finding, status: OPEN }, []),
    section('so-far', state.filter(Boolean).join('\n')),
    !isIntact && EDITED,
    await citedCode([{ ...finding, related: evidenceFor(finding) }], context, material),
    ...conversation
      .slice(-MOST_TURNS)
      .flatMap(({ question: asked, answer }) =>
        answer ? [section('author', asked), section('you', `${answer.text}\n(${outcomeOf(answer)})`)] : [],
      ),
    `Answer this:\n${section('author', question)}`,
  );
}

/** A reply as far as the code bears it out. */
async function checked(reply: Reply, asking: Asking): Promise<Answer> {
  const { finding, isIntact, context } = asking;
  const { place, quote, kind } = finding;
  const citations = reply.verifications[0]?.evidence.map(cited) ?? [];
  const sources = await Sources.of(context.change, [place, ...citations.map((one) => one.place)]);
  const quotes = sources.check(citations);
  const canReplace = reply.replacement.trim() && isIntact && kind === 'code' && quote.side === 'new';
  const replacement = reply.replacement.replaceAll('\r\n', '\n').replace(/\n$/, '');
  const fit = canReplace
    ? await fitted(replacement, siteAt(place, sources.linesOf(place.file)), quote.code, quote.excerpt)
    : undefined;
  const rows = fit && 'rows' in fit ? fit.rows : undefined;
  return {
    text: reply.answer,
    evidence: quotes.map((one) => ({ ...evidenceOf(one), site: sources.siteOf(one.place) })),
    ...(['rejected', 'dismissed'].includes(finding.status.is) && { staysAside: true }),
    ...(await changeOf(reply, quotes, sources, asking)),
    ...((reply.fix.trim() || rows) && {
      fix: { description: reply.fix.trim(), replacement: rows?.join('\n') },
    }),
    knew: [finding, ...evidenceFor(finding), ...quotes].map((one) => one.place.file),
  };
}

async function changeOf(
  { verifications: [ruling] }: Reply,
  quotes: Located[],
  sources: Sources,
  { finding, isIntact, wasReviewed, powerless }: Asking,
): Promise<Pick<Answer, 'now' | 'was' | 'refusal'>> {
  if (!ruling || ruling.verdict === 'inconclusive') return {};
  const isAsBefore =
    ruling.verdict === 'rejected'
      ? finding.status.is === 'rejected'
      : isOpen(finding) && ruling.severity === finding.severity;
  if (isAsBefore) return {};

  const finder = { ...finding.finder, stands: true };
  const ruled = applyVerification({ ...finding, finder, status: OPEN }, ruling, sources);
  const reviewed = await Promise.all(quotes.map((one) => wasReviewed(one, sources.linesOf(one.place.file))));
  const refusal = [
    powerless,
    finding.status.is === 'dismissed' && 'It is dismissed.',
    finding.finder.source === 'detector' &&
      !finding.ruling &&
      'A local check is certain of it. If it does not matter here, dismiss it.',
    quotes.length === 0 && 'It changes only on a quote that is found in the code, and the answer has none.',
    ruled.status.is === 'unverified' && 'The answer had to guess a step.',
    !(isIntact && reviewed.every(Boolean)) &&
      'The answer rests on code that this review did not have. Review that code to settle it.',
  ].find(Boolean);
  return refusal ? { refusal } : { now: isOpen(ruled) ? ruled.severity : 'withdrawn', was: finding.severity };
}
