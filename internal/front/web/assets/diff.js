// An attempt's changes, file by file.
import { draw, el } from "./dom.js";
import { explain } from "./notices.js";
import { coalesced } from "./pacing.js";

/** A longer file starts folded. */
const linesInView = 400;

/** @type {Record<string, string>} */
const classes = { "+": "added", "-": "removed", "@": "hunk" };

/** Git quotes an unusual path as C would, with its UTF-8 in octal. @param {string} path */
function unquoted(path) {
  if (!path.startsWith('"')) {
    return path;
  }
  /** @param {string} escapes */
  const decoded = (escapes) => new TextDecoder().decode(Uint8Array.from(escapes.split("\\").slice(1), (digits) => parseInt(digits, 8)));
  return path.slice(1, -1).replace(/\\["\\]|(?:\\[0-7]{3})+/g, (escape) => (escape.length === 2 ? escape.charAt(1) : decoded(escape)));
}

/** What a line of git's heading means, by its start. */
const remarks = Object.entries({ "new file": "new", "deleted file": "deleted", "rename to": "renamed", "copy to": "copied", "new mode": "mode changed", "Binary files": "binary" });

/** @param {string} patch that of one file */
function parse(patch) {
  const all = patch.replace(/\n$/, "").split("\n");
  const firstHunk = all.findIndex((line) => line.startsWith("@@"));
  const [head, lines] = firstHunk < 0 ? [all, []] : [all.slice(0, firstHunk), all.slice(firstHunk)];
  const moved = head.flatMap((line) => /^(?:rename|copy) (?:from|to) (.*)/s.exec(line)?.[1] ?? []);
  const twice = all[0]?.slice("diff --git ".length) ?? ""; // a/NAME b/NAME, where the name may have spaces
  const name = moved.map(unquoted).join(" → ") || unquoted(twice.slice((twice.length + 1) / 2)).slice("b/".length);
  /** @param {string} sign */
  const total = (sign) => lines.filter((line) => line.startsWith(sign)).length;
  const notes = remarks.flatMap(([start, remark]) => (head.some((line) => line.startsWith(start)) ? remark : []));
  return { name, notes, lines, added: total("+"), removed: total("-") };
}

export class DiffView {
  element = el("div", "diff");
  /** The files that the user has opened or folded. @type {Map<string, boolean>} */
  opened = new Map();
  refresh = coalesced(() => this.load());

  /** @param {import("./api.js").Client} client @param {string} path */
  constructor(client, path) {
    this.fetchPatch = () => client.get(`${path}/diff`);
  }

  async load() {
    try {
      /** @type {{patch: string, truncated: boolean}} */
      const { patch, truncated } = await this.fetchPatch();
      draw(this.element, patch, () => [
        patch ? patch.split(/(?<=\n)(?=diff --git )/).map((part) => this.file(parse(part))) : el("p", "faint", "Nothing has changed yet."),
        truncated && el("p", "callout", "The diff goes on past 1 MB. xfile attempt diff prints it whole."),
      ]);
    } catch (error) {
      draw(this.element, [String(error)], () => el("p", "callout", explain(error)));
    }
  }

  /** @param {ReturnType<typeof parse>} file */
  file({ name, notes, lines, added, removed }) {
    const label = [el("code", "", name), notes.flatMap((note) => [" ", el("span", "badge", note)])];
    if (lines.length === 0) {
      return el("p", "lineless", ...label);
    }
    const body = el("pre", "");
    const heading = el("summary", "", ...label, el("span", "faint", ` +${added} −${removed}`));
    const folded = el("details", { open: this.opened.get(name) ?? lines.length <= linesInView }, heading, body);
    const fill = () => {
      this.opened.set(name, folded.open);
      draw(body, folded.open, () => folded.open && el("span", "lines", lines.map((line) => el("span", classes[line.charAt(0)] ?? "", `${line}\n`))));
    };
    folded.ontoggle = fill;
    fill();
    return folded;
  }
}
