// npm runs this before it packs or installs the package from source.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from './lib/project.mjs';

await import('./build.mjs');

// For `npm install --global GIT-URL`, npm builds in a temporary clone and by mistake links the global package to it.
// It then unpacks through that link and deletes the clone. A folder in the link's place keeps the install.
const {
  npm_config_global_prefix: prefix,
  npm_config_global: isGlobal,
  _PACOTE_NO_PREPARE_: gitUrl,
} = process.env;
if (prefix && isGlobal === 'true' && gitUrl) {
  const installed = join(
    prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    readJson(root, 'package.json').name,
  );
  if (
    lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() &&
    realpathSync(installed) === realpathSync(root)
  ) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
