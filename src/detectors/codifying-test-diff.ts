import { flatMapInSteps } from '../base/cancellable';
import { groupBy, memoized, unique } from '../base/collections';
import { addedLines, type FileChange, type Hunk } from '../change/change';
import { isProductCode, isTest } from '../change/file-kinds';
import type { SymbolChange } from '../context/code/delta';
import { isCommentLine, moduleName, nameInUse } from '../context/code/names';
import { languageOf } from '../languages/list';
import type { Detector, LocalClaim } from './detector';
import { testedModule } from '../context/code/tested-module';

const ASSERTION =
  /\b([aA]ssert\w*|expect|[sS]hould|raises|must_\w+|(ASSERT|EXPECT)_\w+|REQUIRE|CHECK)\b|\b(t|require)\.\w+\(|^\s*(if .*\bgot\b|want\w* :?=)/;
const ASSERTING_WORD =
  /^(assert\w*|expect\w*|should|must_\w+|check|require|to(Be|Equal|Strict|Have|Match|Contain)\w*|to|be|t|is|not|ok|(not)?(deep|strict)*equals?|eql|true|false|truthy|falsy|(no)?error|(not)?nil|is\w+To)$/i;
const EXPECTS_ERROR =
  /toThrow|\brejects\b|\bthrows(Async)?\(|[rR]aises\w*\(|[aA]ssert\.?Throws|expectException|raise_error|should_panic|_THROWS?|(assert|require)\.Error\(|\bif err == nil/;
const NEGATION = /\bnot\b|Not[A-Z]|\bnot[A-Z]|false|falsy|False|NoError|!=/g;
const SKIP =
  /\b(it|test|describe)\.skip\(|\bx(it|describe)\(|@(pytest\.mark|unittest)\.(skip|xfail)\b|[@[](Disabled|Ignore)\b|#\[ignore\b|markTestSkipped|\(Skip =/;
const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|-?\d[\d._]*|[\w$]+|[()]/g;
const LITERAL = /^(["'`\d-]|(null|nil|None|undefined)$)/;

const CLAIMS_NO_EFFECT = /\b(refactor|clean ?up|tidy|simplif|no (behaviou?r|functional)|nfc\b)/i;
const CLAIMS_EFFECT =
  /\b(fix|feat|chang|now\b|no longer|instead|correct|support|allow|add|remov|drop|deprecat|revert|updat|upgrad|bump|improv|handl|prevent|use\b|make|don't|do not)/i;
const CHANGELOG = /(^|\/)(change(s|log)|history|news|release)[^/]*$|(^|\/)\.changeset\//i;

/** Each is sought in every removed line of a test. */
const MAX_GONE = 1000;

interface Weakening {
  /** On the old side. */
  line: number;
  what: string;
}

/** Most changes that edit an assertion mean to, and say so. Only the rest are worth anyone's time. */
export const codifyingTestDiff: Detector = async ({ change, code, intent, plan }) => {
  const stated = `${intent}\n${plan?.step?.text ?? ''}`;
  const claimsNoEffect = CLAIMS_NO_EFFECT.test(stated) && !/\bfix/i.test(stated);
  if (
    change.files.some(({ path }) => CHANGELOG.test(path)) ||
    (!claimsNoEffect && CLAIMS_EFFECT.test(stated))
  )
    return [];
  const tests = change.files.filter(
    ({ path, status }) => isTest(path) && languageOf(path) && status !== 'deleted',
  );
  if (tests.length === 0) return [];
  const inSource = code.symbols.filter(({ file }) => isProductCode(file.path));
  const gone = unique(
    inSource.flatMap(({ what, before }) => (what === 'removed' || what === 'renamed' ? [before.name] : [])),
  ).slice(0, MAX_GONE);
  const written = new Set(
    await flatMapInSteps(change.files, (file) => addedLines(file).map(({ text }) => squashed(text))),
  );

  return flatMapInSteps(tests, (file): LocalClaim[] => {
    const isLost = (text: string): boolean =>
      !written.has(squashed(text)) && !gone.some((name) => text.includes(name));
    const found = file.hunks.flatMap((hunk) => weakenings(file, hunk, isLost));
    const [first] = found;
    const cause = first && causeOf(file, first.line, inSource);
    if (!first || !cause?.after) return [];
    const name = nameInUse(cause.after);
    if (!claimsNoEffect && stated.toLowerCase().includes(name.toLowerCase())) return [];
    const edit = cause.file.hunks.find(({ newStart }) => newStart >= cause.after.start)?.newStart;
    const line = Math.min(edit ?? cause.after.line, cause.after.end);
    const more = found.length > 1 ? ` ${found.length} checks in this file give way.` : '';
    const told = claimsNoEffect
      ? 'The change is described as keeping behaviour'
      : 'No description or changelog entry clearly asks for it';
    return [
      {
        strength: 'lead',
        lens: 'test-quality',
        severity: claimsNoEffect ? 'Block' : 'Nit',
        category: 'test',
        antiPattern: 'codifying-test-diff',
        title: `${first.what} as \`${name}\` changes`,
        rationale: `${file.path} gives up an earlier guarantee in the change that edits \`${name}\` in ${cause.file.path}.${more} ${told}, so the test may now defend a regression.`,
        fix: 'If the new behaviour is meant, say so in the description. If not, restore the test and mend the code.',
        place: { file: file.path, start: first.line, end: first.line },
        side: 'old',
        related: [{ file: cause.file.path, start: line, end: line }],
      },
    ];
  });
};

const squashed = (text: string): string => text.replace(/[\s;,]/g, '').replaceAll('"', "'");
const isAssertion = (text: string): boolean => ASSERTION.test(text) && !isCommentLine(text);

const count = (lines: string[], pattern: RegExp): number => lines.filter((text) => pattern.test(text)).length;
const expectsFewerErrors = memoized(
  ({ oldLines, newLines }: FileChange) => count(newLines, EXPECTS_ERROR) < count(oldLines, EXPECTS_ERROR),
);

function weakenings(file: FileChange, hunk: Hunk, isLost: (text: string) => boolean): Weakening[] {
  const removed = file.oldLines.slice(hunk.oldStart - 1, hunk.oldStart - 1 + hunk.oldCount);
  const added = file.newLines.slice(hunk.newStart - 1, hunk.newStart - 1 + hunk.newCount);
  // A skip on a new test gives nothing up.
  if (added.length === 1 && count(added, SKIP) > count(removed, SKIP))
    return [{ line: hunk.oldStart, what: 'A test is switched off' }];
  const rewritten = groupBy(added.filter(isAssertion).map(parts), ({ subject }) => subject);
  const stillChecks = added.some((one) => isAssertion(one) || /\berr != nil/.test(one));
  const isPlainRemoval = added.every(isCommentLine) && removed.every(isAssertion);
  return removed.flatMap((text, index): Weakening[] => {
    const line = hunk.oldStart + index;
    if (!isLost(text) || isCommentLine(text)) return [];
    if (EXPECTS_ERROR.test(text) && stillChecks)
      return expectsFewerErrors(file) ? [{ line, what: 'A test stops expecting an error' }] : [];
    if (!isAssertion(text)) return [];
    if (isPlainRemoval) return [{ line, what: 'An assertion is removed' }];
    const old = parts(text);
    const heirs = (old.subject && rewritten.get(old.subject)) || [];
    const keeps = ({ expected, negated }: typeof old): boolean =>
      negated === old.negated && old.expected.every((value) => expected.includes(value));
    return heirs.length > 0 && !heirs.some(keeps)
      ? [{ line, what: 'An assertion expects a different result' }]
      : [];
  });
}

/** Splits an assertion into what it examines, inputs included, and what it expects of that. */
function parts(text: string): { subject: string; expected: string[]; negated: boolean } {
  const subject: string[] = [];
  const expected: string[] = [];
  const callees: string[] = [];
  const tokens = text.match(TOKEN) ?? [];
  tokens.forEach((token, index) => {
    if (token === '(') callees.push(tokens[index - 1] ?? '');
    else if (token === ')') callees.pop();
    else if (!callees.every((callee) => ASSERTING_WORD.test(callee))) subject.push(squashed(token));
    else if (LITERAL.test(token)) expected.push(squashed(token));
    else if (!ASSERTING_WORD.test(token)) subject.push(token);
  });
  return { subject: subject.join(' '), expected, negated: (text.match(NEGATION)?.length ?? 0) % 2 === 1 };
}

/** The edited definition that the test names closest to the assertion, or else one in the file it is named after. */
function causeOf(test: FileChange, line: number, symbols: SymbolChange[]): SymbolChange | undefined {
  const edited = symbols.filter(
    ({ what, after, file }) =>
      (what === 'edited' || what === 'reshaped') &&
      after.kind !== 'type' &&
      languageOf(file.path) === languageOf(test.path),
  );
  const words = new Set(
    test.oldLines
      .slice(Math.max(0, line - 8), line + 3)
      .join('\n')
      .match(/[\w$]+/g),
  );
  return (
    edited.find(({ after }) => after && words.has(nameInUse(after))) ??
    edited.find(({ file }) => moduleName(file.path) === testedModule(test.path))
  );
}
