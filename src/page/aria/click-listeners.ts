/** Learns which elements hear clicks: from the page's own world as they are added, or else from the browser. */
import { drawingsWithListeners, learnedListeners, listeners } from './listeners.ts';
import { LISTENER_EVENT } from '../main-world/events.ts';
import { pageTree } from '../snapshot/page-tree.ts';

/** In a tab that was attached to later, and in a blank frame, scripts may have run before us. */
const cameFirst = !document.documentElement;
const PROBE = 'pagehand:probe';
/** A page that adds more between two commands is drawing them anew, and they are built with their listeners then. */
const MAX_LEARNED = 5000;
let heardProbes = 0;

export function noteListener(element: Element): void {
  listeners.add(element);
  if (element instanceof SVGElement && element.ownerSVGElement) drawingsWithListeners.add(element.ownerSVGElement);
  if (pageTree.isBuilt && element.isConnected && learnedListeners.length < MAX_LEARNED)
    learnedListeners.push(new WeakRef(element));
}

export function listenForClickListeners(): void {
  const onListener = (event: Event): void => {
    // The element may be inside a closed shadow root, which the page's other scripts must not get hold of.
    event.stopImmediatePropagation();
    const { relatedTarget } = event as FocusEvent;
    if (relatedTarget instanceof Element) noteListener(relatedTarget);
  };
  addEventListener(LISTENER_EVENT, onListener, true);
  addEventListener(PROBE, () => heardProbes++, true);
}

export function knowsListeners(): boolean {
  const before = heardProbes;
  // `document.open()` drops our listeners.
  dispatchEvent(new Event(PROBE));
  return cameFirst && heardProbes > before;
}
