import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from './project.mjs';

const CODE_SERVER_VERSION = '4.114.0';
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** The editor's other extensions are read or started in every window, and would take a good part of the tests' time. */
const NEEDED_EXTENSIONS =
  /^(git|git-base|ipynb|notebook-renderers|media-preview|theme-defaults|theme-seti|javascript|typescript-basics|json|python|markdown-basics|node_modules)$/;

const TOOLS = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'review-deep-tools');

/** GitHub's own descriptions of its API. Their packages are too large to be dependencies, so one file of each is kept. */
const GITHUB_DESCRIPTIONS = {
  rest: { from: '@octokit/openapi@24.0.0', file: 'generated/api.github.com.json' },
  graphql: { from: '@octokit/graphql-schema@16.0.0', file: 'schema.json' },
};

/** The folder that holds the programs, installed from conda-forge if need be. Undefined when they cannot be. */
function condaTools(name, programs, packages) {
  // Windows lays these programs out otherwise, and has no code-server.
  if (process.platform === 'win32') return undefined;
  const bin = join(TOOLS, name, 'bin');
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
  if (!bin) return asked ? undefined : findProgram('code-server');
  const extensions = join(bin, '../share/code-server/lib/vscode/extensions');
  for (const name of readdirSync(extensions))
    if (!NEEDED_EXTENSIONS.test(name)) rmSync(join(extensions, name), { recursive: true, force: true });
  return join(bin, 'code-server');
}

/** The programs that tests look for on PATH. */
export function installPrograms() {
  const programs = ['ruff', 'mypy', 'actionlint', 'gitea'];
  return condaTools('programs', programs, programs);
}

/** The test runners that proofs are tested with. Go comes without a C compiler, and Rust only where there is none. */
export function installRunners() {
  const rust = findProgram('cargo') ? [] : [['cargo', 'rust']];
  const wanted = [['go', 'go-nocgo'], ['pytest', 'pytest'], ...rust];
  return condaTools(
    'runners',
    wanted.map(([program]) => program),
    wanted.map(([, name]) => name),
  );
}

/** The path of `rest` or `graphql`. Undefined until it is installed. */
export function gitHubDescription(name) {
  return [join(TOOLS, `github-${name}.json`)].find(existsSync);
}

export function installGitHubDescriptions() {
  mkdirSync(TOOLS, { recursive: true });
  return Object.entries(GITHUB_DESCRIPTIONS).every(([name, { from, file }]) => {
    if (gitHubDescription(name)) return true;
    const cwd = mkdtempSync(join(TOOLS, 'download-'));
    const { stdout = '' } = spawnSync('npm', ['pack', '--silent', from], { cwd, encoding: 'utf8' });
    if (spawnSync('tar', ['-xzf', stdout.trim(), `package/${file}`], { cwd }).status === 0)
      renameSync(join(cwd, 'package', file), join(TOOLS, `github-${name}.json`));
    rmSync(cwd, { recursive: true });
    return gitHubDescription(name);
  });
}

export function findChromium() {
  return findProgram('chromium', 'chromium-browser', 'google-chrome') ?? [MAC_CHROME].find(existsSync);
}
