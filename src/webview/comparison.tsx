import type { JSX } from 'preact';
import { formatPlace } from '../base/place';
import { uncheckedOthers, type Mention, type Review } from '../report/review';
import { Icon } from './controls';
import { Meta, Section } from './layout';
import type { Look } from './looks';
import { Prose } from './text';

/** Earlier findings that this review does not have. */
export function EarlierFindings({ review }: { review: Review }): JSX.Element {
  return (
    <>
      <Mentions
        title="Resolved"
        hint="Since the last review"
        icon="pass"
        tone="success"
        earlier={(review.comparison?.resolved ?? []).map((one) => ({
          ...one,
          why: review.findings.find(({ id }) => id === one.id)?.ruling?.explanation,
        }))}
      />
      <Mentions
        title="Not checked"
        hint="Found earlier. No model ruled on them this time"
        icon="question"
        tone="quiet"
        earlier={uncheckedOthers(review)}
      />
    </>
  );
}

function Mentions({
  title,
  hint,
  earlier,
  ...look
}: Look & { title: string; hint: string; earlier: (Mention & { why?: string })[] }): JSX.Element | null {
  if (earlier.length === 0) return null;
  return (
    <Section title={title} hint={hint} look={look} count={earlier.length}>
      {earlier.map(({ title: what, severity, place, why }) => (
        <div class="check">
          <Icon icon={look.icon} tone="quiet" />
          <Meta
            items={[
              what,
              <span class="muted">
                <Prose text={`${severity} at ${formatPlace(place)}`} />
              </span>,
              why && (
                <span class="muted">
                  <Prose text={why} />
                </span>
              ),
            ]}
          />
        </div>
      ))}
    </Section>
  );
}
