import { flatMapInSteps } from '../../base/cancellable';
import { groupBy, remember, unique } from '../../base/collections';
import { compareText, showControls, splitLines, truncate } from '../../base/text';
import type { Change } from '../../change/change';
import { NOT_A_CELL } from '../../change/notebook';
import type { Tree } from '../../change/tree';
import { Project } from '../../languages/project';
import { MAX_NAMES, type Structure } from '../code/map-code';
import type { Piece } from '../partition';
import { calleesOf } from './callees';
import { dependenciesOf } from './dependencies';
import { implementationsOf } from './implementations';
import type { Inquiry, Snippet } from './inquiry';
import { siblingsOf } from './siblings';
import { usersOf } from './users';

/** Below this a snippet is more likely to distract than to help, even with budget to spare. */
const MIN_SCORE = 30;
const MAX_FILES_READ = 60;
const MAX_LINE_LENGTH = 200;

/** Every question worth asking about a change, most wanted first. */
export async function inquiriesOf(
  { files, head }: Change,
  { symbols, outlinesOf }: Structure,
): Promise<Inquiry[]> {
  const project = await Project.of(head);
  const symbolsByFile = groupBy(symbols, ({ file }) => file);
  const inquiries = await flatMapInSteps(files, (file) => {
    const changed = symbolsByFile.get(file) ?? [];
    const outline = outlinesOf(file).after;
    const all = [
      ...usersOf(file, changed),
      ...siblingsOf(file, changed, outline, project),
      ...implementationsOf(file, changed, outline),
      ...calleesOf(file, outline),
      ...dependenciesOf(file, project),
    ];
    // Only so many names are searched, so the rest could not be answered.
    const searched = all.filter(({ names }) => names.length > 0).sort(byPriority);
    const dropped = new Set(searched.slice(MAX_NAMES));
    return all.filter((inquiry) => !dropped.has(inquiry));
  });
  return inquiries.sort(byPriority);
}

const byPriority = (a: Inquiry, b: Inquiry): number => b.priority - a.priority;

/** The best snippets that fit `chars`, by file, most relevant first. No line that the diff shows is repeated. */
export async function renderRelated(
  snippets: Snippet[],
  head: Tree,
  pieces: Piece[],
  chars: number,
): Promise<string> {
  const ranked = snippets
    .filter(({ score }) => score >= MIN_SCORE)
    .sort((a, b) => b.score - a.score || compareText(a.path, b.path));
  const paths = chars > 0 ? unique(ranked.map(({ path }) => path)).slice(0, MAX_FILES_READ) : [];
  const texts = new Map(
    await Promise.all(paths.map(async (path) => [path, splitLines((await head.read(path)) ?? '')] as const)),
  );
  const selections = await flatMapInSteps(ranked, (snippet) => {
    const lines = texts.get(snippet.path);
    if (!lines) return [];
    const { ranges, bonus = 0, why = snippet.why } = snippet.select(lines);
    return [{ path: snippet.path, lines, ranges, why, score: snippet.score + bonus }];
  });

  const inDiff = new Map<string, Set<number>>();
  for (const { file, rows } of pieces) {
    const lines = remember(inDiff, file.path, () => new Set<number>());
    for (const row of rows) lines.add(parseInt(row, 10));
  }
  const shown = new Map<string, { reasons: Set<string>; rows: Map<number, string> }>();
  let room = chars;
  for (const { path, lines, ranges, why } of selections.sort((a, b) => b.score - a.score)) {
    const rows = new Map<number, string>();
    for (const { start, end } of ranges) {
      for (let line = Math.max(1, start); line <= Math.min(end, lines.length); line++) {
        if (lines[line - 1] === NOT_A_CELL) continue;
        if (inDiff.get(path)?.has(line) || shown.get(path)?.rows.has(line)) continue;
        rows.set(line, `${String(line).padStart(4)}   ${truncate(lines[line - 1] ?? '', MAX_LINE_LENGTH)}`);
      }
    }
    const cost = [...rows.values()].join('\n').length + path.length + why.length + 10 * (ranges.length + 1);
    if (cost > room || [...rows.keys()].every((line) => !lines[line - 1]?.trim())) continue;
    room -= cost;
    const file = remember(shown, path, () => ({
      reasons: new Set<string>(),
      rows: new Map<number, string>(),
    }));
    file.reasons.add(why);
    for (const [line, row] of rows) file.rows.set(line, row);
  }

  const files = [...shown].map(([path, { reasons, rows }]) => {
    const sorted = [...rows].sort(([a], [b]) => a - b);
    const body = sorted.map(([line, row], i) => (i > 0 && !rows.has(line - 1) ? `   …\n${row}` : row));
    return [showControls(`=== ${path}: ${[...reasons].join('; ')}`.replaceAll('\n', ' ')), ...body].join(
      '\n',
    );
  });
  return files.join('\n\n');
}
