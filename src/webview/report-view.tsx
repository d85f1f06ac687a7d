import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { allFindings, openFindings } from '../report/summary';
import { Resolved } from './comparison';
import { Coverage } from './coverage';
import { Deferrals } from './deferrals';
import { isFiltering, matches, NO_FILTER } from './filter';
import { FilterBar } from './filter-bar';
import { FindingGroups } from './finding-groups';
import { FixLoop } from './fix-loop';
import { FoldedSection } from './layout';
import { PlanConformance } from './plan-conformance';
import { ReportContext, type Report } from './report-context';
import { ChangeSummary, RunDetails } from './run-details';
import { RuntimeEvidence } from './runtime-evidence';
import { Funnel, SetAside } from './set-aside';
import { ProseList } from './text';
import { VerdictHeader } from './verdict-header';

export function ReportView(report: Report): JSX.Element {
  const { audit } = report;
  const [filter, setFilter] = useState(NO_FILTER);
  const candidates = allFindings(audit);
  const matching = candidates.filter((finding) => matches(finding, filter));
  return (
    <ReportContext.Provider value={report}>
      {report.fixLoop && <FixLoop {...report.fixLoop} />}
      <VerdictHeader {...report} />
      {candidates.length > 0 && (
        <FilterBar candidates={candidates} matching={matching} filter={filter} onChange={setFilter} />
      )}
      <FindingGroups
        findings={openFindings(audit).filter((finding) => matching.includes(finding))}
        unfold={isFiltering(filter)}
      />
      <RuntimeEvidence {...report} />
      {audit.deferred_uat_items.length > 0 && (
        <Deferrals items={audit.deferred_uat_items} results={report.uat} />
      )}
      <Resolved audit={audit} />
      <PlanConformance audit={audit} />
      <section class="appendix" aria-label="The rest of the record">
        <SetAside findings={matching} />
        <Funnel audit={audit} />
        <FoldedSection title="Test gaps" count={audit.test_gaps.length}>
          <ProseList items={audit.test_gaps} />
        </FoldedSection>
        <Coverage audit={audit} />
        <FoldedSection title="Limitations" count={audit.limitations.length}>
          <ProseList items={audit.limitations} />
        </FoldedSection>
        {audit.change_map && <ChangeSummary map={audit.change_map} />}
        <RunDetails audit={audit} />
      </section>
    </ReportContext.Provider>
  );
}
