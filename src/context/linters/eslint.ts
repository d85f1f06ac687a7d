import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { groupBy } from '../../base/collections';
import { findProgram } from '../../base/process';
import { differs, failed, IGNORED, Skipped, type Job, type Linted, type Linter } from './linter';

const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const FLAT = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((ending) => `eslint.config.${ending}`);
const LEGACY = ['.js', '.cjs', '.yaml', '.yml', '.json', ''].map((ending) => `.eslintrc${ending}`);
const STYLE =
  /^(@stylistic|prettier|simple-import-sort)\/|(^|\/)(camelcase|curly|new-cap|naming-convention|filename-case|order|quote-props|(id|sort)-[\w-]+)$/;

/**
 * Lints every text in one process, through eslint's API. Its command line takes only one text a run,
 * reads file names as globs, and deletes `.eslintcache`.
 */
const DRIVER = `
const fs = require('fs');
async function main() {
  const { install, flat, cwd, sources, output } = JSON.parse(fs.readFileSync(0, 'utf8'));
  process.chdir(cwd);
  const api = require(install);
  const ESLint = api.loadESLint ? await api.loadESLint({ useFlatConfig: flat })
    : flat ? require(install + '/lib/unsupported-api').FlatESLint : api.ESLint;
  const eslint = new ESLint();
  const answers = [];
  for (const { file, filePath, text } of sources) {
    if (await eslint.isPathIgnored(filePath)) {
      answers.push({ file, ignored: true, messages: [] });
      continue;
    }
    const config = await eslint.calculateConfigForFile(filePath);
    const { project, projectService } = (config.languageOptions ?? config).parserOptions ?? {};
    const results = await eslint.lintText(text, { filePath });
    const metas = eslint.getRulesMetaForResults?.(results) ?? {};
    const messages = results.flatMap((result) => result.messages).map((message) => {
      const meta = metas[message.ruleId];
      return { ...message, layout: meta?.type === 'layout', typed: meta?.docs?.requiresTypeChecking };
    });
    answers.push({ file, typed: Boolean(project || projectService), messages });
  }
  fs.writeFileSync(output, JSON.stringify(answers));
}
main().then(() => process.exit(0), (error) => {
  fs.writeSync(2, String(error?.message ?? error));
  process.exit(2);
});
`;

interface Answer {
  file: string;
  ignored?: boolean;
  /** Its rules can see the types of other files. */
  typed?: boolean;
  messages: Message[];
}

interface Message {
  ruleId: string | null;
  line?: number;
  message: string;
  fatal?: boolean;
  layout: boolean;
  typed?: boolean;
}

export const eslint: Linter = {
  name: 'eslint',
  handles: SOURCE,
  configs: [...[...FLAT, ...LEGACY].map((name): [string] => [name]), ['package.json', /"eslintConfig"\s*:/]],
  async lint(job) {
    const linted: Linted = { results: [], skips: [] };
    const answers: Answer[] = [];
    for (const [install, files] of groupBy(job.files, (file) => nearestInstall(job, file))) {
      if (install) answers.push(...(await ask(job, install, files)));
      else linted.skips.push({ files, why: 'eslint is not in node_modules. Install the dependencies.' });
    }
    const drifted = answers.some(({ typed }) => typed) ? await driftedSources(job) : [];
    for (const { file, ignored, typed, messages } of answers) {
      // A parser that could not start, unlike one that met bad syntax, names no line.
      const failure = messages.find(({ fatal, line }) => fatal && !line);
      if (ignored || failure) {
        linted.skips.push({ files: [file], why: failure ? failed(failure.message) : IGNORED });
        continue;
      }
      const unsure = typed ? drifted.filter((other) => other !== file) : [];
      if (unsure.length > 0)
        linted.skips.push({ files: [file], only: 'type-aware rules', why: differs(unsure) });
      const sure = messages.filter((message) => !message.typed || unsure.length === 0);
      linted.results.push(...sure.map((message) => resultOf(file, message)));
    }
    return linted;
  },
};

function nearestInstall({ workspace }: Job, file: string): string | undefined {
  return workspace
    .upFrom(dirname(workspace.fullPath(file)))
    .map((folder) => join(folder, 'node_modules', 'eslint'))
    .find((install) => existsSync(join(install, 'package.json')));
}

async function ask(job: Job, install: string, files: string[]): Promise<Answer[]> {
  const { workspace, scratch, run } = job;
  const driver = join(scratch, 'driver.cjs');
  const output = join(scratch, 'answers.json');
  await writeFile(driver, DRIVER);
  const sources = await Promise.all(
    files.map(async (file) => ({
      file,
      filePath: workspace.fullPath(file),
      text: await workspace.reviewedText(file),
    })),
  );
  const nearestWith = (names: string[]): string | undefined =>
    workspace.upFrom(job.folder).find((folder) => names.some((name) => existsSync(join(folder, name))));
  // A flat config wins over any legacy one. Those cascade, and `.eslintignore` is read only where eslint runs.
  const flatFolder = nearestWith(FLAT);
  const flat = flatFolder !== undefined;
  const cwd = flatFolder ?? nearestWith(['.eslintignore', 'package.json']) ?? job.folder;
  const { exitCode, stderr } = await run((await findProgram('node')) ?? process.execPath, [driver], {
    input: JSON.stringify({ install, flat, cwd, sources, output }),
    // In a "single run", typescript-eslint reads the file from disk. jiti caches in node_modules.
    env: { ELECTRON_RUN_AS_NODE: '1', TSESTREE_SINGLE_RUN: 'false', JITI_FS_CACHE: 'false' },
  });
  if (exitCode !== 0) throw new Skipped(failed(stderr));
  return JSON.parse(await readFile(output, 'utf8')) as Answer[];
}

async function driftedSources({ workspace }: Job): Promise<string[]> {
  const sources = (await workspace.head.paths()).filter((path) => SOURCE.test(path));
  const { edited, missing } = await workspace.drift(sources);
  return [...edited, ...missing];
}

function resultOf(
  file: string,
  { ruleId, fatal, line, message, layout }: Message,
): Linted['results'][number] {
  const rule = ruleId ?? (fatal ? 'syntax' : 'directive');
  return { rule, file, line: line || 1, message, style: layout || STYLE.test(rule) };
}
