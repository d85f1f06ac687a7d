import { posix } from 'node:path';
import { globUnder } from '../base/globs';
import { splitLines } from '../base/text';

// The files in which teams write their rules, for this tool and for others, and how each says where it applies.

/** Most binding first. Each may stand at the root or in any folder above a changed file. */
export const AGENT_FILES = [
  'REVIEW.md',
  'AGENTS.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  '.cursor/BUGBOT.md',
  '.cursorrules',
  '.github/copilot-instructions.md',
];

/** Written for people, so what they link to is seldom a rule. */
export const POLICY_FILES = [
  'SECURITY.md',
  '.github/SECURITY.md',
  'CONTRIBUTING.md',
  '.github/CONTRIBUTING.md',
];

/** A rule in Cursor's folder, Copilot's or Claude's. The first group is the folder that holds that. */
const IN_RULES_FOLDER =
  /^(?:(.*?)\/)?(?:\.cursor\/rules\/.+\.mdc?|\.github\/instructions\/.+\.md|\.claude\/rules\/.+\.md)$/i;

/** The folder whose files a rule in a tool's folder is about. Undefined for any other path. */
export function ownerOfRule(path: string): string | undefined {
  const match = IN_RULES_FOLDER.exec(path);
  return match ? (match[1] ?? '.') : undefined;
}

/** Whether editing the file changes the rules of later reviews. */
export function isRuleFile(path: string): boolean {
  const lower = `/${path.toLowerCase()}`;
  return (
    lower.includes('/.review/') ||
    ownerOfRule(path) !== undefined ||
    [...AGENT_FILES, ...POLICY_FILES].some((name) => lower.endsWith(`/${name.toLowerCase()}`))
  );
}

export interface ScopedRule {
  body: string;
  /** From the repository's root. None means all of its folder. */
  globs: string[];
  /** Why its own tool would not apply it to a review. */
  isOff?: string;
}

export function scopedRule(path: string, text: string): ScopedRule {
  const [head = '', front = ''] = /^\s*---[ \t]*((?:\r?\n.*)*?)\r?\n---[ \t]*(?=\r?\n|$)/.exec(text) ?? [];
  const valuesOf = (key: string): string[] => listAt(key, splitLines(front));
  const isAlways = valuesOf('alwaysApply')[0]?.toLowerCase() === 'true';
  const globs = isAlways ? [] : ['globs', 'applyTo', 'paths'].flatMap(valuesOf);
  const owner = ownerOfRule(path) ?? '.';
  const isOnRequest = globs.length === 0 && !isAlways && head !== '' && !/\.claude\/rules\//i.test(path);
  return {
    body: text.slice(head.length).trim(),
    // In a package's own rules, people write paths from either folder.
    globs: globs.flatMap((glob) => [
      globUnder(owner, glob),
      ...(glob.startsWith(`${owner}/`) && owner !== '.' ? [glob] : []),
    ]),
    isOff: valuesOf('excludeAgent').includes('code-review')
      ? 'it is marked as not for code review'
      : isOnRequest
        ? 'it names no paths, and is not set to apply always'
        : undefined,
  };
}

/** Not read as YAML, since Cursor writes `globs: *.ts,*.tsx`, which is none. */
function listAt(key: string, lines: string[]): string[] {
  const at = lines.findIndex((line) => line.toLowerCase().startsWith(`${key.toLowerCase()}:`));
  const end = lines.findIndex((line, i) => i > at && /^\w/.test(line));
  const rows = at < 0 ? [] : lines.slice(at, end < 0 ? undefined : end);
  const value = rows
    .map((row) =>
      row
        .replace(/(^|\s)#.*/, '')
        .replace(/^\w+:|^\s*-\s/, '')
        .trim(),
    )
    .join(',')
    .replace(/^,*\[([^]*)\],*$/, '$1');
  return itemsOf(value);
}

function itemsOf(list: string): string[] {
  return (list.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []).flatMap(
    (item) => item.trim().replace(/^["']|["']$/g, '') || [],
  );
}

/** The files that a rule file brings in: `@imports`, and links to other text. Each is a list of the paths that it may mean. */
export function referencesIn(path: string, text: string): { paths: string[]; isImport: boolean }[] {
  const prose = text.replace(/^ *(```|~~~)[^]*?^ *\1|`[^`\n]*`/gm, '');
  const reference = (target: string, isImport: boolean): ReturnType<typeof referencesIn>[number] => ({
    isImport,
    paths: [posix.dirname(path), ownerOfRule(path) ?? '.', '.']
      .slice(target.startsWith('/') ? -1 : 0)
      .map((folder) => posix.join(folder, target)),
  });
  const imports = [...prose.matchAll(/(?<=^|[\s(*])@([\w./-]*\w)/g)];
  const links = [
    ...prose.matchAll(/(?:\]\(|^\[[^\]\n]*\]: *)<?(?:mdc:)?([^\s<>()#:]+\.(?:mdc?|txt|rst))(?![\w/])/gim),
  ];
  return [
    ...imports.map(([, target = '']) => reference(target, true)),
    ...links.map(([, target = '']) => reference(target.replaceAll('%20', ' '), false)),
  ];
}

/** The form that "Make this a rule" writes, as in "- In `src/**`: …". */
const SCOPED_ITEM = /^[-*] In `([^`\n]+)`:.*(?:\r?\n[ \t]+\S.*)*\r?\n?/gm;

/** Without the items whose paths the change does not touch. `try/catch` is no path. */
export function itemsInScope(path: string, text: string, isChanged: (globs: string[]) => boolean): string {
  return text.replace(SCOPED_ITEM, (item, list: string) => {
    const globs = itemsOf(list);
    const isScoped = globs.every((glob) => /^\*\.|\*\*|\/\*|^\/|\/$|\/.*\.\w+$/.test(glob));
    return !isScoped || isChanged(globs.map((glob) => globUnder(posix.dirname(path), glob))) ? item : '';
  });
}
