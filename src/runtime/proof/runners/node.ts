import { IN_JAVASCRIPT, withValues } from './javascript';
import { hasTitle, isDraftFile, type Case, type Results, type Runner } from './runner';

const TO_STDOUT = '--test-reporter-destination=stdout';

/** A test's line in TAP, and the block of details under it. */
const POINT = /^( *)(not )?ok \d+ - (.*)\n(?:\1 {2}---\n((?:.*\n)*?)\1 {2}\.\.\.$)?/gm;

export const node: Runner = {
  ...IN_JAVASCRIPT,
  mention: /\s--test\b(?!-)/,
  needsNoManifest: true,
  offer: () => 'node --test {file}',
  program: /\b(?:node|tsx)(?:\.exe)?["']?(?=(?:\s[^&|;]*)?\s--test(?![\w-])|\s+\{file\})/,
  // Each reporter needs a destination once there are two.
  flags: (line) =>
    [
      '--test-reporter=tap --test-reporter-destination={report}',
      ...(line.includes('--test-reporter') ? [] : ['--test-reporter=spec']),
      ...(line.includes('--test-reporter-destination') ? [] : [TO_STDOUT]),
    ].join(' '),
  flagsVariable: 'NODE_OPTIONS',
  report: 'review-deep-report.tap',
  // After --test, Node 20 takes a path as it is and later versions as a glob. Without it, all run the file.
  adapt: (line, path) => (/[[(]/.test(path) ? line.replace(/\s--test(?=\s)/, '') : line),
  read({ reports: [tap], draft }) {
    // The plan is written last.
    if (!tap || !/^1\.\.\d+$/m.test(tap)) return undefined;
    return [...tap.matchAll(POINT)].flatMap(([, indent, not, title = '', block]) =>
      caseOf(title, Boolean(not), fieldsOf(block ?? '', `${indent}  `), draft),
    );
  },
};

function fieldsOf(block: string, indent: string): Partial<Record<string, string>> {
  const field = new RegExp(`^${indent}(\\w+): ?(.*(?:\\n(?:${indent} .*|$))*)`, 'gm');
  return Object.fromEntries(
    [...block.matchAll(field)].map(([, name = '', value = '']) => [
      name,
      value.trim().replace(/^(['"`])(.*)\1$/, '$2'),
    ]),
  );
}

function caseOf(
  point: string,
  failed: boolean,
  { type, location, failureType, exitCode, code, name, error, ...compared }: ReturnType<typeof fieldsOf>,
  draft: Results['draft'],
): Case[] {
  const [escaped = '', directive] = point.split(/ # (?=SKIP|TODO)/);
  const title = escaped.replace(/\\(.)/g, '$1');
  // Only a failure has a location.
  const file = location?.replace(/:\d+:\d+$/, '').replaceAll('\\\\', '\\');
  if (!(file ? isDraftFile(file, draft) : hasTitle(draft, title))) return [];
  if (directive) return [{ status: 'skipped' }];
  if (!failed) return type === 'suite' ? [] : [{ status: 'passed' }];
  if (failureType === 'subtestsFailed') return [];
  // The file stands in for its tests when it ends before any of them fails.
  if (exitCode !== undefined) return [{ status: 'unloaded' }];
  const isAssertion = code === 'ERR_ASSERTION' || name === 'AssertionError';
  const message = withValues(error, compared);
  return [{ status: isAssertion && failureType !== 'hookFailed' ? 'asserted' : 'crashed', message }];
}
