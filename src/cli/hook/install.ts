import { existsSync, lstatSync } from 'node:fs';
import { chmod, mkdir, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { messageOf, reviewError } from '../../base/errors';
import { readText } from '../../base/files';
import { isInside } from '../../base/locations';
import { findRepository } from '../../review';
import { EXIT } from '../exit-code';
import { quoted } from '../next-steps';
import { print } from '../terminal';
import type { Hook } from './run';

/** Writes the hook where git will run it, with the flags as they were typed. */
export async function installHook(hook: Hook, flags: string[]): Promise<number> {
  const { root, commonDir, git } = await findRepository(process.cwd());
  const folder = resolve(root, await git.text(['rev-parse', '--git-path', 'hooks']));
  // Husky rewrites its own folder on each install, and runs the file of the same name one folder up.
  const isHusky =
    basename(folder) === '_' && (existsSync(join(folder, 'h')) || basename(dirname(folder)) === '.husky');
  const path = join(isHusky ? dirname(folder) : folder, hook);
  const shown = isInside(root, path) ? relative(process.cwd(), path) : path;
  const words = ['hook run', hook, ...flags.map(quoted)].join(' ');
  const line = `review-deep ${words}`;

  if (lstatSync(path, { throwIfNoEntry: false })) {
    const text = (await readText(path)) ?? '';
    if (text.includes(`hook run ${hook}`)) {
      if (flags.length > 0 && !text.includes(words))
        throw reviewError(
          'bad_file',
          shown,
          'it runs Review Deep already, and was left as it is',
          'Add the flags there, or delete it and install again.',
        );
      const { mode } = await stat(path);
      if (isHusky || process.platform === 'win32' || mode & 0o100)
        return say(`${shown} runs Review Deep already.`);
      await chmod(path, mode | 0o111);
      return say(`Git passed over ${shown}, which was not executable. Now it is.`);
    }
    const remedy = text.includes('pre-commit.com')
      ? 'It is managed by pre-commit, so add the hook `review-deep` to .pre-commit-config.yaml, as the manual shows.'
      : `Add this line to it, before any \`exit\` or \`exec\`:\n\n  ${line} || exit`;
    throw reviewError('bad_file', shown, 'there is a hook already, and it was left as it is', remedy);
  }
  const [local, chosen] = await Promise.all(
    [['--local'], []].map((where) =>
      git.text(['config', ...where, '--includes', 'core.hooksPath'], { allowExit: [1] }),
    ),
  );
  if (chosen && !local && !isInside(root, folder)) {
    const remedy = `To review in all of them, put \`${line}\` in ${path} yourself. For this one alone, run \`git config core.hooksPath .git/hooks\` and install again.`;
    throw reviewError(
      'bad_file',
      folder,
      'your global core.hooksPath makes it the hooks folder of every repository',
      remedy,
    );
  }

  const isShared = isInside(root, path) && !isInside(commonDir, path);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, scriptOf(words, isShared), { flag: 'wx' });
    await chmod(path, 0o755);
  } catch (error) {
    throw reviewError(
      'bad_file',
      shown,
      `it cannot be written (${messageOf(error)})`,
      'Check core.hooksPath.',
    );
  }
  const isHuskyAsleep = isHusky
    ? !existsSync(join(folder, hook))
    : !chosen && existsSync(join(root, '.husky'));
  return say(
    `Installed ${shown}. Each ${hook === 'pre-push' ? 'push' : 'commit'} now gets ${flags.length > 0 ? `a review with ${flags.join(' ')}` : 'a quick review, and only a Block stops it'}.`,
    isShared && 'Commit that file to give your team the hook.',
    isHuskyAsleep && 'Husky is not set up in this clone. Run `npx husky`, then install this hook again.',
  );
}

/** An editor's git may have another PATH, so a private hook also knows where this program is. */
function scriptOf(words: string, isShared: boolean): string {
  const [node, program] = [process.execPath, process.argv[1] ?? ''].map((path) =>
    quoted(path.replaceAll(sep, '/')),
  );
  const lines = [
    '#!/bin/sh',
    '# Review Deep. Flags go in here, such as --mode standard or --fail-on verdict.',
    `set -- ${words}`,
    'if command -v review-deep > /dev/null; then exec review-deep "$@"; fi',
    ...(isShared ? [] : [`if [ -x ${node} ] && [ -f ${program} ]; then exec ${node} ${program} "$@"; fi`]),
    'echo "review-deep is not installed, so nothing was reviewed." >&2',
  ];
  return `${lines.join('\n')}\n`;
}

function say(...lines: (string | false)[]): number {
  print(`${lines.filter(Boolean).join('\n')}\n`);
  return EXIT.pass;
}
