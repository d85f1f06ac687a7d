import * as vscode from 'vscode';

/** The editor's own models. A fork of VS Code may lack the API, or throw from it. */
export async function chatModels(): Promise<vscode.LanguageModelChat[]> {
  try {
    return await vscode.lm.selectChatModels();
  } catch {
    return [];
  }
}

export function idOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}
