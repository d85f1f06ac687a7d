import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { ModelFailure } from '../../src/model/failure';
import { Pace } from '../../src/model/pace';

const MINUTE = 60_000;

/** Sends requests on a clock that jumps. `waitOf` gives the server's `retry-after`, true for none, or false to let one in. */
async function simulate(count, waitOf, replyMs = 5000) {
  let [now, sent, open, isDone] = [0, 0, 0, false];
  const [timers, starts] = [[], []];
  const sleep = (ms) => new Promise((wake) => timers.push({ at: now + ms, wake }));
  const pace = new Pace({ requestsInFlight: 8, retryDelayMs: 30_000, sleep, now: () => now, onWait() {} });
  const attempt = (ticket) => async (onStart) => {
    sent++;
    const wait = waitOf(now, open, ticket);
    if (wait !== false) {
      await sleep(50);
      throw new ModelFailure('rate_limited', { retryAfterMs: wait === true ? undefined : wait });
    }
    starts.push({ at: now, open: ++open });
    onStart();
    await sleep(replyMs);
    open--;
  };
  const all = Promise.allSettled(Array.from({ length: count }, (_, i) => pace.send(attempt(i))));
  void all.then(() => (isDone = true));
  for (await nextTurn(); !isDone; await nextTurn()) {
    const { at, wake } = timers.sort((a, b) => b.at - a.at).pop();
    now = Math.max(now, at);
    wake();
  }
  return { now, sent, starts, failures: (await all).flatMap(({ reason }) => reason?.message ?? []) };
}

function limit(requests, everyMs, isHonest = true) {
  let [used, resetAt] = [0, 0];
  return (now) => {
    if (now >= resetAt) [used, resetAt] = [0, now + everyMs];
    return ++used > requests && (!isHonest || Math.ceil((resetAt - now) / 1000) * 1000);
  };
}

describe('the pace of requests', () => {
  it('waits out any limit that keeps letting requests through, with few wasted', async () => {
    const limits = [fc.integer({ min: 1, max: 5 }), fc.constantFrom(1000, 5000, 20_000), fc.boolean()];
    await fc.assert(
      fc.asyncProperty(...limits, async (requests, everyMs, isHonest) => {
        const { failures, sent } = await simulate(16, limit(requests, everyMs, isHonest));
        assert.deepEqual(failures, []);
        assert.ok(sent <= 3 * 16, `${sent} requests`);
      }),
      { seed: 15, numRuns: 40 },
    );
  });

  it('waits a little even when the server says not to', async () => {
    const slow = limit(1, 1000);
    assert.deepEqual((await simulate(8, (now) => slow(now) && 0)).failures, []);
  });

  it('keeps to a limit on requests at once', async () => {
    assert.deepEqual((await simulate(20, (_, open) => open >= 2 && 1000, MINUTE)).failures, []);
  });

  it('speeds up again once the limit lifts', async () => {
    const slow = limit(1, 2000);
    const { starts } = await simulate(60, (now) => now < 15_000 && slow(now));
    assert.equal(Math.max(...starts.slice(-15).map(({ open }) => open)), 8);
  });

  it('has a deadline for a request that others keep overtaking', async () => {
    const { failures } = await simulate(8, (now, open, ticket) => ticket === 0 && 20_000, 11 * MINUTE);
    assert.match(
      failures.join(),
      /^The API's rate limit held a request back for 10 min[^,]*, or lower[^,]*$/,
    );
  });

  it('gives up on all at once when nothing gets through', async () => {
    const { failures, now } = await simulate(20, () => 30_000);
    assert.equal(failures.filter((message) => /lets nothing through/.test(message)).length, 20);
    assert.ok(now < 3 * MINUTE, String(now));
  });

  it('has a deadline for the review', async () => {
    const { failures, now } = await simulate(100, limit(1, 90_000));
    assert.match(failures.join(), /held the review back for 30 min/);
    assert.ok(now < 40 * MINUTE, String(now));
  });
});
