import { createInterface } from 'node:readline/promises';
import type { Proof } from '../findings/finding';
import { findingById, prove, type ProofHost, type ReviewHost, type ReviewRequest } from '../review';

/** Proves a finding of the latest review that has it. The test runs only after a `y` on standard input. */
export async function proveFinding(
  request: ReviewRequest,
  id: string,
  testCommand: string,
  host: ReviewHost,
  show: (text: string) => void,
): Promise<Proof> {
  const reviewed = await findingById({ ...request.environment, folder: request.target.folder }, id);
  const approveTest: ProofHost['approveTest'] = async ({ path, content, explanation, command }) => {
    const question = `${explanation}\n\n${path}:\n\n${content}\n\nOn copies of both sides, this will run: ${command}\n`;
    show(`${question}Run it? [y/N] `);
    return (await agrees(host.signal)) ? content : undefined;
  };
  return prove({ ...request, reviewed, testCommand }, { ...host, approveTest });
}

async function agrees(signal: AbortSignal): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, signal });
  try {
    for await (const line of lines) return /^y(es)?$/i.test(line.trim());
    return false;
  } finally {
    lines.close();
    process.stdin.destroy();
  }
}
