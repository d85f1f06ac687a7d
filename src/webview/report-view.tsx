import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { isWithdrawn } from '../findings/conversation';
import { openFindings } from '../report/review';
import { EarlierFindings } from './comparison';
import { Coverage } from './coverage';
import { Deferrals } from './deferrals';
import { isFiltering, matches, NO_FILTER } from './filter';
import { FilterBar } from './filter-bar';
import { FindingCards } from './finding-card';
import { FindingGroups } from './finding-groups';
import { FixLoop } from './fix-loop';
import { FoldedSection, Section } from './layout';
import { PlanConformance } from './plan-conformance';
import { ReportContext, type Report } from './report-context';
import { ChangeSummary, RunDetails } from './run-details';
import { RuntimeEvidence } from './runtime-evidence';
import { Funnel, SetAside } from './set-aside';
import { StartHere } from './start-here';
import { ProseList } from './text';
import { VerdictHeader } from './verdict-header';

export function ReportView(report: Report): JSX.Element {
  const { review } = report;
  const [filter, setFilter] = useState(NO_FILTER);
  const matching = review.findings.filter((finding) => matches(finding, filter));
  const withdrawn = matching.filter(isWithdrawn);
  return (
    <ReportContext.Provider value={report}>
      {report.fixLoop && <FixLoop {...report.fixLoop} />}
      <VerdictHeader {...report} />
      <StartHere review={review} />
      {review.findings.length > 0 && (
        <FilterBar all={review.findings} matching={matching} filter={filter} onChange={setFilter} />
      )}
      <FindingGroups
        findings={openFindings(review).filter((finding) => matching.includes(finding))}
        unfold={isFiltering(filter)}
      />
      {withdrawn.length > 0 && (
        <Section
          title="Withdrawn"
          count={withdrawn.length}
          hint="After a reply"
          look={{ icon: 'comment-discussion' }}
        >
          <FindingCards findings={withdrawn} />
        </Section>
      )}
      <RuntimeEvidence {...report} />
      {review.deferrals.length > 0 && <Deferrals items={review.deferrals} />}
      <EarlierFindings review={review} />
      <PlanConformance review={review} />
      <section class="appendix" aria-label="The rest of the record">
        <SetAside findings={matching} review={review} />
        <Funnel review={review} />
        <FoldedSection title="Test gaps" count={review.test_gaps.length}>
          <ProseList items={review.test_gaps} />
        </FoldedSection>
        <Coverage review={review} />
        <FoldedSection title="Limitations" count={review.limitations.length}>
          <ProseList items={review.limitations} />
        </FoldedSection>
        {review.change_map && <ChangeSummary map={review.change_map} />}
        <RunDetails review={review} />
      </section>
    </ReportContext.Provider>
  );
}
