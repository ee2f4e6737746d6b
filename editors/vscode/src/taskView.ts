import * as vscode from "vscode";
import { isOpen, messageOf, statusNames, type Status, type Task } from "./records";
import type { Server } from "./server";
import { Tree, type Content, type Row } from "./tree";

const pageSize = 100;

const icons: Partial<Record<Status, vscode.ThemeIcon>> = {
  in_progress: new vscode.ThemeIcon("play-circle", new vscode.ThemeColor("charts.blue")),
  in_review: new vscode.ThemeIcon("eye", new vscode.ThemeColor("charts.purple")),
  blocked: new vscode.ThemeIcon("circle-slash", new vscode.ThemeColor("charts.red")),
  todo: new vscode.ThemeIcon("circle-large-outline"),
  done: new vscode.ThemeIcon("pass", new vscode.ThemeColor("charts.green")),
};

/** The tasks of each folder, grouped by status. */
export function registerTaskView(context: vscode.ExtensionContext, server: Server): void {
  const limits = new Map<string, number>();
  const tree = new Tree("xfile.tasks", load);
  context.subscriptions.push(
    tree,
    server.onDidChange(({ tasks }) => {
      if (tasks) {
        tree.refresh();
      }
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      tree.refresh();
    }),
    vscode.commands.registerCommand("xfile.task.showMore", (group: string, limit: number) => {
      limits.set(group, limit);
      tree.refresh();
    }),
  );

  async function load(): Promise<Content> {
    await vscode.commands.executeCommand("setContext", "xfile.hasNoTasks", false);
    const folders = vscode.workspace.workspaceFolders ?? [];
    const rows = folders.length === 1 && folders[0] ? await groupsOf(folders[0]) : await Promise.all(folders.map(folderRow));
    await vscode.commands.executeCommand("setContext", "xfile.hasNoTasks", rows.length === 0);
    return { rows };
  }

  /** A folder that fails says why, and leaves the others in sight. */
  async function folderRow(folder: vscode.WorkspaceFolder): Promise<Row> {
    const row = { id: folder.uri.toString(), label: folder.name };
    try {
      const children = await groupsOf(folder);
      return { ...row, description: children.length ? "" : "no tasks", children, collapsibleState: vscode.TreeItemCollapsibleState.Expanded };
    } catch (error) {
      return { ...row, description: messageOf(error) };
    }
  }

  async function groupsOf(folder: vscode.WorkspaceFolder): Promise<Row[]> {
    const groups = await Promise.all((Object.keys(statusNames) as Status[]).map((status) => statusRow(folder.uri.toString(), status)));
    return groups.filter((group) => group.children?.length);
  }

  async function statusRow(uri: string, status: Status): Promise<Row> {
    const id = `${uri} ${status}`;
    const limit = limits.get(id) ?? pageSize;
    const page = await server.call(uri, "browse_tasks", { statuses: [status], limit, mode: "details", sort_by: isOpen(status) ? "priority" : "updated_at" });
    const children = page.items.map((task) => taskRow(id, uri, task));
    if (page.total_count > children.length) {
      children.push({
        id: `${id} more`,
        label: `${page.total_count - children.length} more…`,
        command: { title: "Show More", command: "xfile.task.showMore", arguments: [id, 5 * limit] },
      });
    }
    const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    return { id, label: statusNames[status], description: String(page.total_count), children, collapsibleState: isOpen(status) ? Expanded : Collapsed };
  }
}

function taskRow(group: string, uri: string, task: Task): Row {
  const address = { uri, id: task.id };
  const notes = [task.priority === "high" && "high", task.waiting_count && "waiting", task.assignee, task.blocker_reason];
  const isReady = isOpen(task.status) && !task.waiting_count;
  return {
    id: `${group} ${task.id}`,
    address,
    label: `#${task.id} ${task.title}`,
    description: notes.filter(Boolean).join(" · "),
    tooltip: [task.title, task.description?.slice(0, 500)].filter(Boolean).join("\n\n"),
    iconPath: icons[task.status] ?? new vscode.ThemeIcon("close"),
    contextValue: ["task", isReady && task.status !== "in_progress" && "startable", isReady && "finishable"].filter(Boolean).join(" "),
    command: { title: "Go to Code", command: "xfile.task.reveal", arguments: [address] },
  };
}
