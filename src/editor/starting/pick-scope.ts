import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Scope } from '../../change/scope';
import { gitRepositoryAt } from '../git-extension';
import { loadEngine } from '../load-engine';
import { repositoryName } from '../repositories';
import { askFor, chooseFrom } from '../prompts';

interface ScopeItem extends vscode.QuickPickItem {
  /** Its code need not be in the working tree, so it is not offered for fixing. */
  isElsewhere?: true;
  ask: (root: vscode.Uri) => Promise<Scope | undefined> | Scope;
}

const SCOPES: ScopeItem[] = [
  { label: 'Staged changes', description: 'what the next commit holds', ask: () => ({ kind: 'staged' }) },
  {
    label: 'Uncommitted changes',
    description: 'staged, unstaged and untracked',
    ask: () => ({ kind: 'uncommitted' }),
  },
  {
    label: 'Since the last review',
    description: 'only what changed; open Blocks are kept',
    ask: () => ({ kind: 'since-last' }),
  },
  {
    label: 'This branch…',
    description: 'its commits, against a base',
    ask: (root) => askBase('branch', root),
  },
  {
    label: 'Unstaged changes',
    description: 'edits and new files that are not staged',
    ask: () => ({ kind: 'working' }),
  },
  {
    label: 'This branch, with uncommitted work…',
    description: 'all that differs from a base',
    ask: (root) => askBase('all', root),
  },
  { label: 'A commit…', ask: askCommit, isElsewhere: true },
  { label: 'A range of commits…', description: 'A..B or A...B', ask: askRange, isElsewhere: true },
  {
    label: 'A pull request…',
    description: 'by number, through the GitHub CLI',
    ask: askPullRequest,
    isElsewhere: true,
  },
  { label: 'Files…', description: 'their changes, or their whole text', ask: askFiles },
  { label: 'A patch file…', ask: askPatchFile, isElsewhere: true },
  {
    label: 'A patch on the clipboard',
    isElsewhere: true,
    ask: async () => ({ kind: 'patch', name: 'the clipboard', text: await vscode.env.clipboard.readText() }),
  },
];

/** The first ones are all that most people need. */
const COMMON_SCOPES = 4;
const RECENT_COMMITS = 100;

export async function pickScope(root: vscode.Uri, toFix = false): Promise<Scope | undefined> {
  const offered = SCOPES.filter(({ isElsewhere }) => !(toFix && isElsewhere));
  const more = { label: 'More', kind: vscode.QuickPickItemKind.Separator } as ScopeItem;
  const items = offered.toSpliced(COMMON_SCOPES, 0, more);
  const title = `What to review${toFix ? ' and fix' : ''} in ${repositoryName(root)}`;
  return (await chooseFrom(items, { title, matchOnDescription: true }))?.ask(root);
}

async function askBase(kind: 'branch' | 'all', root: vscode.Uri): Promise<Scope | undefined> {
  const repository = await gitRepositoryAt(root);
  const branches = (await repository?.getBranches({ remote: true, sort: 'committerdate' })) ?? [];
  const isOther = (name: string): boolean => name !== repository?.state.HEAD?.name && !name.endsWith('/HEAD');
  const items = [
    { label: "The remote's default branch", base: undefined },
    ...branches.flatMap(({ name }) => (name && isOther(name) ? [{ label: name, base: name }] : [])),
  ];
  const item = await chooseFrom(items, { title: 'Compare with' });
  return item && { kind, base: item.base };
}

async function askCommit(root: vscode.Uri): Promise<Scope | undefined> {
  const commits =
    (await (await gitRepositoryAt(root))?.log({ maxEntries: RECENT_COMMITS }).catch(() => [])) ?? [];
  const items = [
    ...commits.map(({ hash, message }) => ({
      label: withoutIcons(message.split('\n')[0] ?? ''),
      description: hash.slice(0, 8),
      hash,
    })),
    { label: 'Another commit…', alwaysShow: true, hash: undefined },
  ];
  const item = await chooseFrom(items, { title: 'Which commit', matchOnDescription: true });
  const rev =
    item &&
    (item.hash ?? (await askText('Which commit', 'An id, a tag or a name such as HEAD~2', /^(\S+)$/))?.[1]);
  return rev ? { kind: 'commit', rev } : undefined;
}

async function askRange(): Promise<Scope | undefined> {
  const [, from, dots, to] =
    (await askText(
      'Which commits',
      'Two commits, such as v1.2..HEAD or main...feature',
      /^(\S*?)(\.{2,3})(\S*)$/,
    )) ?? [];
  return dots
    ? { kind: 'range', from: from || 'HEAD', to: to || 'HEAD', mergeBase: dots === '...' }
    : undefined;
}

async function askPullRequest(): Promise<Scope | undefined> {
  const [, number] = (await askText('Which pull request', 'Its number, such as 128', /^#?([1-9]\d*)$/)) ?? [];
  return number ? { kind: 'pr', number: Number(number) } : undefined;
}

async function askFiles(root: vscode.Uri): Promise<Scope | undefined> {
  const files = await vscode.window.showOpenDialog({
    title: 'Files to review',
    defaultUri: root,
    canSelectMany: true,
    openLabel: 'Review',
  });
  return files && { kind: 'files', paths: files.map(({ fsPath }) => fsPath) };
}

async function askPatchFile(root: vscode.Uri): Promise<Scope | undefined> {
  const [file] =
    (await vscode.window.showOpenDialog({
      title: 'The patch to review',
      defaultUri: root,
      openLabel: 'Review',
    })) ?? [];
  if (!file) return undefined;
  const bytes = Buffer.from(await vscode.workspace.fs.readFile(file));
  return {
    kind: 'patch',
    name: basename(file.path),
    text: (await loadEngine()).decodeText(bytes) ?? bytes.toString(),
  };
}

async function askText(title: string, prompt: string, form: RegExp): Promise<RegExpExecArray | null> {
  const validateInput = (text: string): string | undefined => (form.test(text.trim()) ? undefined : prompt);
  const text = await askFor({ title, prompt, validateInput });
  return text === undefined ? null : form.exec(text.trim());
}

/** A quick pick would draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
