import assert from 'node:assert/strict';
import { DISCOUNT, FEE, FIXED, modelThatFinds } from '../forge/pull';
import { runWithCommand } from '../support/command-on-path';
import { startFakeApi } from '../support/fake-api';
import { needs } from '../support/needs';
import { CART, cartChange, runCli } from '../support/review';

describe('the report for a person', () => {
  let api;
  before(async () => (api = await startFakeApi()));
  beforeEach(() => (api.answers = modelThatFinds({ ...FEE, severity: 'Nit' }, DISCOUNT)));
  after(() => api.close());
  const text = (folder, ...args) => runCli(folder, ['--format=text', '--no-cache', ...args], { api });

  it('shows each finding on its code, Blocks first, and ends with what changed and what to type', async () => {
    const repository = cartChange({ 'docs/a.md': 'A\n' });
    const { code, stdout } = await text(repository.path('docs'));
    assert.equal(code, 1);
    const expected = [
      'Block: Discount is added instead of subtracted',
      '  --> ../cart.js:6',
      '   |',
      ' 6 |   const net = subtotal(items) + discount;',
      '   |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^',
      '   Every discounted order is overcharged.',
    ];
    assert.deepEqual(stdout.split('\n').slice(0, 6), expected);
    assert.match(
      stdout,
      /- {3}const net.*\n +\+ {3}const net[^]*\nNit: The fee[^]*\nNeeds work:[^]*dismiss \w{12}/,
    );

    const again = await text(repository.stage({ 'cart.js': FIXED }).root);
    assert.match(again.stdout.replaceAll('\n', ' '), /1 persisting, 1 resolved/);
  });

  it("prints a model's escapes as text", async () => {
    api.answers = modelThatFinds({
      ...DISCOUNT,
      title: 'A \x1b[2J',
      rationale: `${'word '.repeat(19)}::error::x`,
    });
    const { stdout } = await text(cartChange().root);
    assert.ok(stdout.includes('A \\u001b[2J'));
    assert.doesNotMatch(stdout, /^\s*::error/m);
  });

  it('says what a scope leaves out, and `all` leaves out nothing', async () => {
    const repository = cartChange();
    repository.git('switch', '-q', '-c', 'feature');
    repository.commit().write({ 'cart.js': `${CART}// More.\n`, 'new.js': 'export const more = 1;\n' });
    assert.match((await text(repository.root)).stderr, /review-deep --diff (all|uncommitted|working)/);
    assert.match(
      (await text(repository.root, '--diff=branch')).stdout,
      /uncommitted[^]*review-deep --diff all/,
    );
    const { scope } = JSON.parse((await text(repository.root, '--diff=all:main', '--format=json')).stdout);
    assert.deepEqual([scope.mode, scope.changed_files], ['all', ['cart.js', 'new.js']]);
  });

  it('keeps in each next command the flags that it needs', async () => {
    const repository = cartChange();
    const flags = [
      '--max-cost=2',
      '--price=m=1/2',
      '--mode=quick',
      '--output-dir=my out',
      '--prompt=Add fees',
    ];
    const { stdout } = await text(repository.root, ...flags);
    const model = '--max-cost 2 --price m=1/2';
    const again = `--mode quick ${model} --output-dir 'my out' --prompt "…"`;
    assert.ok(stdout.includes(`After staging a fix: review-deep ${again}\n`), stdout);
    assert.ok(stdout.includes(`"…" ${model} --output-dir 'my out'\n`), stdout);
    assert.ok(stdout.includes(`--reason "…" --output-dir 'my out'\n`), stdout);

    repository.git('reset', '-q');
    const { stderr } = await text(repository.root, ...flags);
    assert.ok(stderr.includes(`To review that: review-deep --diff uncommitted ${again}\n`), stderr);
  });

  it('says that a finding was dismissed, so that a pass is not taken for clean code', async () => {
    api.answers = modelThatFinds(DISCOUNT);
    const { root } = cartChange();
    const [, id] = /dismiss (\w{12})/.exec((await text(root)).stdout);
    await runCli(root, ['dismiss', id]);
    assert.match((await text(root)).stdout.replaceAll('\n', ' '), /^Pass:.* 1 finding is dismissed\./);
  });

  it('keeps the commit messages of a branch apart in Markdown', async () => {
    const repository = cartChange();
    repository.git('switch', '-q', '-c', 'feature');
    for (const message of ['Add fees', 'Round them'])
      repository.git('commit', '--allow-empty', '-qm', message);
    const { stdout } = await text(repository.root, '--diff=branch', '--format=markdown');
    assert.match(stdout, /Intent: Add fees · Round them\n/);
  });

  describe('on a terminal', () => {
    needs('script');
    const onTerminal = async ({ root }, env) =>
      (
        await runWithCommand(root, ['script', '-qec', 'review-deep --no-cache', '/dev/null'], {
          ...api.env,
          TERM: 'xterm',
          NO_COLOR: '',
          ...env,
        })
      ).output;

    it('is the default, in colour unless NO_COLOR is set, and at most five lines when clean', async () => {
      assert.ok((await onTerminal(cartChange())).includes('\x1b[31mBlock:'));
      api.answers = {};
      const clean = await onTerminal(cartChange(), { NO_COLOR: '1' });
      const lines = clean
        .trimEnd()
        .split('\r\n')
        .map((row) => row.split('\r\x1b[2K').at(-1));
      assert.ok(lines.length <= 5 && !lines.join().includes('\x1b'), clean);
      assert.match(lines.join('\n'), /^Pass:/m);
    });
  });
});
