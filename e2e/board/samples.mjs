// Tasks to fill a board with.

/** More work on examples/chatbot, for the README's picture. */
export const backlog = [
  { title: "Reconnect when the server closes the socket", status: "in_progress", priority: "high", assignee: "claude", tags: "net", file_references: ["bot.py::Bot.on_close"] },
  { title: "Send urgent messages first", status: "in_review", assignee: "codex", file_references: ["net/message.py::Message"] },
  { title: "Verify the server's certificate", status: "blocked", blocker_reason: "The test server has none", tags: "net security" },
  { title: "Read the host from the environment", status: "done", tags: "config", file_references: ["main.py"] },
  { title: "Time out a connection that hangs", status: "done", assignee: "claude", tags: "net" },
  { title: "Describe the retry policy", priority: "low", tags: "docs" },
  { title: "Support IRC", status: "cancelled" },
];

/** An export of many tasks, for `xfile task import`. */
export function archiveOf(count) {
  const pick = (choices, i, stride) => choices[Math.floor(i / stride) % choices.length];
  const at = "2026-01-05T09:00:00.000Z";
  const tasks = Array.from({ length: count }, (_, i) => {
    const status = pick(["todo", "done", "todo", "in_progress", "done", "in_review", "done", "todo", "blocked", "cancelled", "to_be_deleted"], i, 1);
    return {
      type: "task",
      id: i + 1,
      uid: `00000000-0000-4000-8000-${String(i).padStart(12, "0")}`,
      title: `${pick(["Fix", "Test", "Document", "Speed up", "Simplify"], i, 1)} ${pick(["the total", "rounding in the checkout of a cart with many items", "refunds"], i, 2)} (${i + 1})`,
      status,
      blocker_reason: status === "blocked" ? "Waits for a decision" : "",
      priority: pick(["medium", "high", "medium", "low"], i, 3),
      tags: pick(["", "billing", "ui", "billing api", "project:checkout"], i, 7),
      assignee: pick(["", "claude", "", "codex"], i, 5),
      parent_task_id: i > 0 && i % 50 === 0 ? 1 : 0,
      file_references: i % 40 === 0 ? ["prices.py::total"] : [],
      created_at: at,
      updated_at: at,
      deleted_at: i % 20 === 19 ? at : undefined,
      version: 1,
    };
  });
  const heading = { type: "project", format: "xfile-tasks", version: 1, last_ids: { task: count } };
  return [heading, ...tasks, { type: "end" }].map((record) => JSON.stringify(record)).join("\n");
}
