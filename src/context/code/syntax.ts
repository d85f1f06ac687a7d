import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { heedCancel } from '../../base/cancellable';
import { remember, sum } from '../../base/collections';
import { packagePath } from '../../base/locations';
import { hasRoomForWebAssembly, MAKE_ROOM, NO_ROOM } from '../../base/web-assembly';
import type { FileChange } from '../../change/change';
import type { Language } from '../../languages/language';
import { languageOf } from '../../languages/list';
import type { SyntaxNode } from '../../languages/nodes';
import { parseInSteps } from './parse-in-steps';
import { undoing } from './undoing';

/** A larger file is generated or data, and would take too long. */
const MAX_PARSED_CHARS = 500_000;

type Read<T> = (root: SyntaxNode, language: Language) => T | Promise<T>;

/** Parses a file for the length of `read`, which must keep no node. Undefined when the file cannot be parsed. */
export async function withSyntax<T>(path: string, text: string, read: Read<T>): Promise<T | undefined> {
  return withTree(path, text, read);
}

/** The same for a file as it was before its change. Only the hunks are parsed anew, if its new text was just parsed. */
export function withOldSyntax<T>(file: FileChange, read: Read<T>): Promise<T | undefined> {
  return withTree(file.oldPath, file.oldLines.join('\n'), read, (grammar) => {
    const edits = undoing(file);
    const tree = edits && recent.get(keyOf(grammar, file.newLines.join('\n')))?.copy();
    for (const edit of edits ?? []) tree?.edit(edit);
    return tree;
  });
}

/** Several stages parse the same files. Trees live in WebAssembly memory, which is not collected, so few are kept. */
const recent = new Map<string, TreeSitter.Tree | undefined>();
const MAX_RECENT_CHARS = 1_000_000;
const keyOf = (grammar: string, text: string): string => `${grammar} ${text}`;

async function withTree<T>(
  path: string,
  file: string,
  read: Read<T>,
  similar?: (grammar: string) => TreeSitter.Tree | undefined,
): Promise<T | undefined> {
  const language = file.length > MAX_PARSED_CHARS ? undefined : languageOf(path);
  const embedded = language?.embedded?.(path, file);
  const { text, grammar } = embedded ?? { text: file, grammar: language?.grammars[extname(path)] };
  const newParser = grammar && (await parsersFor(grammar));
  if (!language || !grammar || !newParser) return undefined;
  await heedCancel();
  const key = keyOf(grammar, text);
  // A copy of its own, as another stage may push the tree out meanwhile.
  const tree = recent.has(key)
    ? recent.get(key)?.copy()
    : await parseInSteps(newParser(), `${text}\n`, embedded ? undefined : similar?.(grammar));
  try {
    if (!recent.has(key)) keep(key, tree?.copy());
    await heedCancel();
    return tree && (await read(tree.rootNode, language));
  } finally {
    tree?.delete();
  }
}

function keep(key: string, tree: TreeSitter.Tree | undefined): void {
  recent.set(key, tree);
  let chars = sum([...recent.keys()].map(({ length }) => length));
  for (const [oldKey, old] of recent) {
    if (chars <= MAX_RECENT_CHARS) break;
    chars -= oldKey.length;
    recent.delete(oldKey);
    old?.delete();
  }
}

let runtime: Promise<typeof TreeSitter> | 'no room' | undefined;
type NewParser = () => TreeSitter.Parser;
const parsers = new Map<string, Promise<NewParser | undefined>>();

/** What a review must own up to when its files could not be parsed on this machine. */
export function parserLimitation(): string | undefined {
  return runtime === 'no room'
    ? `No file was parsed, as ${NO_ROOM}. Definitions were read from indentation, and the local checks for broken callers and swallowed errors did not run. ${MAKE_ROOM}`
    : undefined;
}

/** A paused parser holds its file, so each file gets a new one. */
function parsersFor(grammar: string): Promise<NewParser | undefined> {
  return remember(parsers, grammar, async () => {
    runtime ??= hasRoomForWebAssembly() ? loadRuntime() : 'no room';
    if (runtime === 'no room') return undefined;
    const { Language, Parser } = await runtime;
    const loaded = await Language.load(await readFile(wasmPath(`tree-sitter-${grammar}.wasm`)));
    return () => new Parser().setLanguage(loaded);
  });
}

async function loadRuntime(): Promise<typeof TreeSitter> {
  const { default: treeSitter } = await import('@vscode/tree-sitter-wasm');
  await treeSitter.Parser.init({ locateFile: wasmPath });
  return treeSitter;
}

/** The build copies the grammars beside the bundles. From source they are read where npm put them. */
function wasmPath(name: string): string {
  const bundled = join(__dirname, 'grammars', name);
  return existsSync(bundled)
    ? bundled
    : packagePath('node_modules', '@vscode', 'tree-sitter-wasm', 'wasm', name);
}
