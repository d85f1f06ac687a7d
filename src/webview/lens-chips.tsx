import type { JSX } from 'preact';
import { plural, showControls } from '../base/text';
import { isOpen } from '../findings/finding';
import { isRaisedBy, shownResult, type ShownResult } from '../report/in-words';
import type { Review } from '../report/review';
import type { LensState } from '../review';
import { Icon } from './controls';
import type { Look } from './looks';
import { words } from './text';

const LOOKS: Record<Chip['state'], Look> = {
  'NOT-RUN': { icon: 'dash', tone: 'quiet' },
  STOPPED: { icon: 'debug-pause', tone: 'info' },
  UNDECIDED: { icon: 'question', tone: 'info' },
  running: { icon: 'loading codicon-modifier-spin' },
  answered: { icon: 'check', tone: 'quiet' },
  PASS: { icon: 'check', tone: 'success' },
  'NEEDS-WORK': { icon: 'circle-filled', tone: 'warning' },
  'NEEDS-CLARIFICATION': { icon: 'question', tone: 'info' },
  'NO-EVIDENCE': { icon: 'eye-closed', tone: 'info' },
  FAILED: { icon: 'debug-disconnect', tone: 'info' },
  SKIPPED: { icon: 'dash', tone: 'quiet' },
};

export interface Chip {
  lensId: string;
  state: LensState | ShownResult;
  /** Said in place of the state's name. */
  note?: string;
  reason?: string;
  blocks?: boolean;
}

/** The lenses with a verdict, in their order, then the specialists that were not needed. */
export function lensChips(review: Review): Chip[] {
  const { lenses, coverage, findings } = review;
  const chips = lenses.map((lens): Chip => {
    const { id: lensId, failure } = lens;
    const state = shownResult(lens, review);
    const open = findings.filter((finding) => isRaisedBy(lensId, finding) && isOpen(finding));
    const routing = coverage.lenses.find(({ lens_id }) => lens_id === lensId);
    const unasked = failure === 'no_model' ? 'no model' : undefined;
    return {
      lensId,
      state,
      note: state === 'NEEDS-WORK' ? plural(open.length, 'finding') : unasked,
      reason: failure ? words(failure) : routing?.reason,
      blocks: state === 'NEEDS-WORK' && open.some(({ severity }) => severity === 'Block'),
    };
  });
  const passedOver = coverage.lenses
    .filter(({ lens_id, ran }) => !ran && !chips.some(({ lensId }) => lensId === lens_id))
    .map(({ lens_id: lensId, reason }): Chip => ({ lensId, state: 'SKIPPED', reason }));
  return [...chips, ...passedOver];
}

export function LensChips({ chips }: { chips: Chip[] }): JSX.Element {
  const isSkipped = ({ state }: Chip): number => Number(state === 'SKIPPED');
  return (
    <ul class="chips" aria-label="Lenses">
      {chips
        .toSorted((a, b) => isSkipped(a) - isSkipped(b))
        .map(({ lensId, state, note = words(state), reason, blocks }) => (
          <li
            key={lensId}
            class="chip"
            data-state={state}
            title={showControls(`${words(state)}${reason ? `: ${reason}` : ''}`)}
          >
            <Icon {...LOOKS[state]} {...(blocks && { tone: 'error' })} />
            {showControls(lensId)}{' '}
            <span class={state === 'PASS' || state === 'SKIPPED' ? 'spoken' : 'muted'}>{note}</span>
            {reason && <span class="spoken">: {showControls(reason)}</span>}
          </li>
        ))}
    </ul>
  );
}
