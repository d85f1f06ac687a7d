// Secrets that YAML sets apart from their name by indentation. It is read by lines, as a template does not parse.
import type { Rule, Secret } from './secret';
import { isLiteral, kindUnder } from './values';

const ENTRY = /^(?:- )?["']?(?<key>[\w.-]{1,100})["']?:(?:[ \t]+|$)/;
const BLOCK = /^[|>][+\d-]{0,2}$/;
/** Indented JSON reads as YAML. */
const OF_KIND_SECRET = /^[ -]{0,20}kind: ["']?Secret\b|^[ \t{]{0,4}"kind": "Secret"/m;
const KUBERNETES = 'kubernetes-secret';

interface Line {
  indent: number;
  key?: string;
  value: string;
  start: number;
}

function linesOf(document: string, offset: number): Line[] {
  return [...document.matchAll(/[^\r\n]+/g)].flatMap(({ 0: line, index }) => {
    const content = line.trimStart();
    if (content === '' || content.startsWith('#')) return [];
    const entry = ENTRY.exec(content);
    const indent = line.length - content.length;
    const rest = content.slice(entry?.[0].length);
    const quote = /^["']/.test(rest) ? rest.charAt(0) : '';
    const value = rest.slice(quote.length).split(quote || ' #', 1)[0] ?? '';
    const start = offset + index + line.length - rest.length + quote.length;
    return [{ indent, key: entry?.groups?.key, value: value.trimEnd(), start }];
  });
}

function secretsIn(document: string, offset: number): Secret[] {
  const isKubernetesSecret = OF_KIND_SECRET.test(document);
  const secrets: Secret[] = [];
  const add = ({ start, value }: Line, kind: string, grade: Secret['grade']): void =>
    void secrets.push({ kind, grade, start, end: start + value.length });
  let data: Line | undefined;
  let block: { indent: number; name: string; kind?: string | false } | undefined;
  for (const line of linesOf(document, offset)) {
    const { indent, key = '', value } = line;
    const opensBlock = BLOCK.test(value) || value === '';
    if (data && indent <= data.indent) data = undefined;
    // A key on the first line starts a mapping, not a value.
    if (block && (indent <= block.indent || (key && !block.kind))) block = undefined;
    if (block) {
      // The first line decides for the block, and stands for it in the report.
      const grade = block.kind ? 'possible' : 'likely';
      block.kind ??= kindUnder(block.name, value);
      if (block.kind) add(line, block.kind, grade);
    } else if (data && key) {
      // A Secret also holds hosts and user names, which are hidden but not reported.
      const isPlain = /user|name|host|port|crt|cert/i.test(key) || value.includes(' ');
      if (opensBlock) block = { indent, name: key, kind: KUBERNETES };
      else if (isLiteral(value)) add(line, KUBERNETES, isPlain ? 'possible' : 'likely');
    } else if (isKubernetesSecret && /^(data|stringData)$/.test(key)) data = line;
    else if (opensBlock) block = { indent, name: key };
  }
  return secrets;
}

export const yamlSecrets: Rule = (text) => {
  let end = 0;
  return text
    .split(/^(?=---)/m)
    .flatMap((document) => secretsIn(document, (end += document.length) - document.length));
};
