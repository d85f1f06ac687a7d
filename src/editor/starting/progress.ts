import { listNames, plural } from '../../base/text';
import type { ReviewEvent } from '../../review';
import type { Progress } from '../../webview/messages';

/** There is no progress until the review has read the change. */
export function advance(progress: Progress | undefined, event: ReviewEvent): Progress | undefined {
  if (event.type === 'started') {
    const { label, scope, intent, files } = event;
    return { lenses: [], findings: [], ...progress, label, scope, intent, files };
  }
  if (!progress) return undefined;
  switch (event.type) {
    case 'lens': {
      const lens = { lensId: event.lensId, state: event.state };
      const index = progress.lenses.findIndex(({ lensId }) => lensId === lens.lensId);
      return {
        ...progress,
        lenses: index < 0 ? [...progress.lenses, lens] : progress.lenses.with(index, lens),
      };
    }
    case 'waiting':
      return { ...progress, heldUp: event.message };
    case 'verifying':
      return { ...progress, verifying: { done: event.done, total: event.total } };
    case 'finding': {
      const others = progress.findings.filter(({ id }) => id !== event.finding.id);
      return { ...progress, findings: [...others, event.finding] };
    }
    default:
      return progress;
  }
}

export function describeProgress({ lenses, verifying, files, heldUp }: Progress): string {
  if (heldUp) return heldUp;
  const active = lenses.filter(({ state }) => state !== 'SKIPPED');
  const waiting = active.filter(({ state }) => state === 'running').map(({ lensId }) => lensId);
  if (waiting.length > 0) {
    return `${active.length - waiting.length} of ${active.length} lenses done; waiting for ${listNames(waiting, 3)}`;
  }
  if (verifying) return `verified ${verifying.done} of ${plural(verifying.total, 'finding')}`;
  return active.length > 0 ? 'finishing' : `reading ${plural(files.length, 'file')}`;
}
