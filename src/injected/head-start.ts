/** Does work in the page's idle time after it has loaded, so that the first command finds it done. */

/** A command that comes meanwhile waits for at most this long. */
const SLICE = 4;
/** Commands that follow `open` at once go first. */
const AFTER_LOAD = 300;

/** `step` works for the given time, and returns whether more is left. `restyled` hears of what may change all styles. */
export function whenIdleAfterLoad(step: (budget: number, first: boolean) => boolean, restyled: () => void): void {
  // Idle callbacks come only every 50 ms, while these run whenever nothing else would.
  const slice = (first: boolean): void =>
    void scheduler.postTask(() => step(SLICE, first) && slice(false), { priority: 'background' });
  if (window !== top) return;
  addEventListener('load', () => {
    setTimeout(slice, AFTER_LOAD, true);
    addEventListener('resize', restyled);
    document.addEventListener(
      'load',
      ({ target }) => target instanceof HTMLLinkElement && target.sheet && restyled(),
      true,
    );
  });
}
