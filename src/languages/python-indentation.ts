import { indentOf } from '../base/text';

const STRING_OR_COMMENT =
  /#.*|"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'/g;

interface Block {
  indent: string;
  inFunction: boolean;
  inLoop: boolean;
}

/** Whether Python would accept the indentation. The grammar forgives nearly all of it. */
export function isWellIndented(text: string): boolean {
  const outer: Block[] = [];
  let block: Block | undefined = { indent: '', inFunction: false, inLoop: false };
  let header: string | undefined;
  for (const statement of statementsOf(text)) {
    const code = statement.trim();
    const indent = indentOf(statement);
    if (header === undefined) {
      while (block && block.indent !== indent) block = outer.pop();
      if (!block) return false;
    } else {
      if (indent === block.indent || !indent.startsWith(block.indent)) return false;
      outer.push(block);
      block = blockUnder(header, indent, block);
    }
    if (/^(return|yield)\b/.test(code) && !block.inFunction) return false;
    if (/^(break|continue)\b/.test(code) && !block.inLoop) return false;
    header = code.endsWith(':') ? code : undefined;
  }
  return header === undefined;
}

function blockUnder(header: string, indent: string, parent: Block): Block {
  const keyword = /^(?:async\s+)?(\w*)/.exec(header)?.[1];
  if (keyword === 'def' || keyword === 'class')
    return { indent, inFunction: keyword === 'def', inLoop: false };
  return { ...parent, indent, inLoop: parent.inLoop || keyword === 'for' || keyword === 'while' };
}

/** Logical lines, without comments and with strings emptied. */
function* statementsOf(text: string): Generator<string> {
  const code = text.replace(STRING_OR_COMMENT, (match) => (match.startsWith('#') ? '' : '""'));
  let statement = '';
  let depth = 0;
  for (const line of code.replaceAll('\\\n', ' ').split('\n')) {
    statement += line;
    depth += line.split(/[([{]/).length - line.split(/[)\]}]/).length;
    if (depth > 0) continue;
    if (statement.trim()) yield statement;
    [statement, depth] = ['', 0];
  }
}
