import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Finding } from '../findings/finding';
import { Button, Icon } from './controls';
import type { FindingAction } from './messages';
import { ReportContext } from './report-context';

export function FindingActions({ finding }: { finding: Finding }): JSX.Element | null {
  const report = useContext(ReportContext);
  const { id, title, status, fix } = finding;
  if (!report || status === 'rejected' || status === 'duplicate' || finding.duplicate_of) return null;

  const button = (type: FindingAction, label: string, icon: string): JSX.Element => (
    <Button
      kind={type === 'applyFix' ? 'primary' : 'toolbar'}
      {...{ label, icon }}
      subject={title}
      message={{ type, findingId: id }}
    />
  );
  if (status === 'dismissed')
    return <div class="actions">{button('undoDismissal', 'Undo dismissal', 'discard')}</div>;

  const fixState = status === 'open' && fix.edit && (report.fixes[id] ?? 'ready');
  return (
    <div class="actions">
      {fixState === 'ready' && button('applyFix', 'Apply fix', 'wand')}
      {fixState === 'applied' && (
        <span class="outcome">
          <Icon icon="check" tone="success" /> Fix applied
        </span>
      )}
      {fixState === 'changed' && (
        <span class="outcome muted">
          <Icon icon="edit" /> Code changed
        </span>
      )}
      {button('copyPrompt', 'Copy as prompt', 'copy')}
      {button('dismiss', 'Dismiss', 'eye-closed')}
      {button('dismissForTeam', 'Dismiss for team', 'organization')}
    </div>
  );
}
