/** What the page made of a drag. */
import type { Implementation } from '../core/page-api.ts';
import type { DragApi } from '../core/pointer-api.ts';
import { receives } from './reach.ts';
import { peek } from './refs.ts';

/** A page that follows the pointer without touching its DOM shows it by one of these. */
const REACTIONS = ['scroll', 'input', 'gotpointercapture'];

let watching: { stop: AbortController; dropped?: Element; rearranged: boolean; reacted: boolean } | undefined;

export const dragging: Implementation<DragApi> = {
  watchDrag(id) {
    watching?.stop.abort();
    const state: typeof watching = { stop: new AbortController(), rearranged: false, reacted: false };
    const options = { capture: true, signal: state.stop.signal };
    addEventListener('drop', (event) => (state.dropped = event.composedPath()[0] as Element), options);
    for (const type of REACTIONS) addEventListener(type, () => (state.reacted = true), options);
    const observer = new MutationObserver((records) => {
      state.reacted = true;
      // Sortable lists move their rows as the drag passes over, and may never take the drop.
      state.rearranged ||= records.some(({ type }) => type === 'childList');
    });
    for (const root of [document, peek(id)?.getRootNode() ?? document])
      observer.observe(root, { childList: true, attributes: true, characterData: true, subtree: true });
    options.signal.addEventListener('abort', () => observer.disconnect());
    watching = state;
  },

  dragOutcome(target) {
    const { stop, dropped, rearranged = false, reacted = false } = watching ?? {};
    stop?.abort();
    const element = peek(target);
    const onTarget = dropped && element && (receives(element, dropped) || dropped.contains(element));
    return { dropped: Boolean(onTarget || rearranged), reacted };
  },
};
