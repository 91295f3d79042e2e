/** Whether a person could use an element, when what is disabled may be the control that it stands for. */
import { clickables } from './identify.ts';
import { declared, isControl, roleOf } from './roles.ts';
import { isDisabled } from './state.ts';
import { attributeOf, builtIn, closest, eachChild, matches } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';

/** With more nodes than this, an element is no mere wrapper. */
const MAX_NODES = 200;

/** What keeps the element from use: itself, a control around it, its label's control, or the one that it wraps or hosts. */
export function disabledPart(element: Element): Element | undefined {
  if (isDisabled(element)) return element;
  const around = closest(element, saysDisabled);
  if (around) return around;
  if (isControl(element)) return isMarkedHost(element) ? element : undefined;
  return controlOf(closest(element, (each) => each instanceof HTMLLabelElement)) ?? disabledContent(element);
}

function saysDisabled(element: Element): boolean {
  return matches(element, '[aria-disabled=true]') || (declared.get(element)?.states.includes('disabled') ?? false);
}

/** The disabled control of a label. */
function controlOf(label: Element | undefined): Element | undefined {
  const control = label instanceof HTMLLabelElement ? label.control : null;
  return control && isDisabled(control) ? control : undefined;
}

function isMarkedHost(element: Element): boolean {
  return builtIn.localName(element).includes('-') && (attributeOf(element, 'disabled') ?? 'false') !== 'false';
}

/** The disabled control that is all there is to the element. A tooltip's host is marked too, around a live button. */
function disabledContent(element: Element): Element | undefined {
  const marked = isMarkedHost(element);
  let part = marked ? element : undefined;
  let hasMore = false;
  let nodes = 0;
  const visit = (node: Node): void => {
    if ((hasMore ||= ++nodes > MAX_NODES)) return;
    if (node instanceof Text) hasMore = !marked && node.data.trim() !== '';
    if (!(node instanceof Element) || !isRendered(node)) return;
    const dead = matches(node, ':disabled:not(fieldset)') || saysDisabled(node) ? node : controlOf(node);
    if (dead && !passesClickTo(element, dead)) part ??= dead;
    else if (isControl(node) || (!marked && node instanceof HTMLImageElement)) hasMore = true;
    else eachChild(node, visit);
  };
  eachChild(element, visit);
  return hasMore ? undefined : part;
}

/** A picker may show its value in a disabled field, and listen on the box around it. */
function passesClickTo(wrapper: Element, field: Element): boolean {
  return clickables.has(wrapper) && roleOf(field) !== 'button' && getComputedStyle(field).pointerEvents === 'none';
}
