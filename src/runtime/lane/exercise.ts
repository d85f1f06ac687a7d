import { packagePath } from '../../base/locations';
import { runProgram } from '../../base/process';
import type { Report } from './exercise-process';
import { firstLine } from './steps';

export interface ExerciseJob {
  script: string;
  cwd: string;
  /** Of the browser whose page it gets. */
  endpoint: string;
  signal: AbortSignal;
  screenshot: (label: string) => Promise<void>;
  /** Called when the script has returned, while its routes and handlers still hold. */
  onReturn: () => Promise<void>;
  timeoutSeconds?: number;
}

export interface Exercised {
  fault?: string;
  /** It returned, and something that it had started was still running when it was stopped. */
  lingered?: boolean;
  /** What it printed. */
  output: string;
}

/** How long a timer or promise that the script left behind has to show its mistake. */
const LINGER_MS = 5000;
const MAX_OUTPUT_BYTES = 20_000;

/** Runs the user's script on the page, in a process of its own. Rejects only on a cancel. */
export async function exercise(job: ExerciseJob): Promise<Exercised> {
  const { script, cwd, endpoint, signal, timeoutSeconds = 120 } = job;
  const result = { output: '' } as Exercised;
  const stop = new AbortController();
  let hasReturned = false;
  let lingering: NodeJS.Timeout | undefined;
  let pictures = Promise.resolve();
  const end = (how: Partial<Exercised>): void => {
    if (!stop.signal.aborted) Object.assign(result, how);
    stop.abort();
  };

  const hear = (report: Report, answer: () => void): void => {
    if (report.is === 'fault') return end({ fault: report.text });
    hasReturned ||= report.is === 'returned';
    // One at a time, since a script need not await them.
    pictures = pictures
      .then(async () => {
        if (report.is === 'screenshot') await job.screenshot(report.text);
        else if (report.is !== 'returned') return;
        else {
          await job.onReturn();
          lingering = setTimeout(() => end({ lingered: true }), LINGER_MS);
        }
        answer();
      })
      .catch((error: unknown) => end({ fault: `a screenshot failed: ${firstLine(error)}` }));
  };

  try {
    const { exitCode, timedOut } = await runProgram(
      process.execPath,
      [packagePath('dist', 'exercise.js'), script],
      {
        cwd,
        timeoutMs: 1000 * timeoutSeconds,
        signal: AbortSignal.any([signal, stop.signal]),
        // In the editor, this process's program is Electron.
        env: { ELECTRON_RUN_AS_NODE: '1', REVIEW_DEEP_BROWSER: endpoint },
        maxOutputBytes: 1,
        onOutput: (part) => (result.output = (result.output + part.toString()).slice(-MAX_OUTPUT_BYTES)),
        onMessage: (report, answer) => hear(report as Report, answer),
      },
    );
    if (timedOut) end({ fault: `it did not finish in ${timeoutSeconds} s` });
    else if (exitCode === null) end({ fault: 'its process was killed' });
    else if (exitCode !== 0 || !hasReturned) end({ fault: `it ended its process, with code ${exitCode}` });
  } catch (error) {
    end({ fault: firstLine(error) });
  }
  await pictures;
  clearTimeout(lingering);
  signal.throwIfAborted();
  return result;
}
