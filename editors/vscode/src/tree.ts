import * as vscode from "vscode";
import { messageOf, type TaskAddress } from "./records";

export interface Row extends Omit<vscode.TreeItem, "checkboxState"> {
  children?: Row[];
  address?: TaskAddress;
}

export interface Content {
  rows: Row[];
  message?: string;
  description?: string;
}

/** A view that loads all its rows at once, while it is visible, and one load at a time. */
export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: vscode.TreeView<Row>;
  private content: Content = { rows: [] };
  private stale = false;
  private loading = false;

  constructor(
    private readonly id: string,
    private readonly load: () => Promise<Content>,
  ) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
    this.view.onDidChangeVisibility(() => this.catchUp());
  }

  refresh(): void {
    this.stale = true;
    void this.catchUp();
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return Object.assign(row.resourceUri ? new vscode.TreeItem(row.resourceUri) : new vscode.TreeItem(""), row);
  }

  getChildren(row?: Row): Row[] {
    return row ? (row.children ?? []) : this.content.rows;
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  private async catchUp(): Promise<void> {
    while (this.stale && this.view.visible && !this.loading) {
      this.stale = false;
      this.loading = true;
      const loaded = this.load().catch((error: unknown): Content => ({ rows: [], message: messageOf(error) }));
      this.show(await vscode.window.withProgress({ location: { viewId: this.id } }, () => loaded));
      this.loading = false;
    }
  }

  /** Drawing the same rows again would make a click on one of them miss. */
  private show(content: Content): void {
    if (JSON.stringify(content) !== JSON.stringify(this.content)) {
      this.content = content;
      this.view.message = content.message;
      this.view.description = content.description;
      this.changed.fire();
    }
  }
}
