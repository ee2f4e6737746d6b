// Links that open a file in the user's editor.
import { el, select } from "./dom.js";

/** @param {string} scheme @returns {(path: string, line: number) => string} */
const byPath = (scheme) => (path, line) => `${scheme}://file/${path.replace(/^\//, "").split("/").map(encodeURIComponent).join("/").replace(/^(\w)%3A/, "$1:")}:${line}`;

/** @param {string} scheme @returns {(path: string, line: number) => string} */
const byQuery = (scheme) => (path, line) => `${scheme}://open?file=${encodeURIComponent(path)}&line=${line}`;

const usual = byPath("vscode");
const editors = new Map([
  ["VS Code", usual],
  ["VSCodium", byPath("vscodium")],
  ["Cursor", byPath("cursor")],
  ["Zed", byPath("zed")],
  ["IntelliJ IDEA", byQuery("idea")],
]);

/** @param {() => void} changed */
export function editorMenu(changed) {
  const menu = select([...editors.keys()].map((name) => [name, name]), { ariaLabel: "Editor", title: "The editor that links open in", value: localStorage.getItem("editor") ?? "VS Code" });
  menu.onchange = () => {
    localStorage.setItem("editor", menu.value);
    changed();
  };
  return menu;
}

/** @param {string} checkout @param {string} path */
export function editorLink(checkout, path, line = 1) {
  const address = editors.get(localStorage.getItem("editor") ?? "") ?? usual;
  return el("a", { href: address(`${checkout.replaceAll("\\", "/")}/${path}`, line) }, "Open in editor");
}
