import { installed, readJestFormat } from './javascript';
import type { Runner } from './runner';

export const vitest: Runner = {
  ...installed('vitest', 'run {file}'),
  flags: () => '--reporter=default --reporter=json --outputFile.json={report}',
  read: (results) =>
    readJestFormat(results, (message) => ({
      status: message.startsWith('AssertionError') ? 'asserted' : 'crashed',
      message,
    })),
};
