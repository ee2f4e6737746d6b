// All that is known of one task.
import { isRefusal } from "./api.js";
import { AttemptList } from "./attempts.js";
import { button, draw, el, emptyState, select } from "./dom.js";
import { editorLink } from "./editor.js";
import { Comments, historyList, markdown } from "./journal.js";
import { complain, sentence, tell } from "./notices.js";
import { moveTask } from "./saving.js";
import { createTask, editTask } from "./taskform.js";
import { count, priorityNames, splitTags, statusNames, taskLink, when } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

/** @param {string} title @param {(Child | Child[])[]} content */
const section = (title, ...content) => el("section", { ariaLabel: title }, el("h2", "", title), ...content);

/** @param {string} text */
const none = (text) => el("p", "faint", text);

/** @implements {Page} */
export class TaskView {
  /** @type {Topic[]} */
  topics = ["tasks", "attempts", "code"];
  heading = el("header", "task-heading");
  about = el("div", "");
  history = el("div", "");
  side = el("aside", "");
  missing = el("div", "");

  /** @param {import("./api.js").Client} client @param {number} id */
  constructor(client, id) {
    this.client = client;
    this.id = id;
    this.title = `#${id}`;
    this.attempts = new AttemptList(client, id);
    this.comments = new Comments(client, id);
    this.whole = el("div", { className: "task", hidden: true }, this.heading, el("div", "", this.about, this.attempts.element, this.comments.element, this.history), this.side);
    this.element = el("main", "scrolls", this.missing, this.whole);
  }

  close() {
    this.attempts.close();
  }

  async refresh() {
    try {
      this.show(await this.client.get(`tasks/${this.id}/page`));
      await this.attempts.refresh();
    } catch (error) {
      if (!isRefusal(error, "NOT_FOUND")) {
        throw error;
      }
      this.whole.hidden = true;
      draw(this.missing, error.message, () => emptyState(sentence(error.message), el("a", { href: this.client.href("deleted") }, "Look among the deleted tasks")));
    }
  }

  /** @param {TaskPage} page */
  show(page) {
    const task = page.current_task;
    this.title = `#${task.id} ${task.title}`;
    this.whole.hidden = false;
    draw(this.missing, null, () => null);
    draw(this.heading, task, () => [
      el("h1", "", el("span", "faint", `#${task.id} `), el("bdi", "", task.title)),
      button("Edit", () => editTask(this.client, task)),
      button("Delete", () => this.remove().catch(complain), "danger"),
    ]);
    draw(this.about, [page.description_tree, task.links, task.blocker_reason], () => [
      task.blocker_reason && el("p", "callout", el("strong", "", "Blocked: "), el("bdi", "", task.blocker_reason)),
      page.description_tree.length > 0 ? markdown(page.description_tree) : none("No description."),
      section("Linked code", task.links.map((link) => this.codeLink(page.checkout, link)), task.links.length === 0 && none("None. A linked task shows to whoever reads that code.")),
    ]);
    draw(this.history, [page.history, page.agent_metadata], () => section("History", historyList(page)));
    draw(this.side, [task, page.parent_task, page.children, page.dependencies, page.dependents, page.entities], () => [this.fields(task), this.relatives(page)]);
    this.comments.show(page);
  }

  async remove() {
    const { deleted_count, stopped_attempts = [], warnings = [] } = await this.client.send("DELETE", `tasks/${this.id}`);
    const subtasks = deleted_count > 1 ? ` and ${count(deleted_count - 1, "subtask")}` : "";
    const stopped = stopped_attempts.length > 0 ? [`Stopped ${count(stopped_attempts.length, "attempt")}.`] : [];
    const news = [`Deleted #${this.id}${subtasks}.`, ...stopped, ...warnings].join(" ");
    tell(news, { label: "Undo", act: () => this.client.send("POST", `tasks/${this.id}/restore`) });
    location.hash = this.client.href("board");
  }

  /** @param {string} checkout @param {CodeLink} link */
  codeLink(checkout, link) {
    const isLost = link.state === "lost";
    return el(
      "div",
      "code-link",
      el(
        "header",
        "",
        el("code", "", isLost ? link.reference : `${link.path}:${link.line}`),
        link.state !== "ok" && el("span", { className: `badge ${isLost ? "failed" : "warning"}`, title: `Linked as ${link.reference}` }, link.state),
        !isLost && el("span", "links", editorLink(checkout, link.path, link.line), el("a", { href: this.client.href("map", { file: link.path }) }, "Map")),
      ),
      link.signature && el("pre", "", link.signature),
      isLost && none("This code is not in the checkout now. Edit the task to link it anew."),
    );
  }

  /** @param {Task} task */
  fields(task) {
    const status = select(Object.entries(statusNames), { ariaLabel: "Status", key: "status", value: task.status });
    status.onchange = async () => {
      if (!(await moveTask(this.client, task, /** @type {Status} */ (status.value)))) {
        status.value = task.status;
      }
    };
    const tags = splitTags(task.tags).map((tag) => el("a", { className: "tag", href: this.client.href("board", { tags: tag }) }, tag));
    /** @type {[string, Child | Child[]][]} */
    const rows = [
      ["Status", status],
      ["Priority", priorityNames[task.priority]],
      ["Assignee", task.assignee ?? el("span", "faint", "Nobody")],
      ["Tags", tags.length > 0 ? el("span", "badges", tags) : el("span", "faint", "None")],
      ["Created", [when(task.created_at), task.created_by && ` by ${task.created_by}`]],
      ["Changed", when(task.updated_at)],
    ];
    return el("dl", "", rows.flatMap(([name, value]) => [el("dt", "", name), el("dd", "", value)]));
  }

  /** @param {TaskPage} page */
  relatives({ parent_task, children, dependencies, dependents, entities }) {
    /** @param {Summary[]} tasks */
    const links = (tasks) => tasks.map((task) => taskLink(this.client, task));
    return [
      parent_task && section("Part of", links([parent_task])),
      dependencies.length > 0 && section("Depends on", links(dependencies)),
      dependents.length > 0 && section("Blocks", links(dependents)),
      section("Subtasks", links(children), button("Add a subtask", () => createTask(this.client, { parent_task_id: this.id }), "quiet")),
      entities.length > 0 && section("Entities", entities.map(({ name, identifier }) => el("p", "entity", name, identifier && el("code", "faint", identifier)))),
    ];
  }
}
