import { homedir } from "node:os";
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { chooseModes } from "./languages";
import { findProgram } from "./programs";
import { messageOf, type Results, type Status, type TaskAddress } from "./records";
import { StatusBar } from "./statusBar";

interface Changes {
  tasks: boolean;
  index: boolean;
}

/** Runs in place of one of the server's commands. `original` runs the server's. */
export type Replacement = (parameters: unknown[], original: (parameters: unknown[]) => Promise<unknown>) => Promise<unknown>;

/** The connection to xfile-lsp, which outlasts restarts. */
export class Server {
  readonly replacements = new Map<string, Replacement>();
  readonly log = vscode.window.createOutputChannel("xfile", { log: true });
  private readonly changed = new vscode.EventEmitter<Changes>();
  readonly onDidChange = this.changed.event;
  private readonly status = new StatusBar();
  /** Undefined if it failed to start. Restarts queue on it. */
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
  private modesSent = "";

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.log,
      this.changed,
      this.status,
      vscode.extensions.onDidChange(() => this.sendModes()),
      vscode.workspace.onDidChangeConfiguration(async (event) => {
        const needsRestart = event.affectsConfiguration("xfile.server") || event.affectsConfiguration("xfile.features");
        await (needsRestart ? this.restart() : this.sendModes());
      }),
    );
  }

  async restart(): Promise<void> {
    this.client = this.stop().then(() => this.start());
    await this.client;
    this.changed.fire({ tasks: true, index: true });
  }

  async stop(): Promise<void> {
    // One that has crashed refuses to stop, and needs no more.
    await (await this.client)?.dispose().catch(() => undefined);
  }

  /** Runs an operation on the project of a file or folder. */
  async call<Name extends keyof Results>(uri: string, operation: Name, parameters: object = {}): Promise<Results[Name]> {
    const client = await this.client;
    if (!client || client.state === State.Stopped) {
      throw new Error("xfile's server does not run. Click xfile in the status bar to start it.");
    }
    return client.sendRequest("xfile/call", { uri, operation, arguments: parameters });
  }

  /** Sets a task's status, and shows any warning, such as that its code has broken uses. */
  async moveTask({ uri, id }: TaskAddress, status: Status): Promise<void> {
    const task = await this.call(uri, "update_task", { task_id: id, status });
    for (const warning of task.warnings ?? []) {
      // A file's name could otherwise spell a link that runs a command.
      void vscode.window.showWarningMessage(`#${String(id)}: ${warning.replaceAll("](", "] (")}`);
    }
  }

  private async start(): Promise<LanguageClient | undefined> {
    const command = findProgram(this.context, "xfile-lsp");
    const client = this.createClient(command);
    try {
      await client.start();
      return client;
    } catch (error) {
      this.status.setState("stopped");
      this.log.error(`${command} did not start: ${messageOf(error)}`);
      void this.offerHelp();
      return undefined;
    }
  }

  private createClient(command: string): LanguageClient {
    const features = ["hover", "codeLens", "usedBy", "diagnostics", "breaks"];
    // Not in the workspace, where Windows would look first for a bare name.
    const client = new QuietClient("xfile", "xfile", { command, args: ["--stdio"], options: { cwd: homedir() } }, {
      documentSelector: [{ scheme: "file" }], // a task can be pinned to any file
      diagnosticCollectionName: "xfile",
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      initializationOptions: () => ({
        mode: this.takeModes(),
        features: Object.fromEntries(features.map((name) => [name, vscode.workspace.getConfiguration("xfile.features").get(name)])),
        ownViews: true,
      }),
      middleware: {
        executeCommand: (name, parameters, next) => {
          const original = async (others: unknown[]): Promise<unknown> => (await next(name, others)) as unknown;
          const replacement = this.replacements.get(name);
          return replacement ? replacement(parameters, original) : original(parameters);
        },
        // A click on a lens does not move the cursor, so "used by" must carry the place to peek at.
        provideCodeLenses: async (document, token, next) => {
          const lenses = await next(document, token);
          for (const { command, range } of lenses ?? []) {
            if (command?.command === "xfile.showUsers") {
              command.arguments?.push({ line: range.start.line, character: range.start.character });
            }
          }
          return lenses;
        },
        handleWorkDoneProgress: (token, progress, next) => {
          this.status.report(token, progress);
          if (progress.kind === "end") {
            next(token, progress); // so that the library forgets it
          }
        },
      },
    });
    client.onNotification("xfile/changed", (changes: Changes) => {
      this.changed.fire(changes);
    });
    client.onDidChangeState(({ newState }) => {
      this.status.setState(newState === State.Running ? "running" : newState === State.Starting ? "starting" : "stopped");
    });
    return client;
  }

  private async offerHelp(): Promise<void> {
    const choice = await vscode.window.showErrorMessage("xfile's server did not start. Check the setting xfile.server.path.", "Open Settings", "Show Log");
    if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "xfile.server.path");
    } else if (choice) {
      this.log.show();
    }
  }

  private takeModes(): object {
    const modes = chooseModes();
    this.modesSent = JSON.stringify(modes);
    this.status.setModes(modes);
    return modes;
  }

  private async sendModes(): Promise<void> {
    const client = await this.client;
    if (client?.isRunning() && JSON.stringify(chooseModes()) !== this.modesSent) {
      await client.sendNotification(DidChangeConfigurationNotification.type, { settings: { xfile: { mode: this.takeModes() } } });
    }
  }
}

/** Logs its errors without a pop-up for each: the status bar and one message of ours say enough. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
