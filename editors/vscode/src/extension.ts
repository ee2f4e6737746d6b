import type * as vscode from "vscode";
import { registerCommands } from "./commands";
import { registerMcpServers } from "./mcp";
import { registerRelationshipView } from "./relationshipView";
import { Server } from "./server";
import { registerTaskView } from "./taskView";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  void server.restart();
  registerCommands(context, server);
  registerTaskView(context, server);
  registerRelationshipView(context, server);
  registerMcpServers(context);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
