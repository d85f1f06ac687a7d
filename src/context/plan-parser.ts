import { lexer, type Token, type Tokens } from 'marked';
import { unique } from '../base/collections';

export interface PlanStep {
  id: string;
  title: string;
  format: 'heading' | 'table';
  line: number;
  text: string;
  doneWhen: string[];
  files: string[];
  /** Where a table row links to. */
  links: string[];
}

interface Block {
  token: Token;
  line: number;
}

// An id has a digit, is one letter, or ends in a colon: "Step by step" is no step.
const STEP_HEADING = /^step\s+(?=[\w.-]*[\d:]|[a-z]\b)([\w.-]*\w)\.?(?:\s*[:)–—-]\s*|\s+|$)(.*)$/i;
const ROW_ID = /^(?:step\s+)?([\w.-]{0,11}\w)\.?$/i;
const FIELD =
  /^(?:#+ |[-*+] )?[*_]{0,2}(problem|done[ _-]when|files?|produces)[*_]{0,2} ?(?::[*_]{0,2}|$)(.*)$/i;
const OTHER_FIELD = /^(?:#+ |(?:[-*+] )?\*\*[^*]{1,40}(?::\*\*|\*\*:))/;
const BULLET = /^(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/;

/** Every step of a plan, in both forms. Steps inside code fences are not steps. */
export function parseSteps(markdown: string): PlanStep[] {
  const blocks = blocksOf(markdown);
  return blocks.flatMap(({ token, line }, index): PlanStep[] => {
    if (token.type === 'table') return rowSteps(token as Tokens.Table, line);
    const [, id, title = ''] =
      (token.type === 'heading' && STEP_HEADING.exec(plain((token as Tokens.Heading).text))) || [];
    if (!id) return [];
    const text = sectionAt(blocks, index);
    return [{ id, title, format: 'heading', line, text, links: [], ...fieldsOf(text) }];
  });
}

/** The section under the heading that an anchor names; with no anchor, the whole text. */
export function linkedSection(markdown: string, anchor?: string): string | undefined {
  if (!anchor) return markdown;
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const blocks = blocksOf(markdown);
  const index = blocks.findIndex(
    ({ token }) => token.type === 'heading' && letters((token as Tokens.Heading).text) === letters(anchor),
  );
  return index < 0 ? undefined : sectionAt(blocks, index);
}

export function withSection(step: PlanStep, section: string): PlanStep {
  const { doneWhen, files } = fieldsOf(section);
  return {
    ...step,
    text: `${step.text}\n\n${section}`,
    doneWhen: unique([...step.doneWhen, ...doneWhen]),
    files: unique([...step.files, ...files]),
  };
}

function blocksOf(markdown: string): Block[] {
  const tidy = markdown.split(/\r\n?|\n/).map((line) => line.replaceAll('\u00a0', ' ').trimEnd());
  let line = 1;
  return lexer(tidy.join('\n')).map((token) => {
    const block = { token, line };
    line += token.raw.split('\n').length - 1;
    return block;
  });
}

function sectionAt(blocks: Block[], index: number): string {
  const tokens = blocks.slice(index).map(({ token }) => token);
  const { depth, text } = tokens[0] as Tokens.Heading;
  const isOtherStep = (title: string): boolean => {
    const [id, own] = [title, text].map((heading) => STEP_HEADING.exec(plain(heading))?.[1]);
    // 2.1 and 2a are parts of step 2.
    return id !== undefined && !(own && id.startsWith(own) && /^\D/.test(id.slice(own.length)));
  };
  const ends = (token: Token): boolean => {
    const heading = token as Tokens.Heading;
    return token.type === 'heading' && (heading.depth <= depth || isOtherStep(heading.text));
  };
  const end = tokens.findIndex((token, i) => i > 0 && ends(token));
  return tokens
    .slice(0, end < 0 ? undefined : end)
    .map(({ raw }) => raw)
    .join('')
    .trim();
}

function rowSteps({ header, rows }: Tokens.Table, line: number): PlanStep[] {
  return rows.flatMap((cells, row): PlanStep[] => {
    const [, id] = ROW_ID.exec(plain(cells[0]?.text ?? '')) ?? [];
    if (!id) return [];
    const text = cells
      .map((cell, i) => `- ${plain(header[i]?.text ?? '')}: ${cell.text.replace(/<br ?\/?>/gi, '\n  - ')}`)
      .join('\n');
    const links = [...text.matchAll(/\]\(([^)\s]{1,300})\)/g)].map(([, target = '']) => target);
    return [
      {
        id,
        title: plain(cells[1]?.text ?? ''),
        format: 'table',
        line: line + row + 2,
        text,
        links,
        ...fieldsOf(text),
      },
    ];
  });
}

/** A field is the rest of its own line, and the list or lines below it up to the next field. */
function fieldsOf(text: string): Pick<PlanStep, 'doneWhen' | 'files'> {
  const fields: Record<string, string[]> = {};
  let items: string[] | undefined;
  let isBullet = false;
  let indent = 0;
  for (const line of text.split('\n')) {
    const trimmed = line.trim();
    const lineIndent = line.length - line.trimStart().length;
    const [, name, rest = ''] = FIELD.exec(trimmed) ?? [];
    if (name) {
      items = fields[name.slice(0, 4).toLowerCase()] ??= [];
      isBullet = BULLET.test(trimmed);
      indent = lineIndent;
      items.push(rest.trim());
    } else if (lineIndent <= indent && (OTHER_FIELD.test(trimmed) || (isBullet && BULLET.test(trimmed))))
      items = undefined;
    else if (BULLET.test(trimmed) || !trimmed) items?.push(trimmed.replace(BULLET, ''));
    else items?.push(`${items.pop() ?? ''} ${trimmed}`.trim());
  }
  return { doneWhen: (fields.done ?? []).flatMap(clausesOf), files: (fields.file ?? []).flatMap(pathsOf) };
}

function clausesOf(item: string): string[] {
  const clauses = item.match(/(?:`[^`]*`|[^;])+/g) ?? [];
  return clauses.map((clause) => clause.trim()).filter(Boolean);
}

function pathsOf(item: string): string[] {
  const quoted = [...item.matchAll(/`([^`]+)`/g)].map(([, path = '']) => path);
  const bare = item
    .replace(/`[^`]*`|\([^()]*\)/g, ' ')
    .split(/[\s,;]+/)
    .map((word) => word.replace(/[.:]$/, ''));
  return [
    ...quoted,
    ...bare.filter((word) => /[/\\]|\.\w+$|file$/.test(word) && !/^(file|n\/a)$/i.test(word)),
  ].map((path) => path.replaceAll('\\', '/'));
}

/** Without emphasis, code marks and link targets. */
function plain(text: string): string {
  return text
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/[*`]|^_+|_+$/g, '')
    .trim();
}
