// Builds, reviews a sample repository, and opens it in VS Code with the extension loaded.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fail, findProgram, installDependencies, root } from './lib/project.mjs';
import { INTENT } from './lib/sample-files.mjs';
import { makeSample } from './lib/sample.mjs';

const MAC_CODE = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

installDependencies();
const { bundle } = await import('./lib/bundle.mjs');
const { default: spawn } = await import('cross-spawn');
await bundle();

const sample = makeSample();
console.error(`Reviewing the staged change in ${sample}\n`);
const cli = [join(root, 'dist', 'cli.js'), '--prompt', INTENT, '--fail-on', 'never'];
const { status } = spawnSync(process.execPath, cli, { cwd: sample, stdio: 'inherit' });
if (status !== 0) fail('The sample could not be reviewed.');

const editor = findProgram('code', 'code-insiders', 'codium', 'cursor') ?? [MAC_CODE].find(existsSync);
const args = ['--new-window', `--extensionDevelopmentPath=${resolve(root)}`, sample];
const opened = editor && process.stdout.isTTY && spawn.sync(editor, args, { stdio: 'inherit' }).status === 0;

console.log(
  opened
    ? '\nThe sample is opening in your editor.'
    : `\nTo open the sample in VS Code with the extension loaded, run:\n\n  code --new-window --extensionDevelopmentPath="${resolve(root)}" "${sample}"\n`,
);
console.log('There, trust the folder, press F1 and run "Review Deep: Review staged changes".');
