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
