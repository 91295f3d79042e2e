/** Editors that keep their text to themselves are filled and read as a person would: select all, paste, copy. */
import type { PageDocument } from '../../browser/frames/document.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { Keyboard } from '../../browser/input/keyboard.ts';
import { tryCall } from './outcome.ts';

/** Typed text would be indented, and its brackets closed. */
export async function pasteOver(page: TabScope, document: PageDocument, id: number, text: string): Promise<void> {
  const keyboard = page.tab.use(Keyboard);
  await keyboard.press('mod+a', page.task);
  // Pasted over a selection, an address may become a link.
  await keyboard.press('Backspace', page.task);
  if (text && (await tryCall(page, document, 'paste', id, text)) === false) await keyboard.insert(text, page.task);
}

/** All of the focused editor's text, drawn or not. The caret is left at its end. */
export async function copyAll(page: TabScope, document: PageDocument, id: number): Promise<string | undefined> {
  if (!(await tryCall(page, document, 'fieldValue', id))?.focused) return undefined;
  const keyboard = page.tab.use(Keyboard);
  await keyboard.press('mod+a', page.task);
  const text = await tryCall(page, document, 'copy', id);
  if (text !== undefined) await keyboard.press('ArrowRight', page.task);
  return text;
}
