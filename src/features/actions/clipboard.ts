import { PagehandError } from '../../base/errors.ts';
import { focusedDocument } from './focus.ts';
import { sendInput } from '../../browser/input/input.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';

/** Copies `text`, or without it pastes, by the browser's own editing command. Returns what the clipboard holds. */
export function useClipboard(page: TabScope, text?: string): Promise<string> {
  const { tab, task } = page;
  return page.with({ frame: undefined }).inDocument(async (top) => {
    const document = await focusedDocument(page, top);
    const command = text === undefined ? 'paste' : 'copy';
    await document.call('trapClipboard', [text], task);
    try {
      await sendInput(tab, 'Input.dispatchKeyEvent', [{ type: 'rawKeyDown', commands: [command] }], task);
    } catch (error) {
      document.post('releaseClipboard', []);
      throw error;
    }
    const held = await document.call('releaseClipboard', [], task);
    if (held !== undefined) return held;
    throw new PagehandError('clipboard', `the browser would not ${command} in this page`, 'try it in another tab');
  });
}
