// Elements are built, never parsed from a string, so that every text stays text.

/** @typedef {Node | string | false | null | undefined | 0} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]> & {key?: string}} properties or just the class. A `key` keeps the focus through a redraw.
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties, ...children) {
  const made = document.createElement(tag);
  made.append(...present(children)); // first, since a select needs its options to take a value
  const { key, ...rest } = typeof properties === "string" ? { className: properties, key: "" } : properties;
  if (key) {
    made.dataset.key = key;
  }
  return Object.assign(made, rest);
}

/** @param {(Child | Child[])[]} children */
function present(children) {
  return children.flat().flatMap((child) => (child ? [child] : []));
}

/**
 * @param {string} label
 * @param {() => unknown} act
 */
export function button(label, act, className = "") {
  return el("button", { type: "button", className, key: label, onclick: act }, label);
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {Partial<HTMLSelectElement> & {key?: string}} properties
 */
export function select(choices, properties) {
  return el("select", properties, choices.map(([value, label]) => el("option", { value }, label)));
}

/** @param {string} title @param {Child[]} rest */
export function emptyState(title, ...rest) {
  return el("div", "empty", el("h2", "", title), rest);
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element, unless it shows that data already: a redraw would drop a selection or close a menu.
 * @param {Element} parent
 * @param {unknown} data
 * @param {() => Child | (Child | Child[])[]} build
 */
export function draw(parent, data, build) {
  const stamp = JSON.stringify(data);
  if (drawn.get(parent) === stamp) {
    return;
  }
  drawn.set(parent, stamp);
  const focused = parent.contains(document.activeElement) ? focusedKey() : undefined;
  parent.replaceChildren(...present([build()].flat()));
  focusKey(parent, focused);
}

export function focusedKey() {
  return document.activeElement instanceof HTMLElement ? document.activeElement.dataset.key : undefined;
}

/** @param {Element} parent @param {string | undefined} key */
export function focusKey(parent, key) {
  const found = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (found instanceof HTMLElement) {
    found.focus({ preventScroll: true });
  }
}
