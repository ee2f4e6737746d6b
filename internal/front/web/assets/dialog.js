// A form above the page.
import { button, el, focusedKey, focusKey } from "./dom.js";
import { explain } from "./notices.js";

/** @param {string} label @param {HTMLElement} control */
export function field(label, control, hint = "") {
  return el("label", "field", el("span", "", label, hint && el("span", "faint", ` ${hint}`)), control);
}

/** @param {string} label */
export function checkbox(label) {
  const input = el("input", { type: "checkbox" });
  return { input, row: el("label", "check", input, label) };
}

/**
 * Stays open, with all that was typed, for as long as `submit` fails or has something to show.
 * @param {{title: string, action: string, fields: import("./dom.js").Child[], submit: () => Promise<Node | void>}} options
 * @returns {Promise<boolean>} whether it was submitted
 */
export function ask({ title, action, fields, submit }) {
  const problem = el("div", { className: "problem", role: "alert" });
  const confirm = el("button", "primary", action);
  const dialog = el("dialog", { ariaLabel: title });
  const form = el("form", "", el("h2", "", title), fields, problem, el("footer", "", button("Cancel", () => dialog.close()), confirm));
  const cameFrom = focusedKey();
  const closing = new AbortController();
  let hasTyping = false;
  let isWarned = false;
  form.oninput = () => ([hasTyping, isWarned] = [true, false]);
  // The focus may be outside the form: a button loses it when it is disabled.
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      form.requestSubmit();
    } else if (event.key === "Escape" && hasTyping && !isWarned) {
      event.preventDefault();
      isWarned = true;
      problem.replaceChildren("Press Escape again to discard what you typed.");
    }
  }, { signal: closing.signal });
  addEventListener("beforeunload", (event) => hasTyping && event.preventDefault(), { signal: closing.signal });
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (confirm.disabled) {
      return;
    }
    confirm.disabled = true;
    isWarned = false;
    problem.replaceChildren();
    try {
      const objection = await submit();
      if (objection) {
        problem.append(objection);
      } else {
        dialog.close("submitted");
      }
    } catch (error) {
      problem.append(...explain(error));
    }
    confirm.disabled = false;
    if (document.activeElement === document.body) {
      confirm.focus();
    }
  };
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      closing.abort();
      dialog.remove();
      if (document.activeElement === document.body) {
        focusKey(document.body, cameFrom); // it was drawn anew meanwhile
      }
      resolve(dialog.returnValue === "submitted");
    };
  });
}
