import { formatPlace } from '../base/place';
import { outcomeOf, type Answer } from '../findings/conversation';
import type { Finding } from '../findings/finding';
import { storeEvidence } from './audit-finding';
import { noveltyOf, openFindings, uncheckedOthers, type Review } from './review';

/** A review for a program or an agent: the verdict, the gaps and the open findings. */
interface Brief {
  /** Null when there was nothing to review. */
  verdict: Review['verdict']['result'] | null;
  complete: boolean;
  summary: string;
  gaps: string[];
  findings: BriefFinding[];
  resolved?: { id: string; title: string }[];
  /** Earlier findings that may still hold, but that no model read this time. */
  not_checked?: Pick<BriefFinding, 'id' | 'severity' | 'title' | 'file_line'>[];
  /** What only a person can check. */
  to_confirm?: { reason: string; needs_verification: string }[];
  limitations?: string[];
  audit_file?: string;
}

interface BriefFinding extends Pick<Finding, 'id' | 'severity' | 'title' | 'rationale'> {
  file_line: string;
  lens_id: string;
  history?: ReturnType<typeof noveltyOf>;
  verified: boolean;
  excerpt: string;
  scenario?: string;
  /** Other places, such as a caller that breaks. */
  related?: string[];
  fix?: string;
  /** Whole lines, and what replaces them. */
  edit?: { file_line: string; original: string; replacement: string };
}

export function briefOf(review: Review, jsonPath?: string): Brief {
  const { verdict, gaps, comparison, deferrals, limitations } = review;
  const unlessEmpty = <T>(items: T[] = []): T[] | undefined => (items.length > 0 ? items : undefined);
  return {
    verdict: verdict.result,
    complete: verdict.complete,
    summary: verdict.rationale,
    gaps: gaps.map(({ message }) => message),
    findings: openFindings(review).map((finding) => briefFinding(finding, review)),
    resolved: unlessEmpty(comparison?.resolved.map(({ id, title }) => ({ id, title }))),
    not_checked: unlessEmpty(
      uncheckedOthers(review).map(({ place, ...rest }) => ({ ...rest, file_line: formatPlace(place) })),
    ),
    to_confirm: unlessEmpty(
      deferrals.map(({ reason, toVerify }) => ({ reason, needs_verification: toVerify })),
    ),
    limitations: unlessEmpty(limitations),
    audit_file: jsonPath,
  };
}

/** An answer, with what it did to the finding and to the review. */
export function briefAnswer({
  answer,
  finding,
  review,
}: {
  answer: Answer;
  finding: Finding;
  review: Review;
}): object {
  return {
    answer: answer.text,
    evidence: answer.evidence.map(storeEvidence),
    outcome: outcomeOf(answer),
    finding: { ...briefFinding(finding, review), status: finding.status.is },
    verdict: review.verdict.result,
    complete: review.verdict.complete,
  };
}

export function emptyBrief(summary: string): Brief {
  return { verdict: null, complete: true, summary, gaps: [], findings: [] };
}

function briefFinding(finding: Finding, review: Review): BriefFinding {
  const { id, severity, title, place, finder, quote, rationale, details, confidence, related, fix } = finding;
  return {
    id,
    severity,
    title,
    file_line: formatPlace(place),
    lens_id: finder.lens,
    history: noveltyOf(finding, review),
    verified: confidence === 'verified',
    excerpt: quote.excerpt,
    rationale,
    scenario: details.scenario || undefined,
    related: related.length > 0 ? related.map((one) => formatPlace(one.place)) : undefined,
    fix: fix.description || undefined,
    edit: fix.edit && {
      file_line: formatPlace(fix.edit.place),
      original: fix.edit.original,
      replacement: fix.edit.replacement,
    },
  };
}
