import * as vscode from 'vscode';
import { REDACTED } from '../base/text';
import { isNotebook } from '../change/file-kinds';
import { cellsOf } from '../change/notebook';
import type { LineEdit } from './in-code/follower';
import { pathInRepository } from './paths';

export function linesOf(document: vscode.TextDocument): string[] {
  return linesIn(document.uri, document.getText());
}

/** A notebook's file is read as its review read it. A cell's address ends in `.ipynb` too. */
function linesIn({ scheme, path }: vscode.Uri, text: string): string[] {
  const lines = text.split(/\r?\n/);
  return (scheme === 'file' && isNotebook(path) && cellsOf(lines)) || lines;
}

export function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    (document) => !document.isClosed && document.uri.toString() === uri.toString(),
  );
}

/** Unsaved edits included. No lines when the file is gone. Opening a document wakes other extensions, so only other encodings do. */
export async function presentLines(uri: vscode.Uri): Promise<string[]> {
  try {
    const text = openDocument(uri) ? '' : new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
    const document = text.includes('\ufffd')
      ? await vscode.workspace.openTextDocument(uri)
      : openDocument(uri);
    return document ? linesOf(document) : linesIn(uri, text);
  } catch {
    return [];
  }
}

export function lineEdit({ range: { start, end }, text }: vscode.TextDocumentContentChangeEvent): LineEdit {
  const added = text.split('\n').length - 1 - (end.line - start.line);
  // Whole lines put in or taken out leave the line below as it is.
  const isAbove = start.character === 0 && end.character === 0 && (text === '' || text.endsWith('\n'));
  return { start: start.line + 1, end: end.line + (isAbove ? 0 : 1), added };
}

/** The excerpt within some lines; failing that, those lines without their indentation. */
export function rangeIn(lines: string[], line: number, size: number, excerpt: string): vscode.Range {
  const text = lines.slice(line - 1, line - 1 + size).join('\n');
  const quote = REDACTED.test(excerpt) ? '' : excerpt.trim().replaceAll('\r\n', '\n');
  const at = quote ? text.indexOf(quote) : -1;
  const offsets =
    at >= 0 ? [at, at + quote.length] : [text.length - text.trimStart().length, text.trimEnd().length];
  const [start, end] = offsets.map((offset) => {
    const before = text.slice(0, offset).split('\n');
    return new vscode.Position(line - 2 + before.length, before.at(-1)?.length ?? 0);
  });
  return new vscode.Range(start as vscode.Position, end as vscode.Position);
}

/** Undefined unless the file exists in the repository. */
export function workingUri(root: vscode.Uri, file: string): vscode.Uri | undefined {
  const path = pathInRepository(root.fsPath, file);
  return path ? vscode.Uri.file(path) : undefined;
}

export function watchDisk(
  pattern: vscode.GlobPattern,
  changed: (uri: vscode.Uri) => unknown,
): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) event(changed);
  return watcher;
}
