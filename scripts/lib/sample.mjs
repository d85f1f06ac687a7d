import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fail } from './project.mjs';
import { COMMITTED, STAGED } from './sample-files.mjs';

/** Makes the sample repository in a new temporary folder, and returns the folder. */
export function makeSample() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'review-deep-sample-')));
  // The user's own git setup (signing, hooks, an identity or the lack of one) must not get in the way.
  const settings = [
    'user.name=Sample',
    'user.email=sample@example.com',
    'commit.gpgsign=false',
    'core.hooksPath=.git/hooks',
  ];
  const git = (...args) => {
    const options = { cwd: folder, encoding: 'utf8' };
    const { status, error, stderr } = spawnSync(
      'git',
      [...settings.flatMap((s) => ['-c', s]), ...args],
      options,
    );
    if (error) fail('Git was not found. Install it and put it on PATH.');
    if (status !== 0) fail(`The sample could not be made: \`git ${args[0]}\` failed.\n${stderr}`);
  };
  const stage = (files) => {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), text);
    }
    git('add', '-A');
  };
  git('init', '-q');
  stage(COMMITTED);
  git('commit', '-q', '-m', 'Add the cart and checkout');
  stage(STAGED);
  return folder;
}
