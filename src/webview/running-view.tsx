import type { JSX } from 'preact';
import { plural, showControls } from '../base/text';
import { bySeverity } from '../findings/order';
import { Button, Icon } from './controls';
import { FindingGroups } from './finding-groups';
import { Facts, Meta } from './layout';
import { LensChips } from './lens-chips';
import type { Progress } from './messages';

export function RunningView({
  repository,
  progress,
}: {
  repository: string;
  progress: Progress;
}): JSX.Element {
  const { label, intent, files, lenses, findings, heldUp } = progress;
  const { text, done, total } = stage(progress);
  return (
    <>
      <header class="summary">
        <div class="headline">
          <div class="verdict">
            <Icon icon="loading codicon-modifier-spin" tone="quiet" />
            <h1>Reviewing {showControls(label)}</h1>
          </div>
          <Button kind="secondary" label="Cancel" message={{ type: 'cancel' }} />
        </div>
        <p class="lede" role="status">
          {heldUp ? `${total > 0 ? `${text} ` : ''}Now ${heldUp}.` : text}
        </p>
        <progress aria-label="Review progress" value={done} max={total || 1} />
        <Facts
          rows={{
            Intent: intent,
            Scope: <Meta items={[files.length > 0 && plural(files.length, 'file'), repository]} />,
            Lenses: lenses.length > 0 && <LensChips chips={lenses} />,
          }}
        />
      </header>
      <FindingGroups findings={findings.toSorted(bySeverity)} />
    </>
  );
}

function stage({ lenses, verifying }: Progress): { text: string; done: number; total: number } {
  if (verifying?.total)
    return {
      ...verifying,
      text: `Checking what the lenses found: ${verifying.done} of ${verifying.total} done.`,
    };
  const asked = lenses.filter(({ state }) => state !== 'SKIPPED');
  const done = asked.filter(({ state }) => state !== 'running').length;
  const total = asked.length;
  return { done, total, text: total > 0 ? `Lenses: ${done} of ${total} done.` : 'Reading the change.' };
}
