import { groupBy, sum, unique } from '../../src/base/collections';
import { billedInput, costOf } from '../../src/model/prices';
import type { Case } from './cases';
import type { Problem } from './judge';
import type { Call } from './recorder';
import type { Claimed } from './reviewers';

type Judged = Claimed & { problem: Problem };

/** What one reviewer made of one case. */
export interface Score {
  testCase: Case;
  reviewer: string;
  findings: Judged[];
  calls: Call[];
}

type Fate = 'found' | 'never raised' | 'unverified' | 'rejected' | 'lowered to FYI' | 'merged';

/** Each label that is not in doubt, with what became of it. */
function labelsOf({ testCase, findings }: Score): { what: string; fate: Fate }[] {
  return testCase.defects.flatMap(({ what, doubt }, i) => {
    const matches = findings.filter(({ problem }) => problem.defects.includes(i + 1));
    const has = (status: string): boolean =>
      matches.some(({ finding }) => (finding?.status ?? 'open') === status);
    let fate: Fate = matches.length > 0 ? 'merged' : 'never raised';
    if (matches.some(({ shown }) => shown)) fate = 'found';
    else if (has('open')) fate = 'lowered to FYI';
    else if (has('rejected')) fate = 'rejected';
    else if (has('unverified')) fate = 'unverified';
    return doubt ? [] : { what, fate };
  });
}

export function median(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (
    ((sorted[Math.floor((sorted.length - 1) / 2)] ?? 0) + (sorted[Math.floor(sorted.length / 2)] ?? 0)) / 2
  );
}

export function share<T>(items: T[], test: (item: T) => boolean): string {
  const count = items.filter(test).length;
  return `${count} of ${items.length}${items.length > 0 ? ` (${Math.round((100 * count) / items.length)}%)` : ''}`;
}

const isSerious = ({ problem }: Judged): boolean => problem.grade === 'serious';
const isReal = (one: Judged): boolean => isSerious(one) || one.problem.grade === 'worthwhile';
const isBlock = ({ severity }: Judged): boolean => severity === 'Block';
const shownIn = (scores: Score[]): Judged[] =>
  scores.flatMap(({ findings }) => findings.filter(({ shown }) => shown));
const distinct = (findings: Judged[]): number => unique(findings.map(({ problem }) => problem)).length;
const perChange = (scores: Score[], measure: (call: Call) => number): number =>
  sum(scores.flatMap(({ calls }) => calls.map(measure))) / (scores.length || 1);
const labels = (scores: Score[], source: string): string =>
  share(
    scores.filter(({ testCase }) => testCase.label_source.includes(source)).flatMap(labelsOf),
    ({ fate }) => fate === 'found',
  );

/** A case with no labels is quiet, and counts only in the rows that say so. */
const MEASURES: Record<string, (hard: Score[], quiet: Score[]) => string | number> = {
  'Distinct real problems shown': (hard) => distinct(shownIn(hard).filter(isReal)),
  'Serious ones': (hard) => distinct(shownIn(hard).filter(isSerious)),
  'Real problems raised, shown or not': (hard) =>
    distinct(hard.flatMap(({ findings }) => findings).filter(isReal)),
  'Labels shown': (hard) => labels(hard, ''),
  'ReviewBench labels shown': (hard) => labels(hard, 'ReviewBench'),
  'AACR-Bench labels shown': (hard) => labels(hard, 'AACR-Bench'),
  'Shown findings worth fixing': (hard) => share(shownIn(hard), isReal),
  'Shown findings that repeat another': (hard) => shownIn(hard).length - distinct(shownIn(hard)),
  'Blocks that are serious': (hard) => share(shownIn(hard).filter(isBlock), isSerious),
  'Blocks that are not real': (hard) => shownIn(hard).filter((one) => isBlock(one) && !isReal(one)).length,
  'Quiet changes: Blocks that are not real': (_, quiet) =>
    shownIn(quiet).filter((one) => isBlock(one) && !isReal(one)).length,
  'Quiet changes: Nits, median': (_, quiet) =>
    median(quiet.map((score) => shownIn([score]).filter((one) => !isBlock(one)).length)),
  'Requests per change': (hard) => perChange(hard, () => 1).toFixed(1),
  'Billed input tokens per change': (hard) => Math.round(perChange(hard, ({ usage }) => billedInput(usage))),
  'Output tokens per change, without thinking': (hard) =>
    Math.round(perChange(hard, ({ usage }) => usage.output)),
  'US dollars per change, without thinking': (hard) =>
    perChange(hard, ({ model, usage }) => costOf(model, usage) ?? NaN).toFixed(2),
  'Calls in series, median': (hard) =>
    median(hard.map(({ calls }) => Math.max(...calls.map(({ step }) => step)))),
};

/** The figures, the misses and what each lens adds, as Markdown. */
export function renderScores(scores: Score[]): string {
  const reviewers = [...groupBy(scores, ({ reviewer }) => reviewer)];
  const isHard = ({ testCase }: Score): boolean => testCase.defects.length > 0;
  const row = (cells: (string | number)[]): string => `| ${cells.join(' | ')} |`;
  const table = [
    row(['Measure', ...reviewers.map(([name]) => name)]),
    row(Array<string>(reviewers.length + 1).fill('---')),
    ...Object.entries(MEASURES).map(([name, measure]) =>
      row([
        name,
        ...reviewers.map(([, own]) =>
          measure(
            own.filter(isHard),
            own.filter((one) => !isHard(one)),
          ),
        ),
      ]),
    ),
  ];
  const missed = scores.flatMap((score) =>
    labelsOf(score)
      .filter(({ fate }) => fate !== 'found')
      .map(({ fate, what }) => `- ${score.reviewer}, ${score.testCase.id}: ${fate}. ${what}`),
  );
  const falseBlocks = scores.flatMap((score) =>
    shownIn([score])
      .filter((one) => isBlock(one) && !isReal(one))
      .map(({ place, problem }) => `- ${score.reviewer}, ${score.testCase.id}, ${place}: ${problem.reason}`),
  );
  return [
    table,
    ['Missed labels:', ...missed],
    ['Blocks judged not real:', ...falseBlocks],
    ['Real findings by lens (and by it alone):', ...reviewers.flatMap(([name, own]) => lensRows(name, own))],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function lensRows(reviewer: string, scores: Score[]): string[] {
  const real = shownIn(scores)
    .filter(isReal)
    .flatMap(({ finding }) => (finding ? [[finding.lens_id, ...(finding.also_flagged_by ?? [])]] : []));
  return unique(real.flat())
    .sort()
    .map((lens) => {
      const own = real.filter((lenses) => lenses.includes(lens));
      return `- ${reviewer}, ${lens}: ${own.length} (${own.filter(({ length }) => length === 1).length})`;
    });
}
