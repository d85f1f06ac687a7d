// Strings and comments, told apart without a grammar.

export const STRING = /"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'/g;
export const SHELL = /\.(ba|z)?sh$|(^|\/)Dockerfile[^/]*$/;
export const MARKUP = /\.(xml|xsd|xslt?|xaml|svg|plist|\w+proj|x?html?|vue|svelte)$/;
/** Elsewhere `/*` may be part of a path. */
export const HAS_BLOCK_COMMENTS = /\.(kts?|scala|groovy|gradle|swift|dart|sol|proto|tf|sql|s?css|less)$/;

function stringsAndComments(path: string): RegExp {
  const opener = /\.(sql|lua|hs|elm)$/.test(path) ? '--' : String.raw`(?<!\S)(?:\/\/|#\s)`;
  const block = HAS_BLOCK_COMMENTS.test(path) ? String.raw`|\/\*[^]*?\*\/` : '';
  return new RegExp(`(${STRING.source})|${opener}.*${block}`, 'g');
}

export const withoutComments = (path: string, text: string): string =>
  text.replace(stringsAndComments(path), '$1');

export const withoutStringsOrComments = (path: string, text: string): string =>
  text.replace(stringsAndComments(path), (_, string?: string) => (string ? '_' : ''));
