import { posix } from 'node:path';
import { hasTitle, type Case, type Results, type Runner } from './runner';

interface Element {
  '#text'?: string;
  $?: Partial<Record<string, string>>;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: Element[];
  error?: Element[];
  skipped?: Element[];
}

/** Any runner that writes JUnit XML, to the file that the user's command names or to a usual folder. */
export const JUNIT = {
  flags: () => '',
  report: 'review-deep-report.xml',
  reportFolders: ['target/surefire-reports', 'target/failsafe-reports', 'build/test-results'],
  read: (results) => readJunit(results),
} satisfies Partial<Runner>;

export async function readJunit(
  { reports, draft }: Results,
  isOwnName: (name: string) => boolean = () => true,
): Promise<Case[] | undefined> {
  const { XMLParser } = await import('fast-xml-parser');
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributesGroupName: '$',
    attributeNamePrefix: '',
    alwaysCreateTextNode: true,
    parseTagValue: false,
    htmlEntities: true,
    isArray: (name, _path, _isLeaf, isAttribute) => !isAttribute && name !== '$',
  });
  const roots = reports.flatMap((xml) => {
    try {
      const root = parser.parse(xml, true) as Element;
      return (root.testsuites ?? root.testsuite) ? [root] : [];
    } catch {
      return [];
    }
  });
  if (roots.length === 0) return undefined;
  return roots
    .flatMap(testsIn)
    .filter((test) => isOfDraft(test, draft) && (!test.$?.classname || isOwnName(test.$.name ?? '')))
    .map(caseOf);
}

function testsIn({ testsuites = [], testsuite = [], testcase = [] }: Element): Element[] {
  return [...testcase, ...[...testsuites, ...testsuite].flatMap(testsIn)];
}

/** Runners name a test's file, or its class or module, or only its title. */
function isOfDraft({ $: { file, classname, name = '' } = {} }: Element, draft: Results['draft']): boolean {
  if (file) return `/${draft.path}`.endsWith(`/${posix.normalize(file.replaceAll('\\', '/'))}`);
  const dotted = (text: string): string => `.${text.replace(/[/\\$: ]/g, '.')}.`;
  const holder = classname || name;
  return dotted(holder).includes(dotted(posix.parse(draft.path).name)) || hasTitle(draft, name);
}

function caseOf({ failure: [failure] = [], error: [error] = [], skipped, $: test }: Element): Case {
  if (skipped) return { status: 'skipped' };
  const problem = failure ?? error;
  if (!problem) return { status: 'passed' };
  const body = problem['#text'] ?? '';
  // After its first paragraph, the body may show source text.
  const { type = '', message = body.split(/\n\s*\n/)[0] ?? '' } = problem.$ ?? {};
  if (!failure) return { status: test?.classname ? 'crashed' : 'unloaded', message };
  // Node gives every failure one type, and names the error below. pytest gives none.
  const kind = type === 'testCodeFailure' ? (/^\s*cause: (\w+)/m.exec(body)?.[1] ?? '') : type;
  const isAssertion = kind
    ? /Assert|Expectation|ComparisonFailure|MultipleFailures/.test(kind)
    : /^(AssertionError|assert |Failed: )/.test(message);
  return { status: isAssertion ? 'asserted' : 'crashed', message };
}
