import { posix } from 'node:path';
import { JUNIT, readJunit } from './junit';
import { declares, programNamed, type Runner } from './runner';

export const pytest: Runner = {
  sources: /\.pyi?$/,
  manifests: ['pytest.ini', 'pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', 'requirements.txt'],
  needsNoManifest: true,
  offer: () => '{python} -m pytest {file}',
  program: programNamed('pytest|py\\.test'),
  flags: () => '--junitxml={report}',
  report: JUNIT.report,
  // pytest refuses a path with a bracket, so the file is picked by name from the folder above that.
  fileWords: (path) =>
    path.includes('[')
      ? [posix.dirname(`${path.split('[')[0]}_`), '-k', posix.parse(path).name.replace(/\W.*/, '')]
      : [path],
  read: (results) => readJunit(results, (name) => declares(results.draft, name.replace(/\[.*/s, ''))),
};
