import { plural, showControls } from '../base/text';
import type { ReviewEvent } from '../review/request';

export function say(message: string): void {
  process.stderr.write(`review-deep: ${showControls(message)}\n`);
}

/** Progress goes to standard error, so that standard output is the report alone. */
export function showProgress(event: ReviewEvent): void {
  if (event.type === 'started') say(`reviewing ${event.label} (${plural(event.files.length, 'file')})`);
  if (event.type === 'lens' && event.state !== 'running') say(`${event.lensId} ${event.state.toLowerCase()}`);
  if (event.type === 'verifying') say(`verified ${event.done} of ${event.total}`);
  if (event.type === 'log') say(event.message);
}
