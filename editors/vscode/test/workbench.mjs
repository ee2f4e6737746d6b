// Starts code-server with the .vsix installed, on the working directory, and drives it in Chromium.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

/** Bounds every wait. It is long because only a failing test uses it up. */
const patience = 150_000;

const userSettings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.editor.enablePreview": false,
  "workbench.quickOpen.closeOnFocusLost": false, // panels and pages take the focus whenever they finish loading
  "breadcrumbs.enabled": false,
  "editor.fontSize": 13,
  "editor.occurrencesHighlight": "off",
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "files.autoSave": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "typescript.tsserver.useSyntaxServer": "always", // it starts in a fraction of the time
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
};

/** Polls until a check stops throwing, and returns its result. */
export async function eventually(check) {
  for (const deadline = Date.now() + patience; ; await sleep(200)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}

const tidy = (text) => text.replace(/\s+/g, " ").trim();

export class Workbench {
  /** `scratch` is a folder for the editor's own files. */
  constructor(scratch) {
    this.data = path.join(scratch, "data");
    this.flags = ["--user-data-dir", this.data, "--extensions-dir", path.join(scratch, "extensions")];
    this.options = { env: { ...process.env, EXTENSIONS_GALLERY: "{}" } };
  }

  async start(vsix) {
    mkdirSync(path.join(this.data, "User"), { recursive: true });
    writeFileSync(path.join(this.data, "User", "settings.json"), JSON.stringify(userSettings));
    await promisify(execFile)("code-server", [...this.flags, "--install-extension", vsix], this.options);
    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    this.server = spawn("code-server", [...this.flags, ...quiet, "--bind-addr", "127.0.0.1:0", "--auth", "none"], {
      ...this.options,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    process.once("exit", () => this.killServer()); // an interrupted test never gets to stop
    const address = await this.address();
    this.browser = await chromium.launch({
      executablePath: process.env.XFILE_CHROMIUM,
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1500, height: 800 }, locale: "en-US" });
    this.page.setDefaultTimeout(patience);
    await this.page.goto(`${address}?folder=${encodeURIComponent(process.cwd())}`);
  }

  async address() {
    let said = "";
    for await (const line of createInterface(this.server.stdout)) {
      const address = /listening on (http:\S+)/.exec(line)?.[1];
      if (address) {
        this.server.stdout.resume();
        return address;
      }
      said += `${line}\n`;
    }
    throw new Error(`code-server did not start:\n${said}`);
  }

  async stop() {
    await this.browser?.close();
    if (this.killServer()) {
      await once(this.server, "exit");
    }
  }

  /** Ends its whole group, with the extension host, and reports whether it still ran. */
  killServer() {
    return this.server?.exitCode === null && this.server.signalCode === null && process.kill(-this.server.pid, "SIGKILL");
  }

  /** Types in the quick input, and picks the entry that has a label. */
  async pick(typed, label) {
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.entry(label).click();
  }

  entry(label) {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first();
  }

  async quickOpen(typed, label) {
    // The key can be lost to a page that is loading, and a list does not gain the entries that come later.
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(typed, { timeout: 5000 });
      await this.entry(label).waitFor({ timeout: 10_000 });
    });
    await this.entry(label).click();
  }

  async run(command) {
    await this.quickOpen(`>${command}`, command);
  }

  /** Opens a file with the cursor at a line and column. */
  async open(file, line = 1, column = 1) {
    await this.quickOpen(`${file}:${line}:${column}`, path.basename(file));
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${file}"]`).waitFor();
    await this.page.locator(".statusbar-item", { hasText: `Ln ${line}, Col ${column}` }).waitFor();
  }

  /** Returns the text of the hover at the cursor, once it matches all the patterns. */
  async hover(...patterns) {
    return eventually(async () => {
      for (const key of ["Escape", "Control+K", "Control+I"]) {
        await this.page.keyboard.press(key);
      }
      const hover = this.page.locator(".monaco-editor .monaco-hover:not(.hidden)", { hasText: patterns[0] });
      await hover.waitFor({ timeout: 3000 });
      const text = tidy(await hover.innerText());
      for (const pattern of patterns) {
        assert.match(text, pattern);
      }
      return text;
    });
  }

  lens(title) {
    return this.page.locator(".codelens-decoration a:visible", { hasText: title });
  }

  /** The rows of the view that has a title. */
  rows(title) {
    return this.page.locator(".sidebar .pane", { has: this.page.locator(".pane-header", { hasText: title }) }).locator(".monaco-list-row");
  }

  async expectRows(title, expected) {
    // The list reuses its elements, so their order in the document says nothing.
    const inOrder = (rows) =>
      rows
        .sort((a, b) => a.dataset.index - b.dataset.index)
        .map((row) => Array.from(row.querySelector(".monaco-icon-label-container").children, (part) => part.textContent).join(" ").trim());
    await eventually(async () => assert.deepEqual(await this.rows(title).evaluateAll(inOrder), expected));
  }

  /** Returns the text of each line of a file that has an underline of some severity. */
  async underlined(file, severity) {
    const lines = await this.page.locator(`.monaco-editor[data-uri$="/${file}"]`).evaluate((editor, selector) => {
      const tops = Array.from(editor.querySelectorAll(selector), (mark) => mark.parentElement.style.top);
      return Array.from(editor.querySelectorAll(".view-line"), (line) => (tops.includes(line.style.top) ? line.textContent : ""));
    }, `.squiggly-${severity}`);
    return lines.filter(Boolean).map(tidy);
  }

  get taskPage() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  get status() {
    return this.page.locator('.statusbar-item[id="xfile.xfile.status"]');
  }

  /** Saves a picture, if XFILE_SCREENSHOTS names a folder. */
  async screenshot(name) {
    if (process.env.XFILE_SCREENSHOTS) {
      await sleep(700); // for things to come to rest
      await this.page.screenshot({ path: path.join(process.env.XFILE_SCREENSHOTS, `${name}.png`) });
    }
  }
}
