import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join, posix, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { pathToFileURL } from 'node:url';
import { reviewError } from '../../base/errors';
import { existingAncestor, isWithin } from '../../base/locations';
import { runProgram } from '../../base/process';
import { withTemporaryFolder } from '../../base/temporary';
import type { Snapshot } from '../../change/snapshot';
import type { GitTree } from '../../change/tree';
import type { Proof, TestRun } from '../../findings/finding';
import { copyTree } from './copy';
import { MARKER, type Draft } from './draft';

const TIMEOUT_MS = 5 * 60_000;
const MAX_OUTPUT_BYTES = 40_000;

const ASSERTION =
  /AssertionError|ERR_ASSERTION|AssertionFailed|ComparisonFailure|^\s*--- FAIL|^E\s+(assert|Failed:)|\bexpect\(|assertion.* failed|ExpectationNotMet/im;
const TROUBLE =
  /Cannot find (module|package)|MODULE_NOT_FOUND|ModuleNotFoundError|ImportError|SyntaxError|error TS\d+|\[(build|setup) failed\]|COMPILATION ERROR|cannot find symbol|command not found|: not found|is not recognized as|^panic: /m;

/** The user's command with the test in it: `{file}`, `{dir}` and `{name}` stand for its path, folder and bare name. */
export function commandFor(testCommand: string, path: string): string {
  const parts: Record<string, string> = {
    file: path,
    dir: posix.dirname(path),
    name: posix.parse(path).name,
  };
  const filled = testCommand.replace(/\{(file|dir|name)\}/g, (_, part: string) => parts[part] ?? '');
  return filled === testCommand ? `${testCommand} ${path}` : filled;
}

/** Runs a test on throwaway copies of both sides, and says what that shows. */
export async function runOnBothSides(
  snapshot: Snapshot,
  draft: Draft,
  command: string,
  signal: AbortSignal,
): Promise<Proof> {
  return withTemporaryFolder('proof', async (scratch) => {
    const run = (tree: GitTree, name: string): Promise<TestRun> =>
      runIn(join(scratch, name), snapshot, tree, draft, command, signal);
    // One after the other, since tests may share a port or a database.
    const [change, base] = [await run(snapshot.head, 'change'), await run(snapshot.base, 'base')];
    return {
      ...conclude(change, base),
      test_path: draft.path,
      test_content: draft.content,
      command,
      change,
      base,
    };
  });
}

async function runIn(
  folder: string,
  snapshot: Snapshot,
  tree: GitTree,
  draft: Draft,
  command: string,
  signal: AbortSignal,
): Promise<TestRun> {
  await copyTree(snapshot, tree, folder);
  await writeNewFile(folder, draft.path, draft.content);
  const env = {
    CI: 'true',
    NO_COLOR: '1',
    PYTHONDONTWRITEBYTECODE: '1',
    // Ahead of an editable install, which leads to the live tree.
    PYTHONPATH: [folder, join(folder, 'src'), process.env.PYTHONPATH].filter(Boolean).join(delimiter),
  };
  const { exitCode, timedOut, stdout, stderr } = await runProgram(command, [], {
    cwd: folder,
    shell: true,
    env,
    signal,
    timeoutMs: TIMEOUT_MS,
    maxOutputBytes: MAX_OUTPUT_BYTES,
  });
  const output = stripVTControlCharacters(stdout + stderr)
    .replaceAll(`${pathToFileURL(folder).href}/`, '')
    .replaceAll(folder + sep, '');
  return {
    outcome: timedOut ? 'timed_out' : outcomeOf(exitCode, output, snapshot.repository.root),
    exit_code: exitCode,
    output,
  };
}

function outcomeOf(exitCode: number | null, output: string, root: string): TestRun['outcome'] {
  const spellings = [root + sep, `${root.replaceAll(sep, '/')}/`, `${pathToFileURL(root).href}/`];
  const livePaths = spellings.flatMap((spelling) => output.split(spelling).slice(1));
  if (livePaths.some((rest) => !/^\S*(node_modules|venv|vendor)[\\/]/.test(rest))) return 'used_live_tree';
  if (exitCode === 0) return 'passed';
  return output.includes(MARKER) && ASSERTION.test(output) && !TROUBLE.test(output)
    ? 'failed_assertion'
    : 'failed_otherwise';
}

const TROUBLES: Partial<Record<TestRun['outcome'], string>> = {
  timed_out: 'did not end in five minutes',
  used_live_tree: 'loaded code from the live working tree, through a linked package',
  failed_otherwise: 'failed, but not by its assertion: a dependency may be missing, or it may not compile',
};

function conclude(change: TestRun, base: TestRun): Pick<Proof, 'result' | 'explanation'> {
  if (change.outcome === 'passed')
    return {
      result: 'not_reproduced',
      explanation: 'The test passes on the change. That does not clear the finding.',
    };
  // On the base, any other failure is fine: the code under test may not exist there yet.
  const [side, trouble] =
    change.outcome !== 'failed_assertion'
      ? ['change', TROUBLES[change.outcome]]
      : ['base', base.outcome !== 'failed_otherwise' && TROUBLES[base.outcome]];
  if (trouble)
    return {
      result: 'inconclusive',
      explanation: `On the ${side}, the test ${trouble}. That proves nothing.`,
    };
  if (base.outcome === 'failed_assertion')
    return {
      result: 'inconclusive',
      explanation:
        'The test fails in the same way before the change, so it does not show that the change is at fault.',
    };
  return {
    result: 'reproduced',
    explanation: `The test fails by its assertion on the change, and ${base.outcome === 'passed' ? 'passes' : 'does not fail that way'} before it.`,
  };
}

/** Never over a file, and never through a link that leaves the folder. */
export async function writeNewFile(folder: string, path: string, content: string): Promise<void> {
  const file = join(folder, path);
  if (!(await isWithin([folder], existingAncestor(file))))
    throw reviewError('bad_file', path, 'it leads outside the project', 'Ask for another draft.');
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, content, { flag: 'wx' });
}
