import type { JSX } from 'preact';
import { listNames, plural } from '../base/text';
import { Button, Icon } from './controls';
import { Facts } from './layout';
import type { FixLoopSummary } from './messages';
import { Prose } from './text';

/** What review and fix proposes, why it stopped, and what it left. */
export function FixLoop({ stop, needsCare, made, proposed, saved, left }: FixLoopSummary): JSX.Element {
  const applied = made.files > 0;
  const isProposed = proposed.files > 0;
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
      {applied && (
        <p class="muted">
          <Prose text={whereEditsAre(saved, made.files)} />
        </p>
      )}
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

function whereEditsAre(saved: string[], files: number): string {
  if (saved.length === 0) return 'Nothing is saved or staged. Undo takes the edits back.';
  const others = files > saved.length ? ' The other edits are not saved, and Undo takes them back.' : '';
  return `Saved, to keep mixed line ends: ${listNames(saved)}. Nothing is staged.${others}`;
}
