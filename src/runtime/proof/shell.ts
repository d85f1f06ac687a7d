import { reviewError } from '../../base/errors';

const WINDOWS = process.platform === 'win32';

/** No quotes hold a quote or a `%` on every system, and a program would take a leading dash for a flag. */
const SAFE_NAME = /^(?![-. ])[\p{L}\p{M}\p{N}_.@+$[\]() -]+$/u;
const PLAIN_WORD = WINDOWS ? /^[\w./\\@+-]+$/ : /^[\w./@+-]+$/;

/** Whether `fill` can keep a shell from acting on it. */
export const isSafePath = (path: string): boolean => path.split('/').every((name) => SAFE_NAME.test(name));

/** Puts words in place of each `{placeholder}`, quoted for where it stands. */
export function fill(line: string, words: Partial<Record<string, string[]>>): string {
  const replace = (text: string, write: (word: string) => string): string =>
    text.replace(/\{(\w+)\}/g, (all, name: string) =>
      Object.hasOwn(words, name) ? (words[name] ?? []).map(write).join(' ') : all,
    );
  return line.replace(/"(?:\\.|[^"\\])*"|'[^']*'|\\["']|\{\w+\}/g, (part) => {
    const bare = /^(["']?)(\{\w+\})\1$/.exec(part)?.[2];
    if (bare && Object.hasOwn(words, bare.slice(1, -1))) return replace(bare, quoted);
    return replace(part, (word) => {
      if (PLAIN_WORD.test(word)) return word;
      // Several words in quotes may be a command for a second shell, as in `sh -c "…"`.
      if (/\s/.test(part))
        throw reviewError(
          'bad_file',
          word,
          'this path cannot be quoted inside the quotes of the test command',
          'Move the placeholder out of them.',
        );
      return `${part[0]}${quoted(word)}${part[0]}`;
    });
  });
}

function quoted(word: string): string {
  if (PLAIN_WORD.test(word)) return word;
  return WINDOWS ? `"${word}"` : `'${word}'`;
}

/** Where the command that goes on at `from` ends: at an operator, or at a quote that began before. */
export function endOfCommand(line: string, from: number): number {
  return (
    from +
    (/^(?:"[^"]*"|'[^']*'|\$\([^)]*\)|>&|[^"'&|;)])*/.exec(line.slice(from))?.[0].trimEnd().length ?? 0)
  );
}

/** What goes before a command to add to one of its variables. */
export function addingTo(variable: string, text: string): string {
  const before = process.env[variable] ? (WINDOWS ? `%${variable}% ` : `$${variable} `) : '';
  return WINDOWS ? `set "${variable}=${before}${text}" && ` : `${variable}="${before}${text}" `;
}
