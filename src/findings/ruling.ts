import { parsePlace } from '../base/place';
import { atMost } from '../base/severity';
import type { Verification } from '../lenses/reply';
import { ModelFailure } from '../model/failure';
import type { Issue } from './candidate';
import type { Finding } from './finding';
import { placeAt } from './quote-gate';
import { evidenceOf, type Sources } from './quotes';

/** What a verifier's answer does to an issue. Its word alone can confirm; anything more needs a real quote. */
export function applyVerification(
  issue: Issue,
  answer: Verification | ModelFailure,
  sources: Sources,
): Issue {
  const settle = (fields: Partial<Finding>, base = issue): Issue => ({
    ...base,
    finding: { ...base.finding, ...fields },
  });
  if (answer instanceof ModelFailure) {
    if (answer.reason === 'no_model')
      return settle({ status: 'unverified', reason: 'No model was there to check it.' });
    return settle({
      status: 'unverified',
      claim_check: 'failed',
      reason: `Its verifier failed. ${answer.message}`,
    });
  }

  const { verdict, explanation, evidence_grade } = answer;
  const quotes = sources.check(answer.evidence);
  const judged = { evidence_grade, verification: { explanation, evidence: quotes.map(evidenceOf) } };
  const undecided = (why: string): Issue =>
    settle({
      ...judged,
      status: 'unverified',
      claim_check: 'inconclusive',
      reason: `${why} ${explanation}`.trim(),
    });

  if (verdict === 'inconclusive') return undecided('The verifier could not decide.');
  if (evidence_grade === 'C') return undecided("The verifier's evidence is too weak (grade C).");
  if (verdict === 'rejected') {
    if (quotes.length === 0) return undecided('The verifier rejected it, but quoted no real code.');
    return settle({ ...judged, status: 'rejected', claim_check: 'rejected', reason: explanation });
  }

  const before = issue.finding.severity;
  const severity = atMost(answer.severity, issue.ceiling);
  if (before === 'Block' && severity !== 'Block' && quotes.length === 0)
    return undecided('The verifier lowered it, but quoted no real code.');
  const inChange = quotes.filter((quote) => quote.inChange);
  const anchor =
    inChange.find(({ place }) => place.file === parsePlace(issue.finding.file_line).file) ?? inChange[0];
  if (issue.lacks && !anchor)
    return undecided(`${issue.finding.reason} The verifier confirmed it, but quoted no changed code.`);

  const notes = [
    ...issue.finding.notes,
    ...(severity === before ? [] : [`The verifier changed it from ${before} to ${severity}.`]),
  ];
  const placed = issue.lacks === 'quote' && anchor ? placeAt(issue, anchor, sources) : issue;
  return settle(
    {
      ...judged,
      severity,
      notes,
      status: 'open',
      reason: undefined,
      claim_check: 'confirmed',
      confidence: 'verified',
    },
    placed,
  );
}
