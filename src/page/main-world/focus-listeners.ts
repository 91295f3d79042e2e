/** Runs in the page's own world, with the console's functions: only they can list listeners in one call. */

/** Declared by the function that this script is pasted into. */
declare let entry: (around: boolean) => string[];
declare function getEventListeners(target: EventTarget): Record<string, unknown>;

function pathTo(focused: Element, around: boolean): EventTarget[] {
  if (!around) return [focused];
  let path: EventTarget[] = [];
  focused.addEventListener('pagehand-path', (event) => (path = event.composedPath()), { once: true });
  focused.dispatchEvent(new Event('pagehand-path', { composed: true }));
  return path;
}

entry = (around) => {
  let focused = document.activeElement as Element;
  while (focused.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return pathTo(focused, around).flatMap((target) => Object.keys(getEventListeners(target)));
};

export type Entry = typeof entry;
