import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { mendedBy } from '../support/fake-api';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scopeOf } from '../../src/cli/scope-argument';
import { Repository, scratchFolder } from '../support/repository';
import { atLine, CART, CART_BEFORE, cartChange, reviewed } from '../support/review';

const READ_NOTES = { 'lens:bugs': [{ tools: [{ name: 'read_file', input: { path: 'notes.txt' } }] }, {}] };

async function review(repository, diff, answers = null, request = {}) {
  const scope = await scopeOf(diff, request.folder ?? repository.root);
  return reviewed(repository, answers, { scope, intent: undefined, mode: 'quick', ...request });
}

describe('scopes of commits', () => {
  let repository;
  before(() => {
    repository = new Repository().commit({ 'cart.js': CART_BEFORE, 'notes.txt': 'committed\n' }, 'Start');
    repository.git('branch', 'feature');
    repository.commit({ 'main.js': 'let a;\n' }, 'Move on').git('switch', '-q', 'feature');
    repository.commit({ 'cart.js': CART }, 'Add tax').commit({ 'fee.js': 'let b;\n' }, 'Add a fee');
    repository.write({ 'notes.txt': 'edited since\n' });
  });

  for (const [diff, files, intent] of [
    ['branch', 'cart.js fee.js', 'Add tax\n\nAdd a fee'],
    ['branch:HEAD~1', 'fee.js', 'Add a fee'],
    ['main...', 'cart.js fee.js', 'Add tax\n\nAdd a fee'],
    ['main..feature', 'cart.js fee.js main.js', 'Add tax\n\nAdd a fee'],
    ['...main', 'main.js', 'Move on'],
    ['commit:HEAD~1', 'cart.js', 'Add tax'],
    ['commit:HEAD~2', 'cart.js notes.txt', 'Start'],
  ]) {
    it(`reviews ${diff}, with the commit messages as its intent`, async () => {
      const { audit } = await review(repository, diff);
      assert.deepEqual(
        [audit.scope.changed_files.join(' '), audit.intent, audit.intent_source],
        [files, intent, 'commits'],
      );
    });
  }

  it('reads context from the later commit, and lets a prompt win over messages', async () => {
    const { api, audit } = await review(repository, 'commit:HEAD~1', READ_NOTES, { intent: 'Mine' });
    assert.match(api.asked('lens:bugs')[1].toolResults[0], /committed/);
    assert.deepEqual([audit.intent, audit.scope.head], ['Mine', repository.git('rev-parse', 'HEAD~1')]);
  });

  it('names what is missing', async () => {
    const stranger = repository.git('commit-tree', 'HEAD^{tree}', '-m', 'Apart');
    for (const [diff, code] of [
      ['branch:nope', 'no_such_commit'],
      ['commit:--all', 'no_such_commit'],
      ['commit:HEAD:cart.js', 'no_such_commit'],
      [`branch:${stranger}`, 'no_merge_base'],
      ['HEAD..', 'empty_change'],
    ])
      await assert.rejects(review(repository, diff), { code }, diff);
    const trunk = new Repository().commit();
    trunk.git('branch', '-m', 'trunk');
    await assert.rejects(review(trunk, 'branch'), { code: 'no_default_branch' });
  });

  it("in a clone, takes the remote's branches, and does not mistake a shallow commit for the first", async () => {
    const clone = (...options) => {
      const root = scratchFolder();
      repository.git('clone', '-q', ...options, repository.root, root);
      return new Repository(root);
    };
    const full = clone();
    assert.match((await review(full, 'branch:main')).audit.scope.label, /since origin\/main$/);
    await assert.rejects(review(full, 'branch'), /no changes on feature since origin\/feature/);
    await assert.rejects(review(clone('--no-local', '--depth=1'), 'commit:HEAD'), /--unshallow/);
  });
});

describe('the files scope', () => {
  const project = () =>
    new Repository()
      .commit({
        'src/cart.js': CART_BEFORE,
        'src/a,b.js': 'let whole;\n',
        '.gitignore': 'out.js\n',
        'notes.txt': 'old\n',
      })
      .write({ 'src/cart.js': CART, 'notes.txt': 'on disk\n', 'out.js': '1\n', 'src/new.js': 'let c;\n' });

  it('reviews the change of a changed file and all of an unchanged one, from the current folder', async () => {
    const repository = project();
    const folder = repository.path('src');
    const named = await review(repository, 'files:cart.js, ./new.js', READ_NOTES, { folder });
    assert.deepEqual(named.audit.scope.changed_files, ['src/cart.js', 'src/new.js']);
    assert.match(named.api.asked('lens:bugs')[1].toolResults[0], /on disk/);
    const whole = await review(repository, 'files:a,b.js', {}, { folder });
    assert.match(whole.api.asked('lens:bugs')[0].material, /\+.*let whole;/);
  });

  it('takes a folder, even the root through a link', async () => {
    const link = join(scratchFolder(), 'link');
    const repository = project();
    symlinkSync(repository.root, link, 'junction');
    assert.equal((await review(repository, 'files:src')).audit.scope.changed_files.length, 3);
    assert.equal((await review(repository, `files:${link}`)).audit.scope.changed_files.length, 5);
  });

  it('refuses a file that is missing, ignored or outside', async () => {
    const repository = project();
    await assert.rejects(review(repository, 'files:nope.js'), /There is no file nope\.js/);
    await assert.rejects(review(repository, 'files:out.js'), /ignored by git/);
    await assert.rejects(review(repository, 'files:../x.js'), /a path inside/);
  });
});

describe('the since-last scope', () => {
  it('reviews only what changed, and keeps an open Block until it is mended', async () => {
    const [repository, request] = [cartChange(), { outputDir: scratchFolder() }];
    const since = (answers = {}) => review(repository, 'since-last', answers, request);
    await review(repository, 'staged', null, request);
    await assert.rejects(since(), { code: 'no_last_review' });
    await review(repository, 'staged', { 'lens:bugs': { findings: [atLine(6)] } }, request);
    assert.equal((await since()).verdict.assessment, 'Incorrect');

    repository.commit().write({ 'fee.js': 'let fee;\n' });
    const second = await since();
    assert.deepEqual(second.audit.scope.changed_files, ['fee.js']);
    assert.deepEqual(
      second.open.map((one) => `${one.severity} ${one.file_line}`),
      ['Block cart.js:6'],
    );

    repository.write({ 'cart.js': CART.replace('+ discount', '- discount') });
    const third = await since({ verify: mendedBy('cart.js', '- discount') });
    assert.deepEqual([third.audit.scope.changed_files, third.verdict.result], [['cart.js'], 'PASS']);

    await assert.rejects(since(), { code: 'empty_change' });

    rmSync(repository.path('.git/review-deep/texts'), { recursive: true });
    repository.write({ 'fee.js': 'let fees;\n' });
    assert.match((await since()).audit.limitations.join('\n'), /fee\.js is not kept/);
    repository.commit().git('switch', '-q', '-c', 'other', 'HEAD~2');
    await assert.rejects(since(), /no complete review of other/);
  });
});
