import { readFile, writeFile } from 'node:fs/promises';
import { isAbsolute, join, posix, relative } from 'node:path';
import type { ProgramRun } from '../../base/process';
import { splitLines } from '../../base/text';
import { differs, failed, IGNORED, Skipped, type Job, type Linted, type Linter } from './linter';
import { findPythonTool, PYTHON } from './python';

const PLAIN = ['--no-pretty', '--no-color-output', '--show-error-codes', '--show-absolute-path'];
const NO_INSTALLS = ['--no-install-types', '--interactive'];
const ERROR = /^(.+?\.pyi?):(\d+)(?::\d+)*: error: (.*?)(?: {2}\[([\w-]+)\])?$/;
const INSTALLED = /(^|\/)(site-packages|dist-packages)\//;

export const mypy: Linter = {
  name: 'mypy',
  handles: PYTHON,
  configs: [
    ['mypy.ini'],
    ['.mypy.ini'],
    ['pyproject.toml', /^\s*\[+tool\.mypy[.\]]/m],
    ['setup.cfg', /^\[mypy[-\]]/m],
  ],
  async lint(job) {
    const { workspace } = job;
    const program = await findPythonTool('mypy', job);
    const sources = (await workspace.head.paths()).filter((path) => PYTHON.test(path));
    const { edited, missing } = await workspace.drift(sources);
    const lost = job.files.filter((file) => missing.includes(file));
    const why = 'mypy needs a file to be in the working tree. Restore it there, or stage its removal.';
    const linted: Linted = { results: [], skips: [{ files: lost, why }] };
    const present = job.files.filter((file) => !lost.includes(file));
    if (present.length === 0) return linted;

    // mypy applies `exclude` only to files that it finds by itself, so a first run may show some to drop.
    let outcome = await check(job, program, present, edited);
    const ignored = present.filter((file) => isExcluded(job, file, outcome.stderr));
    linted.skips.push({ files: ignored, why: IGNORED });
    const files = present.filter((file) => !ignored.includes(file));
    if (files.length === 0) return linted;
    if (ignored.length > 0) outcome = await check(job, program, files, edited);

    const strays = await strayImports(job, outcome.stderr, sources, missing);
    if (strays.length > 0) return { results: [], skips: [...linted.skips, { files, why: differs(strays) }] };
    linted.results = errorsIn(job, outcome.stdout).filter(({ file }) => files.includes(file));
    // Bad syntax stops mypy before it checks any types, and a bad config leaves it with no errors to list.
    const { exitCode, stdout, stderr } = outcome;
    if (exitCode !== 0 && (exitCode !== 1 || !stdout.includes(': error: '))) {
      const unchecked = files.filter((file) => !linted.results.some((result) => result.file === file));
      const said = `${stdout}\n${stderr}`.replace(/^LOG:.*/gm, '');
      linted.skips.push({ files: unchecked, why: failed(said) });
    }
    return linted;
  },
};

/** Runs mypy with the reviewed text in place of each edited file, and with all that it writes in scratch. */
async function check(job: Job, program: string, files: string[], edited: string[]): Promise<ProgramRun> {
  const { workspace, config, scratch } = job;
  const args = [`--config-file=${config}`, '--verbose', ...PLAIN, ...NO_INSTALLS];
  args.push('--no-incremental', `--cache-dir=${join(scratch, 'cache')}`);
  args.push(`--junit-xml=${join(scratch, 'junit.xml')}`);
  const reports = (await readFile(config, 'utf8')).matchAll(/^\s*["']?([\w-]+)_report["']?\s*[=:]/gm);
  for (const [, kind = ''] of reports)
    args.push(`--${kind.replaceAll('_', '-')}-report=${join(scratch, kind)}`);
  for (const [i, file] of edited.entries()) {
    const shadow = join(scratch, `${i}.py`);
    // The mark says UTF-8 whatever encoding the text declares.
    await writeFile(shadow, `\ufeff${await workspace.reviewedText(file)}`);
    args.push('--shadow-file', workspace.fullPath(file), shadow);
  }
  args.push(...files.map((file) => workspace.fullPath(file)));
  if (args.some((arg) => /[\r\n]/.test(arg)))
    throw new Skipped('the name of a Python file holds a line break. Rename the file.');
  const list = join(scratch, 'arguments');
  await writeFile(list, args.join('\n'));
  return job.run(program, [`@${list}`], { env: { PYTHONDONTWRITEBYTECODE: '1', PYTHONUTF8: '1' } });
}

function errorsIn({ workspace, folder }: Job, output: string): Linted['results'] {
  return splitLines(output)
    .map((line) => ERROR.exec(line))
    .filter((match) => match !== null)
    .map(([, path = '', line, message = '', rule = 'error']) => ({
      rule,
      file: workspace.fileAt(folder, path),
      line: Number(line),
      message,
      style: false,
    }));
}

/** By the patterns in mypy's log, which are written as a list of Python strings. */
function isExcluded({ workspace, folder }: Job, file: string, log: string): boolean {
  const path = relative(folder, workspace.fullPath(file)).replaceAll('\\', '/');
  const list = /^LOG: +Exclude: +(.*)/m.exec(log)?.[1] ?? '';
  return [...list.matchAll(/(['"])((?:\\.|(?!\1).)*)\1/g)].some(([, , quoted = '']) => {
    const text = quoted.replace(/\\(.)/g, (_, next: string) => ({ n: '\n', t: '\t' })[next] ?? next);
    const verbose = /^\s*\(\?x\)/.test(text);
    return new RegExp(verbose ? text.replace(/\(\?x\)|#.*|\s/g, '') : text).test(path);
  });
}

/** Imported files that only one of the working tree and the reviewed change has. No shadow can mend those. */
async function strayImports(job: Job, log: string, sources: string[], missing: string[]): Promise<string[]> {
  const { workspace, folder } = job;
  const parsed = [...log.matchAll(/^LOG: +Parsing (.+?\.pyi?) \(/gm)]
    .map(([, path = '']) => workspace.fileAt(folder, path))
    .filter((file) => !file.startsWith('../') && !isAbsolute(file) && !INSTALLED.test(file));
  const reviewed = new Set(sources);
  const texts = await Promise.all(parsed.map((file) => workspace.reviewedText(file)));
  const imports = texts.flatMap((text) => text.match(/^\s*(from|import)\s[^(\n]*(\([^)]*)?/gm) ?? []);
  const names = new Set(imports.join(' ').split(/[^\p{L}\p{N}_]+/u));
  const moduleOf = (file: string): string => posix.basename(file.replace(/(\/__init__)?\.pyi?$/, ''));
  return [
    ...parsed.filter((file) => !reviewed.has(file)),
    ...missing.filter((file) => names.has(moduleOf(file))),
  ].sort();
}
