import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";

/** The user's choice, or else the extension's own copy, or else a name to find on PATH. */
export function findProgram(context: vscode.ExtensionContext, name: "xfile-lsp" | "xfile-mcp"): string {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  const chosen = chosenServer();
  if (chosen) {
    return name === "xfile-lsp" ? chosen : path.join(path.dirname(chosen), file);
  }
  const bundled = context.asAbsolutePath(path.join("server", file));
  return existsSync(bundled) ? bundled : file;
}

/** VS Code hides a workspace's value until it is trusted, because package.json lists the setting as restricted. */
function chosenServer(): string {
  const setting: unknown = vscode.workspace.getConfiguration("xfile").get("server.path");
  const chosen = typeof setting === "string" ? setting.trim().replace(/^~(?=[/\\])/, () => homedir()) : "";
  if (path.basename(chosen) === chosen) {
    return chosen;
  }
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  return path.resolve(folder?.uri.fsPath ?? homedir(), chosen);
}
