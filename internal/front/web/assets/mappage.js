// Finding a file, and its place among the others.
import { isRefusal } from "./api.js";
import { checkbox } from "./dialog.js";
import { button, draw, el, emptyState } from "./dom.js";
import { mapDrawing, pathLabel, taskMark } from "./mapdrawing.js";
import { sentence } from "./notices.js";
import { debounced } from "./pacing.js";
import { createTask } from "./taskform.js";
import { count } from "./words.js";

/** @param {string} note */
const callout = (note) => el("p", "callout", sentence(note));

/** @implements {Page} */
export class MapPage {
  /** @type {Topic[]} */
  topics = ["tasks", "code"];
  search = el("input", { type: "search", placeholder: "Find a file or a declaration", ariaLabel: "Find a file" });
  tests = checkbox("Show tests");
  content = el("div", "map", el("p", "faint", "Reading the code…"));
  /** The query whose results were last shown. */
  listed = "";
  opened = { used_by: new Set(), uses: new Set() };

  /** @param {import("./api.js").Client} client @param {string} file @param {() => Promise<void>} reload */
  constructor(client, file, reload) {
    this.client = client;
    this.file = file;
    this.search.oninput = debounced(reload);
    this.search.onkeydown = async (event) => {
      if (event.key === "Enter") {
        await reload(); // the list may still be that of an earlier word
        if (this.content.isConnected && this.listed === this.search.value.trim()) {
          this.content.querySelector(".found")?.querySelector("a")?.click();
        }
      }
    };
    this.tests.input.checked = localStorage.getItem("tests") !== "false";
    this.tests.input.onchange = () => {
      localStorage.setItem("tests", String(this.tests.input.checked));
      reload();
    };
    const tools = file && [this.tests.row, button("New task here", () => createTask(client, { file_references: [file] }), "primary")];
    this.element = el("main", "scrolls", el("div", "toolbar", this.search, tools), this.content);
    this.title = file || "Map";
  }

  async refresh() {
    const query = this.search.value.trim();
    try {
      if (query || !this.file) {
        this.showFound(await this.client.get("code", { query }), query);
      } else {
        this.showMap(await this.client.get("map", { filepath: this.file }));
      }
    } catch (error) {
      if (!isRefusal(error, "NOT_FOUND")) {
        throw error;
      }
      draw(this.content, error.message, () => emptyState("Nothing to draw", el("p", "", error.message), el("p", "faint", error.suggestion)));
    }
  }

  /** @param {FileMap} whole */
  showMap(whole) {
    /** @param {MappedFile[]} files */
    const wanted = (files) => files.filter(({ test }) => !test || this.tests.input.checked);
    const map = { ...whole, uses: wanted(whole.uses), used_by: wanted(whole.used_by) };
    draw(this.content, [map, [...this.opened.uses], [...this.opened.used_by]], () => [
      map.notes.map(callout),
      map.cycle.length > 0 && el("p", "callout", el("strong", "", "Import cycle: "), [...map.cycle, map.cycle[0]].join(" → ")),
      mapDrawing(this.client, map, this.opened, () => this.showMap(whole)),
    ]);
  }

  /** @param {FoundCode} found @param {string} query */
  showFound({ files, symbols, total_count, notes }, query) {
    this.listed = query;
    /** @param {string} file @param {import("./dom.js").Child[]} content */
    const row = (file, ...content) => el("a", { href: this.client.href("map", { file }), onclick: file === this.file ? () => this.clear() : null }, content);
    draw(this.content, [files, symbols, query, notes], () => {
      if (files.length + symbols.length === 0) {
        return query ? emptyState("No file or declaration matches") : emptyState("No source files", el("p", "", "xfile maps Python, TypeScript, JavaScript and Go."));
      }
      return el(
        "div",
        "found",
        notes.map(callout),
        files.length > 0 && el("h2", "", count(total_count, "file"), el("span", "faint", "those with open tasks first, then the most used")),
        files.map((file) => row(file.path, pathLabel(file.path), taskMark([file]), el("span", "faint users", `used by ${file.user_count}`))),
        symbols.length > 0 && el("h2", "", "Declarations"),
        symbols.map(({ path, symbol }) => row(path, el("code", "", symbol.slice(path.length + 2)), el("span", "faint users", path))),
      );
    });
  }

  clear() {
    this.search.value = "";
    this.search.dispatchEvent(new Event("input"));
  }
}
