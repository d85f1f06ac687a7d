import type { JSX } from 'preact';
import type { Finding } from '../findings/finding';
import { ranking, type Review } from '../report/review';
import { Icon, PlaceLink } from './controls';
import { Fold, Section } from './layout';
import { SEVERITY_LOOKS } from './looks';
import { Prose } from './text';

/** A long report at a glance: a line for each Block and Nit, the worst first. */
export function StartHere({ review }: { review: Review }): JSX.Element | null {
  const { first, rest } = ranking(review);
  if (first.length === 0) return null;
  return (
    <Section title="Start here" hint="The worst first" look={{ icon: 'list-ordered' }}>
      <Lines findings={first} />
      <Fold summary={`${rest.length} more`}>
        <Lines findings={rest} />
      </Fold>
    </Section>
  );
}

function Lines({ findings }: { findings: Finding[] }): JSX.Element {
  return (
    <ul class="ranking">
      {findings.map(({ id, severity, title, place }) => (
        <li key={id}>
          <Icon {...SEVERITY_LOOKS[severity]} />
          <div>
            <span class="spoken">{severity}: </span>
            <Prose text={title} />{' '}
            {place.file && (
              <PlaceLink
                place={`${place.file.split('/').at(-1)}:${place.start}`}
                message={{ type: 'showFinding', findingId: id }}
              />
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
