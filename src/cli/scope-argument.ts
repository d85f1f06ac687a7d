import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { decodeText } from '../base/decode';
import { messageOf, reviewError } from '../base/errors';
import { errorCode } from '../base/files';
import type { Scope } from '../change/scope';

export const SCOPE_FORMS =
  'staged, working, uncommitted, branch[:BASE], all[:BASE], A..B, A...B, commit:REV, a pull request number, ' +
  'patch:FILE, - (a patch on standard input), files:A,B or since-last';

export function pullNumberIn(text: string): number | undefined {
  return /^#?[1-9]\d{0,8}$/.test(text) ? Number(text.replace('#', '')) : undefined;
}

/** The scope that `--diff` names. Paths start at the folder. */
export async function scopeOf(text: string, folder: string): Promise<Scope> {
  if (text === 'staged' || text === 'working' || text === 'uncommitted') return { kind: text };
  if (text === 'branch' || text === 'all' || text === 'since-last') return { kind: text };
  if (text === '-' || text === 'patch:-') return patchIn('standard input', buffer(process.stdin));
  const number = pullNumberIn(text);
  if (number) return { kind: 'pr', number };

  const [, prefix, value = ''] = /^(branch|all|commit|patch|files):(.*)$/s.exec(text) ?? [];
  if (value && (prefix === 'branch' || prefix === 'all')) return { kind: prefix, base: value };
  if (value && prefix === 'commit') return { kind: 'commit', rev: value };
  if (value && prefix === 'patch') return patchIn(value, readFile(resolve(folder, value)));
  const paths = prefix === 'files' ? pathsIn(value, folder) : [];
  if (paths.length > 0) return { kind: 'files', paths };

  // As in git, a side that is left out is HEAD.
  const [, from, dots, to] = (!prefix && /^(.*?)(\.{2,3})(.*)$/s.exec(text)) || [];
  if (from || to) return { kind: 'range', from: from || 'HEAD', to: to || 'HEAD', mergeBase: dots === '...' };
  throw reviewError('bad_option', '--diff', text, SCOPE_FORMS);
}

function pathsIn(list: string, folder: string): string[] {
  // A comma may be part of the one file's name.
  const names = existsSync(resolve(folder, list)) ? [list] : list.split(',').map((name) => name.trim());
  return names.filter(Boolean).map((name) => resolve(folder, name));
}

async function patchIn(name: string, reading: Promise<Buffer>): Promise<Scope> {
  const bytes = await reading.catch((error: unknown) => {
    throw errorCode(error) === 'ENOENT'
      ? reviewError('no_such_file', name, false)
      : reviewError('bad_file', name, `it cannot be read (${messageOf(error)})`, 'Name a patch file.');
  });
  const text = decodeText(bytes);
  if (text === undefined)
    throw reviewError('bad_file', name, 'it is not text', 'Give a unified diff, not compressed.');
  return { kind: 'patch', name, text };
}
