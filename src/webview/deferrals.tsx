import type { JSX } from 'preact';
import { showControls } from '../base/text';
import type { Deferral } from '../findings/deferrals';
import { Button, PlaceLink } from './controls';
import { Meta, Section } from './layout';
import { Prose } from './text';

const RESULTS = [
  { result: 'passed', label: 'Passed', icon: 'check' },
  { result: 'failed', label: 'Failed', icon: 'close' },
] as const;

export function Deferrals({ items }: { items: Deferral[] }): JSX.Element {
  const tally = RESULTS.flatMap(({ result }) => {
    const { length } = items.filter(({ tick }) => tick === result);
    return length > 0 ? `${length} ${result}` : [];
  });
  return (
    <Section
      title="For a person to confirm"
      count={items.length}
      hint={tally.join(', ') || 'Reading the code cannot settle these'}
      look={{ icon: 'checklist' }}
    >
      {items.map((item) => (
        <Item key={item.id} item={item} />
      ))}
    </Section>
  );
}

function Item({ item }: { item: Deferral }): JSX.Element {
  const { id: uatId, place, tick: chosen } = item;
  return (
    <article class="card" data-result={chosen}>
      <header>
        <h3>
          <span class="badge">{showControls(uatId)}</span> <Prose text={item.reason} />
        </h3>
        <Meta
          items={[
            place && <PlaceLink place={place} message={{ type: 'revealDeferral', uatId }} />,
            item.lenses.join(', '),
          ]}
        />
      </header>
      <p>
        <Prose text={item.toVerify} />
      </p>
      {item.commands.map((command, index) => (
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
      <div class="actions">
        {RESULTS.map(({ result, label, icon }) => (
          <Button
            kind="secondary"
            label={label}
            icon={icon}
            subject={uatId}
            pressed={chosen === result}
            message={{ type: 'markUat', uatId, result: chosen === result ? undefined : result }}
          />
        ))}
      </div>
    </article>
  );
}
