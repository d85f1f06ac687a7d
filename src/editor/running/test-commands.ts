import * as vscode from 'vscode';
import { plain } from '../plain-text';
import { repositoryName } from '../repositories';
import { askFor } from '../prompts';

/** Each repository's test command, where the user has set one. It is kept outside the repository, which cannot forge it. */
export class TestCommands {
  constructor(private readonly memory: vscode.Memento) {}

  of(root: vscode.Uri): string | undefined {
    return this.memory.get(keyOf(root));
  }

  /** Whether the user answered. `found` is the engine's command, which is not kept: another package may need another. */
  async ask(root: vscode.Uri, found?: string): Promise<boolean> {
    const before = this.of(root);
    const answer = await askFor({
      title: 'The command that runs one test file',
      value: before ?? found,
      placeHolder: 'For example: npx jest {file}',
      prompt: `{file}, {dir} and {name} stand for the test's path, folder and bare name, and {report} for a JUnit XML file. It is remembered for ${plain(repositoryName(root))}. Leave it empty to use the project's own runner.`,
    });
    const command = answer?.trim();
    if (command === undefined) return false;
    if (command !== (before ?? found)) await this.memory.update(keyOf(root), command || undefined);
    return true;
  }
}

function keyOf(root: vscode.Uri): string {
  return `testCommand:${root.toString()}`;
}
