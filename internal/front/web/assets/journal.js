// What was said about a task, and done to it.
import { draw, el } from "./dom.js";
import { complain } from "./notices.js";
import { statusNames, when } from "./words.js";

/** @param {MarkdownNode} node @returns {Node | string} */
function build({ tag, text = "", href, start, children = [] }) {
  if (tag === "a") {
    return el("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, children.map(build));
  }
  if (tag === "ol") {
    return el("ol", { start: start ?? 0 }, children.map(build));
  }
  return tag ? el(tag, {}, text, children.map(build)) : text;
}

/** @param {MarkdownNode[]} tree */
export const markdown = (tree) => el("div", "markdown", tree.map(build).map((block) => (typeof block === "string" ? block : Object.assign(block, { dir: "auto" }))));

/** @param {HistoryEntry} entry */
function change({ field_changed: field, old_value: old, new_value: value }) {
  /** @param {string} text */
  const shown = (text) => el("q", { title: text, dir: "auto" }, field === "status" ? (statusNames[/** @type {Status} */ (text)] ?? text) : text);
  const name = field.replaceAll("_", " ");
  if (["created", "imported"].includes(field)) {
    return [`${field} the task`];
  }
  if (field === "deleted_at") {
    return [value ? "deleted the task" : "restored the task"];
  }
  if (!value) {
    return [`cleared ${name}`];
  }
  return old ? [`changed ${name} from `, shown(old), " to ", shown(value)] : [`set ${name} to `, shown(value)];
}

/** @param {TaskPage} page */
export function historyList({ history, agent_metadata }) {
  const entries = [
    ...history.map((entry) => ({ at: entry.changed_at, who: entry.changed_by, what: change(entry) })),
    ...agent_metadata.map((entry) => ({ at: entry.timestamp, who: entry.agent_name, what: [entry.action, entry.summary && `: ${entry.summary}`] })),
  ];
  if (entries.length === 0) {
    return el("p", "faint", "Nothing is recorded.");
  }
  entries.sort((a, b) => a.at.localeCompare(b.at)).reverse();
  return el("ul", "history", entries.map(({ at, who, what }) => el("li", "", el("span", "", el("strong", "", el("bdi", "", who)), " ", what), when(at))));
}

/** A task's comments, and a box for another whose draft outlasts a reload. */
export class Comments {
  list = el("div", "");

  /** @param {import("./api.js").Client} client @param {number} id */
  constructor(client, id) {
    const key = `draft ${client.project.id} ${id}`;
    const draft = el("textarea", { rows: 2, required: true, placeholder: "Write a comment, in Markdown", ariaLabel: "Comment", value: sessionStorage.getItem(key) ?? "" });
    const send = el("button", "", "Comment");
    const form = el("form", "composer", draft, send);
    draft.oninput = () => sessionStorage.setItem(key, draft.value);
    draft.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && send.click());
    form.onsubmit = async (event) => {
      event.preventDefault();
      send.disabled = draft.readOnly = true;
      try {
        await client.send("POST", `tasks/${id}/comments`, { content: draft.value, author: client.user });
        draft.value = "";
        sessionStorage.removeItem(key);
      } catch (error) {
        complain(error);
      }
      send.disabled = draft.readOnly = false;
    };
    this.element = el("section", { ariaLabel: "Comments" }, el("h2", "", "Comments"), this.list, form);
  }

  /** @param {TaskPage} page */
  show({ comments, comment_trees }) {
    draw(this.list, comments, () =>
      comments.map((comment, i) => el("article", "comment", el("header", "", el("strong", "", comment.author), when(comment.created_at)), markdown(comment_trees[i] ?? []))),
    );
  }
}
