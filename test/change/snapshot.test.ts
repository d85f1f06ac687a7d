import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { withEnv } from '../support/environment';
import { Repository, scratchFolder, stagedChange } from '../support/repository';
import { cartChange, reviewed } from '../support/review';

const scope = (kind) => ({ scope: { kind } });
const materialOf = ({ api }) => api.asked('lens:bugs')[0].material;
const filesOf = async (repository, request) =>
  (await reviewed(repository, null, request)).audit.scope.changed_files;

function contentsOf(folder) {
  return readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => [name, statSync(join(folder, name)).isFile() && readFileSync(join(folder, name), 'hex')]);
}

describe('scopes and the snapshot', () => {
  const threeVersions = () =>
    stagedChange({ 'a.js': 'committed();\n', '.gitignore': 'out/\n' }, { 'a.js': 'staged();\n' }).write({
      'a.js': 'working();\n',
      'new.js': 'untracked();\n',
      'out/x.js': 'ignored();\n',
    });

  for (const [kind, before, after, files] of [
    ['staged', 'committed', 'staged', ['a.js']],
    ['working', 'staged', 'working', ['a.js', 'new.js']],
    ['uncommitted', 'committed', 'working', ['a.js', 'new.js']],
  ]) {
    it(`${kind} compares ${before} to ${after} text, and later edits do not reach it`, async () => {
      const repository = threeVersions();
      const editThenRead = () => {
        repository.commit({ 'a.js': 'later();\n' });
        return {
          tools: ['new', 'old'].map((side) => ({ name: 'read_file', input: { path: 'a.js', side } })),
        };
      };
      const result = await reviewed(repository, { 'lens:bugs': [editThenRead, {}] }, scope(kind));
      assert.deepEqual(result.audit.scope.changed_files, files);
      assert.ok(materialOf(result).includes(`     - ${before}();\n   1 + ${after}();`));
      assert.deepEqual(
        result.api.asked('lens:bugs')[1].toolResults,
        [after, before].map((text) => `Lines 1-1 of 1:\n1  ${text}();`),
      );
    });
  }

  it('leaves every byte of the repository alone but the ledger, and no temporary folder, even on an error', async () => {
    const [repository, temp] = [threeVersions(), scratchFolder()];
    const before = contentsOf(repository.root);
    await withEnv({ TMPDIR: temp, TEMP: temp }, async () => {
      await reviewed(repository, null, scope('working'));
      await assert.rejects(reviewed(repository, null, { planStep: 'plan.md' }), { code: 'bad_option' });
    });
    assert.deepEqual(
      contentsOf(repository.root).filter(([path]) => !/^\.git[\\/]review-deep/.test(path)),
      before,
    );
    assert.deepEqual(readdirSync(temp), []);
  });

  it('reviews the index that git shows to a hook', async () => {
    const repository = new Repository().commit({ 'a.js': 'a\n' }).stage({ 'hook.js': 'b\n' });
    repository.write({ '.git/next-index': readFileSync(repository.path('.git/index')) }).git('reset', '-q');
    assert.deepEqual(await withEnv({ GIT_INDEX_FILE: '.git/next-index' }, () => filesOf(repository)), [
      'hook.js',
    ]);
  });

  it('reviews staged files as new before the first commit', async () => {
    const result = await reviewed(new Repository().stage({ 'a.js': 'first();\n' }));
    assert.match(materialOf(result), /=== a\.js \(added\)\n {3}1 \+ first\(\);/);
    assert.equal(result.audit.scope.base, null);
  });

  it('gives the same review from a subfolder under any diff settings, and runs no diff program', async () => {
    const repository = cartChange(
      { '.gitattributes': '*.js diff=x\n', 'sub/b.js': 'b\n' },
      { 'sub/b.js': 'c\n' },
    );
    const plain = materialOf(await reviewed(repository));
    const program = 'git config ran.program yes #';
    for (const key of ['mnemonicPrefix', 'noprefix', 'relative'])
      repository.git('config', `diff.${key}`, 'true');
    for (const key of ['external', 'x.textconv', 'x.command'])
      repository.git('config', `diff.${key}`, program);
    repository.git('config', 'color.ui', 'always');
    assert.equal(materialOf(await reviewed(repository, {}, { folder: repository.path('sub') })), plain);
    assert.doesNotMatch(repository.git('config', '--list', '--name-only'), /ran\.program/);
  });

  it('reviews only the chosen worktree', async () => {
    const repository = new Repository().commit({ 'a.js': 'a\n' });
    const other = new Repository();
    rmSync(other.path('.git'), { recursive: true });
    repository.git('worktree', 'add', '-q', other.root);
    assert.deepEqual(await filesOf(other.stage({ 'there.js': 'x\n' }), scope('uncommitted')), ['there.js']);
    assert.deepEqual(await filesOf(repository.write({ 'here.js': 'x\n' }), scope('uncommitted')), [
      'here.js',
    ]);
  });

  it('follows deletions, intents to add, and a folder that became a link or was a file', async () => {
    const repository = new Repository().commit({
      gone: '1\n',
      was: '2\n',
      'lib/a.js': '3\n',
      'real/a.js': '4\n',
    });
    repository.write({ gone: null, was: null }).write({ 'was/b.js': '5\n', 'soon.js': '6\n' });
    repository.git('add', '-N', 'soon.js');
    rmSync(repository.path('lib'), { recursive: true });
    symlinkSync(repository.path('real'), repository.path('lib'), 'dir');
    assert.deepEqual(await filesOf(repository, scope('working')), [
      'gone',
      'lib',
      'lib/a.js',
      'soon.js',
      'was',
      'was/b.js',
    ]);
  });

  it('names the cause when there is nothing that it can review', async () => {
    await assert.rejects(filesOf({ root: scratchFolder() }), { code: 'not_a_repository' });
    const repository = new Repository().commit({ 'a.js': 'a\n' });
    await assert.rejects(filesOf(repository), { code: 'empty_change' });
    await assert.rejects(filesOf(repository, { gitPath: join(scratchFolder(), 'git') }), { code: 'no_git' });
    repository.git('branch', 'side');
    repository.commit({ 'a.js': 'ours\n' }).git('checkout', '-q', 'side');
    assert.throws(() => repository.commit({ 'a.js': 'theirs\n' }).git('merge', 'main'));
    for (const kind of ['staged', 'uncommitted'])
      await assert.rejects(filesOf(repository, scope(kind)), { code: 'merge_conflicts', message: /a\.js/ });
  });
});
