import * as vscode from 'vscode';

const SECRET = 'anthropicApiKey';

export class ApiKey {
  private offered = false;

  constructor(private readonly secrets: vscode.SecretStorage) {}

  async read(): Promise<string | undefined> {
    return (await this.secrets.get(SECRET)) ?? (process.env.ANTHROPIC_API_KEY?.trim() || undefined);
  }

  async ask(): Promise<void> {
    const key = await vscode.window.showInputBox({
      title: 'Anthropic API key',
      prompt: "It is kept in the editor's secret storage, and sent only to the model endpoint.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        /^[!-~]+$/.test(text.trim()) ? undefined : 'Paste the whole key. It has no spaces in it.',
    });
    if (key === undefined) return;
    await this.secrets.store(SECRET, key.trim());
    void vscode.window.showInformationMessage('The API key is saved. The next review will use it.');
  }

  async clear(): Promise<void> {
    await this.secrets.delete(SECRET);
    const fallback = (await this.read()) ? ' Reviews will use ANTHROPIC_API_KEY from the environment.' : '';
    void vscode.window.showInformationMessage(`The saved API key is cleared.${fallback}`);
  }

  /** Once per window, and without holding up the review. */
  offer(): void {
    if (this.offered) return;
    this.offered = true;
    void vscode.window
      .showInformationMessage('No API key is set, so Review Deep runs only its local checks.', 'Set API key')
      .then((chosen) => chosen && vscode.commands.executeCommand('reviewDeep.setApiKey'));
  }
}
