/** Keeps the text of a fill out of any other field that takes the focus before it arrives. */
import { label } from './refs.ts';
import { contains, focusedElement } from './tree.ts';

let field: Element | undefined;
let thief: string | undefined;

export function expectText(into: Element): void {
  addEventListener('beforeinput', onBeforeInput, true);
  field = into;
  thief = undefined;
}

/** Says what would have got the text instead, if anything. */
export function releaseText(): string | undefined {
  const taker = thief;
  field = thief = undefined;
  return taker;
}

function onBeforeInput(event: Event): void {
  const focused = focusedElement();
  // A field that is drawn anew as it gets the focus hands that on rightly.
  if (!field?.isConnected || !focused || contains(field, focused)) return;
  thief = label(focused);
  event.preventDefault();
  event.stopImmediatePropagation();
}
