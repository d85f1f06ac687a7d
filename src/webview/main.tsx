import { render, type JSX } from 'preact';
import { EmptyView } from './empty-view';
import { EndedView } from './ended-view';
import { host } from './host';
import { keepFocusAmongCards } from './keep-focus';
import type { PanelState } from './messages';
import { ReportView } from './report-view';
import { RunningView } from './running-view';
import { verdictLook } from './looks';

function Panel({ state }: { state: PanelState }): JSX.Element {
  return (
    <>
      {/* Outlives the views, because a screen reader speaks only changes to a region that it knows. */}
      <p class="spoken" role="status">
        {announcement(state)}
      </p>
      <main>
        {state.view === 'empty' && <EmptyView />}
        {state.view === 'ended' && <EndedView {...state} />}
        {state.view === 'running' && <RunningView {...state} />}
        {state.view === 'report' && <ReportView key={state.review.review_id} {...state} />}
      </main>
    </>
  );
}

function announcement(state: PanelState): string {
  if (state.view === 'empty') return '';
  if (state.view === 'ended') return `Review ${state.ended}.`;
  if (state.view === 'running') return 'Review running.';
  return `Review result: ${verdictLook(state.review).title}.${state.stale ? ' Out of date.' : ''}`;
}

window.addEventListener('message', ({ data: state }: MessageEvent<PanelState>) => {
  if (state.view === 'report') host.setState({ reportId: state.review.review_id });
  render(<Panel state={state} />, document.getElementById('root')!);
});
keepFocusAmongCards();
host.postMessage({ type: 'ready' });
