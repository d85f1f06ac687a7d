// Installs what the whole test suite needs, and prints the folders to add to PATH.
import { delimiter } from 'node:path';
import { fail } from './lib/project.mjs';
import {
  installCodeServer,
  installGitHubDescriptions,
  installPrograms,
  installRunners,
} from './lib/tools.mjs';

const programs = installCodeServer() && installPrograms();
const runners = programs && installRunners();
if (!runners)
  fail('The test tools could not be installed. Check that micromamba is on PATH and can reach conda-forge.');
if (!installGitHubDescriptions())
  fail("GitHub's descriptions of its API could not be installed. Check that npm can reach its registry.");
console.log([programs, runners].join(delimiter));
