import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** A file, what it must mention, and the command. The repository picks a row, and never supplies a word of it. */
const RUNNERS: [file: string, mention: RegExp, command: string][] = [
  ['package.json', /"vitest"/, 'npx vitest run {file}'],
  ['package.json', /"jest"/, 'npx jest {file}'],
  ['package.json', /"mocha"/, 'npx mocha {file}'],
  ['package.json', /"ava"/, 'npx ava {file}'],
  ['package.json', /\bbun test\b/, 'bun test {file}'],
  ['package.json', /^/, 'node --test {file}'],
  ...['pytest.ini', 'pyproject.toml', 'setup.py', 'requirements.txt'].map(
    (file): [string, RegExp, string] => [file, /^/, 'python -m pytest {file}'],
  ),
  ['go.mod', /^/, 'go test ./{dir}'],
  ['Cargo.toml', /^/, 'cargo test --test {name}'],
  ['pom.xml', /^/, 'mvn -q test -Dtest={name}'],
  ['build.gradle', /^/, 'gradle test --tests {name}'],
  ['build.gradle.kts', /^/, 'gradle test --tests {name}'],
  ['Gemfile', /rspec/, 'bundle exec rspec {file}'],
];

/** Empty when no known runner is found. In a project of several languages, the finding's file decides. */
export async function guessTestCommand(root: string, findingFile = ''): Promise<string> {
  const isScript = findingFile === '' || /\.([cm]?[jt]sx?|vue|svelte)$/.test(findingFile);
  const rank = ([file]: (typeof RUNNERS)[number]): number => Number(!isScript && file === 'package.json');
  for (const [file, mention, command] of RUNNERS.toSorted((a, b) => rank(a) - rank(b))) {
    const text = await readFile(join(root, file), 'utf8').catch(() => undefined);
    if (text !== undefined && mention.test(text)) return command;
  }
  return '';
}
