// A file between those that use it and those that it uses.
import { button, el } from "./dom.js";
import { editorLink } from "./editor.js";
import { keyOf, rowsOf, tasksOf, usesOf } from "./grouping.js";
import { count, taskLink } from "./words.js";

/** @typedef {import("./api.js").Client} Client */
/** @typedef {import("./grouping.js").Row} Row */

// In pixels. map.css has the same.
const rowHeight = 54;
const gapWidth = 72;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Element[]} children */
function svg(tag, attributes, children = []) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  made.append(...children);
  return made;
}

/** @param {MappedFile[]} files */
export function taskMark(files) {
  const titles = files.flatMap((file) => file.tasks.map(({ id, title }) => `#${id} ${title}`));
  return titles.length > 0 && el("span", { className: "badge warning", title: titles.slice(0, 20).join("\n") }, count(tasksOf(files), "task"));
}

/** A path whose folders give way to its name when there is little room. @param {string} path */
export function pathLabel(path) {
  const at = path.slice(0, -1).lastIndexOf("/") + 1;
  return el("span", { className: "path", title: path }, el("span", "faint", path.slice(0, at)), el("strong", "", path.slice(at)));
}

/** @param {Client} client @param {Row} row @param {(key: string) => void} open */
function node(client, row, open) {
  const { path, kind, files } = row;
  const uses = count(usesOf(files), "use");
  const marks = [files.every((file) => file.test) && el("span", "badge", "test"), taskMark(files)];
  if (kind === "file") {
    const symbols = files.flatMap((file) => file.symbols).join(", ");
    const detail = el("span", { className: "detail", title: symbols }, uses, symbols && `: ${symbols}`);
    return el("a", { className: "node", href: client.href("map", { file: path }) }, el("span", "line", pathLabel(path), marks), detail);
  }
  const label = kind === "rest" ? el("span", "path", el("strong", "", "The rest"), path && el("span", "faint", `\u00a0of ${path}`)) : pathLabel(path);
  const detail = el("span", "detail", `▸ ${count(files.length, "file")}, ${uses}`);
  return el("button", { className: "node group", key: keyOf(row), onclick: () => open(keyOf(row)) }, el("span", "line", label, marks), detail);
}

/** Curves from left to right, the way that uses go. @param {Row[]} rows @param {number} top @param {number} middle @param {boolean} toMiddle */
function curves(rows, top, middle, toMiddle) {
  const ends = rows.map((_, i) => top + (i + 0.5) * rowHeight);
  const lines = rows.map((row, i) => {
    const [from, to] = toMiddle ? [ends[i], middle] : [middle, ends[i]];
    const width = Math.min(4, 1 + Math.log10(usesOf(row.files)));
    return svg("path", { class: "curve", "stroke-width": width, d: `M0 ${from} C${gapWidth / 2} ${from} ${gapWidth / 2 - 8} ${to} ${gapWidth - 8} ${to}` });
  });
  const tips = (toMiddle ? ends.slice(0, 1).map(() => middle) : ends).map((y) => svg("path", { class: "tip", d: `M${gapWidth - 9} ${y - 5} l9 5 l-9 5z` }));
  return svg("svg", { width: gapWidth, height: Math.max(middle, ...ends) + 8, "aria-hidden": "true" }, [...lines, ...tips]);
}

/**
 * @param {Client} client
 * @param {FileMap} map
 * @param {{used_by: Set<string>, uses: Set<string>}} opened
 * @param {() => void} redraw
 */
export function mapDrawing(client, map, opened, redraw) {
  const rows = { used_by: rowsOf(map.used_by, opened.used_by), uses: rowsOf(map.uses, opened.uses) };
  const middle = (Math.min(Math.max(rows.used_by.length, rows.uses.length, 1), 9) * rowHeight) / 2;
  /** @param {"used_by" | "uses"} name @param {string} title @param {string} nothing */
  const side = (name, title, nothing) => {
    const top = Math.max(0, middle - (Math.max(rows[name].length, 1) * rowHeight) / 2);
    /** @param {string} [key] */
    const open = (key) => {
      opened[name] = key ? opened[name].add(key) : new Set();
      redraw();
    };
    const nodes = el("section", { className: "side", ariaLabel: title }, rows[name].map((row) => node(client, row, open)), rows[name].length === 0 && el("p", "faint nothing", nothing));
    nodes.style.paddingTop = `${top}px`;
    const heading = el("h2", "", `${title} ${count(map[name].length, "file")}`, opened[name].size > 0 && button("Fold", () => open(), "quiet"));
    return { heading, nodes, curves: curves(rows[name], top, middle, name === "used_by") };
  };
  const left = side("used_by", "Used by", "No other file uses it.");
  const right = side("uses", "Uses", "It uses no other file of the project.");
  const centre = el(
    "div",
    "centre",
    el("h1", "", map.file.path.split(/(?<=\/)/).flatMap((part) => [part, el("wbr", {})])),
    editorLink(map.checkout, map.file.path),
    map.file.tasks.map((task) => taskLink(client, task)),
  );
  centre.style.marginTop = `${Math.max(0, middle - 30)}px`;
  return el("div", "drawing", left.heading, right.heading, left.nodes, left.curves, centre, right.curves, right.nodes);
}
