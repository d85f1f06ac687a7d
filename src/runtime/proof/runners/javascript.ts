import '../../../base/zod';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { isDraftFile, parsed, programNamed, type Case, type Results, type Runner } from './runner';

// What the runners of JavaScript share.

export const IN_JAVASCRIPT = { sources: /\.([cm]?[jt]sx?|vue|svelte)$/, manifests: ['package.json'] };

/** A runner that is a dependency of the project. npx finds it in the node_modules of npm, pnpm and yarn alike. */
export function installed(
  name: string,
  words: string,
): Pick<Runner, 'sources' | 'manifests' | 'mention' | 'offer' | 'program' | 'report'> {
  return {
    ...IN_JAVASCRIPT,
    mention: new RegExp(`"${name}"\\s*:`),
    offer: (where) => `${where.reaches('.pnp.cjs') ? 'yarn run' : 'npx --no --offline'} ${name} ${words}`,
    program: programNamed(name),
    report: 'review-deep-report.json',
  };
}

const jestFormat = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().optional(),
      assertionResults: z.array(
        z.object({ status: z.string(), failureMessages: z.array(z.string()).nullish() }),
      ),
    }),
  ),
});

/** Reads the JSON of jest, which vitest writes too. `judge` gets a failure's message, and that with its stack. */
export function readJestFormat(
  { reports, draft }: Results,
  judge: (message: string, stack: string) => Case,
): Case[] | undefined {
  const files = parsed(jestFormat, reports[0])?.testResults.filter(({ name }) => isDraftFile(name, draft));
  return files?.flatMap(({ status, message, assertionResults: tests }): Case[] => {
    // A file with no test fails too, and another draft is the cure for both.
    if (tests.length === 0 && status === 'failed') return [{ status: 'unloaded', message }];
    return tests.flatMap(({ status, failureMessages }): Case[] => {
      if (status !== 'failed') return [{ status: status === 'passed' ? 'passed' : 'skipped' }];
      // With --colors, the messages are coloured inside the JSON too.
      const stacks = failureMessages?.length ? failureMessages.map(stripVTControlCharacters) : [''];
      return stacks.map((stack) => judge(stack.split(/^\s+at |^\s*>? *\d+ \|/m)[0] ?? '', stack));
    });
  });
}

/** Given a message, node:assert leaves out of it what it compared or caught. A result omits a value that is undefined. */
export function withValues(
  message = '',
  { operator, actual, expected }: Partial<Record<string, unknown>>,
): string {
  const values = /equal|=/i.test(String(operator)) ? [actual, expected] : [actual ?? ''];
  const shown = values.map((value) =>
    typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined'),
  );
  return [message, ...shown].join('\n');
}
