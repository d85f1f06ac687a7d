import pLimit, { type LimitFunction } from 'p-limit';
import { ModelFailure } from './failure';

const MINUTE = 60_000;

/** How long a rate limit is waited out: with nothing let through, for one request, and in one review. */
const DEADLINES = { stuckMs: 2 * MINUTE, requestMs: 10 * MINUTE, reviewMs: 30 * MINUTE };

/** With short waits, this many in a row with nothing let through end it before its deadline. */
const MAX_FRUITLESS_WAITS = 8;
const LEAST_WAIT_MS = 75;
const SPEED_UP_AFTER = 3;
const FIRST_GAP_MS = 1000;

export interface PaceOptions {
  requestsInFlight: number;
  /** The wait where the server names none. */
  retryDelayMs: number;
  sleep: (ms: number) => Promise<void>;
  /** Says what is being waited for, and nothing once the wait is over. */
  onWait: (message?: string) => void;
  now?: () => number;
}

const jittered = (ms: number): number => ms * (1 + Math.random() / 10);

/** The one queue of a review's requests. It slows down when the server says so, and speeds up again. */
export class Pace {
  private readonly slots: LimitFunction;
  /** Oldest first, so that one that was refused keeps its place. */
  private readonly queue: { ticket: number; run: () => Promise<void> }[] = [];
  private readonly now: () => number;
  /** No request starts before `nextAt`, and each start moves that on by `gapMs`. */
  private nextAt = 0;
  private gapMs = 0;
  private pauses = 0;
  private heldMs = 0;
  private tickets = 0;
  /** Since a request was last let through. */
  private stuck?: { since: number; waits: number };
  private streak = 0;

  constructor(private readonly options: PaceOptions) {
    this.slots = pLimit(options.requestsInFlight);
    this.now = options.now ?? (() => performance.now());
  }

  /** Makes a request in its turn, and again for as long as the rate limit is worth waiting out. */
  send<T>(attempt: (onStart: () => void) => Promise<T>): Promise<T> {
    const ticket = this.tickets++;
    let refusedAt: number | undefined;
    return new Promise((resolve, reject) => {
      const inTurn = async (): Promise<void> => {
        while (this.nextAt > this.now()) await this.options.sleep(this.nextAt - this.now());
        this.holdFor(this.gapMs);
        const pausesBefore = this.pauses;
        try {
          resolve(await attempt(() => this.letThrough()));
          this.letThrough();
          if (pausesBefore === this.pauses) this.speedUp();
        } catch (error) {
          if (!(error instanceof ModelFailure) || error.reason !== 'rate_limited' || error.details.permanent)
            throw error;
          // Requests that started together are refused together, which is one signal.
          this.pause(error, (refusedAt ??= this.now()), pausesBefore === this.pauses);
          enqueue();
        }
      };
      const enqueue = (): void => this.enqueue(ticket, () => inTurn().catch(reject));
      enqueue();
    });
  }

  private enqueue(ticket: number, run: () => Promise<void>): void {
    this.queue.push({ ticket, run });
    this.queue.sort((a, b) => a.ticket - b.ticket);
    void this.slots(() => this.queue.shift()?.run());
  }

  private holdFor(ms: number): void {
    const from = Math.max(this.now(), this.nextAt);
    this.nextAt = Math.max(from, this.now() + jittered(ms));
    this.heldMs += this.nextAt - from;
  }

  private letThrough(): void {
    if (this.stuck) this.options.onWait();
    this.stuck = undefined;
  }

  private speedUp(): void {
    if (++this.streak % SPEED_UP_AFTER !== 0) return;
    this.gapMs = this.gapMs > 100 ? this.gapMs / 2 : 0;
    this.slots.concurrency = Math.min(2 * this.slots.concurrency, this.options.requestsInFlight);
  }

  private pause(refusal: ModelFailure, refusedAt: number, isNews: boolean): void {
    const now = this.now();
    const { since, waits } = this.stuck ?? { since: now, waits: 0 };
    const waitMs = Math.max(
      refusal.details.retryAfterMs ?? this.options.retryDelayMs,
      LEAST_WAIT_MS * (waits + 1),
    );
    const until = now + waitMs;
    const cause = [
      waitMs > DEADLINES.stuckMs && `asks for a wait of ${spanInWords(waitMs)}`,
      (waits >= MAX_FRUITLESS_WAITS || until - since > DEADLINES.stuckMs) && 'lets nothing through',
      until - refusedAt > DEADLINES.requestMs &&
        `held a request back for ${spanInWords(DEADLINES.requestMs)}`,
      this.heldMs + waitMs > DEADLINES.reviewMs &&
        `held the review back for ${spanInWords(DEADLINES.reviewMs)}`,
    ].find(Boolean);
    if (cause) {
      // Those still in the queue get their one try without delay.
      this.gapMs = 0;
      this.options.onWait();
      throw new ModelFailure('rate_limited', {
        ...refusal.details,
        cause: `The API's rate limit ${cause}`,
        permanent: true,
      });
    }
    this.holdFor(waitMs);
    if (!isNews) return;
    this.pauses++;
    this.streak = 0;
    this.stuck = { since, waits: waits + 1 };
    this.slots.concurrency = Math.ceil(this.slots.concurrency / 2);
    if (waits === 0) this.gapMs = Math.min(waitMs, 2 * this.gapMs || FIRST_GAP_MS);
    this.options.onWait(
      `waiting ${spanInWords(waitMs)} for the rate limit; a request waits ${spanInWords(DEADLINES.requestMs)} at most`,
    );
  }
}

export function spanInWords(ms: number): string {
  return ms < 2 * MINUTE ? `${Math.ceil(ms / 1000)} s` : `${Math.round(ms / MINUTE)} min`;
}
