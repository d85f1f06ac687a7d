import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { defaultCacheDir } from '../base/locations';
import type { Budgets } from '../context/config';
import { TIERS, type Tier } from '../model/tiers';
import type { ReviewRequest } from '../review/request';

function configuration(root: vscode.Uri): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration('reviewDeep', root);
}

/** Undefined unless the user set it: a setting wins over the team's config, and a default must not. */
function chosen<T>(root: vscode.Uri, name: string): T | undefined {
  const settings = configuration(root);
  const levels = settings.inspect<T>(name);
  const value = levels?.workspaceFolderValue ?? levels?.workspaceValue ?? levels?.globalValue;
  if (value === undefined || value === '') return undefined;
  // An object comes as a proxy, which cannot be passed to the review's thread.
  return (JSON.parse(JSON.stringify(settings.get(name) ?? null)) as T | null) ?? undefined;
}

export function requestSettings(root: vscode.Uri): Omit<ReviewRequest, 'folder' | 'scope'> {
  const costUsd = chosen<number>(root, 'maxCost');
  const outputDir = chosen<string>(root, 'outputDir')?.replace(/^~(?=$|[\\/])/, homedir);
  return {
    mode: chosen(root, 'mode'),
    specialists: chosen(root, 'specialists'),
    thorough: chosen(root, 'thorough'),
    planStep: chosen(root, 'planStep'),
    modelOverrides: chosen(root, 'modelOverrides'),
    exclude: chosen(root, 'exclude'),
    nitThreshold: chosen(root, 'nitThreshold'),
    budgets: { ...chosen<Partial<Budgets>>(root, 'budgets'), ...(costUsd !== undefined && { costUsd }) },
    retryDelaySeconds: chosen(root, 'retryDelay'),
    outputDir: outputDir && resolve(root.fsPath, outputDir),
    cacheDir: configuration(root).get('cache') ? defaultCacheDir() : undefined,
  };
}

export function modelSettings(root: vscode.Uri): {
  baseUrl?: string;
  modelIds: Partial<Record<Tier, string>>;
} {
  const modelIds: Partial<Record<Tier, string>> = {};
  for (const tier of TIERS) {
    const id = chosen<string>(root, `models.${tier}`);
    if (id) modelIds[tier] = id;
  }
  return {
    baseUrl: chosen<string>(root, 'baseUrl') ?? (process.env.ANTHROPIC_BASE_URL || undefined),
    modelIds,
  };
}

export function providerSettings(): {
  provider: string;
  languageModel: string;
  localStyle?: { url: string; modelId: string };
} {
  const settings = vscode.workspace.getConfiguration('reviewDeep');
  const url = settings.get('localStyle.url', '');
  return {
    provider: settings.get('provider', 'anthropic'),
    languageModel: settings.get('languageModel', ''),
    localStyle: url ? { url, modelId: settings.get('localStyle.model', '') } : undefined,
  };
}

export function browserPath(): string | undefined {
  return (
    vscode.workspace
      .getConfiguration('reviewDeep')
      .get('browserPath', '')
      .replace(/^~(?=[\\/])/, homedir) || undefined
  );
}

export function whenToOpenReport(root: vscode.Uri): 'unlessPass' | 'always' | 'never' {
  return configuration(root).get('openReport', 'unlessPass');
}
