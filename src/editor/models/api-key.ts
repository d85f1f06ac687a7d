import * as vscode from 'vscode';

const SECRET = 'anthropicApiKey';

export class ApiKey {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async read(): Promise<string | undefined> {
    return (await this.secrets.get(SECRET)) ?? (process.env.ANTHROPIC_API_KEY?.trim() || undefined);
  }

  /** False when the user backs out. */
  async ask(): Promise<boolean> {
    const key = await vscode.window.showInputBox({
      title: 'Anthropic API key',
      prompt: "It is kept in the editor's secret storage, and sent only to the model endpoint.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        /^[!-~]+$/.test(text.trim()) ? undefined : 'Paste the whole key. It has no spaces in it.',
    });
    if (key === undefined) return false;
    await this.secrets.store(SECRET, key.trim());
    void vscode.window.showInformationMessage('The API key is saved. The next review will use it.');
    return true;
  }

  async clear(): Promise<void> {
    await this.secrets.delete(SECRET);
    const fallback = (await this.read()) ? ' Reviews will use ANTHROPIC_API_KEY from the environment.' : '';
    void vscode.window.showInformationMessage(`The saved API key is cleared.${fallback}`);
  }
}
