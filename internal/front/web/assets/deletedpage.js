// The tasks that were deleted, and can come back.
import { button, draw, el, emptyState } from "./dom.js";
import { complain, tell } from "./notices.js";
import { count, statusDot, when } from "./words.js";

const pageSize = 100;

/** @implements {Page} */
export class DeletedPage {
  /** @type {Topic[]} */
  topics = ["tasks"];
  element = el("main", "scrolls");
  title = "Deleted tasks";
  offset = 0;

  /** @param {import("./api.js").Client} client @param {() => Promise<void>} reload */
  constructor(client, reload) {
    this.client = client;
    this.reload = reload;
  }

  /** @returns {Promise<void>} */
  async refresh() {
    /** @type {Paged<Task>} */
    const { items, total_count } = await this.client.get("tasks", { deleted: true, mode: "details", sort_by: "updated_at", limit: pageSize, offset: this.offset });
    if (items.length === 0 && this.offset > 0) {
      this.offset = 0;
      return this.refresh();
    }
    /** @param {string} label @param {number} step */
    const turn = (label, step) => button(label, () => ((this.offset += step), this.reload()));
    draw(this.element, [items, total_count], () =>
      items.length === 0
        ? emptyState("No deleted tasks", el("p", "", "A deleted task stays here, with its comments and history, until you purge it."))
        : el(
            "div",
            "found",
            el("h2", "", count(total_count, "deleted task"), this.offset > 0 && turn("Newer", -pageSize), this.offset + pageSize < total_count && turn("Older", pageSize)),
            items.map((task) => this.row(task)),
          ),
    );
  }

  /** @param {Task} task */
  row({ id, title, status, deleted_at }) {
    const restore = () => this.client.send("POST", `tasks/${id}/restore`).then(() => tell(`Restored #${id}.`), complain);
    return el("div", "", statusDot(status), el("span", "faint", `#${id}`), el("bdi", "", title), el("span", "faint users", deleted_at && when(deleted_at)), button("Restore", restore));
  }
}
