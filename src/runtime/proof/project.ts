import '../../base/zod';
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { foldersAbove } from '../../base/locations';
import { findProgram } from '../../base/process';
import type { Tree } from '../../change/tree';
import { RUNNERS } from './runners/list';
import { node } from './runners/node';
import { parsed, type Runner } from './runners/runner';

// The repository picks among our commands, and never supplies a word of one.

/** The reviewed files, and the working tree, which has what is installed. */
export interface Checkout {
  tree: Pick<Tree, 'read'>;
  root: string;
}

const WINDOWS = process.platform === 'win32';
/** A script that loads or configures something, without which the project's tests would not run. */
const SETS_UP =
  /\b(tsx|react-scripts|craco)\s|\s(-r|-c|--require|--import|--loader|--config|--experimental-[\w-]+)[\s=]|\bNODE_OPTIONS=/;
const withScripts = z.object({ scripts: z.record(z.string(), z.string()) });

/** The command for a test of this file, by the nearest package that names a runner. */
export async function findCommand(project: Checkout, file: string): Promise<string | undefined> {
  const ofLanguage = RUNNERS.filter(({ sources }) => sources.test(file));
  const found =
    (await nearestUser(project, file, ofLanguage.length > 0 ? ofLanguage : RUNNERS)) ??
    (await lastResort(project, file, ofLanguage));
  if (!found) return undefined;
  const { runner } = found;
  const folder = await packageOf(project, file, runner);
  const script = (await scriptOf(project, folder, 'test'))?.split(/&&|;/).at(-1) ?? '';
  const command =
    runner.program.test(script) && SETS_UP.test(script)
      ? 'npm test'
      : runner.offer({
          reaches: (name) => foldersAbove(file).some((above) => existsSync(join(project.root, above, name))),
        });
  return folder === '.' ? command : `cd {package} && ${command}`;
}

async function nearestUser(
  project: Checkout,
  file: string,
  runners: Runner[],
): Promise<{ runner: Runner; folder: string } | undefined> {
  for (const folder of foldersAbove(file)) {
    const script = (await scriptOf(project, folder, 'test')) ?? '';
    const started = runners.find(({ program }) => program.test(script));
    if (started) return { runner: started, folder };
    for (const runner of runners) {
      const { mention = /^/ } = runner;
      if ((await manifestsIn(project, folder, runner)).some((text) => mention.test(text)))
        return { runner, folder };
    }
  }
  return undefined;
}

/** Node and Python need no manifest. Node's runner cannot run the tests of a framework that is not known here. */
async function lastResort(
  project: Checkout,
  file: string,
  ofLanguage: Runner[],
): Promise<{ runner: Runner } | undefined> {
  const runner = ofLanguage.find(({ needsNoManifest }) => needsNoManifest);
  const script = await scriptOf(project, await packageOf(project, file, node), 'test');
  const isOther = runner === node && /\b(ava|bun|deno|jasmine|karma|ng|tape?|uvu)\b/.test(script ?? '');
  return runner && !isOther ? { runner } : undefined;
}

/** The nearest package that uses the runner, or else the nearest of its language. With no runner, of any. */
export async function packageOf(project: Checkout, file: string, runner?: Runner): Promise<string> {
  const user = runner && !runner.atRoot && (await nearestUser(project, file, [runner]));
  if (user) return user.folder;
  const folders = foldersAbove(file);
  for (const folder of runner?.atRoot ? folders.reverse() : folders)
    for (const one of runner ? [runner] : RUNNERS)
      if ((await manifestsIn(project, folder, one)).length > 0) return folder;
  return '.';
}

async function manifestsIn({ tree }: Checkout, folder: string, { manifests }: Runner): Promise<string[]> {
  const texts = await Promise.all(manifests.map((name) => tree.read(posix.join(folder, name))));
  return texts.filter((text) => text !== undefined);
}

export async function scriptOf(
  { tree }: Checkout,
  folder: string,
  name: string,
): Promise<string | undefined> {
  const scripts = parsed(withScripts, await tree.read(posix.join(folder, 'package.json')))?.scripts ?? {};
  return Object.hasOwn(scripts, name) ? scripts[name] : undefined;
}

/** The interpreter of the nearest virtual environment, as seen from `from`, or else the one on PATH. */
export async function pythonFor({ root }: Checkout, file: string, from: string): Promise<string> {
  const inside = WINDOWS ? 'Scripts/python.exe' : 'bin/python';
  const own = foldersAbove(file)
    .flatMap((folder) => ['.venv', 'venv'].map((name) => posix.join(folder, name, inside)))
    .find((path) => existsSync(join(root, path)));
  if (own) return join(posix.relative(`/${from}`, `/${own}`));
  return (await findProgram('python')) ? 'python' : 'python3';
}
