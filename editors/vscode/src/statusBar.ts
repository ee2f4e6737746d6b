import * as vscode from "vscode";
import type { ProgressToken, WorkDoneProgressBegin, WorkDoneProgressEnd, WorkDoneProgressReport } from "vscode-languageclient/node";
import { languages, type Mode } from "./languages";

/** Shows whether the server runs, how far it has indexed, and the mode of each language. */
export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private readonly indexing = new Map<ProgressToken, string>();
  private state: "starting" | "running" | "stopped" = "starting";
  private modes: Record<string, Mode> = {};

  constructor() {
    this.item.name = "xfile";
    this.draw();
    this.item.show();
  }

  setState(state: StatusBar["state"]): void {
    this.state = state;
    this.indexing.clear();
    this.draw();
  }

  setModes(modes: Record<string, Mode>): void {
    this.modes = modes;
    this.draw();
  }

  report(token: ProgressToken, progress: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd): void {
    if (progress.kind === "end") {
      this.indexing.clear(); // also those of a process that died; any other comes back with its next report
    } else {
      this.indexing.set(token, `indexing ${progress.message ?? ""}`.trim());
    }
    this.draw();
  }

  dispose(): void {
    this.item.dispose();
  }

  private draw(): void {
    const stopped = this.state === "stopped";
    this.item.backgroundColor = stopped ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    this.item.command = stopped ? "xfile.restart" : "workbench.view.extension.xfile";
    if (stopped) {
      this.item.text = "$(error) xfile: stopped";
      this.item.tooltip = "xfile's server does not run. Click to start it.";
      return;
    }
    const busy = this.state === "starting" ? "starting" : [...this.indexing.values()].at(-1);
    this.item.text = busy ? `$(sync~spin) xfile: ${busy}` : "$(check) xfile";
    this.item.tooltip = Object.entries(languages)
      .map(([key, { name }]) => `${name}: ${this.modes[key] === "companion" ? "companion to its own server" : "full"}`)
      .join("\n");
  }
}
