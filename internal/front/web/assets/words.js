// How statuses, times and counts read.
import { el } from "./dom.js";

/** @type {Record<Status, string>} */
export const statusNames = {
  todo: "To do",
  in_progress: "In progress",
  in_review: "In review",
  blocked: "Blocked",
  done: "Done",
  cancelled: "Cancelled",
  to_be_deleted: "To be deleted",
};

/** @type {Record<Priority, string>} */
export const priorityNames = { high: "High", medium: "Medium", low: "Low" };

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} tags */
export const splitTags = (tags) => tags.split(" ").filter(Boolean);

const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} stamp */
export const when = (stamp) => el("time", { dateTime: stamp, title: stamp }, timeFormat.format(new Date(stamp)));

/** @param {Status} status */
export const statusDot = (status) => el("span", { className: `dot ${status}`, title: statusNames[status], role: "img", ariaLabel: statusNames[status] });

/** @param {import("./api.js").Client} client @param {Pick<Summary, "id" | "title" | "status">} task */
export function taskLink(client, task) {
  return el("a", { className: "task-link", href: client.href(`task/${task.id}`) }, statusDot(task.status), el("span", "", el("span", "faint", `#${task.id} `), el("bdi", "", task.title)));
}
