/** Takes over one copy or paste, so that the clipboard needs no permission and the page sees nothing of it. */
import type { ClipboardApi, Implementation } from '../../protocol/page-api.ts';
import { focusedElement } from '../dom/tree.ts';

interface Trap {
  /** What to copy. Without it, the text is pasted. */
  text?: string;
  result?: string;
}

let trap: Trap | undefined;

/** Called as the document starts, so that these come before any listener of the page's. */
export function listen(): void {
  for (const type of ['keydown', 'keyup', 'beforecopy', 'beforepaste', 'copy', 'paste'])
    addEventListener(type, onEvent, true);
}

function onEvent(event: Event): void {
  if (!trap || !event.isTrusted) return;
  event.stopImmediatePropagation();
  if (event.type === 'keydown' && trap.text !== undefined) return copy(event);
  if (!/^(copy|paste)$/.test(event.type)) return;
  event.preventDefault();
  const data = (event as ClipboardEvent).clipboardData;
  if (trap.text !== undefined) data?.setData('text/plain', trap.text);
  trap.result = trap.text ?? data?.getData('text/plain');
}

/** The browser sends no copy event while the caret is in a password, so the caret steps out for it. */
function copy(key: Event): void {
  const field = focusedElement();
  if (!(field instanceof HTMLInputElement) || field.type !== 'password') return;
  const { selectionStart, selectionEnd } = field;
  key.preventDefault();
  getSelection()?.removeAllRanges();
  document.execCommand('copy');
  field.setSelectionRange(selectionStart, selectionEnd);
}

export const clipboard: Implementation<ClipboardApi> = {
  trapClipboard(text) {
    listen();
    trap = { text };
  },

  releaseClipboard() {
    const result = trap?.result;
    trap = undefined;
    return result;
  },
};
