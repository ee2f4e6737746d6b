// Haste, a slow or absent server, and unusual texts and files.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { call, card, fill, go, openTask, page, press, region, screenshots, sees, startAttempt, step, submit, task } from "./session.mjs";

async function keys(...all) {
  for (const key of all) {
    await page.keyboard.press(key);
  }
}

/** Keeps requests waiting until the returned function is called. */
async function holding(address) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(address, (route) => released.then(() => route.continue()));
  return async () => {
    release();
    await page.unrouteAll({ behavior: "wait" });
  };
}

const directionOf = (locator) => locator.evaluate((element) => (element.matches(":dir(rtl)") ? "rtl" : "ltr"));
const widthOf = async (locator) => (await locator.boundingBox()).width;

step("going back finds the board as it was left", async () => {
  await go("Board");
  await region("To do").getByRole("button", { name: /Show more/ }).click();
  const far = region("To do").locator(".card").nth(99);
  await far.focus();
  const before = await far.boundingBox();
  await keys("Enter");
  await region("History").waitFor();
  await page.goBack();
  await far.and(page.locator(":focus")).waitFor();
  assert.deepEqual(await far.boundingBox(), before);
});

step("a card can be moved again before the first move is saved", async () => {
  await page.getByLabel("Project").selectOption({ label: "chatbot" });
  await sees("Support IRC");
  const { id } = await call("create_task", { title: "Hurry" });
  await card(id).focus();
  const release = await holding(`**/api/tasks/${id}?*`);
  await keys("Space", "ArrowRight", "Space", "Space", "ArrowRight", "Space", "Space", "ArrowRight", "Space");
  await release();
  await fill({ "What blocks it": "Too fast" });
  await submit("Block");
  await sees("Too fast", card(id, region("Blocked")).and(page.locator(":focus")));
  assert.equal(await page.locator(".notice.problem").count(), 0);
  assert.equal((await task(id)).version, 4);
});

step("neither a reload nor one Escape discards a form, also after a refusal", async () => {
  await press("New task");
  await fill({ Title: "Hard won", "Depends on": "#999" });
  await press("Create");
  await sees("#999", page.getByRole("dialog").getByRole("alert"));
  const asked = page.waitForEvent("dialog");
  await page.evaluate("void setTimeout(() => location.reload())");
  await (await asked).dismiss();
  await page.evaluate("document.activeElement.blur()");
  await keys("n", "Escape");
  await sees("Press Escape again");
  assert.equal(await page.locator("dialog").count(), 1);
  await keys("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
});

step("a page that was asked for while the server was away opens when it is back", async () => {
  await page.route("**/api/session?*", (route) => route.abort());
  await card(1).locator(".title").click();
  await sees("xfile does not answer");
  await call("create_task", { title: "News for the page that was left" });
  await page.waitForEvent("requestfailed", (request) => request.url().includes("/api/session"));
  await page.unrouteAll({ behavior: "wait" });
  await page.getByRole("heading", { name: "#1 " }).waitFor();
});

step("a form keeps its text while its task is deleted and restored", async () => {
  await press("Edit");
  await fill({ Assignee: "codex" });
  await call("delete_task", { task_id: 1 });
  await sees("Task #1 is deleted", page.locator("main"));
  await press("Save");
  await sees("Restore it first", page.getByRole("dialog"));
  await call("restore_task", { task_id: 1 });
  await submit("Save");
  assert.equal((await task(1)).assignee, "codex");
});

step("Enter on the map opens what was typed, not what was listed before", async () => {
  await go("Map");
  await sees("used by");
  await page.getByLabel("Find a file").fill("main.py");
  await keys("Enter");
  assert.equal(await page.locator(".centre h1").textContent(), "main.py");
});

step("a narrow window shows a whole map, a wide table and right-to-left text", async () => {
  const { id } = await call("create_task", { title: "תקן את retry.py!", description: `- שלום\n\nHello\n\n${"|heading".repeat(12)}|\n${"|-".repeat(12)}|` });
  const wide = page.viewportSize();
  await page.setViewportSize({ width: 380, height: 700 });
  const fits = () => page.locator("main").evaluate((main) => main.scrollWidth <= main.clientWidth);
  assert.ok(await fits());
  await go("Board");
  assert.equal(await directionOf(card(id).locator(".title")), "rtl");
  await openTask(id);
  assert.deepEqual(await Promise.all(["h1 bdi", ".markdown li", ".markdown p"].map((part) => directionOf(page.locator(part)))), ["rtl", "rtl", "ltr"]);
  assert.ok((await fits()) && (await widthOf(page.locator("th").first())) > 60);
  await page.setViewportSize(wide);
});

step("a diff names renamed, binary and foreign files, and a long log keeps to its end", async () => {
  const { id } = await call("create_task", { title: "Shuffle the files" });
  await openTask(id);
  await startAttempt(id, String.raw`git mv net/message.py net/note.py; echo '# moved' >> net/note.py; printf '\0' > 'logo b é.png'; echo hi > '日本 "q".txt'
    seq 2000; printf '\033]0;title\007one third\rall three\r\n'; until [ -e "$XFILE_HOME/go on" ]; do sleep 0.1; done; echo the end; exit 3`);
  const log = page.getByRole("log");
  await sees(/2000\sall three/, log);
  await press("Diff");
  for (const label of ["net/message.py → net/note.py renamed +1 −0", "logo b é.png new binary", '日本 "q".txt new +1 −0']) {
    await sees(label, page.locator(".diff"));
  }
  await screenshots("task-files");
  await press("Log");
  writeFileSync(path.join(process.env.XFILE_HOME, "go on"), "");
  await sees("the end", log);
  assert.ok(await log.evaluate((pre) => pre.scrollHeight - pre.scrollTop - pre.clientHeight < 30));
  await sees("exit code 3", region("Attempts").locator("summary"));
});

step("a page without a project finds one that has come since", async () => {
  const address = page.url();
  await page.route("**/api/projects?*", (route) => route.fulfill({ json: { projects: [] } }));
  await page.reload();
  await sees("There are none yet");
  await page.unrouteAll({ behavior: "wait" });
  await page.evaluate("dispatchEvent(new Event('focus'))");
  await sees("Shuffle the files");
  assert.equal(page.url(), address);
});
