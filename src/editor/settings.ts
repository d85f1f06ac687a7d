import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { defaultCacheDir } from '../base/locations';
import type { Scope } from '../change/scope';
import type { ReviewRequest } from '../review';
import type { Given } from '../settings/setting';
import type { SETTINGS } from '../settings/table';
import { loadEngine } from './load-engine';

// The table of settings needs zod, so only its types are imported here. The editor has the defaults from the manifest.
type Values = Required<Given<typeof SETTINGS>>;

export function setting<Name extends keyof Values>(name: Name, root?: vscode.Uri): Values[Name] {
  return vscode.workspace.getConfiguration('reviewDeep', root).get(name) as Values[Name];
}

/** Undefined unless the user set it: a setting wins over the team's config, and a default must not. */
export function chosen<Name extends keyof Values>(name: Name, root?: vscode.Uri): Values[Name] | undefined {
  const levels = vscode.workspace.getConfiguration('reviewDeep', root).inspect(name);
  const value = levels?.workspaceFolderValue ?? levels?.workspaceValue ?? levels?.globalValue;
  if (value === undefined || value === '') return undefined;
  // An object comes as a proxy, which cannot be passed to the review's thread.
  return (JSON.parse(JSON.stringify(setting(name, root) ?? null)) as Values[Name] | null) ?? undefined;
}

/** One of the settings that a provider declares. */
export function providerOption(name: string): string | undefined {
  return vscode.workspace.getConfiguration('reviewDeep').get<string>(name)?.trim() || undefined;
}

/** Writes a user's setting. An empty value removes it. */
export async function saveSetting(name: string, value: string | number): Promise<void> {
  await vscode.workspace.getConfiguration('reviewDeep').update(name, value || undefined, true);
}

export async function configuredRequest(root: vscode.Uri, scope: Scope): Promise<ReviewRequest> {
  const request = (await loadEngine()).requestFrom({ folder: root.fsPath, scope }, (name, { editor }) =>
    editor ? chosen(name as keyof Values, root) : undefined,
  );
  const cacheDir = setting('cache', root) ? defaultCacheDir() : undefined;
  return { ...request, environment: { ...request.environment, cacheDir, outputDir: outputDir(root) } };
}

export function outputDir(root: vscode.Uri): string | undefined {
  const folder = fromHome(chosen('outputDir', root));
  return folder && resolve(root.fsPath, folder);
}

export function browserPath(): string | undefined {
  return fromHome(chosen('browserPath'));
}

function fromHome(path?: string): string | undefined {
  return path?.replace(/^~(?=$|[\\/])/, homedir);
}
