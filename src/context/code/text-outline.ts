import { indentOf, squash } from '../../base/text';
import { isProse, isSource } from '../../change/file-kinds';
import { MAX_DEPTH, type Definition } from './definition';

// Structure by indentation, for languages with no grammar and for files too many to parse.

const MODIFIERS = String.raw`^\s*(?:(?:export|default|pub(?:\([a-z]+\))?|public|private|protected|internal|static|final|abstract|override|open|async|suspend|inline|virtual|sealed|data|unsafe|partial|readonly)\s+)*`;
const TYPE = new RegExp(
  String.raw`${MODIFIERS}(?:enum class|class|struct|interface|trait|enum|module|object|protocol|record|type|message|impl(?:<[^<>]*>)?(?: [\w:]+(?:<[^<>]*>)? for)?|create table(?: if not exists)?)\s+(\w+)`,
  'i',
);
const FUNCTION = new RegExp(
  String.raw`${MODIFIERS}(?:(?:def|fun|(?:const )?fn|func|function\*?|sub|proc)\s+(?:\([^()]*\)\s*|\w+\.)?(\w+)|(?:[\w<>[\],.?*&:]+ +){0,2}[*&]?(\w+)(?:<[^<>()]*>)?\((?:[^;()]*\)[^;=()]*\{)?\s*$)`,
);
/** A typed header whose brace, or whose other parameters, are on the next line. */
const OPEN_FUNCTION =
  /^\s*(?=[A-Z]\w*(?:<.*>)?[ *&?]|(?:public|private|protected|internal|static|virtual|const|void|int|bool|char)\b)(?:[\w<>[\],.?*&:]+ +){1,6}[*&]*(?:\w+::)?(\w+)(?:<[^<>()]*>)?\((?:\)|(?:\[.*\] *)?[\w<>[\].?:]+[ *&]+\w|void\))[^;]*$/;
const VARIABLE = new RegExp(String.raw`${MODIFIERS}(?:const|val|let|var|#define)\s+(\w+)`);
const KEY = /^\s*(?:- |export )?["']?([A-Za-z_][\w.-]*)["']?\s*[:=]/;
const ENUM_CASE = /^\s*(?:case\s+)?([A-Z]\w*)\s*(?:[,;(=]|$)/;
const NOT_A_NAME = /^(if|for|while|switch|catch|return|with|when|foreach|using|lock|function)$/;

const MAX_LINE_LENGTH = 300;

const depthOf = (line: string): number => indentOf(line).length;

/** The function or type that a line opens. A bare `name(` may as well be a call, so it needs more to count. */
export function headerOn(line: string): Pick<Definition, 'name' | 'kind'> | undefined {
  if (
    line.length > MAX_LINE_LENGTH ||
    /^\s*(return|await|new|throw|else|yield|raise|assert|go|defer)\b/.test(line)
  )
    return undefined;
  const type = TYPE.exec(line)?.[1];
  if (type) return { name: type, kind: 'type' };
  const [, declared, name = declared] = FUNCTION.exec(line) ?? OPEN_FUNCTION.exec(line) ?? [];
  return name && !NOT_A_NAME.test(name) && !/^\s*\w+\(\s*$/.test(line)
    ? { name, kind: 'function' }
    : undefined;
}

/** The last line of the block that a line opens. */
export function blockEnd(lines: string[], start: number): number {
  const indent = depthOf(lines[start - 1] ?? '');
  let end = start;
  for (let line = start + 1; line <= lines.length; line++) {
    const text = lines[line - 1] ?? '';
    if (!text.trim()) continue;
    if (depthOf(text) <= indent && !(depthOf(text) === indent && /^\s*([{})\]]|end\b)/.test(text))) break;
    end = line;
  }
  return end;
}

/** The first lines of the blocks that hold a line, innermost first. */
export function blocksAround(lines: string[], line: number): number[] {
  const starts = [];
  let indent = depthOf(lines[line - 1] ?? '');
  for (let above = line - 1; above >= 1 && indent > 0; above--) {
    const text = lines[above - 1] ?? '';
    if (!/^\s*[\w"'@<[(]/.test(text) || depthOf(text) >= indent) continue;
    starts.push(above);
    indent = depthOf(text);
  }
  return starts;
}

export function textOutline(path: string, lines: string[]): Definition[] {
  if (isProse(path)) return [];
  const isCode = isSource(path);
  const outline: Definition[] = [];
  const open: Definition[] = [];
  const isEnum = (one?: Definition): boolean =>
    one !== undefined && /\benum\b/.test(lines[one.line - 1] ?? '');
  lines.forEach((text, index) => {
    const line = index + 1;
    while ((open.at(-1)?.end ?? Infinity) < line) open.pop();
    if (open.length > MAX_DEPTH) return;
    const local = open.some(({ kind }) => kind === 'function');
    const member =
      local || text.length > MAX_LINE_LENGTH
        ? undefined
        : (isCode ? (isEnum(open.at(-1)) ? ENUM_CASE : VARIABLE) : KEY).exec(text)?.[1];
    const found = member
      ? { name: member, kind: open.length > 0 || !isCode ? ('member' as const) : ('variable' as const) }
      : isCode && headerOn(text);
    if (!found) return;
    const signature = found.kind === 'function' ? squash(text.replace(found.name, '')) : '';
    const owner = open.map(({ name }) => name).join('.');
    const definition = {
      name: found.name,
      kind: found.kind,
      owner,
      start: line,
      end: blockEnd(lines, line),
      line,
      local,
      exported: !local,
      decorators: [],
      signature,
      bases: [],
    };
    outline.push(definition);
    open.push(definition);
  });
  return outline;
}
