import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats a check until it stops throwing, and returns its result. It gives up with the last failure. */
export async function eventually(check, patienceMs = 30_000) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}
