/** What the page made of a drag. */
import type { DragApi, Implementation } from '../core/page-api.ts';
import { receives } from './reach.ts';
import { peek } from './refs.ts';
import { nextFrame } from './work.ts';

let watching: { stop: AbortController; dropped?: Element; rearranged: boolean } | undefined;

export const dragging: Implementation<DragApi> = {
  watchDrag(id) {
    watching?.stop.abort();
    const element = peek(id);
    const state: typeof watching = { stop: new AbortController(), rearranged: false };
    const { signal } = state.stop;
    addEventListener('drop', (event) => (state.dropped = event.composedPath()[0] as Element), {
      capture: true,
      signal,
    });
    // Sortable lists move their rows as the drag passes over, and may never take the drop.
    const observer = new MutationObserver(() => (state.rearranged = true));
    observer.observe(element?.getRootNode() ?? document, { childList: true, subtree: true });
    signal.addEventListener('abort', () => observer.disconnect());
    watching = state;
  },

  async dragOutcome(target) {
    await nextFrame();
    const { stop, dropped, rearranged = false } = watching ?? {};
    stop?.abort();
    const element = peek(target);
    const onTarget = dropped && element && (receives(element, dropped) || dropped.contains(element));
    return { dropped: Boolean(onTarget || (dropped && rearranged)), rearranged };
  },
};
