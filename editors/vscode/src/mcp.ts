import * as vscode from "vscode";
import { findProgram } from "./programs";

/** Offers VS Code's agents one MCP server for each folder, pinned to it. */
export function registerMcpServers(context: vscode.ExtensionContext): void {
  if (!("registerMcpServerDefinitionProvider" in vscode.lm)) {
    return; // some editors built on VS Code have their own agents
  }
  const changed = new vscode.EventEmitter<void>();
  context.subscriptions.push(
    changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      changed.fire();
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (["xfile.mcp", "xfile.server", "mcp"].some((section) => event.affectsConfiguration(section))) {
        changed.fire();
      }
    }),
    vscode.lm.registerMcpServerDefinitionProvider("xfile", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => definitions(context),
    }),
  );
}

/** `xfile setup vscode` puts one in .vscode/mcp.json, and a second would list every tool twice. */
function lacksOwnServer(folder: vscode.WorkspaceFolder): boolean {
  return !vscode.workspace.getConfiguration("mcp", folder).has("servers.xfile");
}

function definitions(context: vscode.ExtensionContext): vscode.McpServerDefinition[] {
  const settings = vscode.workspace.getConfiguration("xfile.mcp");
  const folders = settings.get("enabled") ? (vscode.workspace.workspaceFolders ?? []) : [];
  const { version } = context.extension.packageJSON as { version: string };
  return folders.filter(lacksOwnServer).map((folder) => {
    const label = folders.length > 1 ? `xfile (${folder.name})` : "xfile";
    const flags = ["--root", folder.uri.fsPath, `--tools=${settings.get("tools", "code,tasks")}`];
    return new vscode.McpStdioServerDefinition(label, findProgram(context, "xfile-mcp"), flags, {}, version);
  });
}
