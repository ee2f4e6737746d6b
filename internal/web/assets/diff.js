// An attempt's changes, file by file.
import { draw, el } from "./dom.js";
import { explain } from "./notices.js";

/** A longer file starts folded. */
const linesInView = 400;

/** @type {Record<string, string>} */
const classes = { "+": "added", "-": "removed", "@": "hunk" };

/** @param {string} patch that of one file */
function parse(patch) {
  const all = patch.trimEnd().split("\n");
  const firstHunk = all.findIndex((line) => line.startsWith("@@"));
  const [head, lines] = firstHunk < 0 ? [all, all.slice(1)] : [all.slice(0, firstHunk), all.slice(firstHunk)];
  const named = head.map((line) => /^(?:\+\+\+ "?b\/|--- "?a\/|rename to "?)(.*?)"?\t?$/.exec(line)?.[1]).findLast(Boolean);
  /** @param {string} sign */
  const total = (sign) => lines.filter((line) => line.startsWith(sign)).length;
  return { name: named ?? all[0]?.replace(/^diff --git .* "?b\//, "") ?? "", lines, added: total("+"), removed: total("-") };
}

export class DiffView {
  element = el("div", "diff");
  /** The files that the user has opened or folded. @type {Map<string, boolean>} */
  opened = new Map();

  /** @param {import("./api.js").Client} client @param {string} path */
  constructor(client, path) {
    this.fetchPatch = () => client.get(`${path}/diff`);
  }

  async refresh() {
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
  file({ name, lines, added, removed }) {
    const body = el("pre", "");
    const heading = el("summary", "", el("code", "", name), el("span", "faint", ` +${added} −${removed}`));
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
