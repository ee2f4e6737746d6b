// An attempt's log, as it grows.
import { checkbox } from "./dialog.js";
import { el } from "./dom.js";
import { coalesced } from "./pacing.js";

const pollInterval = 400;
/** The most characters that are kept on the page. */
const maxKept = 512 * 1024;

// eslint-disable-next-line no-control-regex -- colours, cursor moves and window titles mean nothing here
const terminalCodes = /\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;

/** What a terminal would be left with, of a progress bar. @param {string} line */
const lastDrawn = (line) => line.replace(/^[^\n]*\r(?=[^\r\n])/, "");

/** @param {{type?: string, text?: string, name?: string, input?: unknown, is_error?: boolean, content?: unknown}} part */
function partInWords({ type, text, name, input, is_error, content }) {
  if (type === "tool_use") {
    return `▸ ${name} ${JSON.stringify(input ?? {}).slice(0, 200)}\n`;
  }
  if (is_error) {
    return `✗ ${typeof content === "string" ? content : JSON.stringify(content)}\n`;
  }
  return type === "text" ? `${text}\n` : "";
}

/** Words an event of Claude Code's stream-json. Any other line stays as it is. @param {string} line */
function inWords(line) {
  try {
    const event = line.startsWith("{") ? JSON.parse(line) : {};
    if (Array.isArray(event.message?.content)) {
      return event.message.content.map(partInWords).join("");
    }
    if (event.type === "system" && event.subtype === "init") {
      return `● Session ${event.session_id}\n`;
    }
    return event.type === "result" && event.is_error === false ? "● Finished\n" : line;
  } catch {
    return line;
  }
}

export class LogView {
  output = el("pre", { className: "log", role: "log", tabIndex: 0, ariaLabel: "Log" });
  raw = checkbox("As the agent wrote it");
  note = el("span", "faint");
  element = el("div", "", this.output, el("div", "log-foot", this.note, this.raw.row));
  text = "";
  /** @type {number | undefined} */
  offset;
  /** It is remembered, since an element that is put back on the page starts at its top. */
  followsEnd = true;
  refresh = coalesced(() => this.follow());

  /** @param {import("./api.js").Client} client @param {string} path @param {boolean} ofDevScript */
  constructor(client, path, ofDevScript) {
    this.fetchPart = () => client.get(`${path}/log`, { offset: this.offset, dev_script: ofDevScript });
    this.raw.input.onchange = () => this.add("", true);
    this.output.onscroll = () => (this.followsEnd = this.output.scrollHeight - this.output.scrollTop - this.output.clientHeight < 30);
  }

  /** Reads for as long as the run lasts and the log is in view. */
  async follow() {
    for (let goesOn = true; goesOn && this.element.isConnected && this.element.closest("details")?.open; ) {
      goesOn = await this.read().catch(() => true); // the page's banner says what is wrong
      if (goesOn) {
        await new Promise((resolve) => setTimeout(resolve, pollInterval));
      }
    }
  }

  async read() {
    /** @type {LogPart} */
    const part = await this.fetchPart();
    if (this.offset === undefined && part.offset > 0) {
      this.noteCut();
    }
    this.add(part.text, this.offset === undefined);
    const isFarBehind = part.size - part.next_offset > maxKept;
    this.offset = isFarBehind ? undefined : part.next_offset;
    this.text = isFarBehind ? "" : this.text;
    return part.running || part.next_offset < part.size;
  }

  noteCut() {
    this.note.textContent = "This is the end of the log. xfile attempt logs prints it whole.";
  }

  /** @param {string} text @param {boolean} anew */
  add(text, anew) {
    const { output } = this;
    // Appending keeps a selection, but a line that came in two parts has to be worded again.
    anew ||= text !== "" && this.text !== "" && !this.text.endsWith("\n");
    this.text += text;
    if (this.text.length > maxKept) {
      [this.text, anew] = [this.text.slice(-maxKept / 2).replace(/^.*\n(?=.)/, ""), true];
      this.noteCut();
    }
    const added = (anew ? this.text : text).replace(terminalCodes, "");
    const shown = this.raw.input.checked ? added : added.split(/(?<=\n)/).map(lastDrawn).map(inWords).join("");
    if (anew) {
      output.textContent = shown;
    } else if (shown) {
      output.append(shown);
    }
    if (this.followsEnd) {
      output.scrollTop = output.scrollHeight;
    }
  }
}
