import { inert, plural, truncate } from '../base/text';
import type { LensState, ReviewEvent } from '../review';
import type { Output } from './output';

const ERASE_LINE = '\r\x1b[2K';

/** Messages and progress: one live line on a terminal, and a plain line for each step elsewhere. */
export class Progress {
  /** Leaves out the steps, where they would stay on the screen. */
  isBrief = false;
  private readonly lenses = new Map<string, LensState>();
  private readonly isLive: boolean;
  private line = '';
  private lastWait = '';

  constructor(
    private readonly stream: Output,
    terminalType = process.env.TERM,
  ) {
    this.isLive = stream.isTTY && terminalType !== 'dumb';
  }

  /** A line that stays. */
  say(message: string): void {
    this.stream.write(`${this.line && ERASE_LINE}review-deep: ${inert(message)}\n${this.line}`);
  }

  /** Text that stays, with no name before it and no line end after it. */
  write(text: string): void {
    this.clear();
    this.stream.write(inert(text));
  }

  show(event: ReviewEvent): void {
    if (event.type === 'started')
      this.say(`reviewing ${event.label} (${plural(event.files.length, 'file')})`);
    if (event.type === 'log' || event.type === 'warning') this.say(event.message);
    if (event.type === 'waiting' && event.message) {
      if (this.isLive) this.draw(event.message);
      else if (event.message !== this.lastWait) this.say((this.lastWait = event.message));
    }
    if (event.type === 'redrafting') this.say('the test does not compile or import; drafting it once more');
    if (event.type === 'lens') this.showLens(event.lensId, event.state);
    if (event.type === 'verifying') {
      const status = `verified ${event.done} of ${event.total}`;
      if (this.isLive) this.draw(status);
      else if (!this.isBrief) this.say(status);
    }
  }

  /** Removes the live line. */
  clear(): void {
    if (this.line) this.stream.write(ERASE_LINE);
    this.line = '';
  }

  private showLens(lensId: string, state: LensState): void {
    this.lenses.set(lensId, state);
    if (!this.isBrief && (state === 'FAILED' || (!this.isLive && state !== 'running')))
      this.say(`${lensId} ${state.toLowerCase()}`);
    if (!this.isLive) return;
    const running = [...this.lenses].filter(([, now]) => now === 'running').map(([id]) => id);
    const count = `lenses ${this.lenses.size - running.length} of ${this.lenses.size}`;
    this.draw(
      running.length > 0 ? `${count}, waiting for ${running.join(', ')}` : `${count}, checking findings`,
    );
  }

  private draw(status: string): void {
    // A line that wrapped could not be erased.
    this.line = truncate(`review-deep: ${inert(status)}`, (this.stream.columns || 80) - 1);
    this.stream.write(ERASE_LINE + this.line);
  }
}
