import assert from 'node:assert/strict';
import { stagedChange } from '../support/repository';
import { cartChange, reviewed } from '../support/review';
import { config, ran, signals, specialists, STANDING, why } from './routing';

describe('routing', () => {
  let cart;
  before(() => (cart = cartChange()));

  it('runs the standing lenses beside the classifier, and records a reason for every lens', async () => {
    // The classifier and the lenses each wait for the other, so neither can come first.
    let release;
    const until = new Promise((resolve) => (release = resolve));
    let arrived = 0;
    const together = () => {
      if (++arrived === STANDING.length + 1) release();
      return { until };
    };
    const result = await reviewed(cart, { '*': together }, { intent: '' });
    assert.deepEqual(ran(result), STANDING);
    assert.equal(result.audit.coverage.lenses.filter(({ reason }) => reason).length, 15);
    assert.equal(why(result, 'plan-conformance'), 'no plan step was given');
    assert.equal(result.lens('plan-conformance').overall_verdict, 'SKIPPED');
    assert.equal(result.audit.intent, 'An inferred intent');
    assert.equal(result.verdict.result, 'PASS');
  });

  it('runs three lenses and hard triggers in quick mode, with no classifier', async () => {
    const repository = cartChange({}, { 'db/migrations/001.sql': 'select 1;\n' });
    const result = await reviewed(repository, {}, { mode: 'quick' });
    assert.deepEqual(ran(result), ['correctness', 'bugs', 'security', 'data-migration']);
    assert.equal(result.api.requests.length, 4);
    assert.equal(why(result, 'style'), 'not part of quick mode');
    assert.equal(why(result, 'data-migration'), 'triggered by the path db/migrations/001.sql');
  });

  it('errs towards running lenses when the classifier fails, which is no gap', async () => {
    const result = await reviewed(cart, { classify: { status: 529 } }, { budgets: { lenses: 20 } });
    assert.deepEqual(specialists(result), [
      ...['data-migration', 'api-contract', 'reliability', 'architecture', 'infrastructure'],
      ...['performance', 'maintainability'],
    ]);
    assert.equal(result.audit.change_map, null);
    assert.match(result.audit.limitations.join(), /The first reading of the change failed/);
    assert.equal(result.verdict.result, 'PASS');
  });

  it('triggers specialists by path and by changed code, past the lens budget', async () => {
    const repository = stagedChange(
      { 'store.py': 'x = 1\nrun("CREATE TABLE t (a)")\n' },
      {
        'store.py': 'x = 1\n',
        'src/UserController.java': 'class UserController {}\n',
        'load.js': 'await Promise.all(jobs);\n',
        '.github/workflows/unit-test.yml': 'on: push\n',
      },
    );
    const result = await reviewed(repository, {}, { budgets: { lenses: 1 } });
    assert.deepEqual(
      specialists(result).map((id) => `${id}: ${why(result, id)}`),
      [
        'data-migration: triggered by changed code in store.py',
        'api-contract: triggered by the path src/UserController.java',
        'reliability: triggered by changed code in load.js',
        'infrastructure: triggered by the path .github/workflows/unit-test.yml',
      ],
    );
  });

  it('is not triggered by tests, docs or names that only contain a trigger word', async () => {
    const files = ['rapid.js', 'capital/a.js', 'docs/api/a.md', 'tests/api/a.json', 'api.test.js'];
    const repository = stagedChange({}, Object.fromEntries(files.map((path) => [path, `// ${path}\n`])));
    assert.deepEqual(specialists(await reviewed(repository)), []);
  });

  for (const [signal, lens] of Object.entries({
    'stored-format': 'data-migration',
    'public-contract': 'api-contract',
    'shared-state': 'reliability',
    'new-module': 'architecture',
    permissions: 'infrastructure',
    'unbounded-data': 'performance',
    'Dead-Code': 'maintainability',
  })) {
    it(`runs ${lens} when the change map reports ${signal}`, async () => {
      const result = await reviewed(cart, signals(signal, 'not-a-signal'));
      assert.deepEqual(specialists(result), [lens]);
      assert.equal(why(result, lens), `the change map reports ${signal.toLowerCase()}`);
    });
  }

  it('leaves out soft triggers past the lens budget, says so, and still passes', async () => {
    const result = await reviewed(cart, signals('new-module', 'async-work', 'hot-path', 'dead-code'));
    assert.deepEqual(specialists(result), ['reliability', 'architecture', 'performance']);
    assert.deepEqual(result.audit.limitations, ['The budget of 8 lenses left out maintainability.']);
    assert.equal(result.verdict.result, 'PASS');
  });

  it('opens the gates under `specialists`, those for source only with a source file', async () => {
    const source = await reviewed(cart, {}, { specialists: true, mode: 'quick' });
    assert.deepEqual(specialists(source), ['data-migration', 'performance', 'maintainability']);
    assert.ok(ran(source).includes('test-quality'));
    const settings = stagedChange({}, { 'settings.json': '{}\n' });
    const data = await reviewed(settings, signals('hot-path'), { specialists: true });
    assert.deepEqual(specialists(data), ['data-migration']);
  });

  it("follows the team's choice of lenses, unless a flag asks for the lens", async () => {
    const lenses = { security: false, adversarial: false, architecture: true };
    const repository = cartChange(config({ lenses }));
    const plain = await reviewed(repository);
    assert.deepEqual(ran(plain), ['correctness', 'bugs', 'test-quality', 'style', 'architecture']);
    const flagged = ran(await reviewed(repository, {}, { thorough: true, specialists: true }));
    assert.ok(flagged.includes('security') && flagged.includes('adversarial'));
  });

  it('runs correctness, security and plan-conformance on prose and media', async () => {
    const plan = '### Step 1: Docs\n\n- **Done when:** the guide exists\n';
    const repository = stagedChange({ 'plan.md': plan }, { 'docs/api.md': 'Guide\n', 'a.svg': '<svg/>\n' });
    const result = await reviewed(repository, signals('public-contract'), { planStep: 'plan.md:1' });
    assert.deepEqual(ran(result), ['correctness', 'security', 'plan-conformance']);
    assert.equal(why(result, 'bugs'), 'only prose and media changed');
    assert.ok(!ran(await reviewed(repository, {}, { mode: 'deep' })).includes('cross-component'));
  });

  it('adds open gates, the adversary, history and one cross-component pass in deep mode', async () => {
    const repository = cartChange()
      .commit({}, 'Round the tax down')
      .stage({ 'cart.js': 'export const total = 1;\n', 'web/view.js': 'show();\n' });
    const request = { lens: 'cross-component', reason: 'Two parts', file: 'cart.js', start_line: 1 };
    const answers = { 'lens:bugs': { escalations: [request] } };
    const deep = await reviewed(repository, answers, { mode: 'deep', budgets: { lenses: 20 } });
    const gated = ['data-migration', 'performance', 'maintainability', 'adversarial'];
    assert.deepEqual(specialists(deep), [...gated, 'cross-component']);
    assert.equal(deep.api.asked('lens:cross-component').length, 1);
    assert.match(deep.api.asked('lens:bugs')[0].material, /Round the tax down/);

    const thorough = await reviewed(repository, {}, { thorough: true });
    assert.deepEqual(specialists(thorough), ['adversarial']);
    assert.doesNotMatch(thorough.api.asked('lens:bugs')[0].material, /Round the tax down/);
    assert.deepEqual(specialists(await reviewed(cart, {}, { mode: 'deep' })), gated);
  });

  it('splits a large change, routes each part, and fails a lens that missed one', async () => {
    const lines = (name) => Array.from({ length: 40 }, (_, i) => `const ${name}${i} = ${i};\n`);
    const files = { 'api/a.js': lines('alpha'), 'core/b.js': lines('beta'), 'web/c.js': lines('gamma') };
    const texts = Object.entries(files).map(([path, text]) => [path, text.join('')]);
    const style = ({ material }) => (material.includes('alpha0') ? { status: 400 } : { writeMs: 100 });
    const result = await reviewed(
      stagedChange({}, Object.fromEntries(texts)),
      { 'lens:style': style },
      { budgets: { partitionTokens: 500 } },
    );
    const read = result.api.asked('lens:bugs').map(({ material }) => material);
    assert.equal(read.length, 3);
    for (const line of Object.values(files).flat())
      assert.equal(read.filter((material) => material.includes(line.trim())).length, 1, line);
    assert.equal(result.api.asked('lens:api-contract').length, 1);
    assert.match(result.audit.limitations.join(), /split into 3 parts/);
    assert.equal(result.lens('style').overall_verdict, 'FAILED');
    assert.equal(result.events.findLast(({ lensId }) => lensId === 'style').state, 'FAILED');
    assert.equal(result.verdict.complete, false);
  });
});
