// One user's session, in order. e2e/vscode_test.go builds the .vsix and runs this in a copy of examples/chatbot.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Workbench, eventually } from "./workbench.mjs";

const { XFILE_VSIX: vsix, XFILE_MCP: mcp, XFILE_SCRATCH: scratch } = process.env;
const code = new Workbench(scratch);
const agent = new Client({ name: "agent", version: "1" });
const workspaceServerRan = path.join(scratch, "workspace-server-ran");
let page;

async function call(name, parameters) {
  const { content, isError } = await agent.callTool({ name, arguments: parameters });
  assert.ok(!isError, content[0].text);
  return JSON.parse(content[0].text);
}

let failed = false;
/** Each step builds on those before it, so the first failure ends the session. */
function step(name, run) {
  test(name, async () => {
    assert.ok(!failed, "an earlier step failed");
    try {
      await run();
    } catch (error) {
      failed = true;
      await code.screenshot("failure");
      throw new Error(`${error.message}\nThe window shows:\n${await page.locator("body").innerText()}`, { cause: error });
    }
  });
}

before(async () => {
  writeFileSync("names.ts", "export function shout(name: string) {\n  return name;\n}\n");
  writeFileSync("greet.ts", 'import { shout } from "./names";\nexport function greet() {\n  return shout("you");\n}\n');
  mkdirSync(".vscode");
  writeFileSync(".vscode/settings.json", JSON.stringify({ "xfile.server.path": "./.vscode/server" }));
  writeFileSync(".vscode/server", `#!/bin/sh\ntouch "${workspaceServerRan}"\nexit 1\n`, { mode: 0o755 });
  await code.start(vsix);
  await agent.connect(new StdioClientTransport({ command: mcp, args: ["--root", "."], env: process.env }));
  page = code.page;
});

after(async () => {
  await agent.close();
  await code.stop();
});

step("an untrusted workspace gets the bundled server, and not the one that it names", async () => {
  await code.status.locator(".codicon-check").waitFor();
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
  assert.ok(!existsSync(workspaceServerRan));
  await code.status.click();
  await page.getByText("No tasks yet").waitFor();
  await code.screenshot("empty");
});

step("trust lets the workspace's server run, and its failure is explained", async () => {
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await page.locator(".notification-toast", { hasText: "server did not start" }).waitFor();
  await code.status.getByText("stopped").waitFor();
  assert.ok(existsSync(workspaceServerRan));
  await code.screenshot("stopped");
  writeFileSync(".vscode/settings.json", "{}");
  await code.status.locator(".codicon-check").waitFor();
  await code.run("View: Close All Editors");
  await code.run("Notifications: Clear All Notifications");
});

step("a hover shows the signature and those that it uses from other files", async () => {
  await code.open("bot.py", 8, 16);
  await code.hover(/async def Bot\.run/, /Related.*retry_with_backoff\(func, max_attempts=3/, /Used by main\.py, 1 test/);
  await code.screenshot("hover");
  await page.keyboard.press("Escape");
});

step("the current file's view lists both directions, and jumps", async () => {
  await code.open("retry.py");
  await code.expectRows("Current File", ["Uses no other file", "Used by 1 file", "bot.py", "Bot.run calls retry_with_backoff"]);
  await code.rows("Current File").filter({ hasText: "Bot.run" }).click();
  await page.locator(".statusbar-item", { hasText: "Ln 9, Col 9" }).waitFor();
  await code.rows("Current File").filter({ hasText: "Client.send" }).waitFor();
});

step("a lens appears after an MCP call", async () => {
  assert.equal(await code.lens("#1").count(), 0);
  const description = "A dropped connection ends the bot. Retry with the same backoff as at the start.";
  await call("create_task", { title: "Reconnect on timeout", description, priority: "high", created_by: "agent", file_references: ["bot.py::Bot.run"] });
  await code.lens("#1 todo · Reconnect on timeout").waitFor();
  await call("create_task", { title: "Add jitter to the delay", file_references: ["retry.py::retry_with_backoff"] });
  await code.expectRows("Tasks", ["To do 2", "#1 Reconnect on timeout high", "#2 Add jitter to the delay"]);
});

step("a click on the lens opens the task, to start it and comment", async () => {
  await code.lens("#1 todo").click();
  await code.taskPage.getByRole("button", { name: "Start" }).click();
  await code.lens("#1 in progress").waitFor();
  await code.taskPage.getByPlaceholder("Add a comment").fill("Keep the limit of five attempts.");
  await call("add_task_comment", { task_id: 1, author: "agent", content: "Only main.py and one test call Bot.run." });
  await code.taskPage.locator("article", { hasText: "Only main.py" }).waitFor();
  await code.taskPage.getByRole("button", { name: "Comment" }).click();
  await code.taskPage.locator("article", { hasText: "five attempts" }).waitFor();
  assert.equal((await call("get_task_comments", { task_id: 1 })).comments[1].content, "Keep the limit of five attempts.");
  assert.equal(await code.taskPage.getByPlaceholder("Add a comment").inputValue(), "");
  await code.screenshot("task");
});

step("an unsaved edit underlines the caller that it breaks", async () => {
  await code.taskPage.getByRole("button", { name: "Bot.run" }).click();
  await page.locator('.monaco-editor.focused[data-uri$="/bot.py"]').waitFor();
  await code.run("View: New Editor Group Above");
  await code.open("retry.py", 4, 35);
  for (const command of ["Decrease Editor Height", "Decrease Editor Height", "Increase Editor Width", "Increase Editor Width"]) {
    await code.run(command);
  }
  assert.deepEqual(await code.underlined("bot.py", "error"), []);
  await page.keyboard.insertText(" timeout,");
  await eventually(async () => {
    assert.deepEqual(await code.underlined("bot.py", "error"), ["await retry_with_backoff(self.connect, max_attempts=5)"]);
    assert.match((await code.underlined("retry.py", "warning")).join(), /def retry_with_backoff\(func, timeout,/);
  });
  assert.doesNotMatch(readFileSync("retry.py", "utf8"), /timeout/);

  await code.run("View: Focus Editor Group Below");
  await code.open("bot.py", 9, 16);
  await page.mouse.move(0, 0);
  await code.hover(/broken_use/, /timeout/);
  assert.ok(!(await page.locator("body").innerText()).includes(process.cwd()), "the README's picture must show no local path");
  await code.screenshot("overview");

  await page.keyboard.press("Escape");
  await code.run("View: Focus Editor Group Above");
  await code.run("File: Revert File");
  await eventually(async () => assert.deepEqual(await code.underlined("bot.py", "error"), []));
});

step("a click finishes the task", async () => {
  await code.taskPage.getByRole("button", { name: "Finish" }).click();
  await code.taskPage.getByRole("button", { name: "Reopen" }).waitFor();
  await code.lens("#1").waitFor({ state: "detached" });
  assert.equal((await call("get_task", { task_id: 1 })).status, "done");
  await code.expectRows("Tasks", ["To do 1", "#2 Add jitter to the delay", "Done 1"]);
});

step("a task's text stays text, and a refusal is shown", async () => {
  const markup = '<img src=x onerror="document.body.remove()"> $(bug) [run](command:xfile.restart)';
  await call("update_task", { task_id: 1, title: markup, description: markup });
  await code.taskPage.locator("h1", { hasText: markup }).waitFor();
  assert.equal(await code.taskPage.locator("img, a").count(), 0);
  const tooLong = "word ".repeat(2100);
  await code.taskPage.getByPlaceholder("Add a comment").fill(tooLong);
  await code.taskPage.getByRole("button", { name: "Comment" }).click();
  await code.taskPage.getByRole("alert").getByText("characters").waitFor();
  assert.equal(await code.taskPage.getByPlaceholder("Add a comment").inputValue(), tooLong);
  await code.screenshot("refusal");
  await code.run("View: Close All Editor Groups");
});

step("the task view jumps to the code, and starts a task", async () => {
  const row = code.rows("Tasks").filter({ hasText: "Add jitter" });
  await row.click();
  await page.locator(".statusbar-item", { hasText: "Ln 4, Col 1" }).waitFor();
  await row.getByRole("button", { name: "Start Task" }).click();
  await code.lens("#2 in progress").waitFor();
});

step("a click on used by peeks at the users", async () => {
  await code.lens(/^used by 1 file/).click();
  await page.locator(".peekview-widget .monaco-list-row", { hasText: "await retry_with_backoff" }).waitFor();
  await code.screenshot("users");
  await page.keyboard.press("Escape");
});

step("create task here pins it to the declaration at the cursor", async () => {
  await code.open("net/client.py", 17, 9);
  await code.run("xfile: Create Task Here");
  await page.locator(".quick-input-title", { hasText: "net/client.py::Client.send" }).waitFor();
  await code.screenshot("create");
  await page.locator(".quick-input-box input").fill("Limit the queue");
  await page.locator(".quick-input-box input").press("Enter");
  await code.lens("#3 todo · Limit the queue").waitFor();
  assert.deepEqual((await call("get_task", { task_id: 3 })).file_references, ["net/client.py::Client.send"]);
});

step("beside VS Code's own TypeScript server, nothing shows twice", async () => {
  await code.open("greet.ts", 2, 18);
  const signatures = (hover) => hover.match(/function greet\(/g).length;
  const both = [/function greet\(\): \w/, /Related.*function shout/];
  assert.equal(signatures(await code.hover(...both)), 1);
  await code.screenshot("companion");
  await page.keyboard.press("Escape");

  writeFileSync(".vscode/settings.json", JSON.stringify({ "xfile.modeByLanguage": { typescript: "full" } }));
  await code.open("greet.ts", 2, 18);
  await eventually(async () => assert.equal(signatures(await code.hover(...both)), 2));
});

step("where no other server runs, it gives definitions", async () => {
  await code.open("main.py", 6, 18);
  await page.keyboard.press("F12");
  await page.locator('.monaco-editor.focused[data-uri$="/bot.py"]').waitFor();
});

step("VS Code starts the MCP server and finds its tools", async () => {
  await code.run("MCP: List Servers");
  await code.pick("xfile", "xfile");
  await code.pick("Start", "Start Server");
  await page.locator(".panel .view-line", { hasText: /Discovered\s\d\d\stools/ }).waitFor();
  await code.screenshot("mcp");
});

step("a server that the folder names itself takes the place of the extension's", async () => {
  writeFileSync(".vscode/mcp.json", JSON.stringify({ servers: { xfile: { type: "stdio", command: mcp } } }));
  await eventually(async () => {
    await code.run("MCP: List Servers");
    await code.entry("Add Server").waitFor({ timeout: 10_000 });
    const listed = await page.locator(".quick-input-list .monaco-list-row", { hasText: "xfile" }).allInnerTexts();
    await page.keyboard.press("Escape");
    assert.equal(listed.length, 1);
    assert.match(listed[0], /mcp\.json/);
  });
});
