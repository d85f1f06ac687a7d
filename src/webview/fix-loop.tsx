import type { JSX } from 'preact';
import { plural } from '../base/text';
import { Button, Icon } from './controls';
import { Facts } from './layout';
import type { FixLoopSummary } from './messages';
import { Prose } from './text';

/** What review and fix proposes, why it stopped, and what it left. */
export function FixLoop({ stop, needsCare, made, proposed, left }: FixLoopSummary): JSX.Element {
  const [applied, isProposed] = [made.files > 0, proposed.files > 0];
  const extent = ({ findings, files }: typeof made): string =>
    `${plural(findings.length, 'finding')} in ${plural(files, 'file')}`;
  const title =
    [applied && `Fixed ${extent(made)}`, isProposed && `Ready to fix ${extent(proposed)}`]
      .filter(Boolean)
      .join('. ') || 'Nothing was fixed';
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
      <Facts rows={{ Fixed: made.findings, Ready: proposed.findings, Left: left }} />
      {applied && <p class="muted">Nothing is saved or staged. Undo takes the edits back.</p>}
      <div class="actions">
        {isProposed && (
          <Button
            kind="primary"
            label={applied ? 'Apply the rest' : 'Apply all fixes'}
            message={{ type: 'applyFixes' }}
          />
        )}
        {isProposed && <Button kind="secondary" label="Preview" message={{ type: 'previewFixes' }} />}
        <Button kind="secondary" label={isProposed ? 'Discard' : 'Close'} message={{ type: 'closeFixes' }} />
      </div>
    </section>
  );
}
