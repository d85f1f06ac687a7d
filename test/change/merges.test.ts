import assert from 'node:assert/strict';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { finding, mendedBy } from '../support/fake-api';
import { Repository, scratchFolder, stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

const shared = (first, last) => `${first}\n${'step();\n'.repeat(6)}${last}\n`;
const RESOLVED = shared('both();', 'theirEnd();');

/** `feature` is checked out. Main's last commit conflicts with it in one line, and brings other edits. */
function diverged() {
  const repository = new Repository().commit({
    'shared.js': shared('old();', 'end();'),
    'kept.js': 'a();\n',
  });
  repository.git('branch', 'feature');
  repository.commit({ 'shared.js': shared('theirs();', 'theirEnd();'), 'theirs.js': 'brought();\n' });
  repository.git('switch', '-q', 'feature');
  return repository.commit({ 'shared.js': shared('ours();', 'end();'), 'ours.js': 'mine();\n' });
}

function stoppedAt(repository, ...command) {
  assert.throws(() => repository.git(...command));
  return repository;
}

const resolved = (...command) => stoppedAt(diverged(), ...command).stage({ 'shared.js': RESOLVED });

async function read(repository, request = {}) {
  const { audit, api } = await reviewed(repository, {}, { mode: 'quick', ...request });
  const added = api.asked('lens:bugs')[0].material.match(/(?<=^ *\d+ \+ ).*/gm);
  return { audit, files: audit.scope.changed_files, added, limits: audit.aggregated_verdict.rationale };
}

describe('a merge, and the like', () => {
  for (const [name, ...command] of [
    ['merge', 'merge', 'main'],
    ['cherry-pick', 'cherry-pick', 'main'],
    ['rebase', 'rebase', 'main'],
  ]) {
    it(`reviews only what the author wrote in a ${name}, and says so`, async () => {
      const { audit, files, added, limits } = await read(resolved(...command));
      assert.deepEqual([files, added], [['shared.js'], ['both();']]);
      assert.match(audit.scope.label, new RegExp(`^staged changes beyond the ${name} of \\w{8}$`));
      assert.match(limits, /was left out/);
    });
  }

  for (const command of ['revert --no-commit HEAD', 'merge --squash -X theirs main'])
    it(`reviews all of \`${command}\``, async () => {
      const repository = diverged();
      repository.git(...command.split(' '));
      assert.deepEqual(
        (await read(repository)).files,
        repository.git('diff', '--cached', '--name-only').split('\n'),
      );
    });

  it('shows what is dropped when a conflict is settled by keeping our side', async () => {
    const repository = stoppedAt(diverged(), 'merge', 'main');
    repository.git('checkout', '--ours', 'shared.js');
    assert.ok((await read(repository.stage())).added.includes('ours();'));
  });

  for (const [name, command, finish] of [
    ['during a merge', 'merge', () => undefined],
    ['after a merge', 'merge', (repository) => repository.commit()],
    [
      'after a rebase',
      'rebase',
      (repository) => repository.git('-c', 'core.editor=true', 'rebase', '--continue'),
    ],
  ])
    it(`leaves what the base brought out of \`since-last\` ${name}, and goes on from there`, async () => {
      const [repository, outputDir] = [diverged(), scratchFolder()];
      const sinceLast = () => read(repository, { outputDir, scope: { kind: 'since-last' } });
      await read(repository, { outputDir, scope: { kind: 'branch', base: 'main' } });
      finish(stoppedAt(repository, command, 'main').stage({ 'shared.js': RESOLVED }));
      const { files, added, limits } = await sinceLast();
      assert.deepEqual([files, added], [['shared.js'], ['both();']]);
      assert.match(limits, /What main has brought in since then was left out/);
      repository.write({ 'kept.js': 'b();\n' });
      // A conflict is read again until its merge is committed.
      const again = name === 'during a merge' ? ['shared.js'] : [];
      assert.deepEqual((await sinceLast()).files, ['kept.js', ...again]);
    });

  it("keeps the base branch's own new commits in its `since-last`", async () => {
    const [repository, outputDir] = [stagedChange({}, { 'a.js': 'a();\n' }), scratchFolder()];
    await read(repository, { outputDir });
    repository.commit({ 'b.js': 'b();\n' }).git('update-ref', 'refs/remotes/origin/main', 'HEAD');
    assert.deepEqual((await read(repository, { outputDir, scope: { kind: 'since-last' } })).files, ['b.js']);
  });

  it('has nothing to review in a clean octopus, until the author edits it or drops a part', async () => {
    const repository = new Repository().commit({ 'a.js': 'a();\n' });
    for (const name of ['one', 'two']) {
      repository.git('switch', '-q', '-c', name, 'main');
      repository.commit({ [`${name}.js`]: `${name}();\n` });
    }
    repository.git('switch', '-q', 'main');
    repository.git('merge', '--no-commit', '--no-ff', 'one', 'two');
    await assert.rejects(read(repository), {
      code: 'empty_change',
      message: /merge of \w+, \w+ was left out/,
    });
    const { files, added } = await read(
      repository.stage({ 'one.js': null, 'two.js': 'two();\nslipped();\n' }),
    );
    assert.deepEqual([files, added], [['one.js', 'two.js'], ['slipped();']]);
  });

  it('blocks conflict markers that were staged as they were', async () => {
    const { open } = await reviewed(stoppedAt(diverged(), 'merge', 'main').stage(), null);
    assert.deepEqual(
      open.map(({ severity, file_line }) => `${severity} ${file_line.split(':')[0]}`),
      ['Block shared.js'],
    );
  });

  it('follows a rename on the other side', async function () {
    const repository = diverged();
    if (!hasWriteTree(repository)) this.skip();
    repository.git('switch', '-q', '-c', 'moved', 'main~1');
    repository.git('mv', 'shared.js', 'moved.js');
    repository.commit().git('switch', '-q', 'feature');
    repository.git('merge', '--no-commit', 'moved');
    await assert.rejects(read(repository), { code: 'empty_change' });
  });

  it('merges file by file where git has no `merge-tree --write-tree`', async function () {
    if (process.platform === 'win32') this.skip();
    const gitPath = join(scratchFolder(), 'git');
    writeFileSync(gitPath, '#!/bin/sh\ncase " $* " in *" merge-tree "*) exit 129;; esac\nexec git "$@"\n');
    chmodSync(gitPath, 0o755);
    const { files, added } = await read(resolved('merge', 'main'), { gitPath });
    assert.deepEqual([files, added], [['shared.js'], ['both();']]);
  });

  it('reviews all of a commit that a rebase stopped at to edit', async () => {
    const repository = diverged();
    repository.git('-c', 'sequence.editor=sed -i.bak s/^pick/edit/', 'rebase', '-i', 'HEAD~1');
    repository.git('reset', '--soft', 'HEAD~1');
    assert.deepEqual((await read(repository)).files, ['ours.js', 'shared.js']);
  });

  it("keeps a local check's Block in the resolution, and resolves it once it is mended", async () => {
    const repository = resolved('merge', 'main');
    const request = { outputDir: scratchFolder() };
    const blocksWith = async (value) => {
      repository.stage({ 'shared.js': RESOLVED.replace('both();', `const token = ${value};`) });
      return (await reviewed(repository, null, request)).open.length;
    };
    const token = `'${['ghp', 'k3Jd8Qm2Zx7Lp0Wv5Tn9Rb4Yc6Hs1Fg8AeUi'].join('_')}'`;
    const counts = [await blocksWith(token), await blocksWith(token), await blocksWith('process.env.TOKEN')];
    assert.deepEqual(counts, [1, 1, 0]);
  });

  it('keeps a Block in the resolution until it is mended, and for the branch once it is committed', async () => {
    const repository = resolved('merge', 'main');
    const blocks = async (answers, kind = 'staged') =>
      (await reviewed(repository, answers, { ...request, scope: { kind } })).open.map(
        ({ file_line }) => file_line,
      );
    const request = { outputDir: scratchFolder(), mode: 'quick' };
    const findings = [finding({ file: 'shared.js', start_line: 1, excerpt: 'both();' })];
    assert.deepEqual(await blocks({ 'lens:bugs': { findings } }), ['shared.js:1']);
    repository.stage({ 'kept.js': 'b();\n' });
    assert.deepEqual(await blocks(null), ['shared.js:1']);
    repository.commit();
    assert.deepEqual(await blocks(null, 'branch'), ['shared.js:1']);
    repository.commit({ 'shared.js': RESOLVED.replace('both()', 'both(safely)') });
    assert.deepEqual(await blocks({ verify: mendedBy('shared.js', 'both(safely)') }, 'branch'), []);
  });
});

function hasWriteTree(repository) {
  try {
    return Boolean(repository.git('merge-tree', '--write-tree', 'HEAD', 'HEAD'));
  } catch {
    return false;
  }
}
