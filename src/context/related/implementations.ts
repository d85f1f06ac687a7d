import { unique } from '../../base/collections';
import type { FileChange } from '../../change/change';
import { qualifiedName, type Definition } from '../code/definition';
import type { SymbolChange } from '../code/delta';
import { isSearchable } from '../code/names';
import { blockEnd, headerOn } from '../code/text-outline';
import { affinity, bestOf, isScaffolding, single, type Inquiry, type Snippet } from './inquiry';

const MAX_TYPES = 6;
const MAX_SIGNATURES = 30;

/** When a type gains, loses or reshapes a method: the types that extend it, and the others that extend its bases. */
export function implementationsOf(
  file: FileChange,
  symbols: SymbolChange[],
  outline: Definition[],
): Inquiry[] {
  if (isScaffolding(file.path)) return [];
  const methods = symbols
    .filter(({ what }) => what !== 'edited')
    .map(({ before, after }) => before ?? after)
    .filter(({ kind, exported }) => kind === 'function' && exported);
  const owners = new Set(methods.map(({ owner }) => owner));
  const types = outline.filter((type) => type.kind === 'type' && owners.has(qualifiedName(type)));
  const typeNames = new Set<string | undefined>(types.map(({ name }) => name));
  const names = unique(types.flatMap(({ name, bases }) => [name, ...bases])).filter(isSearchable);
  return names.map((name) => ({
    file,
    names: [name],
    priority: 70,
    answer: (mentionsOf) => {
      const headers = (mentionsOf(name) ?? []).filter(({ text }) => headerOn(text)?.kind === 'type');
      // A base that the repository does not define, such as ABC or Exception, says nothing of its subclasses.
      if (!headers.some(({ text }) => headerOn(text)?.name === name)) return [];
      const snippets = headers
        .filter(({ text }) => !typeNames.has(headerOn(text)?.name))
        .map(({ path, line, text }): Snippet => ({
          path,
          why: `${headerOn(text)?.name === name ? 'defines' : 'also implements'} \`${name}\`; signatures only`,
          score: 72 + affinity(file.path, path),
          select: (lines) => {
            const body = lines.slice(line, blockEnd(lines, line));
            const signatures = body.flatMap((member, i) => (headerOn(member) ? [line + i + 1] : []));
            return { ranges: [line, ...signatures.slice(0, MAX_SIGNATURES)].map(single) };
          },
        }));
      return bestOf(snippets, MAX_TYPES, 3);
    },
  }));
}
