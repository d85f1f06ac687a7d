import type { JSX } from 'preact';
import { plural } from '../base/text';
import { Button, Icon } from './controls';
import { Facts } from './layout';
import type { FixLoopSummary } from './messages';
import { Prose } from './text';

/** What review and fix proposes, why it stopped, and what it left. */
export function FixLoop({ applied, stop, needsCare, files, fixed, left }: FixLoopSummary): JSX.Element {
  const isProposed = files.length > 0 && !applied;
  const extent = `${plural(fixed.length, 'finding')} in ${plural(files.length, 'file')}`;
  const title = applied ? `Fixed ${extent}` : isProposed ? `Ready to fix ${extent}` : 'Nothing was fixed';
  return (
    <section class="result fix-loop" aria-label="Review and fix">
      <div class="section-head" role="status">
        <Icon icon={applied ? 'check' : 'wand'} tone={applied ? 'success' : undefined} />
        <h2>{title}</h2>
      </div>
      <div class="check">
        {needsCare && <Icon icon="warning" tone="warning" />}
        <Prose text={stop} />
      </div>
      <Facts rows={{ Fixes: fixed, Left: left }} />
      {applied && (
        <p class="muted">Nothing is saved or staged. One Undo takes back the edits in every file.</p>
      )}
      <div class="actions">
        {isProposed && <Button kind="primary" label="Apply all fixes" message={{ type: 'applyFixes' }} />}
        {isProposed && <Button kind="secondary" label="Preview" message={{ type: 'previewFixes' }} />}
        <Button kind="secondary" label={isProposed ? 'Discard' : 'Close'} message={{ type: 'closeFixes' }} />
      </div>
    </section>
  );
}
