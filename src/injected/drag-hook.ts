/**
 * Runs in the page's own world, from a document's first drag on. Only what a page reads from its events tells a
 * listener that follows the pointer from none at all.
 */
import { announce, hook, hookAccessor } from './hooks.ts';

/** Declared by the function that this script is pasted into. */
declare let entry: (hooked: boolean) => void;

entry = (hooked) => {
  // First, so that nothing is hooked in a page that has broken the built-ins that this needs.
  announce('hooked');
  if (hooked) return;
  for (const source of ['client', 'page', 'offset', 'screen', 'layer', 'movement'] as const)
    for (const axis of ['X', 'Y'] as const) hookAccessor(MouseEvent.prototype, `${source}${axis}`, 'get', 'pointer');
  for (const name of ['x', 'y'] as const) hookAccessor(MouseEvent.prototype, name, 'get', 'pointer');
  hookAccessor(MouseEvent.prototype, 'buttons', 'get', 'buttons');
  // Undefined outside a secure context.
  if ('getCoalescedEvents' in PointerEvent.prototype)
    hook(PointerEvent.prototype, 'getCoalescedEvents', () => announce('pointer'));
  hook(DataTransfer.prototype, 'getData', () => announce('data'));
};

export type Entry = typeof entry;
