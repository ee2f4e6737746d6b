// A column for each status.
import { cardElement } from "./card.js";
import { Carrier } from "./carrying.js";
import { button, draw, el, emptyState, focusedKey, focusKey } from "./dom.js";
import { Filters } from "./filters.js";
import { moveTask } from "./saving.js";
import { createTask } from "./taskform.js";
import { statusDot, statusNames } from "./words.js";

const cardsAtFirst = 40;
const moreCards = 100;

/** Where the user was on the board that they last left. @type {{address: string, focused?: string, across: number, columns: {limit: number, down: number}[]} | undefined} */
let leftAt;

/** @param {string} key */
const kbd = (key) => el("kbd", "", key);

/** @implements {Page} */
export class BoardPage {
  /** @type {Topic[]} */
  topics = ["tasks", "attempts"];
  /** @type {Board | undefined} */
  board;
  /** Moves that are shown before the server has them. @type {Map<number, Status>} */
  pending = new Map();
  /** The cards as the user sees them, which while one is carried is not as they were last fetched. @type {Map<number, Card>} */
  shown = new Map();

  /** @param {import("./api.js").Client} client @param {URLSearchParams} state @param {() => Promise<void>} reload */
  constructor(client, state, reload) {
    this.client = client;
    this.reload = reload;
    this.title = client.project.name;
    this.filters = new Filters(client, state, reload);
    this.place = leftAt?.address === this.filters.address ? leftAt : undefined;
    this.columns = /** @type {Status[]} */ (Object.keys(statusNames)).map((status, i) => this.column(status, this.place?.columns[i]?.limit));
    this.lanes = el("div", "columns", this.columns.map((column) => column.element));
    this.carrier = new Carrier(this.lanes, (id, status) => this.move(id, status), () => this.show());
    this.note = el("p", { className: "callout", hidden: true });
    this.message = el("div", "board-message");
    this.element = el(
      "main",
      "board",
      el("div", "toolbar", this.filters.search, this.filters.choices, button("New task", () => createTask(client), "primary")),
      this.note,
      this.message,
      this.lanes,
      el("p", { className: "keys", id: "board-keys" }, "Arrow keys go from card to card. ", kbd("Space"), " picks one up and drops it, ", kbd("Esc"), " puts it back, ", kbd("Enter"), " opens it. ", kbd("N"), " new task, ", kbd("/"), " search."),
      this.carrier.announcer,
    );
    document.addEventListener("keydown", this.shortcut);
  }

  close() {
    document.removeEventListener("keydown", this.shortcut);
    const columns = this.columns.map(({ limit, list }) => ({ limit, down: list.scrollTop }));
    leftAt = this.place ?? { address: this.filters.address, focused: this.lanes.contains(document.activeElement) ? focusedKey() : undefined, across: this.lanes.scrollLeft, columns };
  }

  /** Takes a user who comes back to where they were, once. */
  resume() {
    const { place } = this;
    this.place = undefined;
    if (place) {
      this.lanes.scrollLeft = place.across;
      this.columns.forEach(({ list }, i) => (list.scrollTop = place.columns[i]?.down ?? 0));
      focusKey(this.lanes, document.activeElement === document.body ? place.focused : undefined);
    }
  }

  /** @param {KeyboardEvent} event */
  shortcut = (event) => {
    const isTyping = event.target instanceof Element && (event.target.closest("input, textarea, select") ?? document.querySelector("dialog"));
    const act = { n: () => createTask(this.client), "/": () => this.filters.search.focus() }[event.key];
    if (act && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      act();
    }
  };

  /** @param {Status} status */
  column(status, limit = cardsAtFirst) {
    const total = el("span", "faint");
    const list = el("ul", "cards");
    const element = el("section", { className: "column", ariaLabel: statusNames[status] }, el("h2", "", statusDot(status), statusNames[status], total), list);
    element.dataset.status = status;
    return { status, element, total, list, limit };
  }

  async refresh() {
    this.board = await this.client.get("board", { ...this.filters.query(), limits: this.columns.map(({ limit }) => limit).join() });
    this.show();
    this.resume();
  }

  /** @param {number} id @param {Status} status */
  async move(id, status) {
    const seen = this.shown.get(id);
    if (seen) {
      this.pending.set(id, status);
      if (await moveTask(this.client, { ...seen.task, version: seen.version }, status)) {
        await this.reload();
      }
      if (this.pending.get(id) === status) {
        this.pending.delete(id); // otherwise it is on its way further
      }
      this.show();
    }
  }

  show() {
    const { board } = this;
    if (!board || this.carrier.card) {
      return; // a redraw would take the card out of the user's hand
    }
    const cards = board.columns.flatMap((column) => column.cards);
    this.shown = new Map(cards.map((card) => [card.task.id, card]));
    this.filters.show(board);
    this.note.hidden = !board.note;
    draw(this.note, [board.note], () => board.note);
    const focused = this.lanes.contains(document.activeElement) ? focusedKey() : undefined;
    for (const [i, column] of this.columns.entries()) {
      const own = board.columns[i] ?? { cards: [], total_count: 0 };
      const arrived = cards.filter(({ task }) => this.pending.get(task.id) === column.status);
      const here = [...arrived, ...own.cards.filter(({ task }) => !this.pending.has(task.id))];
      const rest = own.total_count - own.cards.length;
      const showMore = () => {
        column.limit += moreCards;
        this.reload();
      };
      column.total.textContent = (here.length + rest).toLocaleString("en");
      column.element.classList.toggle("bare", here.length === 0);
      draw(column.list, [here, rest], () => [
        here.map((card) => cardElement(this.client, card, (tag) => this.filters.toggleTag(tag))),
        rest > 0 && el("li", "more", el("button", { className: "quiet", key: `more ${column.status}`, onclick: showMore }, `Show more (${rest.toLocaleString("en")})`)),
      ]);
    }
    focusKey(this.lanes, focused);
    this.lanes.hidden = cards.length === 0;
    draw(this.message, [cards.length === 0, this.filters.narrows], () => cards.length === 0 && this.nothing());
  }

  nothing() {
    if (this.filters.narrows) {
      return emptyState("No task matches", button("Clear the filters", () => this.filters.clear()));
    }
    return emptyState(
      "No tasks yet",
      el("p", "", "Tasks show up here as soon as you, an agent or an editor makes one. In a shell:"),
      el("code", "", 'xfile task add "Cap the delay" --at retry.py::retry_with_backoff'),
      button("Create the first task", () => createTask(this.client), "primary"),
    );
  }
}
