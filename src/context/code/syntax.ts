import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { remember } from '../../base/collections';
import { packagePath } from '../../base/locations';

export type SyntaxNode = TreeSitter.Node;

/** TSX and JavaScript share TypeScript's node types, so all three are `script`. */
export type Language = 'script' | 'python' | 'go' | 'java';

const GRAMMARS: Record<string, [grammar: string, language: Language]> = {
  '.ts': ['typescript', 'script'],
  '.mts': ['typescript', 'script'],
  '.cts': ['typescript', 'script'],
  '.tsx': ['tsx', 'script'],
  '.js': ['javascript', 'script'],
  '.jsx': ['javascript', 'script'],
  '.mjs': ['javascript', 'script'],
  '.cjs': ['javascript', 'script'],
  '.py': ['python', 'python'],
  '.pyi': ['python', 'python'],
  '.go': ['go', 'go'],
  '.java': ['java', 'java'],
};

/** A larger file is generated or data, and would take too long. */
const MAX_PARSED_CHARS = 500_000;

export function languageOf(path: string): Language | undefined {
  return GRAMMARS[extname(path)]?.[1];
}

/** Parses a file for the length of `read`, which must keep no node. Undefined when the file cannot be parsed. */
export async function withSyntax<T>(
  path: string,
  text: string,
  read: (root: SyntaxNode, language: Language) => T,
): Promise<T | undefined> {
  const [grammar, language] = GRAMMARS[extname(path)] ?? [];
  if (!grammar || !language || text.length > MAX_PARSED_CHARS) return undefined;
  const tree = (await parserFor(grammar)).parse(text);
  try {
    return tree ? read(tree.rootNode, language) : undefined;
  } finally {
    // The tree lives in WebAssembly memory, which is not collected.
    tree?.delete();
  }
}

export function nodesOfType(root: SyntaxNode, types: string[]): SyntaxNode[] {
  return root.descendantsOfType(types).filter((node) => node !== null);
}

/** The named children, without comments. */
export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  return (node?.namedChildren ?? []).filter(
    (child): child is SyntaxNode => child !== null && !child.type.endsWith('comment'),
  );
}

export function linesOf(node: SyntaxNode): { start: number; end: number } {
  return { start: node.startPosition.row + 1, end: node.endPosition.row + 1 };
}

let runtime: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<string, Promise<TreeSitter.Parser>>();

function parserFor(grammar: string): Promise<TreeSitter.Parser> {
  return remember(parsers, grammar, async () => {
    const { Language, Parser } = await (runtime ??= loadRuntime());
    return new Parser().setLanguage(
      await Language.load(await readFile(wasmPath(`tree-sitter-${grammar}.wasm`))),
    );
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
