import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { abortsAfter } from '../../src/base/cancellable';
import { eventually } from '../support/eventually';

describe('a deadline', () => {
  it('outlives a garbage collection', async () => {
    const signal = AbortSignal.any([new AbortController().signal, abortsAfter(300)]);
    await sleep(0);
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();
    await eventually(() => assert.ok(signal.aborted));
  });
});
