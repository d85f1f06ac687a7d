import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { showControls } from '../base/text';
import { isTestable, type Finding } from '../findings/finding';
import { Button, Icon } from './controls';
import type { FindingAction } from './messages';
import { ReportContext } from './report-context';

export function FindingActions({
  finding,
  onReply,
}: {
  finding: Finding;
  onReply: () => void;
}): JSX.Element | null {
  const report = useContext(ReportContext);
  const { id, title, severity, fix, proof } = finding;
  const status = finding.status.is;
  if (!report || status === 'duplicate' || finding.duplicateOf) return null;

  const reply = report.asking && report.asking[id] === undefined && (
    <button
      type="button"
      class="button toolbar"
      aria-label={`Reply: ${showControls(title)}`}
      onClick={onReply}
    >
      <Icon icon="comment" />
      Reply
    </button>
  );
  if (status === 'rejected') return <div class="actions">{reply}</div>;

  const button = (type: FindingAction, label: string, icon: string, isPrimary = false): JSX.Element => (
    <Button
      kind={isPrimary ? 'primary' : 'toolbar'}
      label={label}
      icon={icon}
      subject={title}
      message={{ type, findingId: id }}
    />
  );
  if (status === 'dismissed')
    return (
      <div class="actions">
        {button('undoDismissal', 'Undo dismissal', 'discard')}
        {button('makeRule', 'Make this a rule', 'law')}
      </div>
    );

  const fixState = status === 'open' && fix.edit && (report.fixes[id] ?? 'ready');
  const isProvable =
    report.provable &&
    status === 'open' &&
    isTestable(finding) &&
    proof?.result !== 'reproduced' &&
    report.proving?.findingId !== id;
  const invitesProof = report.review.mode === 'deep' && severity === 'Block' && !proof;
  return (
    <div class="actions">
      {fixState === 'ready' && button('applyFix', 'Apply fix', 'wand', true)}
      {fixState === 'applied' && (
        <span class="outcome">
          <Icon icon="check" tone="success" /> Fix applied
        </span>
      )}
      {(fixState === 'changed' || fixState === 'absent') && (
        <span class="outcome muted">
          <Icon icon="edit" /> {fixState === 'changed' ? 'Code changed' : 'Not in your working tree'}
        </span>
      )}
      {isProvable &&
        button('prove', proof ? 'Try another test' : 'Prove with a test', 'beaker', invitesProof)}
      {reply}
      {button('copyPrompt', 'Copy as prompt', 'copy')}
      {button('dismiss', 'Dismiss', 'eye-closed')}
      {button('dismissForTeam', 'Dismiss for team', 'organization')}
    </div>
  );
}
