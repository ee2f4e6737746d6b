// Taking a card to another column, with the pointer or the keyboard.
import { el } from "./dom.js";

/** @type {Record<string, [across: number, down: number]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {EventTarget | null} target @param {string} selector */
function around(target, selector) {
  const found = target instanceof Element ? target.closest(selector) : null;
  return found instanceof HTMLElement ? found : undefined;
}

/** @param {Element} column @returns {HTMLElement[]} */
const cardsIn = (column) => [.../** @type {NodeListOf<HTMLElement>} */ (column.querySelectorAll(".card"))];

export class Carrier {
  /** @type {HTMLElement | undefined} */
  card;
  /** @type {HTMLElement | undefined} */
  target;
  announcer = el("div", { className: "unseen", ariaLive: "assertive" });

  /**
   * @param {HTMLElement} board
   * @param {(id: number, status: Status) => void} dropped
   * @param {() => void} released is called whenever a card is let go
   */
  constructor(board, dropped, released) {
    this.board = board;
    this.dropped = dropped;
    this.released = released;
    board.ondragstart = (event) => {
      const card = around(event.target, ".card");
      if (card) {
        event.dataTransfer?.setData("text/plain", `#${card.dataset.id}`);
        this.pickUp(card);
      }
    };
    board.ondragover = board.ondragenter = (event) => {
      if (this.card) {
        event.preventDefault();
        this.aim(around(event.target, ".column"));
      }
    };
    board.ondrop = (event) => {
      event.preventDefault();
      this.letGo(around(event.target, ".column"));
    };
    board.ondragend = () => this.letGo();
    board.onkeydown = (event) => this.press(event);
    board.addEventListener("focusout", (event) => event.target === this.card && this.letGo());
  }

  /** @param {HTMLElement} card */
  pickUp(card) {
    this.card = card;
    card.classList.add("carried");
    this.aim(around(card, ".column"));
  }

  /** @param {HTMLElement | undefined} column */
  aim(column) {
    this.target?.classList.remove("target");
    this.target = column;
    column?.classList.add("target");
  }

  /** @param {HTMLElement} [column] */
  letGo(column) {
    const { card } = this;
    if (!card) {
      return;
    }
    card.classList.remove("carried");
    this.card = undefined;
    this.aim(undefined);
    if (column && !column.contains(card)) {
      this.dropped(Number(card.dataset.id), /** @type {Status} */ (column.dataset.status));
    }
    this.released();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const card = around(event.target, ".card");
    const step = arrows[event.key];
    if (!card || card !== event.target || event.altKey || event.ctrlKey || event.metaKey || !(step || [" ", "Enter", "Escape"].includes(event.key))) {
      return;
    }
    event.preventDefault();
    if (step && this.card) {
      this.carry(step[0]);
    } else if (step) {
      this.walk(card, ...step);
    } else if (this.card) {
      this.announcer.textContent = event.key === "Escape" ? "Put back." : "Dropped.";
      this.letGo(event.key === "Escape" ? undefined : this.target);
    } else if (event.key === " ") {
      this.pickUp(card);
      this.announcer.textContent = `Picked up task ${card.dataset.id}. Choose a column with the arrow keys, then press Space.`;
    } else if (event.key === "Enter") {
      card.querySelector("a")?.click();
    }
  }

  /** @param {number} across */
  carry(across) {
    const next = across < 0 ? this.target?.previousElementSibling : this.target?.nextElementSibling;
    if (across !== 0 && next instanceof HTMLElement) {
      this.aim(next);
      next.scrollIntoView({ block: "nearest", inline: "nearest" });
      this.announcer.textContent = next.ariaLabel;
    }
  }

  /** Moves the focus, past any empty columns. @param {HTMLElement} card @param {number} across @param {number} down */
  walk(card, across, down) {
    const columns = [...this.board.children].map(cardsIn).filter((cards) => cards.length > 0);
    const at = columns.findIndex((cards) => cards.includes(card));
    const row = (columns[at]?.indexOf(card) ?? 0) + down;
    const cards = columns[at + across];
    cards?.[Math.min(row, cards.length - 1)]?.focus();
  }
}
