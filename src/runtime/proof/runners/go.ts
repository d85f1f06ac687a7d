import '../../../base/zod';
import { posix } from 'node:path';
import * as z from 'zod';
import { declares, parsed, type Case, type Runner } from './runner';

const event = z.object({
  Action: z.string(),
  Package: z.string().default(''),
  Test: z.string().default(''),
  Output: z.string().default(''),
});

export const go: Runner = {
  sources: /\.go$/,
  manifests: ['go.mod'],
  offer: () => 'go test ./{dir}',
  program: /\bgo(?:\.exe)?["']?\s+test\b/,
  flags: () => '-json',
  flagsVariable: 'GOFLAGS',
  target: './{dir}',
  read({ stdout, draft }) {
    const events = stdout.split('\n').flatMap((line) => parsed(event, line) ?? []);
    if (events.length === 0) return undefined;
    const own = events.filter(({ Test }) => declares(draft, Test.split('/')[0] ?? ''));
    const started = own.filter(({ Action, Test }) => Action === 'run' && !Test.includes('/'));
    return started.map(({ Package, Test }): Case => {
      const withSubtests = own.filter(
        (one) => one.Package === Package && `${one.Test}/`.startsWith(`${Test}/`),
      );
      const end = withSubtests.findLast((one) => one.Test === Test && /^(pass|fail|skip)$/.test(one.Action));
      const skips = withSubtests.some(({ Action }) => Action === 'skip');
      if (end && end.Action !== 'fail') return { status: skips ? 'skipped' : 'passed' };
      // What a test reports is indented, and starts with its place. What it prints is not.
      const output = withSubtests.map(({ Output }) => Output).join('');
      const message = [...output.matchAll(/^( +)(\S.*?\.go):\d+: (.*(?:\n\1[ \t].*)*)/gm)]
        .filter(([, , file]) => file === posix.basename(draft.path))
        .map(([, , , text]) => text)
        .join('\n');
      const crashed = !end || /^(panic|fatal error): /m.test(output);
      return { status: crashed || !message ? 'crashed' : 'asserted', message };
    });
  },
  readable: ({ stdout }) =>
    stdout
      .split(/(?<=\n)/)
      .map((line) => parsed(event, line)?.Output ?? line)
      .join(''),
};
