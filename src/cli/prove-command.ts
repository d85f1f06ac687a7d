import { createInterface } from 'node:readline/promises';
import { reviewError } from '../base/errors';
import { showControls } from '../base/text';
import { findRepository } from '../change/repository';
import type { Proof } from '../findings/finding';
import { auditsIn, outputDirOf } from '../report/store';
import { openFindings } from '../report/summary';
import { prove } from '../review/prove';
import type { ReviewHost, ReviewRequest } from '../review/request';

/** Proves a finding of the latest review that has it. The test runs only after a `y` on standard input. */
export async function proveFinding(
  request: ReviewRequest,
  findingId: string,
  testCommand: string,
  host: ReviewHost,
): Promise<Proof> {
  const folder = outputDirOf(
    (await findRepository(request.target.folder)).root,
    request.environment.outputDir,
  );
  for await (const { path: auditPath, audit } of auditsIn(folder)) {
    if (!openFindings(audit).some(({ id }) => id === findingId)) continue;
    return prove(
      { ...request, auditPath, findingId, testCommand },
      {
        ...host,
        approveTest: async ({ path, content, explanation, command }) => {
          process.stderr.write(
            showControls(
              `${explanation}\n\n${path}:\n\n${content}\n\nOn copies of both sides, this will run: ${command}\n`,
            ),
          );
          return (await agrees('Run it? [y/N] ', host.signal)) ? content : undefined;
        },
      },
    );
  }
  throw reviewError(
    'bad_option',
    '--prove',
    findingId,
    `the id of an open finding in an audit file in ${folder}`,
  );
}

async function agrees(question: string, signal: AbortSignal): Promise<boolean> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin, signal });
  try {
    for await (const line of lines) return /^y(es)?$/i.test(line.trim());
    return false;
  } finally {
    lines.close();
    process.stdin.destroy();
  }
}
