import { parse } from "jsonc-parser";
import * as vscode from "vscode";
import { findProgram } from "./programs";

const ownList = ".vscode/mcp.json";

/** Offers VS Code's agents one MCP server for each folder, pinned to it. */
export function registerMcpServers(context: vscode.ExtensionContext): void {
  if (!("registerMcpServerDefinitionProvider" in vscode.lm)) {
    return; // some editors built on VS Code have their own agents
  }
  const changed = new vscode.EventEmitter<void>();
  const announce = () => {
    changed.fire();
  };
  const ownLists = vscode.workspace.createFileSystemWatcher(`**/${ownList}`);
  context.subscriptions.push(
    changed,
    ownLists,
    ownLists.onDidCreate(announce),
    ownLists.onDidChange(announce),
    ownLists.onDidDelete(announce),
    vscode.workspace.onDidChangeWorkspaceFolders(announce),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("xfile.mcp") || event.affectsConfiguration("xfile.server")) {
        announce();
      }
    }),
    vscode.lm.registerMcpServerDefinitionProvider("xfile", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => definitions(context),
    }),
  );
}

/** `xfile setup vscode` gives a folder one, and a second would list every tool twice. */
async function hasOwnServer(folder: vscode.WorkspaceFolder): Promise<boolean> {
  try {
    const content = await vscode.workspace.fs.readFile(vscode.Uri.joinPath(folder.uri, ownList));
    const list = parse(new TextDecoder().decode(content)) as { servers?: { xfile?: unknown } } | undefined;
    return Boolean(list?.servers?.xfile);
  } catch {
    return false;
  }
}

async function definitions(context: vscode.ExtensionContext): Promise<vscode.McpServerDefinition[]> {
  const settings = vscode.workspace.getConfiguration("xfile.mcp");
  const folders = settings.get("enabled") ? (vscode.workspace.workspaceFolders ?? []) : [];
  const served = await Promise.all(folders.map(hasOwnServer));
  const { version } = context.extension.packageJSON as { version: string };
  return folders.filter((_, i) => !served[i]).map((folder) => {
    const label = folders.length > 1 ? `xfile (${folder.name})` : "xfile";
    const flags = ["--root", folder.uri.fsPath, `--tools=${settings.get("tools", "code,tasks")}`];
    return new vscode.McpStdioServerDefinition(label, findProgram(context, "xfile-mcp"), flags, {}, version);
  });
}
