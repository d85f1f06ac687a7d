import type { JSX } from 'preact';
import { plural } from '../base/text';
import { isWithdrawn } from '../findings/conversation';
import type { Finding } from '../findings/finding';
import { gateCountsOf } from '../report/in-words';
import { findingsThatAre, funnel, isResolved, type Review } from '../report/review';
import { FindingCards } from './finding-card';
import { Facts, FoldedSection } from './layout';

const FATES = [
  { status: 'unverified', title: 'Unverified', hint: 'Neither confirmed nor disproved' },
  { status: 'rejected', title: 'Rejected', hint: 'Disproved by the verifier' },
  { status: 'dismissed', title: 'Dismissed', hint: 'Set aside by you or your team' },
  { status: 'duplicate', title: 'Duplicates', hint: 'Merged into another finding' },
] as const;

/** The candidates that do not count, by what became of them. */
export function SetAside({ findings, review }: { findings: Finding[]; review: Review }): JSX.Element {
  const unresolved = findings.filter(
    (finding) => !isResolved(finding, review.comparison) && !isWithdrawn(finding),
  );
  return (
    <>
      {FATES.map(({ status, title, hint }) => {
        const group = findingsThatAre(status, unresolved);
        return (
          <FoldedSection key={status} title={title} hint={hint} count={group.length}>
            <FindingCards findings={group} />
          </FoldedSection>
        );
      })}
    </>
  );
}

export function Funnel({ review }: { review: Review }): JSX.Element | null {
  const counts = funnel({
    ...review,
    findings: review.findings.filter((one) => !isResolved(one, review.comparison)),
  });
  if (counts.candidates === 0) return null;
  const share = (count: number): string => `${(100 * count) / counts.candidates}%`;
  const bar = (count: number, from: number, sign = ''): JSX.Element => (
    <div class="funnel-step" data-lost={sign !== ''}>
      <span>{count > 0 ? sign + count : 0}</span>
      <svg aria-hidden="true">
        <rect x={share(from)} width={share(count)} height="100%" rx="2" />
      </svg>
    </div>
  );
  let left = counts.candidates;
  const losses = FATES.map(({ status, title }): [string, JSX.Element] => {
    left -= counts[status];
    return [title, bar(counts[status], left, '−')];
  });
  return (
    <FoldedSection
      title="How the claims were sifted"
      hint={`${plural(counts.open, 'finding')} from ${plural(counts.candidates, 'claim')}`}
    >
      <Facts
        rows={{
          Claims: bar(counts.candidates, 0),
          ...Object.fromEntries(losses),
          Findings: bar(counts.open, 0),
          ...gateCountsOf(review),
        }}
      />
    </FoldedSection>
  );
}
