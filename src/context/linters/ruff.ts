import { chunks } from '../../base/collections';
import { failed, IGNORED, Skipped, type Job, type Linted, type Linter } from './linter';
import { findPythonTool, PYTHON } from './python';

const READ_ONLY = ['--no-cache', '--no-fix', '--no-fix-only'];
const CHECK = ['check', ...READ_ONLY, '--force-exclude', '--exit-zero', '--output-format=json'];
const STYLE = /^([EW][1-5]|E70|E74|(N|I|D|Q|COM)\d)/;

/** Keeps a command line within the limit of Windows. */
const FILES_PER_RUN = 100;

interface Diagnostic {
  code: string | null;
  filename: string;
  location: { row: number } | null;
  message: string;
}

export const ruff: Linter = {
  name: 'ruff',
  handles: PYTHON,
  configs: [['ruff.toml'], ['.ruff.toml'], ['pyproject.toml', /^\s*\[+tool\.ruff[.\]]/m]],
  async lint(job) {
    const { workspace, files } = job;
    const program = await findPythonTool('ruff', job);
    const checkText = (file: string, text: string): Promise<Linted['results']> =>
      check(job, program, [`--stdin-filename=${workspace.fullPath(file)}`, '-'], text);

    const { edited, missing } = await workspace.drift(files);
    const drifted = [...edited, ...missing];
    const onDisk = files.filter((file) => !drifted.includes(file)).map((file) => workspace.fullPath(file));
    const results: Linted['results'] = [];
    for (const batch of chunks(onDisk, FILES_PER_RUN)) results.push(...(await check(job, program, batch)));
    for (const file of drifted) results.push(...(await checkText(file, await workspace.reviewedText(file))));

    // Ruff is as silent on an excluded file as on a clean one. Only the first stays silent on bad syntax.
    const ignored: string[] = [];
    for (const file of files) {
      const silent = !results.some((result) => result.file === file);
      if (silent && (await checkText(file, '(')).length === 0) ignored.push(file);
    }
    return { results, skips: [{ files: ignored, why: IGNORED }] };
  },
};

async function check(job: Job, program: string, args: string[], input?: string): Promise<Linted['results']> {
  const env = { RUFF_OUTPUT_FILE: undefined };
  const { exitCode, stdout, stderr } = await job.run(program, [...CHECK, ...args], { input, env });
  if (exitCode !== 0) throw new Skipped(failed(stderr));
  return (JSON.parse(stdout.trim() || '[]') as Diagnostic[]).map(({ code, filename, location, message }) => ({
    rule: code ?? 'syntax',
    file: job.workspace.fileAt(job.folder, filename),
    line: location?.row ?? 1,
    message,
    style: STYLE.test(code ?? ''),
  }));
}
