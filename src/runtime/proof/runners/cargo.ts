import { declares, type Case, type Results, type Runner } from './runner';

const PANIC =
  /^thread '(.+?)'(?: \(\d+\))? panicked at (.+):(\d+):(\d+):\n((?:(?!note: |stack backtrace:|thread ').+\n)*)/gm;

/** Stable cargo has no structured result. The strictest that it has is the harness's line for each test, and the place of a panic. */
export const cargo: Runner = {
  sources: /\.rs$/,
  manifests: ['Cargo.toml'],
  offer: () => 'cargo test --offline --test {name}',
  program: /\bcargo(?:\.exe)?["']?(?:\s+\+\S+)?\s+test\b/,
  flags: (line) =>
    line.includes('--format') ? '' : `${/\s--(\s|$)/.test(line) ? '' : '-- '}--format pretty`,
  target: '--test {name}',
  read(results) {
    const { stdout, draft } = results;
    if (!/^test result: /m.test(stdout)) return undefined;
    // The lines of a run end where the output of its failed tests begins.
    const lines = stdout.replace(/^(failures|successes):$.*?^test result: /gms, '');
    return [...lines.matchAll(/^test (\S+)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b/gm)]
      .filter(([, name = '']) => declares(draft, name.split('::').at(-1) ?? ''))
      .map(([, name = '', end]) =>
        end === 'FAILED' ? failureOf(name, results) : { status: end === 'ok' ? 'passed' : 'skipped' },
      );
  },
};

/** Every failure is a panic. It is an assertion's if the draft has an assert macro at its place. */
function failureOf(name: string, { stdout, stderr, draft }: Results): Case {
  const [, , file = '', line, column, message] =
    [...`${stdout}\n${stderr}`.matchAll(PANIC)].findLast(([, thread]) => thread === name) ?? [];
  const source = [...(draft.content.split('\n')[Number(line) - 1] ?? '')].slice(Number(column) - 1).join('');
  const isInDraft = `/${draft.path}`.endsWith(`/${file.replaceAll('\\', '/')}`);
  return { status: isInDraft && /^(\w+::)*assert\w*!/.test(source) ? 'asserted' : 'crashed', message };
}
