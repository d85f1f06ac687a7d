import { hashOf } from '../base/hash';
import { showControls } from '../base/text';
import type { Change } from '../change/change';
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
}

const MAX_FILES_LISTED = 300;

/** Text that a model must take as data. The id comes from the text, so the text cannot close its own section. */
export function section(name: string, text: string | undefined): string {
  if (!text) return '';
  const id = hashOf(text).slice(0, 8);
  return `<${name} id="${id}">\n${text}\n</${name} id="${id}">`;
}

export function joinSections(...sections: (string | false | undefined)[]): string {
  return sections.filter(Boolean).join('\n\n');
}

export function renderMaterial({
  intent,
  change,
  pieces,
  instructions,
  planStep,
  history,
  related,
}: Material): string {
  const documents = instructions.filter(({ text }) => text);
  return joinSections(
    section('intent', intent || 'The author gave none. Infer it from the change.'),
    section('files', fileList(change, pieces)),
    ...documents.map(({ path, text, background, cut }) =>
      section(
        background ? 'background' : 'project-instructions',
        `From ${oneLine(path)}${cut ? ', its start only' : ''}:\n${text}`,
      ),
    ),
    section('plan-step', planStep),
    section('history', history),
    section('related-code', related),
    renderDiff(pieces),
  );
}

export function renderDiff(pieces: Piece[]): string {
  const files = pieces.map(({ file: { path, oldPath, status }, rows }) => {
    const state = status === 'renamed' ? `renamed from ${oneLine(oldPath)}` : status;
    return `=== ${oneLine(path)} (${state})\n${rows.join('\n')}`;
  });
  return section('diff', files.join('\n\n'));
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
