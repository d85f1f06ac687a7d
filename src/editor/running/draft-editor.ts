import * as vscode from 'vscode';
import { plain } from '../plain-text';
import { codeColumn } from '../in-code/reveal';
import type { DraftedTest } from '../thread/protocol';
import { openTabs, SCRATCH_SCHEME, type ScratchFiles } from './scratch-files';

/** Shows a drafted test, to be read, edited and approved. Closing it says no. */
export class DraftEditor implements vscode.Disposable {
  private waiting?: { uri: vscode.Uri; command: string; document: vscode.TextDocument; approve: () => void };
  private readonly lenses = vscode.languages.registerCodeLensProvider(
    { scheme: SCRATCH_SCHEME },
    {
      provideCodeLenses: ({ uri }) =>
        uri.toString() === this.waiting?.uri.toString() ? lenses(this.waiting.command) : [],
    },
  );

  constructor(private readonly scratch: ScratchFiles) {}

  /** The test's text as the user approved it, or undefined. An approval counts from `onReady` on. */
  async ask(
    { path, content, command }: DraftedTest,
    signal: AbortSignal,
    onReady: () => void,
  ): Promise<string | undefined> {
    const uri = this.scratch.add(path, content);
    const tabs = (): vscode.Tab[] =>
      openTabs().filter(
        ({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString(),
      );
    const document = await vscode.workspace.openTextDocument(uri);
    let closing: vscode.Disposable | undefined;
    try {
      const isApproved = await new Promise<boolean>((resolve, reject) => {
        this.setWaiting({ uri, command, document, approve: () => resolve(true) });
        if (signal.aborted) return resolve(false);
        onReady();
        signal.addEventListener('abort', () => resolve(false));
        closing = vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
          if (closed.length > 0 && tabs().length === 0) resolve(false);
        });
        vscode.window
          .showTextDocument(document, { viewColumn: codeColumn(), preview: false })
          .then(undefined, reject);
      });
      return isApproved ? document.getText() : undefined;
    } finally {
      closing?.dispose();
      this.setWaiting(undefined);
      // Saved to memory, so that closing it asks nothing.
      if (document.isDirty) await document.save();
      await vscode.window.tabGroups.close(tabs());
      this.scratch.delete(uri);
    }
  }

  /** The waiting test, with the user's edits so far. */
  text(): string | undefined {
    return this.waiting?.document.getText();
  }

  approve(): void {
    this.waiting?.approve();
  }

  private setWaiting(waiting: DraftEditor['waiting']): void {
    this.waiting = waiting;
    void vscode.commands.executeCommand('setContext', 'reviewDeep.hasDraft', Boolean(waiting));
  }

  dispose(): void {
    this.lenses.dispose();
  }
}

function lenses(testCommand: string): vscode.CodeLens[] {
  return [
    { title: '$(play)\u00a0Run this test', tooltip: testCommand, command: 'reviewDeep.runDraftedTest' },
    { title: plain(testCommand), tooltip: 'Change the command', command: 'reviewDeep.setTestCommand' },
  ].map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command));
}
