import * as vscode from 'vscode';
import { plain } from '../plain-text';
import { repositoryName } from '../repositories';
import { guessTestCommand } from './guess-test-command';

/** Each repository's test command. It is kept outside the repository, which cannot forge it. */
export class TestCommands {
  constructor(private readonly memory: vscode.Memento) {}

  of(root: vscode.Uri): string | undefined {
    return this.memory.get(keyOf(root));
  }

  async ask(root: vscode.Uri, findingFile?: string): Promise<string | undefined> {
    const answer = await vscode.window.showInputBox({
      title: 'The command that runs one test file',
      value: this.of(root) ?? (await guessTestCommand(root.fsPath, findingFile)),
      placeHolder: 'For example: npx jest {file}',
      prompt: `{file}, {dir} and {name} stand for the test's path, folder and bare name. It is remembered for ${plain(repositoryName(root))}.`,
      validateInput: (text) => (text.trim() ? undefined : 'Give a command, such as: npx jest {file}'),
      ignoreFocusOut: true,
    });
    const command = answer?.trim();
    if (command) await this.memory.update(keyOf(root), command);
    return command;
  }
}

function keyOf(root: vscode.Uri): string {
  return `testCommand:${root.toString()}`;
}
