import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { startFakeApi } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { atLine, CART, cartChange, dismissIn, quickly, reviewed } from '../support/review';
import { ruling } from './by-title';

const [CAUSE, EFFECT] = ['The discount is added', 'Customers pay too much'];
const lenses = (effect = {}) => ({
  'lens:correctness': { findings: [atLine(6, { title: CAUSE })] },
  'lens:bugs': { findings: [atLine(10, { title: EFFECT, ...effect })] },
});

const asRepeat = ruling({ [EFFECT]: { same_as: CAUSE } });
const titles = ({ open }) => open.map(({ title }) => title).sort();

describe('two claims that the verifier calls one problem', () => {
  it('become one finding, which credits both lenses and points to both places', async () => {
    const { open, api, events } = await quickly(cartChange(), { ...lenses(), verify: asRepeat });
    assert.equal(api.asked('verify').length, 1);
    assert.deepEqual(
      open.map((one) => [one.title, one.also_flagged_by, one.related.map(({ file_line }) => file_line)]),
      [[CAUSE, ['bugs'], ['cart.js:10']]],
    );
    assert.equal(events.filter(({ type }) => type === 'finding').length, 1);
  });

  it('become one when each names the other', async () => {
    const verify = ruling({ [EFFECT]: { same_as: CAUSE }, [CAUSE]: { same_as: EFFECT } });
    assert.equal((await quickly(cartChange(), { ...lenses(), verify })).open.length, 1);
  });

  it('keep the Block, though it is said to repeat a Nit', async () => {
    const verify = ruling({ [CAUSE]: { same_as: EFFECT } });
    const { open } = await reviewed(cartChange(), { ...lenses({ severity: 'Nit' }), verify });
    assert.deepEqual(
      open.map(({ title, severity }) => [title, severity]),
      [[CAUSE, 'Block']],
    );
  });

  it('stay apart when the one that is named was rejected, or does not exist', async () => {
    const rejected = { verdict: 'rejected', evidence: [atLine(2)] };
    const run = (rulings) => quickly(cartChange(), { ...lenses(), verify: ruling(rulings) });
    assert.deepEqual(titles(await run({ [EFFECT]: { same_as: CAUSE }, [CAUSE]: rejected })), [EFFECT]);
    assert.deepEqual(titles(await run({ [EFFECT]: { same_as: 'f-nothing' } })), [EFFECT, CAUSE]);
  });

  it('leave the review unfinished when an undecided Block is said to repeat a Nit', async () => {
    const verify = ruling({ [CAUSE]: { verdict: 'inconclusive', same_as: EFFECT } });
    const { verdict: reached } = await reviewed(cartChange(), { ...lenses({ severity: 'Nit' }), verify });
    assert.equal(reached.complete, false);
  });

  for (const [lead, repeat] of [
    [CAUSE, EFFECT],
    [EFFECT, CAUSE],
  ]) {
    const answers = { ...lenses(), verify: ruling({ [repeat]: { same_as: lead } }) };

    it(`cost nothing in a rerun, and keep their id, when "${lead}" leads`, async () => {
      const [repository, request] = [cartChange(), { outputDir: scratchFolder(), cacheDir: scratchFolder() }];
      const api = await startFakeApi(answers);
      const first = await reviewed(repository, answers, request, { api });
      const asked = api.requests.length;
      const second = await reviewed(repository, answers, request, { api }).finally(() => api.close());
      assert.equal(api.requests.length, asked);
      assert.deepEqual(second.audit.comparison.persisting, [first.open[0].id]);
      assert.deepEqual(titles(second), [lead]);
    });

    it(`are both covered by one dismissal, for a teammate too, when "${lead}" leads`, async () => {
      const [repository, request] = [cartChange(), { outputDir: scratchFolder() }];
      const first = await quickly(repository, answers, request);
      await dismissIn(first, first.open[0], { reason: 'A discount is negative.', forTeam: true });
      const second = await quickly(repository, answers, request);
      assert.deepEqual(titles(second), []);
      assert.equal(second.verdict.result, 'PASS');

      const shared = readFileSync(repository.path('.review/dismissed.json'), 'utf8');
      assert.deepEqual(titles(await quickly(cartChange({ '.review/dismissed.json': shared }), answers)), []);
    });
  }

  it('do not double an earlier Block that is raised again far from where it was', async () => {
    const [repository, request] = [cartChange(), { outputDir: scratchFolder() }];
    const first = await quickly(
      repository,
      { 'lens:bugs': { findings: [atLine(5, { title: CAUSE })] } },
      request,
    );
    repository.stage({ 'cart.js': CART.replace('discount, rate', 'discount, rate = 0') });
    const second = await quickly(
      repository,
      { 'lens:bugs': { findings: [atLine(10, { title: EFFECT })] }, verify: asRepeat },
      request,
    );
    assert.deepEqual(
      second.open.map(({ id }) => id),
      [first.open[0].id],
    );
  });
});
