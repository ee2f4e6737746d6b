import * as vscode from "vscode";
import type { Location, Position } from "vscode-languageclient/node";
import { messageOf, statusNames, type Status, type TaskAddress } from "./records";
import { reveal } from "./reveal";
import type { Server } from "./server";
import { TaskPanel } from "./taskPanel";
import type { Row } from "./tree";

/** Registers the extension's commands, and gives the server's lenses and actions a user interface. */
export function registerCommands(context: vscode.ExtensionContext, server: Server): void {
  const panel = new TaskPanel(context.extensionUri, server);
  context.subscriptions.push(panel);

  const register = (name: string, run: (...parameters: never[]) => unknown): void => {
    const reporting = async (...parameters: never[]) => {
      try {
        await run(...parameters);
      } catch (error) {
        void vscode.window.showErrorMessage(messageOf(error));
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`xfile.${name}`, reporting));
  };
  /** A row of the view passes itself. From the palette, the user picks a task. */
  const onTask = (statuses: Status[], run: (address: TaskAddress) => Promise<unknown>) => async (row?: Row) => {
    const address = row?.address ?? (await pickTask(server, (await pickFolder())?.uri.toString(), statuses));
    return address && run(address);
  };
  const moveTo = (status: Status) => (address: TaskAddress) => server.moveTask(address, status);
  const unstarted: Status[] = ["in_review", "blocked", "todo"];

  register("restart", () => server.restart());
  register("showLog", () => {
    server.log.show();
  });
  register("task.open", onTask([], (address) => panel.open(address)));
  register("task.start", onTask(unstarted, moveTo("in_progress")));
  register("task.finish", onTask(["in_progress", ...unstarted], moveTo("done")));
  register("task.createHere", createHere);
  register("task.create", async () => {
    const uri = (await pickFolder())?.uri.toString();
    const title = uri && (await askTitle("New task"));
    if (uri && title) {
      await panel.open({ uri, id: (await server.call(uri, "create_task", { title })).id });
    }
  });
  register("task.reveal", async (address: TaskAddress) => {
    const { links } = (await server.call(address.uri, "describe_task", { task_id: address.id })).current_task;
    const link = links?.find(({ state }) => state !== "lost");
    await (link?.uri ? reveal(link.uri, link.line) : panel.open(address));
  });

  server.replacements
    .set("xfile.openTask", ([uri, id]) => panel.open({ uri, id } as TaskAddress))
    .set("xfile.listTasks", async ([uri, ids]) => {
      const address = await pickTask(server, uri as string, [], ids as number[]);
      return address && panel.open(address);
    })
    .set("xfile.createTask", async ([uri, reference, suggestion], original) => {
      const title = await askTitle(`New task on ${String(reference)}`, String(suggestion));
      return title && original([uri, reference, title]);
    })
    .set("xfile.showUsers", async (parameters, original) => {
      const [uri, , at] = parameters as [string, string, Position];
      await peek(uri, at, (await original(parameters)) as Location[] | null);
    });
}

async function askTitle(title: string, value?: string): Promise<string | undefined> {
  const validateInput = (text: string) => (Array.from(text.trim()).length > 500 ? "A title has at most 500 characters." : undefined);
  return (await vscode.window.showInputBox({ title, value, placeHolder: "What is to be done?", ignoreFocusOut: true, validateInput }))?.trim();
}

/** The server's code action knows the declaration at the cursor, and any TODO comment. */
async function createHere(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const actions = editor
    ? await vscode.commands.executeCommand<vscode.CodeAction[]>("vscode.executeCodeActionProvider", editor.document.uri, editor.selection, "source.xfile")
    : [];
  const create = actions.find(({ command }) => command?.command === "xfile.createTask")?.command;
  if (!create) {
    throw new Error("To pin a task, put the cursor in a saved file of an open folder.");
  }
  await vscode.commands.executeCommand(create.command, ...(create.arguments as unknown[]));
}

async function pickFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    throw new Error("Tasks belong to a project. Open a folder first.");
  }
  return folders.length > 1 ? vscode.window.showWorkspaceFolderPick() : folders[0];
}

/** With no statuses it offers all. */
async function pickTask(server: Server, uri: string | undefined, statuses: Status[], ids?: number[]): Promise<TaskAddress | undefined> {
  if (!uri) {
    return undefined;
  }
  const { items } = await server.call(uri, "browse_tasks", { statuses, sort_by: "updated_at" });
  const choices = items
    .filter(({ id }) => ids?.includes(id) ?? true)
    .map(({ id, title, status }) => ({ id, label: `#${id} ${title.replaceAll("$(", "\\$(")}`, description: statusNames[status] }));
  const choice = await vscode.window.showQuickPick(choices, { placeHolder: choices.length ? "Pick a task" : "There is no such task", matchOnDescription: true });
  return choice && { uri, id: choice.id };
}

async function peek(from: string, at: Position, users: Location[] | null): Promise<void> {
  const position = ({ line, character }: Position) => new vscode.Position(line, character);
  const locations = (users ?? []).map(({ uri, range }) => new vscode.Location(vscode.Uri.parse(uri), new vscode.Range(position(range.start), position(range.end))));
  await vscode.commands.executeCommand("editor.action.showReferences", vscode.Uri.parse(from), position(at), locations);
}
