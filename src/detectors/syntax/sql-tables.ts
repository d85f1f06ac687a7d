import { countWhile } from '../../base/collections';

export interface Column {
  name: string;
  line: number;
  /** An insert that leaves it out fails. */
  required: boolean;
}

export interface Table {
  name: string;
  start: number;
  end: number;
  ifNotExists: boolean;
  columns: Column[];
}

const CREATE = /\bcreate\s+table\s+(if\s+not\s+exists\s+)?(?:[\w"`[\]]+\.)?[\\"`[]*(\w+)[\\"`\]'+\s]*\(/gi;
const COLUMN = /^([\s"'`+[\\]*)([a-z_]\w*)[\\"`\]]*(\s+[a-z]|[\s"'+]*$)/i;
const CONSTRAINT = /^(primary|foreign|unique|check|constraint|key|index|fulltext|spatial|exclude|like)$/i;
/** Comments of SQL and of its host, escaped line ends, and default values, which may hold commas. */
const NOISE = /(--|\/\/|#).*|\/\*[^]*?\*\/|\\[nrt]|'(?<=(default|comment)\s+')[^'\n]*'/gi;

/** The tables that a SQL file, or the strings of a source file, create. Temporary tables are left out. */
export function tablesIn(lines: string[]): Table[] {
  const text = lines.join('\n').replace(NOISE, (noise) => noise.replace(/[^\n]/g, ' '));
  const lineEnds = [...text.matchAll(/\n/g)].map(({ index }) => index);
  const lineAt = (offset: number): number => 1 + countWhile(lineEnds, (end) => end < offset);
  return [...text.matchAll(CREATE)].map(({ 0: header, 1: ifNotExists, 2: name = '', index }, i, all) => {
    // One that is never closed ends at the next.
    const limit = all[i + 1]?.index ?? text.length;
    const columns: Column[] = [];
    const start = lineAt(index);
    let depth = 1;
    let from = index + header.length;
    for (let at = from; at < limit && depth > 0; at++) {
      depth += text[at] === '(' ? 1 : text[at] === ')' ? -1 : 0;
      if (depth > 0 && !(depth === 1 && text[at] === ',')) continue;
      const entry = text.slice(from, at);
      const [, lead = '', column] = COLUMN.exec(entry) ?? [];
      if (column && !CONSTRAINT.test(column)) {
        const line = lineAt(from + lead.length);
        columns.push({ name: column, line, required: /not\s+null/i.test(entry) && !/default/i.test(entry) });
      }
      from = at + 1;
    }
    return { name, start, end: lineAt(from), ifNotExists: Boolean(ifNotExists), columns };
  });
}
