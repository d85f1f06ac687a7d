import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { reviewError } from '../base/errors';
import type { Scope } from '../change/scope';
import { gitApi, gitPath } from './git-extension';
import { loadEngine } from './load-engine';
import { innermost } from './paths';
import { chooseFrom } from './prompts';

export function repositoryName(root: vscode.Uri): string {
  return basename(root.fsPath);
}

/** The file in the active editor. The staged side of a diff has the `git` scheme and the file's path. */
function activePath(): string | undefined {
  const uri = editorInUse()?.document.uri;
  return uri && ['file', 'git'].includes(uri.scheme) ? uri.fsPath : undefined;
}

/** The active editor's repository, else the only one, else the user's choice. */
export async function chooseAmong(roots: vscode.Uri[], placeHolder: string): Promise<vscode.Uri | undefined> {
  const active = innermost(roots, activePath());
  if (active || roots.length <= 1) return active ?? roots[0];
  const items = roots.map((root) => ({ label: repositoryName(root), description: root.fsPath, root }));
  return (await chooseFrom(items, { placeHolder, matchOnDescription: true }))?.root;
}

export async function openRepositories(): Promise<vscode.Uri[]> {
  const known = (await gitApi())?.repositories.map(({ rootUri }) => rootUri) ?? [];
  return known.length > 0 ? known : askGitForRoots();
}

/** With a scope, the user is not asked to choose among repositories that have no such change. */
export async function chooseRepository(scope?: Scope): Promise<vscode.Uri | undefined> {
  const open = await openRepositories();
  const roots = [...open, ...(await nestedRoot(open))];
  const isInDoubt = scope && roots.length > 1 && !innermost(roots, activePath());
  const changed = isInDoubt ? await withChanges(roots, scope) : [];
  return chooseAmong(changed.length > 0 ? changed : roots, 'Choose the repository to review');
}

async function withChanges(roots: vscode.Uri[], scope: Scope): Promise<vscode.Uri[]> {
  const [{ isEmpty }, git] = await Promise.all([loadEngine(), gitPath()]);
  const empty = await Promise.all(roots.map((root) => isEmpty(root.fsPath, scope, git).catch(() => false)));
  return roots.filter((_, i) => !empty[i]);
}

/** The active editor's repository, else the first. It asks nothing. */
export async function activeRepository(): Promise<vscode.Uri | undefined> {
  const roots = await openRepositories().catch(() => []);
  return innermost(roots, activePath()) ?? roots[0];
}

/** The active file's repository, if it lies in one of these. The Git extension opens a submodule late, or never. */
async function nestedRoot(roots: vscode.Uri[]): Promise<vscode.Uri[]> {
  const path = activePath();
  const outer = innermost(roots, path);
  if (!path || !outer) return [];
  const [{ findRepository }, git] = await Promise.all([loadEngine(), gitPath()]);
  const found = await findRepository(dirname(path), git).catch(() => undefined);
  const root = found && vscode.Uri.file(found.root);
  return root && root.fsPath.length > outer.fsPath.length ? [root] : [];
}

/** For when the Git extension is off, or has not opened a repository above the workspace. */
async function askGitForRoots(): Promise<vscode.Uri[]> {
  const path = activePath();
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  if (path) folders.push(dirname(path));
  if (folders.length === 0) throw reviewError('not_a_repository', 'This window');

  const [{ findRepository }, git] = await Promise.all([loadEngine(), gitPath()]);
  const results = await Promise.allSettled(folders.map((folder) => findRepository(folder, git)));
  const roots = new Set(
    results.flatMap((result) => (result.status === 'fulfilled' ? result.value.root : [])),
  );
  if (roots.size === 0 && results[0]?.status === 'rejected') throw results[0].reason;
  return [...roots].map((root) => vscode.Uri.file(root));
}

/** While the report has the focus, no editor is active. The file beside it is still the one being worked on. */
function editorInUse(): vscode.TextEditor | undefined {
  const files = vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme === 'file');
  return vscode.window.activeTextEditor ?? (files.length === 1 ? files[0] : undefined);
}
