import * as vscode from 'vscode';

// The part of the built-in Git extension's API that is used here.

export interface GitRepository {
  rootUri: vscode.Uri;
  inputBox: { value: string };
  state: { HEAD?: { name?: string }; onDidChange: vscode.Event<void> };
  getBranches(query: { remote: boolean; sort: 'committerdate' }): Promise<{ name?: string }[]>;
  log(options: { maxEntries: number }): Promise<{ hash: string; message: string }[]>;
}

export interface GitApi {
  state: 'uninitialized' | 'initialized';
  onDidChangeState: vscode.Event<unknown>;
  onDidOpenRepository: vscode.Event<GitRepository>;
  git: { path: string };
  repositories: GitRepository[];
  getRepository(uri: vscode.Uri): GitRepository | null;
}

interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): GitApi;
}

/** Waits for the first scan for repositories. Undefined when the user has turned the extension off. */
export async function gitApi(): Promise<GitApi | undefined> {
  const extension = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  if (!extension?.enabled) return undefined;
  const api = extension.getAPI(1);
  if (api.state === 'uninitialized') {
    await new Promise((resolve) => {
      const listener = api.onDidChangeState(() => resolve(listener.dispose()));
    });
  }
  return api;
}

export async function gitPath(): Promise<string | undefined> {
  return (await gitApi())?.git.path;
}

export async function gitRepositoryAt(root: vscode.Uri): Promise<GitRepository | undefined> {
  return (await gitApi())?.repositories.find(({ rootUri }) => rootUri.toString() === root.toString());
}
