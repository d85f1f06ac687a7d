import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchFolder } from './repository';

export const projectRoot = join(__dirname, '..', '..');

let folder;

/** The .vsix and its unpacked files, built once per test run in a folder of their own. */
export function packagedExtension() {
  if (!folder) {
    const scratch = scratchFolder();
    execFileSync(process.execPath, [join(projectRoot, 'scripts', 'package.mjs'), scratch], { stdio: 'pipe' });
    folder = scratch;
  }
  return { vsix: join(folder, 'review-deep.vsix'), unpacked: join(folder, 'extension') };
}
