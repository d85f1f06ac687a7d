import { posix } from 'node:path';
import * as vscode from 'vscode';

export const SCRATCH_SCHEME = 'review-deep-scratch';

interface ScratchFile {
  content: Uint8Array;
  mtime: number;
  permissions?: vscode.FilePermission;
}

/** Files that exist only in memory, so that a draft or a preview has its real name and leaves nothing on disk. */
export class ScratchFiles implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly files = new Map<string, ScratchFile>();
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private readonly registration = vscode.workspace.registerFileSystemProvider(SCRATCH_SCHEME, this, {
    isCaseSensitive: true,
  });
  private made = 0;

  add(path: string, text: string, permissions?: vscode.FilePermission): vscode.Uri {
    const uri = vscode.Uri.from({
      scheme: SCRATCH_SCHEME,
      path: posix.join('/', path),
      query: String(++this.made),
    });
    this.files.set(uri.toString(), { content: Buffer.from(text), mtime: Date.now(), permissions });
    return uri;
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { content, mtime, permissions } = this.fileAt(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime, size: content.length, permissions };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.fileAt(uri).content;
  }

  writeFile(uri: vscode.Uri, content: Uint8Array): void {
    Object.assign(this.fileAt(uri), { content, mtime: Date.now() });
  }

  delete(uri: vscode.Uri): void {
    this.files.delete(uri.toString());
  }

  readDirectory(): [] {
    return [];
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  createDirectory(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  rename(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  private fileAt(uri: vscode.Uri): ScratchFile {
    const file = this.files.get(uri.toString());
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    return file;
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }
}

export function openTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}
