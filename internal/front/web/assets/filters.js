// The bar above the board. Its state is in the address, so that it can be kept and shared.
import { button, draw, el, select } from "./dom.js";
import { debounced } from "./pacing.js";
import { priorityNames, splitTags } from "./words.js";

/** No name has a space at its start. */
const nobody = " nobody";
const narrowing = ["query", "tags", "assignee", "priority"];

export class Filters {
  /** @param {import("./api.js").Client} client @param {URLSearchParams} state @param {() => void} changed */
  constructor(client, state, changed) {
    this.client = client;
    this.state = state;
    this.changed = changed;
    this.hash = location.hash;
    this.search = el("input", { type: "search", placeholder: "Search, or #12 and Enter", ariaLabel: "Search", value: this.get("query") });
    this.search.oninput = debounced(() => this.set({ query: this.search.value }));
    this.search.onkeydown = (event) => {
      const id = /^#(\d+)$/.exec(this.search.value.trim())?.[1];
      if (event.key === "Enter" && id) {
        this.search.value = "";
        this.set({ query: "" });
        location.hash = client.href(`task/${id}`);
      }
    };
    this.choices = el("div", "choices");
  }

  /** @param {string} name */
  get(name) {
    return this.state.get(name) ?? "";
  }

  /** @param {Record<string, string>} values */
  set(values) {
    if (!this.search.isConnected || location.hash !== this.hash) {
      return; // the page was left before the typing had settled
    }
    for (const [name, value] of Object.entries(values)) {
      if (value) {
        this.state.set(name, value);
      } else {
        this.state.delete(name);
      }
    }
    history.replaceState(null, "", this.address);
    this.hash = location.hash;
    this.changed();
  }

  get address() {
    return this.client.href("board", Object.fromEntries(this.state));
  }

  get narrows() {
    return narrowing.some((name) => this.get(name));
  }

  clear() {
    this.search.value = "";
    this.set(Object.fromEntries(narrowing.map((name) => [name, ""])));
  }

  /** @param {string} tag */
  toggleTag(tag) {
    const tags = splitTags(this.get("tags"));
    this.set({ tags: (tags.includes(tag) ? tags.filter((other) => other !== tag) : [...tags, tag]).join(" ") });
  }

  /** The arguments for the API. */
  query() {
    const assignee = this.get("assignee");
    const who = assignee === nobody ? { unassigned: true } : { assignee };
    return { query: this.get("query"), tags: this.get("tags"), priority: this.get("priority"), sort_by: this.get("sort_by") || "updated_at", ...who };
  }

  /** @param {string} name @param {string} label @param {[string, string][]} choices */
  menu(name, label, choices) {
    const value = this.get(name);
    /** @type {[string, string][]} */
    const gone = choices.some(([choice]) => choice === value) ? [] : [[value, value]];
    const menu = select([...choices, ...gone], { ariaLabel: label, key: name, value, onchange: () => this.set({ [name]: menu.value }) });
    return menu;
  }

  /** @param {Board} board */
  show({ tags, assignees }) {
    /** @type {(all: Count[]) => [string, string][]} */
    const counted = (all) => all.map(({ value, count }) => [value, `${value} (${count})`]);
    const chosen = splitTags(this.get("tags"));
    draw(this.choices, [tags, assignees, String(this.state)], () => {
      const offered = counted(tags.filter(({ value }) => !chosen.includes(value)));
      const tagMenu = select([["", chosen.length > 0 ? "And tag" : "Any tag"], ...offered], { ariaLabel: "Tag", key: "tags", onchange: () => this.toggleTag(tagMenu.value) });
      return [
        chosen.map((tag) => button(`${tag} ×`, () => this.toggleTag(tag), "tag chosen")),
        tagMenu,
        this.menu("assignee", "Assignee", [["", "Anyone"], [nobody, "Unassigned"], ...counted(assignees)]),
        this.menu("priority", "Priority", [["", "Any priority"], ...Object.entries(priorityNames)]),
        this.menu("sort_by", "Order", [["", "Last changed first"], ["priority", "Highest priority first"], ["created_at", "Newest first"], ["title", "By title"]]),
        this.narrows && button("Clear", () => this.clear(), "quiet"),
      ];
    });
  }
}
