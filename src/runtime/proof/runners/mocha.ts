import '../../../base/zod';
import * as z from 'zod';
import { installed, withValues } from './javascript';
import { isDraftFile, parsed, type Case, type Results, type Runner } from './runner';

const text = z.string().catch('');
const tests = z.array(
  z.object({ fullTitle: text, file: text, err: z.looseObject({ name: text, message: text, stack: text }) }),
);
const format = z.object({ passes: tests, pending: tests, failures: tests });

/** Before 9.1, mocha knows no `output` and prints the result. */
const resultOf = ({ reports, stdout }: Results): z.infer<typeof format> | undefined =>
  parsed(format, reports[0] ?? /^\{\n {2}"stats".*^\}/ms.exec(stdout)?.[0]);

export const mocha: Runner = {
  ...installed('mocha', '{file}'),
  flags: () => '--reporter json --reporter-option output={report}',
  read(results) {
    const result = resultOf(results);
    if (!result) return undefined;
    const own = (all: z.infer<typeof tests>): typeof all =>
      all.filter(({ file }) => isDraftFile(file, results.draft));
    return [
      ...own(result.passes).map((): Case => ({ status: 'passed' })),
      ...own(result.pending).map((): Case => ({ status: 'skipped' })),
      ...own(result.failures).map(({ err: { name, message, stack, ...compared } }): Case => ({
        status: (name || stack).startsWith('AssertionError') ? 'asserted' : 'crashed',
        message: withValues(message, compared),
      })),
    ];
  },
  // It takes one reporter only, so it has printed nothing for a person.
  readable(results) {
    const { passes = [], failures = [] } = resultOf(results) ?? {};
    return [
      results.stdout,
      ...passes.map(({ fullTitle }) => `passed: ${fullTitle}\n`),
      ...failures.map(({ fullTitle, err }) => `failed: ${fullTitle}\n${err.stack || err.message}\n`),
    ].join('');
  },
};
