import type { JSX } from 'preact';
import type { Audit } from '../report/audit';
import { openFindings } from '../report/summary';
import { Icon } from './controls';
import { Meta, Section } from './layout';
import { noveltyOf } from './looks';
import { Prose } from './text';

/** Such as "1 new, 2 resolved since the last review". Empty when there is nothing to compare. */
export function comparisonInWords(audit: Audit): string {
  const novelties = openFindings(audit).map((finding) => noveltyOf(finding, audit));
  const counts = {
    new: novelties.filter((novelty) => novelty === 'new').length,
    persisting: novelties.filter((novelty) => novelty === 'persisting').length,
    resolved: audit.comparison?.resolved.length ?? 0,
  };
  const parts = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  return parts.length > 0 ? `${parts.join(', ')} since the last review` : '';
}

export function Resolved({ audit }: { audit: Audit }): JSX.Element | null {
  const resolved = audit.comparison?.resolved ?? [];
  if (resolved.length === 0) return null;
  return (
    <Section
      title="Resolved"
      count={resolved.length}
      hint="Since the last review"
      look={{ icon: 'pass', tone: 'success' }}
    >
      {resolved.map(({ title, severity, file_line: place }) => (
        <div class="check">
          <Icon icon="check" tone="quiet" />
          <Meta
            items={[
              title,
              <span class="muted">
                <Prose text={`${severity} at ${place}`} />
              </span>,
            ]}
          />
        </div>
      ))}
    </Section>
  );
}
