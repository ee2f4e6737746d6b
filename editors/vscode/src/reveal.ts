import * as vscode from "vscode";

/** Opens a file at a line, from 1, in a group that already shows code. */
export async function reveal(uri: string, line: number): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  const row = document.lineAt(Math.min(Math.max(line, 1), document.lineCount) - 1);
  const start = new vscode.Position(row.lineNumber, row.firstNonWhitespaceCharacterIndex);
  const editor = vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn);
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(start, start), viewColumn: editor?.viewColumn });
}
