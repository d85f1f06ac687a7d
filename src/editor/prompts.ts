import * as vscode from 'vscode';

// Prompts stay open when they lose the focus. After a click on a notification or in the report, the editor hands the
// focus back a moment later, which would close the prompt that the click has just opened.

export function chooseFrom<Item extends vscode.QuickPickItem>(
  items: Item[],
  options: vscode.QuickPickOptions,
): Thenable<Item | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true });
}

export function askFor(options: vscode.InputBoxOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({ ...options, ignoreFocusOut: true });
}
