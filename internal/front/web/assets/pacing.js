// Doing work no more often than is useful.

/** @param {() => unknown} act */
export function debounced(act) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, 150);
  };
}

/**
 * Runs one at a time. The promise of each call is that of a run which starts after it.
 * @param {() => Promise<void>} work
 */
export function coalesced(work) {
  let running = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  let waiting;
  return () =>
    (waiting ??= running.then(() => {
      waiting = undefined;
      return (running = work());
    }));
}

/** @type {PromiseWithResolvers<void> | undefined} */
let press;

addEventListener("pointerdown", ({ button, target }) => {
  if (button === 0 && target instanceof Element && target.closest("a, button, summary")) {
    press ??= Promise.withResolvers();
  }
});
for (const ending of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(ending, () => {
    const ended = press;
    press = undefined;
    setTimeout(() => ended?.resolve()); // after the click
  });
}

/** Waits while a link or a button is held down. If a redraw replaced it, the click would be lost. */
export const untilReleased = () => press?.promise;
