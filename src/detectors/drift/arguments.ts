import { plural } from '../../base/text';
import type { Parameter } from '../../languages/language';
import { fieldOf, type SyntaxNode } from '../../languages/nodes';

export interface Call {
  positional: number;
  keywords: string[];
}

const UNCOUNTABLE = /splat|spread|variadic|forward|pack/;
const MAY_BE_NAMED = /^(keyword_argument|argument|pair)$/;

/** Undefined where the arguments cannot be counted. */
export function callWith(given: SyntaxNode[]): Call | undefined {
  if (given.some(({ type }) => UNCOUNTABLE.test(type))) return undefined;
  const keywords = given
    .filter(({ type }) => MAY_BE_NAMED.test(type))
    .flatMap((one) => fieldOf(one, 'name', 'key')?.text ?? []);
  return { positional: given.length - keywords.length, keywords };
}

/** Why a call does not fit the parameters, as the end of a sentence. Undefined when it fits. */
export function misfit({ positional, keywords }: Call, parameters: Parameter[]): string | undefined {
  const plain = parameters.filter(({ rest }) => !rest);
  const ordered = plain.filter(({ keywordOnly }) => !keywordOnly);
  const takesAny = (kind: Parameter['rest']): boolean => parameters.some(({ rest }) => rest === kind);

  const unknown = keywords.find((keyword) => !plain.some(({ name }) => name === keyword));
  if (unknown && !takesAny('named')) return `passes \`${unknown}\`, which it no longer takes`;
  if (positional > ordered.length && !takesAny('positional'))
    return `passes ${plural(positional, 'argument')} where it takes ${ordered.length}`;
  const filled = ordered.slice(0, positional);
  const missing = plain.find((one) => !one.optional && !filled.includes(one) && !keywords.includes(one.name));
  return missing && `leaves out \`${missing.name}\``;
}
