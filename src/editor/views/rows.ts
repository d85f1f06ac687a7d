import * as vscode from 'vscode';

export interface Row extends vscode.TreeItem {
  children?: Row[];
}

export function group(row: Row, children: Row[], isOpen: boolean): Row {
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  return { ...row, children, collapsibleState: isOpen ? Expanded : Collapsed };
}

/** A view whose rows are made whole, and only while it is in sight. */
export class RowsView implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly view: vscode.TreeView<Row>;

  constructor(id: string, rows: () => Row[] | Promise<Row[]>) {
    this.view = vscode.window.createTreeView<Row>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (row) => row,
        getChildren: (row) => (row ? row.children : rows()),
      },
    });
  }

  refresh(): void {
    this.changed.fire();
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

export function reportCommand(rootUri: vscode.Uri): vscode.Command {
  return { title: 'Open audit report', command: 'reviewDeep.openReport', arguments: [{ rootUri }] };
}
