import type { JSX } from 'preact';
import { Button, Icon } from './controls';
import { Facts, Meta } from './layout';
import { ENDING_LOOKS } from './looks';
import type { PanelState } from './messages';
import { capitalize, Prose, timeOf } from './text';

/** The latest attempt has no report. An earlier one is named as history, and never as the verdict. */
export function EndedView(state: Extract<PanelState, { view: 'ended' }>): JSX.Element {
  const { ended, message, label, repository, repeatable, earlier } = state;
  const { title, ...look } = ENDING_LOOKS[ended];
  return (
    <header class="summary">
      <div class="headline">
        <div class="verdict">
          <Icon {...look} />
          <h1>{title}</h1>
        </div>
        {repeatable && <Button kind="primary" label="Retry" message={{ type: 'retry' }} />}
      </div>
      <p class="lede">
        <strong>No verdict.</strong> <Prose text={message} />
      </p>
      <Facts rows={{ Scope: <Meta items={[label && capitalize(label), repository]} /> }} />
      {earlier && (
        <div class="notice" data-kind="past">
          <Icon icon="history" tone="info" />
          <p>
            <strong>Earlier review:</strong> {earlier.title}, on {timeOf(earlier.timestamp)}.
          </p>
          <Button kind="secondary" label="Show it" message={{ type: 'showEarlier' }} />
        </div>
      )}
    </header>
  );
}
