import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { messageOf, reviewError } from '../../base/errors';
import { runProgram } from '../../base/process';
import { RUNTIME, type RuntimeOptions } from '../../settings/table';

export interface AppRun<T> {
  log: string;
  /** Absent when the app never listened. */
  visit?: T;
  /** Why it never listened, or how it ended by itself during the visit. */
  trouble?: string;
}

const POLL_MS = 100;
const CONNECT_TIMEOUT_MS = 1000;
/** A server often logs a request only after it has answered. */
const LAST_WORDS_MS = 250;
const MAX_LIFE_MS = 60 * 60_000;
const MAX_LOG_BYTES = 1024 * 1024;

/** Runs the app for the length of a visit, and ends all that it started however the visit ends. */
export async function withApp<T>(
  { url, startCommand, startTimeoutSeconds = RUNTIME.startTimeoutSeconds.default }: RuntimeOptions,
  root: string,
  signal: AbortSignal,
  visit: () => Promise<T>,
): Promise<AppRun<T>> {
  const address = new URL(url);
  if (await isListening(address)) throw reviewError('port_in_use', address.host);

  const stop = new AbortController();
  let output = Buffer.alloc(0);
  let ending: string | undefined;
  const running = runProgram(startCommand, [], {
    cwd: root,
    shell: true,
    timeoutMs: MAX_LIFE_MS,
    signal: AbortSignal.any([signal, stop.signal]),
    // Python holds back what it prints to a pipe, and would take its traceback with it.
    env: { PYTHONUNBUFFERED: '1', NO_COLOR: '1', BROWSER: 'none' },
    // Some development servers quit when their input ends.
    keepInputOpen: true,
    maxOutputBytes: 1,
    onOutput: (part) => (output = Buffer.concat([output, part]).subarray(-MAX_LOG_BYTES)),
  }).then(
    ({ exitCode }) => (ending = exitCode === null ? 'was killed' : `exited with code ${exitCode}`),
    (error: unknown) => (ending = `could not be run (${messageOf(error)})`),
  );
  const log = (): string => stripVTControlCharacters(output.toString()).replace(/\r\n?/g, '\n');

  try {
    const deadline = Date.now() + 1000 * startTimeoutSeconds;
    while (!(await isListening(address))) {
      signal.throwIfAborted();
      if (ending) return { log: log(), trouble: `it ${ending} before it listened on ${address.host}` };
      if (Date.now() > deadline)
        return { log: log(), trouble: `nothing listened on ${address.host} in ${startTimeoutSeconds} s` };
      await sleep(POLL_MS, undefined, { signal });
    }
    const visited = await visit();
    await sleep(LAST_WORDS_MS, undefined, { signal });
    return { log: log(), visit: visited, trouble: ending && `it ${ending}` };
  } finally {
    stop.abort();
    await running;
  }
}

function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port || (protocol === 'https:' ? 443 : 80)),
      timeout: CONNECT_TIMEOUT_MS,
    });
    const answer = (listening: boolean) => (): void => {
      socket.destroy();
      resolve(listening);
    };
    socket.once('connect', answer(true)).once('timeout', answer(false)).on('error', answer(false));
  });
}
