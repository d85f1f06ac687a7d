import type { JSX } from 'preact';
import { Button, Icon } from './controls';

export function EmptyView(): JSX.Element {
  return (
    <div class="empty">
      <Icon icon="checklist" tone="quiet" />
      <h1>No review yet</h1>
      <p class="muted">Stage a change and review it. The verdict and its evidence appear here.</p>
      <Button kind="primary" label="Review staged changes" message={{ type: 'reviewStaged' }} />
    </div>
  );
}
