/** What the page made of files that were dragged onto it. */
import type { FileInfo } from '../../protocol/inspect-api.ts';
import type { Implementation } from '../../protocol/page-api.ts';
import type { FileDropApi } from '../../protocol/pointer-api.ts';
import { HOOK_EVENT } from '../main-world/events.ts';

let watching: { stop: AbortController; over?: DragEvent; files?: FileInfo[]; read: boolean } | undefined;

export const fileDropApi: Implementation<FileDropApi> = {
  watchFileDrop() {
    watching?.stop.abort();
    const state: typeof watching = { stop: new AbortController(), read: false };
    const { signal } = state.stop;
    const onDrop = (event: DragEvent): void => {
      state.files = [...(event.dataTransfer?.files ?? [])].map(({ name, size }) => ({ name, size }));
      const onPageEvent = (news: Event): void => void (state.read ||= (news as CustomEvent).detail === 'files');
      addEventListener(HOOK_EVENT, onPageEvent, { capture: true, signal });
      // After the page's own listeners. The browser would open a file that none of them claimed.
      for (const target of event.composedPath())
        target.addEventListener('drop', () => (event.cancelBubble || target === window) && event.preventDefault(), {
          signal,
        });
    };
    addEventListener('dragover', (event) => (state.over = event), { capture: true, signal });
    addEventListener('drop', onDrop, { capture: true, signal });
    watching = state;
  },

  invitesDrop: () => watching?.over?.defaultPrevented ?? false,

  takenFiles() {
    const state = watching;
    watching = undefined;
    state?.stop.abort();
    return state?.read ? state.files : undefined;
  },
};
