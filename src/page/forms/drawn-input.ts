/** What the page draws while text is entered: the tags that it makes of it, or an editor's formatting. */
import { isLarge } from '../aria/identify.ts';
import { wordsOf } from '../aria/names.ts';
import { contains } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';

const MAX_KEPT = 500;

const arrived = new Set<Node>();
const observer = new MutationObserver(note);

function note(records: MutationRecord[]): void {
  for (const { type, target, addedNodes } of records)
    for (const node of type === 'characterData' ? [target] : addedNodes) arrived.add(node);
  if (arrived.size > MAX_KEPT) observer.disconnect();
}

/** Until the next field is watched, or the page has drawn too much to be of interest. */
export function watchArrivals(field: Element): void {
  observer.disconnect();
  arrived.clear();
  for (const root of new Set([document, field.getRootNode()]))
    observer.observe(root, { childList: true, characterData: true, subtree: true });
}

function arrivals(): Node[] {
  note(observer.takeRecords());
  return [...arrived].filter((node) => node.isConnected);
}

export function showsAnew(pieces: string[]): boolean {
  const shown = arrivals().map((node) => {
    const holder = node instanceof Element ? node : node.parentElement;
    if (!holder || !isRendered(holder)) return '';
    return node instanceof Element && !isLarge(node) ? wordsOf(node) : node.textContent;
  });
  const words = shown.join('\n').toLowerCase();
  return pieces.every((piece) => words.includes(piece.toLowerCase()));
}

export function wasFormatted(editor: Element): boolean {
  return arrivals().some((node) => node instanceof Element && node.localName !== 'br' && contains(editor, node));
}
