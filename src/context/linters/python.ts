import { join } from 'node:path';
import { findProgram } from '../../base/process';
import { Skipped, type Job } from './linter';

export const PYTHON = /\.pyi?$/;

/** From the nearest virtual environment that has it, else from PATH. */
export async function findPythonTool(name: string, { workspace, folder }: Job): Promise<string> {
  const environments = workspace
    .upFrom(folder)
    .flatMap((parent) => ['.venv', 'venv', 'env'].map((environment) => join(parent, environment)));
  const programs = process.platform === 'win32' ? 'Scripts' : 'bin';
  const tool = await findProgram(
    name,
    environments.map((environment) => join(environment, programs)),
  );
  if (tool) return tool;
  throw new Skipped(`${name} is not installed. Install it in the project's .venv, or put it on PATH.`);
}
