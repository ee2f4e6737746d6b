// A task on the board.
import { el } from "./dom.js";
import { count, splitTags } from "./words.js";

/** @param {string} className @param {string} text @param {string} title */
const badge = (className, text, title) => el("span", { className: `badge ${className}`, title }, text);

/** @param {Card} card */
function badgesOf({ task, subtasks, depends_on, waiting_count, link_count }) {
  const needed = depends_on.map((id) => `#${id}`).join(" ");
  return [
    waiting_count > 0 && badge("warning", `Waits for ${depends_on.length === 1 ? needed : count(waiting_count, "task")}`, `Depends on ${needed}`),
    subtasks.total > 0 && badge("", `${subtasks.done}/${subtasks.total} subtasks`, `${subtasks.done} done`),
    task.has_in_progress_attempt && badge("running", "Agent at work", "An attempt is running"),
    task.last_attempt_failed && badge("failed", "Attempt failed", "Its last attempt failed"),
    link_count > 0 && badge("", `‹/› ${link_count}`, `${count(link_count, "link")} to code`),
  ];
}

/**
 * The card is one stop for the keyboard, so its links are not.
 * @param {import("./api.js").Client} client
 * @param {Card} card
 * @param {(tag: string) => void} chooseTag
 */
export function cardElement(client, card, chooseTag) {
  const { task } = card;
  const made = el(
    "li",
    { className: "card", key: `card ${task.id}`, tabIndex: 0, draggable: true },
    el(
      "div",
      "card-top",
      el("span", "", `#${task.id}`, task.parent_task_id && ` in #${task.parent_task_id}`),
      task.priority !== "medium" && el("span", `priority ${task.priority}`, task.priority),
      task.assignee && el("span", { className: "assignee", title: task.assignee }, task.assignee),
    ),
    el("a", { className: "title", href: client.href(`task/${task.id}`), draggable: false, tabIndex: -1, title: task.title, dir: "auto" }, task.title),
    task.blocker_reason && el("p", { className: "reason", dir: "auto" }, task.blocker_reason),
    el("div", "badges", badgesOf(card), splitTags(task.tags).map((tag) => el("button", { className: "tag", tabIndex: -1, onclick: () => chooseTag(tag) }, tag))),
  );
  made.dataset.id = String(task.id);
  made.setAttribute("aria-describedby", "board-keys");
  return made;
}
