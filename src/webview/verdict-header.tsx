import type { JSX } from 'preact';
import { SEVERITIES } from '../base/severity';
import { listNames, plural } from '../base/text';
import type { Gap } from '../findings/verdict';
import { checkedInWords, comparisonInWords, purposeOf, rulesInWords } from '../report/in-words';
import { findingsThatAre, formatCost, formatDuration, openFindings, type Review } from '../report/review';
import { Button, Icon } from './controls';
import { Facts, Meta } from './layout';
import { LensChips, lensChips } from './lens-chips';
import { isV3, SEVERITY_LOOKS, verdictLook, type Look } from './looks';
import { Purpose, ReadingOrder } from './overview';
import type { Report } from './report-context';
import { Downgrade } from './runtime-evidence';
import { capitalize, Prose, timeOf } from './text';

const INTENT_SOURCES: Record<Review['intent_source'], string> = {
  prompt: '',
  commits: 'from the commit messages',
  pull_request: 'from the pull request',
  inferred: 'inferred from the change',
};

const LATEST = {
  finished: 'Markers in your files are from the latest review.',
  cancelled: 'The latest review was cancelled.',
  failed: 'The latest review failed.',
};

export function VerdictHeader(report: Report): JSX.Element {
  const { review, repository, saved, repeatable, past } = report;
  const caveat = caveatOf(report);
  const { verdict, scope, usage, reading_order: order = [] } = review;
  const [purpose, ...effects] = purposeOf(review);
  const { title, ...look } = verdictLook(review);
  // A login gate has a notice of its own.
  const gaps = review.gaps.filter(({ kind }) => kind !== 'login_gate');
  return (
    <header class="summary">
      {past && (
        <div class="notice" data-kind="past">
          <Icon icon="history" tone="info" />
          <p>
            <strong>Saved report</strong> from <Prose text={timeOf(review.timestamp)} />.
            {past.latest && ` ${LATEST[past.latest]}`}
          </p>
          {past.latest && <Button kind="secondary" label="Show latest" message={{ type: 'showLatest' }} />}
        </div>
      )}
      {caveat && (
        <div class="notice" data-kind="stale">
          <Icon icon="history" tone="warning" />
          <p>
            <strong>{caveat[0]}</strong> <Prose text={caveat[1]} />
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
        {checkedInWords(review)} <Prose text={verdict.rationale} />
      </p>
      {gaps.length > 0 && (
        <Gaps
          gaps={gaps}
          repeatable={repeatable}
          isKeyRefused={review.lenses.some(({ failure }) => failure === 'auth')}
        />
      )}
      <Downgrade review={review} repeatable={repeatable} />
      <Counts review={review} />
      <Facts
        rows={{
          'What it does': purpose && <Purpose purpose={purpose} effects={effects} />,
          Intent: review.intent && !(purpose && review.intent_source === 'inferred') && (
            <Intent review={review} />
          ),
          'Read in order': order.length > 1 && <ReadingOrder files={order} />,
          Scope: (
            <Meta
              items={[
                capitalize(scope.label),
                scope.changed_files.length > 0 && plural(scope.changed_files.length, 'file'),
                scope.branch ? `${repository} on ${scope.branch}` : repository,
              ]}
            />
          ),
          Run: !isV3(review) && (
            <Meta
              items={[
                `${capitalize(review.mode)} review`,
                formatDuration(usage.duration_ms),
                formatCost(usage.cost_usd),
              ]}
            />
          ),
          Findings: comparisonInWords(review),
          Rules: rulesInWords(review).join(' '),
          Lenses: <LensChips chips={lensChips(review).slice(0, review.lenses.length)} />,
        }}
      />
    </header>
  );
}

/** Why the verdict is not about what the user now sees. */
function caveatOf({ stale, offBranch, unsaved = [] }: Report): [string, string] | undefined {
  if (stale && offBranch) return ['Another branch is checked out.', 'Findings open in the reviewed text.'];
  if (stale) return ['Out of date.', 'The code has changed since this review.'];
  return unsaved.length > 0 ? ['Unsaved edits were not reviewed:', `${listNames(unsaved)}.`] : undefined;
}

function Intent({ review }: { review: Review }): JSX.Element {
  const source = INTENT_SOURCES[review.intent_source];
  return (
    <p class="intent">
      <Prose text={review.intent} /> {source && <span class="muted">({source})</span>}
    </p>
  );
}

function Gaps({
  gaps,
  repeatable,
  isKeyRefused,
}: {
  gaps: Gap[];
  repeatable: boolean;
  isKeyRefused: boolean;
}): JSX.Element {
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
      {isKeyRefused && <Button kind="primary" label="Change the key" message={{ type: 'changeKey' }} />}
      {/* Without a model, a retry would end in the same way. */}
      {gaps.some(({ kind }) => kind === 'no_model') ? (
        <Button kind="primary" label="Set up a model" message={{ type: 'setUpModel' }} />
      ) : (
        repeatable && (
          <Button kind={isKeyRefused ? 'secondary' : 'primary'} label="Retry" message={{ type: 'retry' }} />
        )
      )}
    </section>
  );
}

function Counts({ review }: { review: Review }): JSX.Element {
  const deferred = review.deferrals.length;
  const unverified = findingsThatAre('unverified', review.findings).length;
  return (
    <ul class="counts" aria-label="Counts">
      {SEVERITIES.map((severity) => (
        <Count label={severity} count={openFindings(review, severity).length} {...SEVERITY_LOOKS[severity]} />
      ))}
      {deferred > 0 && <Count label="to confirm" count={deferred} icon="checklist" tone="quiet" />}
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
