// Installs the programs that the whole test suite needs, and prints the linters' folder.
import { fail } from './lib/project.mjs';
import { installCodeServer, installLinters } from './lib/tools.mjs';

const linters = installCodeServer() && installLinters();
if (!linters)
  fail(
    'code-server, ruff or mypy could not be installed. Check that micromamba is on PATH and can reach conda-forge.',
  );
console.log(linters);
