import type { JSX } from 'preact';
import { SEVERITIES } from '../base/severity';
import { plural } from '../base/text';
import type { Gap } from '../findings/verdict';
import type { Audit } from '../report/audit';
import { formatCost, formatDuration, openFindings } from '../report/summary';
import { comparisonInWords } from './comparison';
import { Button, Icon } from './controls';
import { Facts, Meta } from './layout';
import { LensChips, lensChips } from './lens-chips';
import { isV3, SEVERITY_LOOKS, verdictLook, type Look } from './looks';
import type { Report } from './report-context';
import { Downgrade } from './runtime-evidence';
import { capitalize, Prose } from './text';

const INTENT_SOURCES: Record<Audit['intent_source'], string> = {
  prompt: '',
  commits: 'from the commit messages',
  pull_request: 'from the pull request',
  inferred: 'inferred from the change',
};

export function VerdictHeader({ audit, repository, stale, saved, repeatable, past }: Report): JSX.Element {
  const { aggregated_verdict: verdict, scope, usage } = audit;
  const { title, ...look } = verdictLook(audit);
  // The downgrade's own notice gives the editor's remedy in place of the command line's.
  const gaps = audit.gaps.filter(({ kind }) => kind !== 'login_gate');
  return (
    <header class="summary">
      {past && (
        <div class="notice" data-kind="past">
          <Icon icon="history" tone="info" />
          <p>
            <strong>Saved report</strong> from <Prose text={timeOf(audit.timestamp)} />.
            {past.hasLatest && ' Markers in the code are from the latest review.'}
          </p>
          {past.hasLatest && <Button kind="secondary" label="Show latest" message={{ type: 'showLatest' }} />}
        </div>
      )}
      {stale && (
        <div class="notice" data-kind="stale">
          <Icon icon="history" tone="warning" />
          <p>
            <strong>Out of date.</strong> The code has changed since this review.
          </p>
          <Button kind="secondary" label="Review again" message={{ type: 'retry' }} />
        </div>
      )}
      <div class="headline">
        <div class="verdict">
          <Icon {...look} />
          <h1>{title}</h1>
        </div>
        <div class="actions">
          <Button icon="copy" label="Copy as Markdown" message={{ type: 'copyMarkdown' }} />
          {saved && <Button icon="json" label="Open JSON" message={{ type: 'openJson' }} />}
          <Button icon="export" label="Export SARIF" message={{ type: 'exportSarif' }} />
        </div>
      </div>
      <p class="lede">
        <strong>{verdict.assessment}.</strong> <Prose text={verdict.rationale} />
      </p>
      {gaps.length > 0 && <Gaps gaps={gaps} repeatable={repeatable} />}
      <Downgrade audit={audit} repeatable={repeatable} />
      <Counts audit={audit} />
      <Facts
        rows={{
          Intent: <Intent audit={audit} />,
          Scope: (
            <Meta
              items={[
                capitalize(scope.label),
                scope.changed_files.length > 0 && plural(scope.changed_files.length, 'file'),
                scope.branch ? `${repository} on ${scope.branch}` : repository,
              ]}
            />
          ),
          Run: !isV3(audit) && (
            <Meta
              items={[
                `${capitalize(audit.mode)} review`,
                formatDuration(usage.duration_ms),
                formatCost(usage),
              ]}
            />
          ),
          Findings: comparisonInWords(audit),
          Lenses: <LensChips chips={lensChips(audit).slice(0, audit.lens_verdicts.length)} />,
        }}
      />
    </header>
  );
}

function timeOf(timestamp: string): string {
  const date = new Date(timestamp.replace(/T(\d\d)-(\d\d)-(\d\d)$/, 'T$1:$2:$3Z'));
  return isNaN(date.getTime())
    ? timestamp
    : date.toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
}

function Intent({ audit }: { audit: Audit }): JSX.Element {
  if (!audit.intent) return <span class="muted">None given</span>;
  const source = INTENT_SOURCES[audit.intent_source];
  return (
    <p class="intent">
      <Prose text={audit.intent} /> {source && <span class="muted">({source})</span>}
    </p>
  );
}

function Gaps({ gaps, repeatable }: { gaps: Gap[]; repeatable: boolean }): JSX.Element {
  return (
    <section class="notice" aria-label="Why the review is incomplete">
      <Icon icon="info" tone="info" />
      <ul>
        {gaps.map(({ message }) => (
          <li>
            <Prose text={message} />
          </li>
        ))}
      </ul>
      {/* Without a model, a retry would end in the same way. */}
      {gaps.some(({ kind }) => kind === 'no_model') ? (
        <Button kind="primary" label="Set up a model" message={{ type: 'setUpModel' }} />
      ) : (
        repeatable && <Button kind="primary" label="Retry" message={{ type: 'retry' }} />
      )}
    </section>
  );
}

function Counts({ audit }: { audit: Audit }): JSX.Element {
  const deferred = audit.deferred_uat_items.length;
  const unverified = audit.set_aside.filter(({ status }) => status === 'unverified').length;
  return (
    <ul class="counts" aria-label="Counts">
      {SEVERITIES.map((severity) => (
        <Count label={severity} count={openFindings(audit, severity).length} {...SEVERITY_LOOKS[severity]} />
      ))}
      {deferred > 0 && <Count label="deferred" count={deferred} icon="checklist" tone="quiet" />}
      {unverified > 0 && <Count label="unverified" count={unverified} icon="question" tone="quiet" />}
    </ul>
  );
}

function Count({ label, count, icon, tone }: Look & { label: string; count: number }): JSX.Element {
  return (
    <li class={count === 0 ? 'muted' : undefined}>
      <Icon icon={icon} tone={count === 0 ? 'quiet' : tone} />
      <strong>{count}</strong> {label}
    </li>
  );
}
