import { execFile, type ChildProcess } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAKE_KEY, finding } from '../../test/support/fake-api';
import { packagedExtension } from '../../test/support/packaged';
import { cleanEnv, scratchFolder } from '../../test/support/repository';

/** Simulated models: seconds to the first token, and tokens a second after it. The clock runs five times fast. */
const LATENCY = { sonnet: { first: 1.5, rate: 80 }, haiku: { first: 0.6, rate: 200 }, speedUp: 5 };

/** Thinking included. A verifier is taken to write as much as a lens. */
const REPLY_TOKENS = { lens: 1500, verify: 1500, classify: 300, group: 60 };

/** Three Blocks from three lenses, in three files. */
export function answersFor(paths: string[], { timed = false } = {}) {
  const titles = {
    correctness: 'The limit hides earlier lines',
    bugs: 'Notes may be absent',
    security: 'Unbounded surcharge',
  };
  const answer = ({ task, kind, body, material }) => {
    const index = Object.keys(titles).indexOf(task.slice('lens:'.length));
    const [file, title] = [paths[index + 1], Object.values(titles)[index]];
    const isShown = kind === 'lens' && index >= 0 && material.includes(`=== ${file} (`);
    const { first, rate } = LATENCY[body.model.includes('haiku') ? 'haiku' : 'sonnet'];
    const ms = (seconds: number): number => (timed ? (1000 * seconds) / LATENCY.speedUp : 0);
    return {
      ...(isShown && {
        findings: [
          finding({ file, title, start_line: 33, excerpt: 'if (surcharge0 > limit) return limit;' }),
        ],
      }),
      outputTokens: REPLY_TOKENS[kind],
      delayMs: ms(first),
      writeMs: ms(REPLY_TOKENS[kind] / rate),
    };
  };
  return { '*': answer };
}

/** Runs the packaged command line, and times it from before Node starts. */
export function runPackaged(folder: string, api, args: string[], onStart?: (child: ChildProcess) => void) {
  const [probe, memory] = [join(scratchFolder(), 'probe.cjs'), join(scratchFolder(), 'memory')];
  writeFileSync(
    probe,
    `process.on('exit', () => require('node:fs').writeFileSync(${JSON.stringify(memory)}, String(process.resourceUsage().maxRSS)));`,
  );
  const command = [
    '--require',
    probe,
    join(packagedExtension().unpacked, 'dist', 'cli.js'),
    '--format',
    'json',
    '--prompt',
    'Add surcharges',
    ...args,
  ];
  const env = cleanEnv({ ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: api.url });
  api.requests.length = 0;
  const startedAt = performance.now();
  return new Promise((resolve, reject) => {
    const child = execFile(
      process.execPath,
      command,
      { cwd: folder, env, maxBuffer: Infinity },
      (_, stdout, stderr) => {
        if (!stdout && !onStart) return reject(new Error(stderr));
        const [endedAt, requests] = [performance.now(), [...api.requests]];
        resolve({
          startedAt,
          endedAt,
          requests,
          audit: stdout && JSON.parse(stdout),
          megabytes: Number(readFileSync(memory, 'utf8')) / 1024,
        });
      },
    );
    onStart?.(child);
  });
}
