import * as vscode from "vscode";
import { messageOf, type FromPage, type TaskAddress, type ToPage } from "./records";
import { reveal } from "./reveal";
import type { Server } from "./server";

/** The one tab that shows a task, beside the code. */
export class TaskPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private address?: TaskAddress;
  private loads = 0;
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly server: Server,
  ) {
    this.listener = server.onDidChange(() => this.answer({ kind: "ready" }));
  }

  async open(address: TaskAddress): Promise<void> {
    this.address = address;
    if (this.panel) {
      this.panel.reveal();
      await this.load();
    } else {
      this.panel = this.create(address); // its page asks for the task once it is ready
    }
  }

  dispose(): void {
    this.listener.dispose();
    this.panel?.dispose();
  }

  private create(address: TaskAddress): vscode.WebviewPanel {
    const out = vscode.Uri.joinPath(this.extension, "out");
    const panel = vscode.window.createWebviewPanel("xfile.task", `Task #${address.id}`, vscode.ViewColumn.Beside, {
      enableScripts: true,
      localResourceRoots: [out],
      retainContextWhenHidden: true, // for a comment that is half written
    });
    const { webview } = panel;
    const link = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(out, file)).toString();
    webview.onDidReceiveMessage((message: FromPage) => this.answer(message));
    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
        <link rel="stylesheet" href="${link("page.css")}">
        <body><script src="${link("page.js")}"></script></body>
      </html>`;
    panel.onDidDispose(() => {
      this.panel = this.address = undefined;
    });
    return panel;
  }

  private async answer(message: FromPage): Promise<void> {
    try {
      switch (message.kind) {
        case "ready":
          break;
        case "open":
          this.address = message.address;
          break;
        case "move":
          await this.server.moveTask(message.address, message.status);
          break;
        case "comment":
          await this.server.call(message.address.uri, "add_task_comment", { task_id: message.address.id, content: message.content });
          await this.post({ ...message, kind: "commented" });
          break;
        case "reveal":
          await reveal(message.link.uri ?? "", message.link.line);
          return;
      }
      await this.load();
    } catch (error) {
      await this.post({ kind: "problem", message: messageOf(error) });
    }
  }

  private async load(): Promise<void> {
    const { address } = this;
    if (!address) {
      return;
    }
    const turn = ++this.loads;
    const page = await this.server.call(address.uri, "describe_task", { task_id: address.id });
    if (turn === this.loads && this.panel) {
      this.panel.title = `Task #${address.id}`;
      await this.post({ kind: "task", address, page });
    }
  }

  private async post(message: ToPage): Promise<void> {
    await this.panel?.webview.postMessage(message);
  }
}
