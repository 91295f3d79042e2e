/** Which elements hear clicks. */
import { MAYBE_CONTROL } from './roles.ts';
import { CLICK_EVENTS } from '../../protocol/page-api.ts';
import { matches } from '../dom/tree.ts';

/** Elements whose script has given them a click listener, and the items that a list listens for. */
export const listeners = new WeakSet<Element>();

/** Those of them that the tree was built without knowing of. */
export const learnedListeners: WeakRef<Element>[] = [];

export const drawingsWithListeners = new WeakSet<Element>();

/** Listeners that are written in the HTML. */
export const INLINE_LISTENER = CLICK_EVENTS.map((type) => `[on${type}]`).join(',');

const MAX_ITEMS = 500;

/** A list with one listener for all its items is not one thing to click: its items are, and they are noted as such. */
export function delegatesToItems(list: Element, invitesClick: boolean): boolean {
  const first = list.firstElementChild;
  if (matches(list, 'form,tr') || !first?.nextElementSibling || list.childElementCount > MAX_ITEMS) return false;
  const kind = first.classList[0];
  // The lines of a card look alike too, and there the cursor shows that it is one thing.
  if (first.localName !== 'li' && (!kind || invitesClick)) return false;
  const items = [...list.children];
  const alike = (item: Element): boolean =>
    item.localName === first.localName && (item.localName === 'li' || item.classList.contains(kind as string));
  if (!items.every((item) => alike(item) && item.textContent.trim()) || list.querySelector(MAYBE_CONTROL)) return false;
  for (const item of items) listeners.add(item);
  return true;
}
