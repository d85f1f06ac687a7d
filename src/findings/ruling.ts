import { distance } from '../base/place';
import { atMost } from '../base/severity';
import { squash } from '../base/text';
import type { Verification } from '../lenses/reply';
import { ModelFailure } from '../model/failure';
import { cited } from './claim';
import { awaited, noted, OPEN, reasonOf, type Finding, type Ruling } from './finding';
import { PLAN_LENS } from './plan-conformance';
import type { Precedent } from './precedents';
import { atBreakage, placeAt } from './quote-gate';
import { evidenceOf, type Located, type Sources } from './quotes';

/** What a verifier's answer does to a finding. Its word alone can confirm; anything more needs a real quote. */
export function applyVerification(
  finding: Finding,
  answer: Verification | ModelFailure,
  sources: Sources,
  precedents: Precedent[] = [],
): Finding {
  if (answer instanceof ModelFailure) {
    if (answer.reason === 'no_model')
      return { ...finding, status: { is: 'unverified', reason: 'No model was there to check it.' } };
    const status = { is: 'unverified', reason: `Its verifier failed. ${answer.message}` } as const;
    return { ...finding, status, ruling: { result: 'failed', explanation: '', evidence: [] } };
  }

  const { verdict, explanation, evidence_grade: grade } = answer;
  const quotes = sources.check(answer.evidence.map(cited));
  const precedent = precedents.find(({ id }) => answer.informed_by.includes(id));
  const ruled = (result: Ruling['result'], status: Finding['status']): Finding => ({
    ...finding,
    status,
    grade,
    ruling: {
      result,
      explanation,
      evidence: quotes.map(evidenceOf),
      sameAs: answer.same_as.trim() || undefined,
      ...(precedent && { informedBy: { title: precedent.title, reason: precedent.reason } }),
    },
  });
  const undecided = (why: string): Finding =>
    ruled('inconclusive', { is: 'unverified', reason: `${why} ${explanation}`.trim() });

  if (verdict === 'inconclusive') return undecided('The verifier could not decide.');
  if (grade === 'C') return undecided('The verifier had to guess a step.');
  if (verdict === 'rejected') {
    if (quotes.length === 0) return undecided('The verifier rejected it, but quoted no real code.');
    return ruled('rejected', { is: 'rejected', reason: explanation });
  }

  const before = finding.severity;
  const isNarrow = quotes.length > 0 && ['medium', 'low'].includes(answer.impact) && !blocksByRule(finding);
  const severity = atMost(
    atMost(answer.severity, isNarrow ? 'Nit' : 'Block'),
    finding.finder.ceiling ?? 'Block',
  );
  if (before === 'Block' && severity !== 'Block' && quotes.length === 0)
    return undecided('The verifier lowered it, but quoted no real code.');
  const anchor = anchorAmong(quotes, finding);
  if (awaited(finding) && !anchor)
    return undecided(`${reasonOf(finding)} The verifier confirmed it, but quoted no changed code.`);

  let confirmed: Finding = {
    ...ruled('confirmed', OPEN),
    severity,
    impact: answer.impact || finding.impact,
    confidence: 'verified',
  };
  if (severity !== before) {
    const note =
      isNarrow && answer.severity === 'Block' && before === 'Block'
        ? `Lowered to ${severity}: the verifier rated its impact ${answer.impact}, and a Block takes a high one.`
        : `The verifier changed it from ${before} to ${severity}.`;
    confirmed = noted(confirmed, note);
  }
  if (anchor && awaited(finding) === 'quote') confirmed = placeAt(confirmed, anchor, sources);
  return atBreakage(confirmed, sources);
}

/** Any other Block must have a high impact. Verifiers rank more reliably than they draw the line. */
function blocksByRule({ pattern, kind, finder }: Finding): boolean {
  return Boolean(pattern || finder.stands) || kind === 'absence' || finder.lens === PLAN_LENS;
}

/** The quote that is to stand for a finding: of changed code, in its own file if there is one, and there of its own code. */
function anchorAmong(quotes: Located[], { place, quote, finder }: Finding): Located | undefined {
  const fit = quotes.filter(({ inChange, side }) =>
    finder.carried === 'verify' ? side === 'new' : inChange,
  );
  const inFile = fit.filter((one) => distance(one.place, place) < Infinity);
  return inFile.find(({ excerpt }) => squash(excerpt) === squash(quote.excerpt)) ?? inFile[0] ?? fit[0];
}
