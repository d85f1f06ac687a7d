import type { JSX } from 'preact';
import { showControls } from '../base/text';
import type { DeferredItem } from '../findings/finding';
import { Button, PlaceLink } from './controls';
import { Meta, Section } from './layout';
import { Prose } from './text';

export function Deferrals({ items }: { items: DeferredItem[] }): JSX.Element {
  return (
    <Section
      title="Deferred to UAT"
      count={items.length}
      hint="Only a person can confirm these"
      look={{ icon: 'checklist' }}
    >
      {items.map((item) => (
        <Deferral key={item.uat_id} item={item} />
      ))}
    </Section>
  );
}

function Deferral({ item }: { item: DeferredItem }): JSX.Element {
  const { uat_id: uatId, file_line: place } = item;
  return (
    <article class="card">
      <header>
        <h3>
          <span class="badge">{showControls(uatId)}</span> <Prose text={item.reason} />
        </h3>
        <Meta
          items={[
            place && <PlaceLink place={place} message={{ type: 'revealDeferral', uatId }} />,
            item.covered_lenses.join(', '),
          ]}
        />
      </header>
      <p>
        <Prose text={item.needs_verification} />
      </p>
      {item.recommended_commands.map((command, index) => (
        <div class="command">
          <code>{showControls(command)}</code>
          <div class="actions">
            <Button
              icon="copy"
              label="Copy"
              subject={command}
              message={{ type: 'copyCommand', uatId, index }}
            />
            <Button
              icon="terminal"
              label="Type in terminal"
              subject={command}
              message={{ type: 'typeCommand', uatId, index }}
            />
          </div>
        </div>
      ))}
    </article>
  );
}
