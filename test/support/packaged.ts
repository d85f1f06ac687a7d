import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cleanEnv, scratchFolder } from './repository';

export const projectRoot = join(__dirname, '..', '..');

let folder = process.env.TEST_PACKAGED;

/** The .vsix and its unpacked files, built once per test run in a folder of their own. */
export function packagedExtension() {
  if (!folder) {
    const scratch = scratchFolder();
    execFileSync(process.execPath, [join(projectRoot, 'scripts', 'package.mjs'), scratch], { stdio: 'pipe' });
    folder = scratch;
  }
  return { vsix: join(folder, 'review-deep.vsix'), unpacked: join(folder, 'extension') };
}

/** The command line as `npm pack` ships it, installed in a folder of its own. */
export async function installedCli() {
  const [copy, home] = [scratchFolder(), scratchFolder()];
  for (const name of ['.npmignore', 'lenses', 'media', 'skills'])
    cpSync(join(projectRoot, name), join(copy, name), { recursive: true });
  // Without its scripts, packing does not build over the bundle that other tests are running.
  const manifest = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const built = process.env.TEST_BUNDLED_CLI;
  if (built) cpSync(dirname(built), join(copy, 'dist'), { recursive: true });
  else await (await import('../../scripts/lib/bundle.mjs')).bundle(join(copy, 'dist'));
  const npm = (cwd, ...args) =>
    execFileSync('npm', [...args, '--offline', '--silent', '--no-audit'], {
      cwd,
      env: cleanEnv(),
      encoding: 'utf8',
    });
  npm(home, 'install', '--prefix', home, join(copy, npm(copy, 'pack').trim()));
  return join(home, 'node_modules', '.bin', 'review-deep');
}
