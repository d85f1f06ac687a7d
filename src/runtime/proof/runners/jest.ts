import { installed, readJestFormat } from './javascript';
import { programNamed, type Runner } from './runner';

/** The draft gave a matcher something that it does not take. */
const MISUSE = /^Matcher error: (expected|received value must be a (mock|function|promise))/m;

export const jest: Runner = {
  ...installed('jest', '{file}'),
  program: programNamed('jest|(?:react-scripts|craco) test'),
  flags: () => '--json --outputFile={report}',
  // A path is a regular expression to jest. Its dots match themselves well enough.
  fileWords: (path, line) => [line.includes('--runTestsByPath') ? path : path.replace(/[[\]()$+]/g, '\\$&')],
  read: (results) =>
    readJestFormat(results, (message, stack) => {
      if (MISUSE.test(message)) return { status: 'crashed', message };
      if (/^(Error: )?expect\(/.test(message)) {
        const place = stack.replaceAll('\\', '/').split(`${results.draft.path}:`).at(-1);
        const line = Number.parseInt(place ?? '');
        return {
          status: 'asserted',
          message,
          line: isInTest(results.draft.content, line) ? line : undefined,
        };
      }
      // jest words the errors of node:assert anew, starting with the call.
      return { status: /^(AssertionError|assert[.(])/.test(message) ? 'asserted' : 'crashed', message };
    }),
};

/** jest reports a hook's failure as the test's, and after an `await` the stack does not tell them apart. */
function isInTest(content: string, line: number): boolean {
  const above = content.split('\n').slice(0, line).join('\n');
  const opener = above.match(/(?<![\w.])(?:it|test|(?:before|after)(?:Each|All))(?=[\w.]*[(`])\b/g)?.at(-1);
  return opener === 'it' || opener === 'test';
}
