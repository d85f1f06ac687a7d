// Entry scripts load this before anything is installed, so it may import only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), 'utf8'));
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

export function findProgram(...names) {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))))
    .find(existsSync);
}

function isInstalled() {
  const locked = readJson(root, 'package-lock.json').packages;
  return Object.keys(readJson(root, 'package.json').devDependencies).every((name) => {
    const manifest = join(root, 'node_modules', name, 'package.json');
    return existsSync(manifest) && readJson(manifest).version === locked[`node_modules/${name}`]?.version;
  });
}

// `npm install --global` of a git URL builds here, and passes its own flags down.
const INSTALL = 'npm ci --include=dev --ignore-scripts --global=false --dry-run=false';

export function installDependencies() {
  if (isInstalled()) return;
  console.error('Installing dependencies…');
  const { status } = spawnSync(INSTALL, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) fail('`npm ci` failed. Mend what it reports, then try again.');
}
