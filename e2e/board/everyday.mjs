// What the board is for, page by page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { archiveOf, backlog } from "./samples.mjs";
import { call, card, fill, go, openTask, page, press, region, screenshots, sees, showsOnly, startAttempt, step, submit, task, xfile } from "./session.mjs";

const { XFILE_HOME: home, XFILE_OTHER: other } = process.env;
const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
const drag = (id, column) => card(id).dragTo(region(column), { sourcePosition: { x: 60, y: 10 } });
const hasNoMarkup = async () => assert.equal(await page.locator("main img, main b, main script, main [href^=javascript]").count(), 0);

step("an empty project says what to do, and the address has its id in place of the token", async () => {
  await sees("No tasks yet");
  assert.match(page.url(), /:\d+\/#\/\w{8}\/board$/);
  await screenshots("board-empty");
  await go("Deleted");
  await sees("No deleted tasks");
  await screenshots("deleted-empty");
  await go("Board");
});

step("a task is created, and a refused one keeps what was typed", async () => {
  await press("Create the first task");
  const description = "The delay **doubles** for ever.\n\n- [x] Measure it\n- [ ] Stop at `30` seconds";
  await fill({ Title: "Cap the retry delay", Description: description, Priority: { label: "High" }, Tags: "net", "Depends on": "#9" });
  await page.getByLabel("Find code to link").fill("backoff");
  await page.locator('datalist [value="retry.py::retry_with_backoff"]').waitFor({ state: "attached" });
  await page.getByLabel("Find code to link").fill("retry.py::retry_with_backoff");
  await page.keyboard.press("Enter");
  await press("Create");
  await sees("#9", page.getByRole("dialog").getByRole("alert"));
  await screenshots("form");
  await fill({ "Depends on": "" });
  await submit("Create");
  await sees("Cap the retry delay", region("To do"));
  const created = await task(1);
  assert.deepEqual([created.description, created.priority, created.created_by, created.links[0].state], [description, "high", "you", "ok"]);
});

step("what an agent does shows without a reload", async () => {
  await call("create_task", { title: "Test the longest delay", parent_task_id: 1, depends_on: [1], tags: "net tests" });
  await call("create_task", { title: "Log each failed attempt" });
  await sees("Waits for #1", card(2, region("To do")));
  await sees("0/1 subtasks", card(1));
  await call("claim_task", { task_id: 3, assignee: "claude" });
  await sees("claude", card(3, region("In progress")));
});

step("a card is dragged", async () => {
  const saved = page.waitForResponse((response) => response.request().method() === "PATCH");
  await drag(3, "In review");
  await saved;
  await card(3, region("In review")).waitFor();
  assert.equal((await task(3)).status, "in_review");
});

step("a refused drag puts the card back, and says why", async () => {
  await drag(2, "Done");
  await sees(/#2 was not moved to “Done”.*#1/, page.getByRole("alert"));
  await card(2, region("To do")).waitFor();
  await screenshots("board-refused");
  assert.equal((await task(2)).status, "todo");
  await press("Dismiss");
});

step("blocking asks for a reason", async () => {
  await drag(2, "Blocked");
  await submit("Cancel");
  await card(2, region("To do")).waitFor();
  await drag(2, "Blocked");
  await fill({ "What blocks it": "No slow server to try" });
  await submit("Block");
  await sees("No slow server to try", card(2, region("Blocked")));
});

step("the keyboard moves a card, and keeps it in focus", async () => {
  await card(1).focus();
  for (const key of ["ArrowRight", "ArrowRight", "Space", "ArrowRight", "Escape", "Space", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Space"]) {
    await page.keyboard.press(key);
  }
  await region("To do").locator('.card[data-id="2"]:focus:not(:has(.reason))').waitFor();
  assert.equal((await task(2)).status, "todo");
});

step("a card that someone moves while it is carried stays where they put it", async () => {
  await card(3).focus();
  await page.keyboard.press("Space");
  await call("update_task", { task_id: 3, status: "done" });
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Space");
  await sees("Someone else has just changed #3");
  await card(3, region("Done")).waitFor();
  await press("Dismiss");
});

step("search and filters narrow the board, and outlast a reload", async () => {
  await page.getByLabel("Search").fill("DOUBLES");
  await showsOnly(1);
  await press("Clear");
  await page.getByLabel("Tag", { exact: true }).selectOption("net");
  await showsOnly(1, 2);
  await page.getByLabel("Priority").selectOption("medium");
  await showsOnly(2);
  await page.reload();
  await showsOnly(2);
  await page.getByLabel("Assignee").selectOption("claude");
  await sees("No task matches");
  await press("net ×");
  await showsOnly(3);
  await press("Clear");
  await showsOnly(1, 2, 3);
});

step("markup is shown as text", async () => {
  await call("create_task", { title: markup, description: `<script>document.title=2</script>\n\n[link](javascript:alert(1)) ${markup}`, assignee: markup, tags: "<b>" });
  await call("add_task_comment", { task_id: 4, author: markup, content: markup });
  await card(4).waitFor();
  assert.equal(await card(4).locator(".title").textContent(), markup);
  await hasNoMarkup();
  await openTask(4);
  await sees("<script>document.title=2</script>");
  await sees(markup, region("Comments").locator(".markdown"));
  await hasNoMarkup();
  await page.waitForFunction((title) => globalThis.document.title === title, `#4 ${markup} · xfile`);
});

step("a deleted task can be restored", async () => {
  await press("Delete");
  await showsOnly(1, 2, 3);
  await go("Deleted");
  await press("Restore");
  await sees("No deleted tasks");
  assert.equal((await task(4)).title, markup);
  await call("delete_task", { task_id: 4 });
});

step("a task's page has its text, code, relatives and journal, and follows an edit", async () => {
  await call("create_entity", { entity_type: "other", name: "Chat server", identifier: "chat-eu-1" });
  await call("link_entity_to_task", { task_id: 1, entity_id: 1 });
  await openTask(1);
  await sees("doubles", page.locator(".markdown strong"));
  await sees("async def retry_with_backoff(func, max_attempts=3, base_delay=1.0)", region("Linked code"));
  await sees("Test the longest delay", region("Blocks"));
  await sees("Test the longest delay", region("Subtasks"));
  await sees("Chat server", region("Entities"));
  await sees("you created the task", region("History"));
  await page.getByLabel("Comment", { exact: true }).fill("Thirty seconds is what the server *allows*.");
  writeFileSync("retry.py", `\n${readFileSync("retry.py")}`);
  await page.locator(`a[href="vscode://file${process.cwd()}/retry.py:5"]`).waitFor();
  await press("Comment");
  await sees("allows", region("Comments").locator("em"));
  writeFileSync("retry.py", readFileSync("retry.py").subarray(1));
});

step("two edits of different fields both stay, and of the same field neither is lost unseen", async () => {
  await press("Edit");
  await fill({ Title: "Cap the delay at 30 seconds" });
  await call("update_task", { task_id: 1, assignee: "claude" });
  await submit("Save");
  await sees("Cap the delay at 30 seconds", page.locator("h1"));
  assert.equal((await task(1)).assignee, "claude");

  await press("Edit");
  await fill({ Tags: "net retry" });
  await call("update_task", { task_id: 1, tags: "theirs" });
  await press("Save");
  await sees("Tags: theirs", page.getByRole("dialog"));
  assert.equal((await task(1)).tags, "theirs");
  await submit("Save");
  assert.equal((await task(1)).tags, "net retry");
});

step("a click outlasts a change that arrives while the button is down", async () => {
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  await page.route(/\/tasks\/1\/page/, hold, { times: 1 });
  await call("update_task", { task_id: 1, priority: "low" });
  const refresh = await held;
  await page.getByRole("button", { name: "Edit", exact: true }).hover();
  await page.mouse.down();
  await refresh.continue();
  await (await refresh.request().response()).finished();
  await page.evaluate(() => new Promise((resolve) => globalThis.setTimeout(resolve, 100))); // time enough to redraw
  await page.mouse.up();
  await submit("Cancel");
  await sees("Low", page.locator("aside"));
  await call("update_task", { task_id: 1, priority: "high" });
});

step("an attempt's log grows while it runs, and it can be stopped", async () => {
  const said = JSON.stringify({ type: "assistant", message: { content: [{ type: "text", text: "Adding a limit" }] } });
  await startAttempt(1, `echo '${said}'; until [ -e "$XFILE_HOME/go" ]; do sleep 0.1; done
    sed -i 's/base_delay=1.0/base_delay=1.0, *, limit/; s/max_attempts - 1/max_attempts/' retry.py; echo '${markup}' | tee notes.txt; sleep 300`);
  const log = page.getByRole("log");
  await sees(/^Adding a limit/, log);
  await sees("running", region("Attempts").locator("summary"));
  writeFileSync(path.join(home, "go"), "");
  await sees(markup, log);
  await screenshots("task-log");
  await press("Diff");
  await sees(`+${markup}`, page.locator(".diff .added"));
  await hasNoMarkup();
  await press("Stop");
  await sees("stopped", region("Attempts").locator("summary"));
  await sees("2 files changed");
  await screenshots("task-diff");
});

step("a clash shows, and an attempt is proposed and merged", async () => {
  const { id } = await call("create_task", { title: "Retry sending too", file_references: ["net/client.py::Client.send"] });
  await openTask(id);
  await screenshots("task-empty");
  await startAttempt(id, "printf 'from retry import retry_with_backoff\\nretry_with_backoff(print)\\n' > resend.py");
  await sees("Clash with the attempt at #1");
  await press("Open a PR");
  await submit("Push and open");
  await page.getByRole("link", { name: "PR 7 open" }).waitFor();
  await screenshots("task-clash");
  const [{ id: attempt, path: worktree, branch }] = JSON.parse(xfile(["attempt", "list", String(id), "--json"])).items;
  writeFileSync(path.join(worktree, "later.txt"), "An edit that is not committed\n");
  await press("Push");
  await submit("Commit and push");
  await sees("Pushed.");
  assert.match(execFileSync("git", ["show", `origin/${branch}:later.txt`], { encoding: "utf8" }), /An edit/);
  await press("Merge");
  await press("Merge", page.getByRole("dialog"));
  await sees("clashes with", page.getByRole("dialog").getByRole("alert"));
  await page.getByLabel("Merge although").check();
  await submit("Merge");
  await sees("merged", region("Attempts").locator("summary"));
  assert.match(readFileSync("resend.py", "utf8"), /retry_with_backoff/);
  assert.equal((await task(id)).status, "done");

  writeFileSync(path.join(worktree, "later.txt"), "An edit after the merge\n");
  await press("Follow up");
  await fill({ "What should": "Look again" });
  await submit("Send");
  await sees("new edits to merge", region("Attempts").locator("summary"));
  assert.equal(await region("Attempts").locator("summary").getByText("merged").count(), 0);
  await press("Merge");
  await submit("Merge");
  await sees("merged", region("Attempts").locator("summary"));
  assert.match(readFileSync("later.txt", "utf8"), /after the merge/);

  const [record] = readdirSync(path.join(home, "attempts"), { recursive: true }).filter((name) => name.endsWith(`${attempt}/attempt.json`));
  writeFileSync(path.join(home, "attempts", record), "{");
  await sees("record is damaged", region("Attempts"));
});

step("the map shows both directions and open tasks, and folds many users", async () => {
  for (const sample of backlog) {
    await call("create_task", sample);
  }
  await call("set_project_name", { friendly_name: "chatbot" });
  await go("Board");
  await page.reload();
  await sees("Support IRC");
  await screenshots("board", 560);
  await go("Map");
  await sees("used by");
  await screenshots("map-start");
  await page.getByRole("link", { name: /^bot\.py/ }).click();
  await sees("1 task", region("Uses").getByRole("link", { name: /retry\.py/ }));
  await sees("main.py", region("Used by"));
  await screenshots("map");
  await region("Uses").getByRole("link", { name: /retry\.py/ }).click();
  await sees("It uses no other file");
  for (let i = 0; i < 60; i++) {
    mkdirSync(`plugins/p${i % 3}`, { recursive: true });
    writeFileSync(`plugins/p${i % 3}/<b>${i}.py`, "from retry import retry_with_backoff\n");
  }
  await sees("Used by 62 files");
  assert.equal(await region("Used by").locator(".node").count(), 5);
  await region("Used by").getByRole("button", { name: /p1\// }).click();
  await region("Used by").getByRole("button", { name: /The rest/ }).click();
  await sees("<b>58.py", region("Used by"));
  assert.equal(await region("Used by").locator(".node").count(), 24);
  await hasNoMarkup();
});

step("another project, with 2,000 tasks", async () => {
  xfile(["task", "import", "-"], { cwd: other, input: archiveOf(2105) });
  await page.reload();
  await page.getByLabel("Project").selectOption({ label: "shop" });
  await sees("Show more", region("To do"));
  assert.equal(await page.locator(".card").count(), 7 * 40);
  await screenshots("board-full");
  await region("To do").getByRole("button", { name: /Show more/ }).click();
  await region("To do").locator(".card").nth(139).waitFor();
  await page.getByLabel("Search").fill("(1234)");
  await showsOnly(1234);
  await page.getByLabel("Search").fill("#1");
  await page.keyboard.press("Enter");
  await region("Subtasks").getByRole("link").first().waitFor();
  await screenshots("task-full");
  await region("Linked code").getByRole("link", { name: "Map" }).click();
  await sees("cart.py", region("Used by"));
  await screenshots("map-full");
  await go("Deleted");
  await sees("105 deleted tasks");
  await screenshots("deleted-full");
});

step("a project without source files has an empty map", async () => {
  const notes = path.join(other, "..", "notes");
  mkdirSync(notes);
  xfile(["task", "add", "Write some code"], { cwd: notes });
  await page.reload();
  await page.getByLabel("Project").selectOption({ label: "notes" });
  await sees("Write some code");
  await go("Map");
  await sees("No source files");
  await screenshots("map-empty");
  await page.goBack();
  await page.goBack();
});

step("the chosen theme stays", async () => {
  const background = () => page.locator("body").evaluate((body) => body.ownerDocument.defaultView.getComputedStyle(body).backgroundColor);
  const light = await background();
  await page.getByLabel("Theme").selectOption("dark");
  await page.reload();
  await sees("deleted tasks");
  assert.notEqual(await background(), light);
});

step("the page catches up after the shared process has ended", async () => {
  xfile(["stop"]);
  xfile(["task", "delete", "2"], { cwd: other });
  await sees("106 deleted tasks");
});
