// The blocks that a line stands in, told by indentation alone so that it works in any language.

const COMMENT = /^\s*(#|\/\/|\/?\*|--|$)/;

/** Such a line ends a header that began above it: `): Total {`, `} else {`, or a brace on a line of its own. */
const CONTINUATION = /^\s*[{})\]]/;

const indentOf = (line: string): number => line.search(/\S/);

/** The numbers of the lines that open the blocks around a line, innermost first. */
export function headersOf(lines: string[], line: number): number[] {
  const headers: number[] = [];
  let own = line - 1;
  while (own < lines.length && indentOf(lines[own] ?? '') < 0) own++;
  let indent = indentOf(lines[own] ?? '');
  for (let at = line - 1; at >= 1 && indent > 0; at--) {
    const text = lines[at - 1] ?? '';
    if (COMMENT.test(text) || indentOf(text) >= indent) continue;
    if (CONTINUATION.test(text)) indent = indentOf(text) + 1;
    else {
      headers.push(at);
      indent = indentOf(text);
    }
  }
  return headers;
}

/** What stays of a header when its parameters or its condition change: `function total`, `app.get('/cart'`. */
export function nameIn(header: string): string {
  return (/^[^(]*(\(\s*(['"`]).*?\2)?/.exec(header)?.[0] ?? '').trim();
}

export function headerNames(lines: string[], line: number): string[] {
  return headersOf(lines, line).map((at) => nameIn(lines[at - 1] ?? ''));
}
