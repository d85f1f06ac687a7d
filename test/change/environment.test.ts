import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { childEnvironment } from '../../src/base/process';
import { withTemporaryFolder } from '../../src/base/temporary';
import { Git } from '../../src/change/git';
import { withEnv } from '../support/environment';
import { cleanEnv, Repository, scratchFolder } from '../support/repository';
import { reviewed } from '../support/review';

const staging = (name) => new Repository().commit({ 'a.js': 'a();\n' }).stage({ [name]: 'b();\n' });
const filesOf = async ({ root }, kind = 'staged') =>
  (await reviewed({ root }, null, { scope: { kind } })).audit.scope.changed_files;

async function startedIn(folder, variables, job) {
  const before = process.cwd();
  process.chdir(folder);
  try {
    return await withEnv(variables, job);
  } finally {
    process.chdir(before);
  }
}

describe("git's variables", () => {
  it('lead to a git folder elsewhere, from the root, a subfolder or outside', async () => {
    const repository = staging('sub/here.js');
    const [{ root }, outside] = [repository, scratchFolder()];
    const GIT_DIR = join(outside, 'dotfiles');
    renameSync(repository.path('.git'), GIT_DIR);
    for (const [folder, variables] of [
      [root, { GIT_DIR }],
      [repository.path('sub'), { GIT_DIR, GIT_WORK_TREE: '..' }],
      [outside, { GIT_DIR: 'dotfiles', GIT_WORK_TREE: root }],
    ])
      assert.deepEqual(await startedIn(folder, variables, () => filesOf({ root: folder }, 'uncommitted')), [
        'sub/here.js',
      ]);
  });

  it("from one repository's hook do not reach another, nor a project's tests", async () => {
    const [hooked, other] = [staging('hooked.js'), staging('other.js')];
    const variables = { GIT_DIR: hooked.path('.git'), GIT_INDEX_FILE: hooked.path('.git/index') };
    for (const [folder, more] of [[hooked.root, { GIT_WORK_TREE: '.' }], [other.root]])
      await startedIn(folder, { ...variables, ...more }, async () => {
        assert.deepEqual(await filesOf(other), ['other.js']);
        assert.deepEqual(await filesOf(hooked), ['hooked.js']);
        assert.equal(childEnvironment().GIT_DIR, undefined);
      });
  });

  it('carry settings, as do those of `git -c`', async () => {
    const repository = new Repository().commit().write({ 'a.js': 'a();\n', 'b.js': 'b();\n' });
    const ignore = join(scratchFolder(), 'ignore');
    writeFileSync(ignore, 'b.js\n');
    for (const variables of [
      { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.excludesFile', GIT_CONFIG_VALUE_0: ignore },
      { GIT_CONFIG_PARAMETERS: `'core.excludesFile=${ignore}'` },
    ])
      assert.deepEqual(await withEnv(variables, () => filesOf(repository, 'working')), ['a.js']);
  });

  it("make another user's repository safe", async function () {
    if (process.getuid?.() !== 0) this.skip();
    const repository = staging('b.js');
    chownSync(repository.root, 12345, 12345);
    await assert.rejects(filesOf(repository), /safe\.directory/);
    const safe = {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'safe.directory',
      GIT_CONFIG_VALUE_0: repository.root,
    };
    assert.deepEqual(await withEnv(safe, () => filesOf(repository)), ['b.js']);
  });
});

describe('faults of the machine', () => {
  const inTemp = (folder, job) => withEnv({ TMPDIR: folder, TEMP: folder }, job);
  const fault = (what) => ({ code: 'temporary_folder', message: new RegExp(`${what}.*set (TMPDIR|TEMP)`) });

  it('names a temporary folder that is missing, or is a file', async () => {
    const repository = staging('b.js');
    await assert.rejects(
      inTemp(repository.path('gone'), () => filesOf(repository)),
      fault('gone does not exist'),
    );
    await assert.rejects(
      inTemp(repository.path('a.js'), () => filesOf(repository)),
      fault('a.js'),
    );
  });

  it('names one that is read-only', async function () {
    // Not even root may make a folder there.
    const folder = '/sys/kernel';
    if (!existsSync(folder)) this.skip();
    await assert.rejects(
      inTemp(folder, () => filesOf(staging('b.js'))),
      fault('is read-only'),
    );
  });

  it('names a full disk, whether git or the review meets it', async function () {
    if (!existsSync('/dev/full')) this.skip();
    await assert.rejects(
      withTemporaryFolder('proof', () => writeFile('/dev/full', 'x')),
      fault('is full'),
    );
    await assert.rejects(
      new Git(staging('b.js').root).text(['archive', '-o', '/dev/full', 'HEAD']),
      fault('is full'),
    );
  });

  it("sweeps a killed run's copy, and never a live one's", async () => {
    const [temp, repository] = [scratchFolder(), staging('b.js')];
    const script = `require(${JSON.stringify(require.resolve('../../src/base/temporary'))})
      .withTemporaryFolder('proof', (folder) => new Promise(() => { console.log(folder); process.stdin.resume(); }))`;
    const env = cleanEnv({ TMPDIR: temp, TEMP: temp, TSX_DISABLE_CACHE: '1' });
    const child = spawn(process.execPath, ['--require', require.resolve('tsx/cjs'), '-e', script], { env });
    const left = () =>
      readdirSync(temp)
        .filter((name) => name.startsWith('review-deep-'))
        .sort();
    try {
      const copy = basename(String((await once(child.stdout, 'data'))[0]).trim());
      writeFileSync(join(temp, copy, 'source.js'), 'a();\n');
      const [elsewhere, ancient] = ['recent', 'oldest'].map(
        (end) => `review-deep-lint-00000000-99999999-${end}`,
      );
      for (const name of [elsewhere, ancient, 'review-deep-backup']) mkdirSync(join(temp, name));
      utimesSync(join(temp, ancient), 0, 0);
      await inTemp(temp, () => filesOf(repository));
      assert.deepEqual(left(), ['review-deep-backup', elsewhere, copy]);
      child.kill('SIGKILL');
      await once(child, 'exit');
      await inTemp(temp, () => filesOf(repository));
      assert.deepEqual(left(), ['review-deep-backup', elsewhere]);
    } finally {
      child.kill('SIGKILL');
    }
  });

  it('stops a git that hangs in a filter, even if the filter lives on', async () => {
    const repository = new Repository()
      .commit({ '.gitattributes': '*.js filter=stuck\n' })
      .write({ 'a.js': 'a\n' });
    const hold = repository.write({ hold: '' }).path('hold').replaceAll('\\', '/');
    repository.git(
      'config',
      'filter.stuck.clean',
      `trap '' INT TERM; while [ -e '${hold}' ]; do sleep 1; done`,
    );
    try {
      await assert.rejects(new Git(repository.root).text(['hash-object', 'a.js'], { timeoutMs: 500 }), {
        code: 'git_hung',
        message: /git hash-object.*git status/,
      });
    } finally {
      repository.write({ hold: null });
    }
  });
});
