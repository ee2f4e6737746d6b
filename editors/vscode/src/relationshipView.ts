import path from "node:path";
import * as vscode from "vscode";
import { isSource } from "./languages";
import type { Relationship } from "./records";
import { reveal } from "./reveal";
import type { Server } from "./server";
import { Tree, type Content, type Row } from "./tree";

/** With more files than this on one side, they start collapsed. */
const mostExpanded = 8;

interface Kind {
  icon: string;
  active: string;
  passive: string;
}

const kinds: Record<string, Kind> = {
  call: { icon: "symbol-method", active: "calls", passive: "called" },
  inheritance: { icon: "symbol-class", active: "extends", passive: "extended" },
  override: { icon: "symbol-interface", active: "overrides", passive: "overridden" },
  import: { icon: "symbol-namespace", active: "imports", passive: "imported" },
};
const otherKind: Kind = { icon: "symbol-variable", active: "uses", passive: "" };

/** What the current file uses, and what uses it. */
export function registerRelationshipView(context: vscode.ExtensionContext, server: Server): void {
  let current = vscode.window.activeTextEditor?.document;
  const tree = new Tree("xfile.relationships", () => load(server, current));
  const follow = (): void => {
    // The focus may have gone to a task or the log, with the file still in sight.
    const inSight = vscode.window.visibleTextEditors.filter(({ viewColumn }) => viewColumn).map(({ document }) => document);
    const next = [vscode.window.activeTextEditor?.document, current, ...inSight].find((document) => document && inSight.includes(document));
    if (next !== current) {
      current = next;
      tree.refresh();
    }
  };
  context.subscriptions.push(
    tree,
    vscode.window.onDidChangeActiveTextEditor(follow),
    vscode.window.onDidChangeVisibleTextEditors(follow),
    server.onDidChange(({ index }) => {
      if (index) {
        tree.refresh();
      }
    }),
    vscode.commands.registerCommand("xfile.reveal", reveal),
  );
}

async function load(server: Server, document?: vscode.TextDocument): Promise<Content> {
  if (!document || !isSource(document)) {
    return { rows: [], message: "Open a Python, TypeScript, JavaScript or Go file to see what it uses and what uses it." };
  }
  const uri = document.uri.toString();
  const found = await server.call(uri, "query_relationships");
  const unseen = (found.unseen ?? []).map(({ at, message }) => `Unseen: ${at}: ${message}`);
  return {
    description: path.basename(document.fileName),
    message: [...(found.notes ?? []), ...unseen].join("\n") || undefined,
    rows: [
      side(uri, "Uses", found.uses, (use, kind) => [use.symbol ?? "the module", kind.passive]),
      side(uri, "Used by", found.used_by, (use, kind) => [use.symbol ?? `line ${use.line}`, `${kind.active} ${use.via ?? "this file"}`]),
    ],
  };
}

type Wording = (use: Relationship, kind: Kind) => [label: string, description: string];

function side(current: string, label: string, all: Relationship[] = [], wording: Wording): Row {
  const byFile = new Map<string, Relationship[]>();
  for (const use of all.filter(({ uri }) => vscode.Uri.parse(uri).toString() !== current)) {
    byFile.set(use.uri, [...(byFile.get(use.uri) ?? []), use]);
  }
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const children = [...byFile].map(([uri, uses]): Row => {
    const folder = path.posix.dirname(uses[0]?.path ?? "");
    return {
      id: `${current} ${label} ${uri}`,
      resourceUri: vscode.Uri.parse(uri),
      iconPath: vscode.ThemeIcon.File,
      description: [folder !== "." && folder, uses[0]?.test && "test"].filter(Boolean).join(" · "),
      collapsibleState: byFile.size > mostExpanded ? Collapsed : Expanded,
      children: withoutIdleImports(uses).map((use) => useRow(use, wording)),
    };
  });
  const description = byFile.size ? `${byFile.size} ${byFile.size > 1 ? "files" : "file"}` : "no other file";
  return { id: `${current} ${label} ${byFile.size > 0}`, label, description, children, collapsibleState: byFile.size ? Expanded : None };
}

/** An import says nothing new beside a real use of the same name. */
function withoutIdleImports(uses: Relationship[]): Relationship[] {
  const nameOf = (use: Relationship) => use.via ?? use.symbol;
  const used = new Set(uses.filter(({ type }) => type !== "import").map(nameOf));
  return uses.filter((use) => use.type !== "import" || used.size === 0 || (nameOf(use) !== undefined && !used.has(nameOf(use))));
}

function useRow(use: Relationship, wording: Wording): Row {
  const kind = kinds[use.type] ?? otherKind;
  const [label, description] = wording(use, kind);
  return {
    label,
    description,
    tooltip: `${use.path}:${use.line}`,
    iconPath: new vscode.ThemeIcon(kind.icon),
    command: { title: "Go to Code", command: "xfile.reveal", arguments: [use.uri, use.line] },
  };
}
