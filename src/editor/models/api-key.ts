import * as vscode from 'vscode';
import type { ProviderName } from '../../model/providers/list';
import { askFor } from '../prompts';

/** The providers' keys, in the editor's secret storage. */
export class ApiKeys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async read(provider: ProviderName): Promise<string | undefined> {
    return this.secrets.get(nameOf(provider));
  }

  /** An empty key removes the saved one. */
  async save(provider: ProviderName, key: string): Promise<void> {
    await (key ? this.secrets.store(nameOf(provider), key) : this.secrets.delete(nameOf(provider)));
  }
}

const nameOf = (provider: ProviderName): string => `${provider}ApiKey`;

/** Undefined when the user backs out. `ifEmpty` says what an empty answer means, where one is allowed. */
export async function askForKey(title: string, ifEmpty?: string): Promise<string | undefined> {
  const key = await askFor({
    title,
    prompt: "It is kept in the editor's secret storage, and sent only to the model endpoint.",
    placeHolder: ifEmpty,
    password: true,
    validateInput: (text) =>
      /^[!-~]*$/.test(text.trim()) && (text.trim() || ifEmpty)
        ? undefined
        : 'Paste the whole key. It has no spaces in it.',
  });
  return key?.trim();
}
