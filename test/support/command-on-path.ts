import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cleanEnv, scratchFolder } from './repository';
import { CLI } from './review';

/** Runs a program that finds `review-deep` on its PATH. It has no terminal, whoever runs the tests. */
export function runWithCommand(cwd, [program, ...args], extra = {}) {
  const bin = scratchFolder();
  const script = `#!/bin/sh\nexec ${CLI.map((word) => `'${word}'`).join(' ')} "$@"\n`;
  writeFileSync(join(bin, 'review-deep'), script, { mode: 0o755 });
  const env = cleanEnv({ PATH: bin + delimiter + process.env.PATH, ...extra });
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  return new Promise((resolve) => child.on('close', (code) => resolve({ code, output })));
}
