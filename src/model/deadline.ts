import { ModelFailure } from './failure';

const STALL_MS = 180_000;
const REPLY_MS = 20 * 60_000;

export interface Patience {
  /** How long to wait for the first token, and for each one after it. */
  stallMs?: number;
  /** How long to wait for a whole reply. */
  replyMs?: number;
}

interface Deadline {
  /** More of the reply has come. */
  progress(): void;
  throwIfMissed(): void;
  clear(): void;
}

/** Calls `abort` when a reply stalls, or goes on for too long. */
export function replyDeadline(
  { stallMs = STALL_MS, replyMs = REPLY_MS }: Patience,
  abort: () => void,
): Deadline {
  let missed: ModelFailure | undefined;
  const failAfter = (ms: number, details: ModelFailure['details']): NodeJS.Timeout =>
    setTimeout(() => {
      missed ??= new ModelFailure('network', details);
      abort();
    }, ms);
  const stall = failAfter(stallMs, { detail: `nothing more for ${stallMs / 1000} s` });
  const whole = failAfter(replyMs, {
    cause: `The model had not finished in ${replyMs / 1000} s`,
    remedy: 'Retry, or choose a faster model.',
    // A second try would double a long wait.
    permanent: true,
  });
  return {
    progress: () => void stall.refresh(),
    throwIfMissed: () => {
      if (missed) throw missed;
    },
    clear: () => [stall, whole].forEach(clearTimeout),
  };
}
