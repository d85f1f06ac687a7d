import { posix } from 'node:path';
import { unique } from '../base/collections';
import { CHARS_PER_TOKEN } from '../base/text';
import type { Tree } from '../change/tree';

export interface Instruction {
  path: string;
  text: string;
  /** Describes the project, and sets no rules. */
  background: boolean;
  /** Longer than its share of the budget. */
  cut: boolean;
}

/** Most binding first. Each may stand at the root or in any folder above a changed file. */
const RULE_FILES = [
  'REVIEW.md',
  'AGENTS.md',
  'CLAUDE.md',
  '.cursor/BUGBOT.md',
  '.github/copilot-instructions.md',
  'SECURITY.md',
  '.github/SECURITY.md',
  'CONTRIBUTING.md',
  '.github/CONTRIBUTING.md',
];
const BACKGROUND_FILES = ['ARCHITECTURE.md', 'docs/architecture.md', 'README.md'];

const RULE_CHARS = 4000 * CHARS_PER_TOKEN;
const BACKGROUND_CHARS = 800 * CHARS_PER_TOKEN;
const TOTAL_CHARS = 10_000 * CHARS_PER_TOKEN;

/** Whether editing the file changes the rules of later reviews. */
export function isRuleFile(path: string): boolean {
  const lower = `/${path.toLowerCase()}`;
  return lower.startsWith('/.review/') || RULE_FILES.some((name) => lower.endsWith(`/${name.toLowerCase()}`));
}

/** The instruction files that apply to the given files, as they were before the change. */
export async function readInstructions(committed: Tree, changedPaths: string[]): Promise<Instruction[]> {
  const byLowerCase = new Map((await committed.paths()).map((path) => [path.toLowerCase(), path]));
  const folders = unique(changedPaths.flatMap(foldersAbove)).sort();
  const existing = (names: string[], within: string[]): string[] =>
    names.flatMap((name) =>
      within.flatMap((folder) => byLowerCase.get(posix.join(folder, name).toLowerCase()) ?? []),
    );
  const rules = unique(existing(RULE_FILES, folders));
  const paths = [...rules, ...existing(BACKGROUND_FILES, ['.'])];
  const texts = await Promise.all(paths.map((path) => committed.read(path)));

  let room = TOTAL_CHARS;
  return paths.flatMap((path, i) => {
    const whole = texts[i]?.trim();
    if (!whole || texts.indexOf(texts[i]) < i) return [];
    const background = !rules.includes(path);
    const text = whole.slice(0, Math.min(room, background ? BACKGROUND_CHARS : RULE_CHARS));
    room -= text.length;
    return [{ path, text, background, cut: text.length < whole.length }];
  });
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}
