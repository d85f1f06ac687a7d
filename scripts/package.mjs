// Writes the .vsix at the root. Given a folder, it writes review-deep.vsix and the unpacked extension/ there.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { installDependencies, readJson, root } from './lib/project.mjs';

installDependencies();
const { bundle } = await import('./lib/bundle.mjs');
const { createVSIX, listFiles, PackageManager } = await import('@vscode/vsce');

const folder = process.argv[2] && resolve(process.argv[2]);
const { name, version, repository } = readJson(root, 'package.json');
const packagePath = folder ? join(folder, `${name}.vsix`) : join(root, `${name}-${version}.vsix`);

// Building in a copy keeps leftovers in dist/ out of the package, and lets other builds run meanwhile.
const copy = folder ? join(folder, 'extension') : mkdtempSync(join(tmpdir(), 'review-deep-package-'));
try {
  const shipped = await listFiles({ cwd: root, packageManager: PackageManager.None });
  for (const file of [...shipped, '.vscodeignore']) {
    if (!file.startsWith('dist/')) cpSync(join(root, file), join(copy, file));
  }
  await bundle(join(copy, 'dist'));
  await createVSIX({
    cwd: copy,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    // The Marketplace needs whole addresses for the README's image and links.
    rewriteRelativeLinks: Boolean(repository),
  });
} finally {
  if (!folder) rmSync(copy, { recursive: true, force: true });
}
