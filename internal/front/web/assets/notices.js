// Messages that float above the page.
import { Refusal } from "./api.js";
import { button, el } from "./dom.js";

export const notices = el("div", "notices");

/** Starts with a capital, unless it starts with a path or a name. @param {string} message */
export const sentence = (message) => message.replace(/^(?!xfile)[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

/** Says what went wrong, and what to do. @param {unknown} error */
export function explain(error) {
  if (error instanceof Refusal) {
    return [el("strong", "", `${sentence(error.message)}. `), error.suggestion];
  }
  console.error(error);
  return [el("strong", "", String(error))];
}

/** @param {string} text @param {{label: string, act: () => Promise<unknown>}} [offer] */
export function tell(text, offer) {
  const accept = () => {
    notice.remove();
    offer?.act().catch(complain);
  };
  const notice = el("div", { className: "notice", role: "status" }, el("span", "", text), offer && button(offer.label, accept));
  notices.append(notice);
  setTimeout(() => notice.remove(), offer ? 12000 : 5000);
}

/** It stays until it is dismissed or replaced. @param {unknown} error */
export function complain(error, lead = "") {
  dismissProblem();
  notices.append(el("div", { className: "notice problem", role: "alert" }, el("span", "", lead, explain(error)), button("Dismiss", dismissProblem)));
}

export function dismissProblem() {
  notices.querySelector(".problem")?.remove();
}
