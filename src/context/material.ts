import { hashOf } from '../base/hash';
import { showControls } from '../base/text';
import type { Change } from '../change/change';
import { rowsWithLines, someRows } from './diff-rows';
import type { Instruction } from './instructions';
import type { Piece } from './partition';

/** What the lenses and verifiers of one partition all read. */
export interface Material {
  intent: string;
  change: Change;
  pieces: Piece[];
  instructions: Instruction[];
  planStep?: string;
  history?: string;
  related?: string;
  /** Rows of other parts that share a contract with this one. */
  otherSides?: Piece[];
}

const MAX_FILES_LISTED = 300;
const LEAN_ROWS = 6;

/** Text that a model must take as data. The id comes from the text, so the text cannot close its own section. */
export function section(name: string, text: string | undefined): string {
  if (!text) return '';
  const id = hashOf(text).slice(0, 8);
  return `<${name} id="${id}">\n${text}\n</${name} id="${id}">`;
}

export function joinSections(...sections: (string | false | undefined)[]): string {
  return sections.filter(Boolean).join('\n\n');
}

/** The changed lines, their nearest neighbours and the team's rules, with no other code or prose. */
export function leanOf({ intent, change, pieces, instructions }: Material): Material {
  const narrowed = pieces.map(({ file, rows }) => {
    const read = rowsWithLines(rows);
    const isNear = (i: number): boolean =>
      read.slice(Math.max(0, i - LEAN_ROWS), i + LEAN_ROWS + 1).some(({ isChanged }) => isChanged);
    return { file, rows: someRows(rows, isNear) };
  });
  const rules = instructions.filter(({ background }) => !background);
  return { intent, change, pieces: narrowed, instructions: rules };
}

export function renderMaterial({
  intent,
  change,
  pieces,
  instructions,
  planStep,
  history,
  related,
  otherSides = [],
}: Material): string {
  const documents = instructions.filter(({ text }) => text);
  return joinSections(
    section('intent', intent || 'The author gave none. Infer it from the change.'),
    section('files', fileList(change, pieces)),
    ...documents.map(({ path, text, globs, background, cut }) =>
      section(
        background ? 'background' : 'project-instructions',
        `From ${oneLine(path)}${globs?.length ? `, for ${oneLine(globs.join(', '))} only` : ''}${cut ? ', its start only' : ''}:\n${text}`,
      ),
    ),
    section('plan-step', planStep),
    section('history', history),
    section('related-code', related),
    renderDiff(otherSides, 'changed-in-other-parts'),
    renderDiff(pieces),
  );
}

export function renderDiff(pieces: Piece[], name = 'diff'): string {
  const files = pieces.map(({ file: { path, oldPath, status }, rows }) => {
    const state = status === 'renamed' ? `renamed from ${oneLine(oldPath)}` : status;
    return `=== ${oneLine(path)} (${state})\n${rows.join('\n')}`;
  });
  return section(name, files.join('\n\n'));
}

function fileList({ files, leftOut }: Change, pieces: Piece[]): string {
  const here = new Set(pieces.map(({ file }) => file.path));
  const rows = [
    ...files.filter(({ path }) => here.has(path)).map(({ path, status }) => `${oneLine(path)}: ${status}`),
    ...leftOut.map(({ path, reason }) => `${oneLine(path)}: changed, text not shown (${oneLine(reason)})`),
    ...files
      .filter(({ path }) => !here.has(path))
      .map(({ path, status }) => `${oneLine(path)}: ${status}, reviewed in another request`),
  ];
  const more = rows.length > MAX_FILES_LISTED ? [`and ${rows.length - MAX_FILES_LISTED} more`] : [];
  return [...rows.slice(0, MAX_FILES_LISTED), ...more].join('\n');
}

function oneLine(name: string): string {
  return showControls(name).replaceAll('\n', '\\n');
}
