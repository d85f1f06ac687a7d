import { createInterface } from 'node:readline/promises';
import { showControls } from '../base/text';
import { draftOf, type Proof } from '../findings/finding';
import { findingById, prove, type ProofHost, type ReviewHost, type ReviewRequest } from '../review';

/** Proves a finding of the latest review that has it. Each run of a test needs a `y` on standard input. */
export async function proveFinding(
  request: ReviewRequest,
  id: string,
  testCommand: string | undefined,
  host: ReviewHost,
  show: (text: string) => void,
): Promise<Proof> {
  const reviewed = await findingById({ ...request.environment, folder: request.target.folder }, id);
  const { proof } = reviewed.finding;
  const hasNewCommand = proof?.result === 'inconclusive' && testCommand && testCommand !== proof.test_command;
  const draft = hasNewCommand ? draftOf(proof) : undefined;

  // Opened at the first question and kept, since the answer to the second may come in the same read.
  let input: ReturnType<typeof createInterface> | undefined;
  let answers: AsyncIterator<string> | undefined;
  const approveTest: ProofHost['approveTest'] = async ({ path, content, explanation, command }) => {
    show(`${explanation}\n\n${path}:\n\n${content}\n\n`);
    show(`On copies of both sides, this will run: ${showControls(command)}\nRun it? [y/N] `);
    input ??= createInterface({ input: process.stdin, signal: host.signal });
    const answer = await (answers ??= input[Symbol.asyncIterator]()).next();
    return !answer.done && /^y(es)?$/i.test(answer.value.trim()) ? content : undefined;
  };
  try {
    return await prove({ ...request, reviewed, testCommand, draft }, { ...host, approveTest });
  } finally {
    input?.close();
    if (input) process.stdin.destroy();
  }
}
