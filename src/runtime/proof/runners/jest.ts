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
        return { status: 'asserted', message, line: Number.parseInt(place ?? '') || undefined };
      }
      // jest words the errors of node:assert anew, starting with the call.
      return { status: /^(AssertionError|assert[.(])/.test(message) ? 'asserted' : 'crashed', message };
    }),
};
