import { execFile, type ChildProcess } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAKE_KEY, finding } from '../../test/support/fake-api';
import { packagedExtension } from '../../test/support/packaged';
import { cleanEnv, scratchFolder } from '../../test/support/repository';

/** Simulated models: seconds to the first token, and tokens a second after it. The clock runs five times fast. */
export const LATENCY = { sonnet: { first: 1.5, rate: 80 }, haiku: { first: 0.6, rate: 200 }, speedUp: 5 };

/** What models wrote on real changes (docs/measurements.md), with 1,000 tokens more for an answer's thinking. */
const WRITTEN = { lookUp: 300, thinking: 1000, claim: 260, ruling: 110, classify: 300 };

/** The problems that each lens claims, by number: 20 claims about 12 problems, of which the first two are Blocks. */
const CLAIMED = {
  'lens:correctness': [0, 1, 2, 3, 4, 5, 6, 7],
  'lens:bugs': [0, 1, 2, 3, 4, 5, 8, 9, 10],
  'lens:security': [2, 11],
  'lens:test-quality': [3],
};

/** An added line of each file that a request shows, which no two problems share. */
function placesIn(material: string) {
  const diff = material.slice(material.indexOf('<diff id='));
  return diff.split(/^=== /m).flatMap((part) => {
    const file = /^(.*) \(/.exec(part)?.[1];
    const rows = [...part.matchAll(/^ *(\d+) \+ +(\w.{30,})$/gm)].filter((_, i) => i % 25 === 0);
    return rows.map(([, line, excerpt]) => ({ file, start_line: Number(line), excerpt }));
  });
}

function replyTo(request) {
  const { task, kind, material, instruction, toolResults, candidateIds } = request;
  if (kind === 'classify') return { outputTokens: WRITTEN.classify };
  const places = placesIn(material);
  // A model that may look things up does so once, with several calls.
  if (toolResults.length === 0 && !instruction.includes('without tools')) {
    const tools = places.slice(0, 2).flatMap(({ file, excerpt }) => [
      { name: 'read_file', input: { path: file } },
      { name: 'search', input: { text: /\w{6,}/.exec(excerpt)?.[0] ?? excerpt } },
    ]);
    if (tools.length > 0) return { tools, outputTokens: WRITTEN.lookUp };
  }
  if (kind === 'verify') return { outputTokens: WRITTEN.thinking + WRITTEN.ruling * candidateIds.length };
  const findings = (CLAIMED[task] ?? [])
    .filter((n) => n < places.length)
    .map((n) => finding({ ...places[n], title: `Problem${n}`, severity: n < 2 ? 'Block' : 'Nit' }));
  return { findings, outputTokens: WRITTEN.thinking + WRITTEN.claim * findings.length };
}

/** A model that looks up and finds as much as real ones did. With `timed`, it takes as long too. */
export function answers({ timed = false } = {}) {
  const answer = (request) => {
    const reply = replyTo(request);
    const { first, rate } = LATENCY[request.body.model.includes('haiku') ? 'haiku' : 'sonnet'];
    const ms = (seconds: number): number => (timed ? (1000 * seconds) / LATENCY.speedUp : 0);
    return { ...reply, delayMs: ms(first), writeMs: ms(reply.outputTokens / rate) };
  };
  return { '*': answer };
}

/** Runs the packaged command line, and times it from before Node starts. */
export function runPackaged(folder: string, api, args: string[], onStart?: (child: ChildProcess) => void) {
  const probe = join(scratchFolder(), 'probe.cjs');
  const usage = join(scratchFolder(), 'usage');
  writeFileSync(
    probe,
    `process.on('exit', () => require('node:fs').writeFileSync(${JSON.stringify(usage)}, JSON.stringify(process.resourceUsage())));`,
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
  const env = cleanEnv(api && { ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: api.url });
  api?.requests.splice(0);
  const startedAt = performance.now();
  return new Promise((resolve, reject) => {
    const child = execFile(
      process.execPath,
      command,
      { cwd: folder, env, maxBuffer: Infinity },
      (_, stdout, stderr) => {
        if (!stdout && !onStart) return reject(new Error(stderr));
        const endedAt = performance.now();
        const requests = [...(api?.requests ?? [])];
        const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(usage, 'utf8'));
        resolve({
          startedAt,
          endedAt,
          requests,
          audit: stdout && JSON.parse(stdout),
          megabytes: maxRSS / 1024,
          cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
        });
      },
    );
    onStart?.(child);
  });
}
