import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { auditOf, findingAt } from '../released/scripted';
import { ANSWERS, IDS, usedBy010 } from '../stored/used-by-0.1.0';
import { cleanEnv, Repository, scratchFolder } from '../support/repository';
import { atLine, CART, cartChange, dismissIn } from '../support/review';
import { again, idsOf, raising, STANDARD } from './again';

const BLOCK = atLine(6, { category: 'logic' });
const LEDGER = '.git/review-deep/ledger.json';
const read = (repository, file) => readFileSync(repository.path(file), 'utf8');
const writer = (...args) =>
  promisify(execFile)(process.execPath, ['--require', 'tsx/cjs', require.resolve('./writer.ts'), ...args], {
    env: cleanEnv(),
  });
const age = (path, seconds) => utimesSync(path, Date.now() / 1000 - seconds, Date.now() / 1000 - seconds);

describe('the ledger', () => {
  it('loses nothing when several processes review, dismiss and tick at once', async () => {
    const files = Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}.js`, `${name}();\n`]));
    const repository = cartChange({}, files);
    const { jsonPath } = await again(repository, raising(BLOCK));
    await Promise.all([
      ...Object.keys(files).map((file) => auditOf(repository, raising(findingAt(files, file, 1)))),
      ...['x', 'y', 'z'].map((name) => writer(repository.root, jsonPath, name)),
    ]);
    const { ticks, lines } = JSON.parse(read(repository, LEDGER));
    const { dismissals } = JSON.parse(read(repository, '.git/review-deep/dismissed.json'));
    assert.deepEqual([ticks.length, dismissals.length], [45, 45]);
    const places = lines['branch main'].entries.map(({ finding }) => finding.file_line);
    assert.deepEqual(places.sort(), ['a.js:1', 'b.js:1', 'c.js:1', 'cart.js:6']);
  });

  it("takes over a killed writer's lock", async () => {
    const repository = cartChange();
    const holder = writer(repository.root);
    await once(holder.child.stdout, 'data');
    holder.child.kill('SIGKILL');
    await assert.rejects(holder);
    const lock = repository.path('.git/review-deep/lock');
    age(lock, 9);
    const { unsaved } = await again(repository, raising(BLOCK));
    assert.deepEqual([unsaved, existsSync(lock), existsSync(repository.path(LEDGER))], [[], false, true]);
  });

  const unreadable = {
    'cut short': '{"version":1,"li',
    empty: '',
    'of another shape': '{"version":1}',
    newer: '{"version":2}',
  };
  for (const [name, text] of Object.entries(unreadable))
    it(`is named and left alone when it is ${name}, and the review is no pass`, async () => {
      const repository = cartChange().write({ [LEDGER]: text });
      const { audit, verdict } = await again(repository);
      assert.deepEqual(
        [verdict.result, verdict.complete, read(repository, LEDGER)],
        ['NEEDS-WORK', false, text],
      );
      assert.ok(JSON.stringify(audit).includes('ledger.json'));
    });

  it('is rebuilt from the audit files once it is deleted', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    rmSync(repository.path(LEDGER));
    assert.deepEqual(idsOf((await again(repository)).open), idsOf(first.open));
  });

  it('is shared by worktrees', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK, atLine(9, { title: 'Fee is not rounded' })));
    const root = join(scratchFolder(), 'second');
    repository.git('worktree', 'add', '-q', '-b', 'topic', root);
    const worktree = Object.assign(Object.create(Repository.prototype), { root }).stage({ 'cart.js': CART });
    const second = await again(worktree);
    assert.deepEqual(idsOf(second.open), idsOf(first.open));
    await dismissIn(second, second.open[0]);
    assert.deepEqual(idsOf((await again(repository)).open), idsOf(first.open.slice(1)));
  });

  it('takes over the Blocks, the proof and the dismissals of 0.1.0, and then needs its audit files no more', async () => {
    const { repository } = usedBy010();
    for (const answers of [{}, ANSWERS]) {
      const { all, open } = await again(repository, answers, STANDARD);
      const blocks = open.filter(({ severity }) => severity === 'Block');
      assert.deepEqual(idsOf(blocks).sort(), [IDS.proven, IDS.standing].sort());
      assert.equal(blocks.find(({ id }) => id === IDS.proven).proof.result, 'reproduced');
      assert.deepEqual(idsOf(all.filter(({ status }) => status === 'dismissed')).sort(), [
        IDS.personal,
        IDS.team,
      ]);
      rmSync(repository.path('.review-deep'), { recursive: true });
    }
  });
});

describe('the reviewed text that is kept', () => {
  const folderOf = (repository) => repository.path('.git/review-deep/texts');
  const keptIn = (repository) =>
    readdirSync(folderOf(repository)).map((name) => join(folderOf(repository), name));

  it('holds no secret, and no secret-bearing or excluded file, and git is left as it was', async () => {
    const secret = 'q7Lm2Zp9Rt4Vb8Nc1Kd6Hs3Jf5Gw0YaEuIoP';
    const repository = cartChange({
      '.review/config.json': '{ "exclude": ["gen/"] }',
      'old.js': `use('ghp_${secret}');\n`,
    });
    repository.write({
      '.env': 'NAME=plainInEnv\n',
      'gen/a.js': 'plainInExcluded();\n',
      'key.js': `use('ghp_${secret}');\n`,
    });
    const gitState = () =>
      ['count-objects', 'for-each-ref', 'ls-files --stage'].map((args) => repository.git(...args.split(' ')));
    const before = gitState();
    const related = ['old.js', '.env', 'gen/a.js'].map((file) => ({
      file,
      start_line: 1,
      excerpt: file === 'old.js' ? 'use(' : 'plainIn',
    }));
    const result = await again(repository, raising({ ...BLOCK, related }), {
      ...STANDARD,
      scope: { kind: 'uncommitted' },
    });
    for (const one of result.open) await dismissIn(result, one);
    const copy = scratchFolder();
    cpSync(repository.path('.git/review-deep'), copy, { recursive: true });
    const stored = readdirSync(copy, { recursive: true })
      .map((name) => join(copy, name))
      .filter((path) => statSync(path).isFile());
    const everything = stored.map((path) => readFileSync(path, 'utf8')).join('');
    assert.match(everything, /items\.reduce/);
    assert.doesNotMatch(everything, new RegExp(`${secret}|plainInEnv|plainInExcluded`));
    assert.deepEqual(gitState(), before);
    if (process.platform !== 'win32') assert.equal(statSync(folderOf(repository)).mode & 0o077, 0);
  });

  it('is bounded in age and size, and a Block outlives its text', async () => {
    const repository = cartChange({}, { 'a.js': 'a();\n' });
    const first = await again(repository, raising(BLOCK));
    for (const path of keptIn(repository)) age(path, 31 * 86_400);
    const large = ['0', '1', '2'].map((digit) => `.git/review-deep/texts/${digit.repeat(24)}`);
    large.forEach((file, i) => {
      truncateSync(repository.write({ [file]: '' }).path(file), 30 << 20);
      age(repository.path(file), 60 * (i + 1));
    });
    await again(repository.stage({ 'a.js': 'b();\n' }));
    assert.deepEqual(
      large.map((file) => existsSync(repository.path(file))),
      [true, true, false],
    );
    assert.ok(
      keptIn(repository).every(
        (path) => statSync(path).size !== 5 || readFileSync(path, 'utf8') === 'b();\n',
      ),
    );

    rmSync(folderOf(repository), { recursive: true });
    const { open } = await again(repository.stage({ 'cart.js': `// Cart\n${CART}` }));
    assert.deepEqual(
      open.map(({ id, file_line }) => [id, file_line]),
      [[first.open[0].id, 'cart.js:7']],
    );
  });
});
