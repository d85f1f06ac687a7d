import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from './project.mjs';

const CODE_SERVER_VERSION = '4.114.0';
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function binFolder(name) {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'review-deep-tools', name, 'bin');
}

/** The folder that holds the programs, installed from conda-forge if need be. Undefined when they cannot be. */
function condaTools(name, programs, packages) {
  // Windows lays these programs out otherwise, and has no code-server.
  if (process.platform === 'win32') return undefined;
  const bin = binFolder(name);
  const isPresent = () => programs.every((program) => existsSync(join(bin, program)));
  const micromamba = findProgram('micromamba');
  if (!isPresent() && micromamba) {
    console.error(`Installing ${packages.join(' and ')} from conda-forge…`);
    const channel = ['--override-channels', '-c', 'conda-forge'];
    spawnSync(micromamba, ['create', '-y', '-q', '-p', join(bin, '..'), ...channel, ...packages], {
      stdio: ['ignore', 2, 2],
    });
  }
  return isPresent() ? bin : undefined;
}

/** CODE_SERVER_VERSION asks for one version. Without it, any code-server on PATH is the last resort. */
export function installCodeServer() {
  const asked = process.env.CODE_SERVER_VERSION;
  const version = asked || CODE_SERVER_VERSION;
  const bin = condaTools(`code-server-${version}`, ['code-server'], [`code-server=${version}`]);
  if (bin) return join(bin, 'code-server');
  return asked ? undefined : findProgram('code-server');
}

export function installLinters() {
  return condaTools('linters', ['ruff', 'mypy'], ['ruff', 'mypy']);
}

export function findChromium() {
  return findProgram('chromium', 'chromium-browser', 'google-chrome') ?? [MAC_CHROME].find(existsSync);
}
