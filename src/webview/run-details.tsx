import type { JSX } from 'preact';
import { plural } from '../base/text';
import type { ChangeMap } from '../lenses/change-map';
import type { Review } from '../report/review';
import { Facts, FoldedSection } from './layout';
import { words } from './text';

const READ: Record<string, string> = {
  code: 'the code',
  runtime: 'the running app',
  full: 'the code and the running app',
};

export function ChangeSummary({ map }: { map: ChangeMap }): JSX.Element {
  return (
    <FoldedSection title="The change in detail" hint="How the model read the change">
      <Facts
        rows={{
          Purpose: map.intent,
          Components: map.components.join(', '),
          Behaviour: map.changed_behaviour,
          Contracts: map.changed_contracts,
          Risks: map.risk_signals.map(words).join(', '),
          Unknowns: map.unknowns,
        }}
      />
    </FoldedSection>
  );
}

export function RunDetails({ review }: { review: Review }): JSX.Element {
  const { usage, scope, invocation } = review;
  const tokens = Object.entries({
    in: usage.input_tokens,
    out: usage.output_tokens,
    'read from cache': usage.cache_read_tokens,
    'written to cache': usage.cache_write_tokens,
  }).map(([kind, count]) => `${count.toLocaleString('en')} ${kind}`);
  return (
    <FoldedSection title="Run details" hint={plural(usage.requests, 'model request')}>
      <Facts
        rows={{
          Timestamp: review.timestamp,
          Base: scope.base,
          Head: scope.head,
          'Plan step': review.plan_step,
          Models: usage.models.join(', '),
          Overrides: Object.entries(invocation.model_overrides).map(([lens, tier]) => `${lens}: ${tier}`),
          Tokens: usage.requests > 0 && tokens.join(', '),
          Read: `${READ[invocation.reviewers_flag] ?? invocation.reviewers_flag}${invocation.force_runtime ? ', even at a login page' : ''}`,
          URL: invocation.url,
          'Started by': invocation.start_cmd,
          'App skipped for': invocation.runtime_downgrade_reason,
          'Review id': review.review_id,
        }}
      />
    </FoldedSection>
  );
}
