// A form above the page.
import { button, el } from "./dom.js";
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
  let hasTyping = false;
  form.oninput = () => (hasTyping = true);
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      form.requestSubmit();
    } else if (event.key === "Escape" && hasTyping) {
      event.preventDefault();
      hasTyping = false;
      problem.replaceChildren("Press Escape again to discard what you typed.");
    }
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (confirm.disabled) {
      return;
    }
    confirm.disabled = true;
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
  };
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "submitted");
    };
  });
}
