import { groupBy, sum, unique } from '../../src/base/collections';
import type { ModelRequest } from '../../src/model/model';
import { linesShown, type Case } from './cases';
import type { Judgement } from './judge';
import type { Claimed } from './systems';

export type Judged = Claimed & { judgement: Judgement };
type Defect = Case['defects'][number];

type Fate =
  | 'found'
  | 'never in context'
  | 'never raised'
  | 'gated'
  | 'merged'
  | 'rejected'
  | 'lowered to FYI'
  | 'broken place not named';

/** What one system made of one case. */
export interface Score {
  id: string;
  system: string;
  defects: { what: string; crossFile: boolean; fate: Fate; lenses: string[] }[];
  findings: Judged[];
  requests: number;
  tokens: number;
}

function fateOf(defect: Defect, matches: Judged[], requests: ModelRequest[]): Fate {
  const shown = matches.filter((match) => match.shown);
  if (shown.length > 0)
    return defect.evidence && !shown.some(({ judgement }) => judgement.names_broken_place)
      ? 'broken place not named'
      : 'found';
  const findings = matches.flatMap(({ finding }) => finding ?? []);
  if (
    findings.some(
      ({ claim_check, status }) =>
        status !== 'duplicate' && claim_check !== 'not_run' && claim_check !== 'confirmed',
    )
  )
    return 'rejected';
  if (findings.some(({ status }) => status === 'unverified')) return 'gated';
  if (matches.some(({ finding }) => finding?.status !== 'duplicate')) return 'lowered to FYI';
  if (matches.length > 0) return 'merged';
  const needed = defect.evidence ?? defect;
  const wasRead = ({ material, rounds }: ModelRequest): boolean =>
    linesShown(material, needed) > 0 ||
    JSON.stringify(rounds.map(({ reply, results }) => [reply.toolCalls, results])).includes(needed.file);
  return requests.some(wasRead) ? 'never raised' : 'never in context';
}

export function scoreOf(
  { id, defects }: Case,
  system: string,
  findings: Judged[],
  { requests, tokens }: { requests: ModelRequest[]; tokens: number },
): Score {
  const scored = defects.map((defect, i) => {
    const matches = findings.filter(({ judgement }) => judgement.defects.includes(i + 1));
    const lenses = unique(matches.flatMap(({ finding }) => (finding ? [finding.lens_id] : [])));
    return {
      what: defect.what,
      crossFile: defect.evidence !== undefined,
      fate: fateOf(defect, matches, requests),
      lenses,
    };
  });
  return { id, system, defects: scored, findings, requests: requests.length, tokens };
}

function median(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (
    ((sorted[Math.floor((sorted.length - 1) / 2)] ?? 0) + (sorted[Math.floor(sorted.length / 2)] ?? 0)) / 2
  );
}

function share<T>(items: T[], test: (item: T) => boolean): string {
  const count = items.filter(test).length;
  return `${count} of ${items.length}${items.length > 0 ? ` (${Math.round((100 * count) / items.length)}%)` : ''}`;
}

const isReal = ({ real, defects }: Judgement): boolean => real || defects.length > 0;
const blocksOf = (scores: Score[]): Judged[] =>
  scores.flatMap(({ findings }) => findings.filter(({ shown, severity }) => shown && severity === 'Block'));
const recall = (scores: Score[], crossFile: boolean): string =>
  share(
    scores.flatMap(({ defects }) => defects.filter((defect) => defect.crossFile === crossFile)),
    ({ fate }) => fate === 'found',
  );

const MEASURES: Record<string, (scores: Score[]) => string | number> = {
  'Defects in the diff found': (scores) => recall(scores, false),
  'Cross-file defects found, with the broken place': (scores) => recall(scores, true),
  'Blocks that are real': (scores) => share(blocksOf(scores), ({ judgement }) => isReal(judgement)),
  'Blocks and Nits that are real': (scores) =>
    share(
      scores.flatMap(({ findings }) => findings.filter(({ shown }) => shown)),
      ({ judgement }) => isReal(judgement),
    ),
  'Blocks on clean changes': (scores) =>
    blocksOf(scores.filter(({ defects }) => defects.length === 0)).length,
  'Blocks and Nits per change, median': (scores) =>
    median(scores.map(({ findings }) => findings.filter(({ shown }) => shown).length)),
  'Requests per change, median': (scores) => median(scores.map(({ requests }) => requests)),
  'Tokens per change, median, cached or not': (scores) =>
    Math.round(median(scores.map(({ tokens }) => tokens))),
};

/** The figures, the misses and what each lens adds, as Markdown. */
export function renderScores(scores: Score[]): string {
  const systems = [...groupBy(scores, ({ system }) => system)];
  const row = (cells: (string | number)[]): string => `| ${cells.join(' | ')} |`;
  const table = [
    row(['Measure', ...systems.map(([name]) => name)]),
    row(Array<string>(systems.length + 1).fill('---')),
    ...Object.entries(MEASURES).map(([name, measure]) =>
      row([name, ...systems.map(([, own]) => measure(own))]),
    ),
  ];
  const missed = scores.flatMap(({ id, system, defects }) =>
    defects
      .filter(({ fate }) => fate !== 'found')
      .map(({ fate, what }) => `- ${system}, ${id}: ${fate}. ${what}`),
  );
  const falseBlocks = scores.flatMap((score) =>
    blocksOf([score])
      .filter(({ judgement }) => !isReal(judgement))
      .map(({ place, judgement }) => `- ${score.system}, ${score.id}, ${place}: ${judgement.reason}`),
  );
  return [
    table,
    ['Missed defects:', ...missed],
    ['Blocks judged not real:', ...falseBlocks],
    ['Real findings by lens (alone):', ...lensRows(scores)],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function lensRows(scores: Score[]): string[] {
  const real = scores.flatMap(({ findings }) =>
    findings.flatMap(({ shown, judgement, finding }) =>
      shown && finding && isReal(judgement) ? [[finding.lens_id, ...(finding.also_flagged_by ?? [])]] : [],
    ),
  );
  return unique(real.flat())
    .sort()
    .map((lens) => {
      const own = real.filter((lenses) => lenses.includes(lens));
      return `- ${lens}: ${own.length} (${sum(own.map((lenses) => Number(lenses.length === 1)))})`;
    });
}
