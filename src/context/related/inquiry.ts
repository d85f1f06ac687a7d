import { dirname, extname } from 'node:path';
import type { FileChange } from '../../change/change';
import { isProse, isSource, isTest } from '../../change/file-kinds';
import { languageOf } from '../../languages/list';
import type { CodeMap } from '../code/code-map';
import type { Definition } from '../code/definition';
import { isImportLine, isSearchable, moduleName, ownerName } from '../code/names';
import type { LineRange } from '../diff-rows';

/** Code outside the diff that may bear on it. */
export interface Snippet {
  path: string;
  /** Tells the model why it is shown. */
  why: string;
  /** From about 0 to 100. The budget goes to the highest first. */
  score: number;
  /** The lines to show, once the file is read, and what reading it adds to the score. */
  select(lines: string[]): { ranges: LineRange[]; bonus?: number; why?: string };
}

/** A question about one changed file. All inquiries share one search, so each first says which names it needs. */
export interface Inquiry {
  file: FileChange;
  names: string[];
  /** Decides whose names are searched when there are too many. */
  priority: number;
  answer(mentionsOf: CodeMap['mentionsOf']): Snippet[];
}

export function isSameLanguage(a: string, b: string): boolean {
  const family = (path: string): unknown =>
    languageOf(path.replace(/\.astro$/, '.ts').replace(/\.(kts?|scala)$/, '.java')) ?? extname(path);
  return family(a) === family(b);
}

/** Tests, mocks, examples and copies of other code: they use the product, and nothing uses them. */
export function isScaffolding(path: string): boolean {
  return (
    isTest(path) ||
    /(^|[/_.])(mocks?|examples?|vendor|generated|test)[/_.]/.test(path.replace(/\b(com|org)\/example\//, ''))
  );
}

/** A test that stands among the code that it tests, as in Rust. */
export function isTestCase({ name, decorators }: Definition): boolean {
  return /^test_/.test(name) || decorators.some((one) => /(^|::)(test|rstest|bench)$/i.test(one));
}

/** The names by which another file shows that it knows a definition's home, and not just a word of it. */
export function tiesOf({ path }: FileChange, owner = ''): string[] {
  return [ownerName(owner), moduleName(path)].filter(isSearchable);
}

/** Gives the test of whether a file has such a tie. */
export function tiedTo(
  file: FileChange,
  ties: string[],
  mentionsOf: CodeMap['mentionsOf'],
): (path: string) => boolean {
  const knowing = new Set(
    ties
      .flatMap((tie) =>
        (mentionsOf(tie) ?? []).filter(({ text }) => tie !== moduleName(file.path) || namesModule(text, tie)),
      )
      .map(({ path }) => path),
  );
  const sharesPackage = languageOf(file.path)?.modules?.packageOf !== undefined;
  return (path) =>
    path === file.path || knowing.has(path) || (sharesPackage && dirname(path) === dirname(file.path));
}

/** A module's name is often an everyday word too. */
function namesModule(text: string, name: string): boolean {
  return /^[A-Z]/.test(name) || isImportLine(text) || text.includes(`${name}.`) || text.includes(`${name}::`);
}

/** How likely a file is to depend on a changed one, by their paths alone: from -45 to 6. */
export function affinity(changed: string, other: string): number {
  const here = changed.split('/').slice(0, -1);
  const there = other.split('/').slice(0, -1);
  const shared = here.findIndex((folder, i) => folder !== there[i]);
  const nearness = Math.min(6, 2 * (shared < 0 ? here.length : shared));
  if (isScaffolding(other)) return nearness - 35;
  if (isProse(other))
    return nearness - (/changelog|history|(^|\/)docs?(umentation)?\//i.test(other) ? 45 : 20);
  return nearness - (isSource(other) && isSource(changed) && !isSameLanguage(changed, other) ? 20 : 0);
}

/** The best few, each worth less than the one before, so that no one question takes the whole budget. */
export function bestOf(snippets: Snippet[], most: number, decay: number): Snippet[] {
  const best = snippets.toSorted((a, b) => b.score - a.score).slice(0, most);
  return best.map((snippet, rank) => ({ ...snippet, score: snippet.score - decay * rank }));
}

export function single(line: number): LineRange {
  return { start: line, end: line };
}
