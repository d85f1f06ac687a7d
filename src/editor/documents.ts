import * as vscode from 'vscode';
import { parsePlace } from '../base/place';
import type { LineEdit, Span } from './findings/locate';
import { pathInRepository } from './paths';

export function linesOf(document: vscode.TextDocument): string[] {
  return document.getText().split(/\r?\n/);
}

export function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    (document) => !document.isClosed && document.uri.toString() === uri.toString(),
  );
}

/** No lines when the file is gone. Opening a document wakes other extensions, so only other encodings do. */
export async function readLines(uri: vscode.Uri): Promise<string[]> {
  try {
    const text = new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
    return text.includes('\ufffd')
      ? linesOf(await vscode.workspace.openTextDocument(uri))
      : text.split(/\r?\n/);
  } catch {
    return [];
  }
}

export function lineEdit({ range, text }: vscode.TextDocumentContentChangeEvent): LineEdit {
  const [startLine, endLine] = [range.start.line, range.end.line];
  const addedLines = text.split('\n').length - 1 - (endLine - startLine);
  // Whole lines put in at the start of a line push it down and leave it as it is.
  const above = range.isEmpty && range.start.character === 0 && text.endsWith('\n');
  return above
    ? { startLine: startLine - 1, endLine: endLine - 1, addedLines }
    : { startLine, endLine, addedLines };
}

export function rangeOf({ startLine, startColumn, endLine, endColumn }: Span): vscode.Range {
  return new vscode.Range(startLine, startColumn, endLine, endColumn);
}

/** The start of a report's `path:line`. Undefined unless the file exists in the repository. */
export function locationOf(root: vscode.Uri, fileLine: string): vscode.Location | undefined {
  const { file, start } = parsePlace(fileLine);
  const path = pathInRepository(root.fsPath, file);
  if (!path) return undefined;
  return new vscode.Location(vscode.Uri.file(path), new vscode.Position(Math.max(0, start - 1), 0));
}
