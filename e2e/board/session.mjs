// A browser on the board that e2e/board_unix_test.go has started, and an agent beside it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { chromium } from "playwright-core";

/** Bounds every wait. It is long because only a failing test uses it up. */
const patience = 90_000;

const viewport = { width: 1440, height: 800 };
const agent = new Client({ name: "agent", version: "1" });
const complaints = [];
let browser;
export let page;

before(async () => {
  await agent.connect(new StdioClientTransport({ command: "xfile-mcp", args: ["--root", ".", "--tools", "all"], env: process.env }));
  browser = await chromium.launch({
    executablePath: process.env.XFILE_CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  page = await browser.newPage({ viewport, locale: "en-GB" });
  page.setDefaultTimeout(patience);
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("console", (message) => message.type() === "error" && !message.text().startsWith("Failed to load resource") && complaints.push(message.text()));
  page.on("request", (request) => request.url().startsWith(new URL(process.env.XFILE_LINK).origin) || complaints.push(`fetched ${request.url()}`));
  await page.goto(process.env.XFILE_LINK);
});

after(async () => {
  await browser?.close();
  await agent.close();
});

let failed = false;
/** Each step builds on those before it, so the first failure ends the session. A script error or a breach of the content policy is one. */
export function step(name, run) {
  test(name, async (t) => {
    if (failed) {
      return t.skip("an earlier step failed");
    }
    try {
      await run();
      assert.deepEqual(complaints, []);
    } catch (error) {
      failed = true;
      await screenshots("failure");
      throw new Error(`${error.message}\n${complaints.join("\n")}\nThe page shows:\n${(await page.locator("body").innerText()).slice(0, 3000)}`, { cause: error });
    }
  });
}

export async function call(name, parameters) {
  const { content, isError } = await agent.callTool({ name, arguments: parameters }, undefined, { timeout: patience });
  assert.ok(!isError, content[0].text);
  return JSON.parse(content[0].text);
}

export const xfile = (words, options) => execFileSync("xfile", words, { encoding: "utf8", ...options });

export async function screenshots(name, height = viewport.height) {
  for (const colorScheme of process.env.XFILE_SCREENSHOTS ? ["dark", "light"] : []) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ ...viewport, height });
    await page.screenshot({ path: path.join(process.env.XFILE_SCREENSHOTS, `${name}-${colorScheme}.png`) });
    await page.setViewportSize(viewport);
  }
}

export const region = (name) => page.getByRole("region", { name, exact: true });
export const card = (id, within = page) => within.locator(`.card[data-id="${id}"]`);
export const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
export const sees = (text, within = page) => within.getByText(text).first().waitFor();
export const go = (name) => page.getByRole("navigation").getByRole("link", { name }).click();

/** Waits until the board has these cards and no others. */
export async function showsOnly(...ids) {
  await page.locator(`.card${ids.map((id) => `:not([data-id="${id}"])`).join("")}`).first().waitFor({ state: "detached" });
  for (const id of ids) {
    await card(id).waitFor();
  }
}

/** Fills the open dialog's fields, by the start of their labels. */
export async function fill(values) {
  for (const [label, value] of Object.entries(values)) {
    const control = page.getByRole("dialog").locator(".field").filter({ hasText: new RegExp(`^${label}`) }).locator("input, textarea, select");
    await (typeof value === "string" ? control.fill(value) : control.selectOption(value));
  }
}

export async function submit(action) {
  await press(action, page.getByRole("dialog"));
  await page.locator("dialog").waitFor({ state: "detached" });
}

export const task = (id) => call("get_task", { task_id: id });

export async function openTask(id) {
  await go("Board");
  await card(id).locator(".title").click();
  await page.getByRole("heading", { name: `#${id} ` }).waitFor();
}

export async function startAttempt(id, script) {
  writeFileSync(path.join(process.env.XFILE_HOME, `script${id}`), script);
  await press("Start an attempt");
  await fill({ Agent: { label: "script" } });
  await submit("Start");
}
