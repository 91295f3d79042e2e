/** The actionability checks of input by keys or by script. Those of a click are in `aim.ts`. */
import { label } from '../aria/identify.ts';
import { disabledPart } from '../aria/disabled.ts';
import { failForNow, message } from '../rpc/problem.ts';
import { coverOf, fadedOut, failHidden, failUnreachable, reach } from './hit-test.ts';
import { refOf } from '../refs/refs.ts';
import { DIALOG_ROLES, roleOf } from '../aria/roles.ts';
import { closest, contains, focusedElement, hasAttribute, matches, parentOf } from '../dom/tree.ts';
import { requireHydrated } from '../features/dev-server.ts';
import { editorAround } from '../forms/editors.ts';
import { hiddenFromPointer, isRendered, wrapsOnly } from '../visibility/visibility.ts';

export function requireEnabled(element: Element): void {
  const part = disabledPart(element);
  if (part) failForNow('disabled', `${label(part)} is disabled`, 'pagehand snapshot, to see what the page still needs');
}

/** For an element that may rightly be hidden, as a file input is. */
export function requireNotInert(element: Element): void {
  if (closest(element, (each) => hasAttribute(each, 'inert')))
    failForNow('covered', `${label(element)} is inert`, message`pagehand why ${refOf(element)}`);
}

/** Visible, enabled, and not behind a layer. A widget may draw its own label or placeholder over its field. */
export function requireUsable(element: Element): void {
  requireHydrated();
  const drawing = editorAround(element) ?? thumbOf(element);
  if (drawing) {
    requireEnabled(element);
    return requireUsable(drawing);
  }
  const widget = parentOf(parentOf(element) ?? element) ?? element;
  const hidden = hiddenFromPointer(element);
  // Editors and code inputs keep their real field tiny and draw their own.
  const isTiny =
    hidden?.culprit === element && (hidden.reason === 'collapsed' || hidden.reason === 'screen-reader-only');
  if (hidden && (!isTiny || hiddenFromPointer(widget))) failHidden(element);
  requireEnabled(element);
  if (hidden) return;
  const { point, cover } = reach(element, [element]);
  requireUnfaded(element);
  if (point) return;
  const layer = cover && coverOf(cover, element);
  const isLayer = !layer || DIALOG_ROLES.has(roleOf(layer)) || getComputedStyle(layer).position === 'fixed';
  const isLarge = layer && !contains(layer, element) && layer.clientHeight > element.clientHeight * 4 + 40;
  if (isLayer || isLarge || closest(element, (each) => hasAttribute(each, 'inert'))) failUnreachable(element, cover);
}

/** A slider may keep its real input for screen readers alone, inside the thumb that it draws. */
function thumbOf(element: Element): Element | undefined {
  const hidden = matches(element, 'input[type=range]') ? hiddenFromPointer(element) : undefined;
  if (!hidden || !isRendered(element) || !wrapsOnly(hidden.culprit, element)) return undefined;
  return parentOf(hidden.culprit) ?? undefined;
}

/** A field in a part that has faded out is a closed form's, or a trap for robots. Focus may be what shows a link. */
function requireUnfaded(element: Element): void {
  const takesText = matches(element, 'input,select,textarea,[contenteditable],iframe') && element !== focusedElement();
  const faded = takesText ? fadedOut(element) : undefined;
  if (faded && faded.culprit !== element) failHidden(element, faded);
}
