/** Where on the screen an element can really be reached, and what is in the way when it cannot. */
import { mayOpenList } from '../locators/usable.ts';
import type { Point, Rect } from '../../protocol/page-api.ts';
import { covers, hasArea, intersect } from '../../protocol/rect.ts';
import { clickables, isLarge, label } from '../aria/identify.ts';
import { centre, placesClearOfBars } from './sticky-bars.ts';
import { clearCaches } from '../dom/cache.ts';
import { labelsOf, wordsOf } from '../aria/names.ts';
import { titled } from '../locators/candidates.ts';
import { controlsIn } from '../locators/usable.ts';
import { failForNow, message, type Message } from '../rpc/problem.ts';
import { screenRect } from '../dom/projection.ts';
import { labelWithRef, refOf } from '../refs/refs.ts';
import { controlAround, DIALOG_ROLES, isControl, roleOf } from '../aria/roles.ts';
import { closest, contains, elementAt, enclosing, hasAttribute, matches, parentOf } from '../dom/tree.ts';
import { boxesOf, clippersOf, imageOf, textBoxes } from '../visibility/boxes.ts';
import { explainHidden } from '../visibility/explain.ts';
import {
  displacedPanes,
  type Hidden,
  hiddenFromPointer,
  type HiddenReason,
  hiddenState,
  isRendered,
  isVisible,
  wrapsOnly,
} from '../visibility/visibility.ts';

/** Fractions of a box, from its middle outwards. */
const SPOTS = [0.5, 0.25, 0.75, 0.06, 0.94].flatMap((y, _, all) => all.map((x) => ({ x, y })));
/** Fractions of a stroke's length. */
const ALONG = [0.5, 0.35, 0.65, 0.2, 0.8];
const MAX_CORNERS = 100;
const FIELD_PADDING_PX = 16;
/** A sticky bar that covers the element in one position leaves it clear in another. */
const ALIGNMENTS = ['center', 'end', 'start'] as const;

export interface Reach {
  point?: Point;
  scrolled: boolean;
  /** The point is on a control within the element, for want of any other. */
  onInner?: boolean;
  /** What is at the point. */
  hit?: Element | null;
  /** What was under the pointer instead. */
  cover?: Element;
}

/** What a person would point at: a styled checkbox hides its input and shows its label. */
export function surfacesOf(element: Element): Element[] {
  const surfaces = [element, ...labelsOf(element)].filter((each) => !hiddenFromPointer(each));
  const drawnByLabel = matches(element, 'input:is([type=checkbox],[type=radio],[type=file])');
  if (surfaces[0] === element) return drawnByLabel ? surfaces : [element];
  if (drawnByLabel && surfaces.length > 0) return surfaces;
  return failHidden(element);
}

export function failHidden(element: Element, hidden = hiddenState(element), more = ''): never {
  const { culprit, clause } = explainHidden(element, hidden ?? { reason: 'unrendered', culprit: element });
  const subject = culprit === element ? 'it' : `its ancestor ${label(culprit)}`;
  const ref = refOf(element);
  const hints: Partial<Record<HiddenReason, Message>> = {
    transparent: message`open or hover over the part that it belongs to; pagehand why ${ref}`,
    clipped: message`bring it in with the page's own control, such as Next or Show more, or try: pagehand scrollintoview ${ref}`,
  };
  // A closed dropdown or menu follows the control that opens it.
  const opener = culprit === element ? null : culprit.previousElementSibling;
  const opens = opener && isVisible(opener) && (clickables.has(opener) || controlAround(opener) === opener);
  if (opens)
    hints.unrendered = message`open it first: ${labelWithRef(opener)}${mayOpenList(opener) ? '; select does both' : ''}`;
  const next = (hidden && hints[hidden.reason]) ?? message`pagehand why ${ref}`;
  return failForNow('hidden', `${label(element)} is not visible: ${subject} ${clause}${more}`, next);
}

/**
 * The pointer reaches what is transparent, but a person does not aim at what they cannot see. They do aim at the drawing
 * that a lone control is laid over: an icon, a card, or the site's own button under a vendor's.
 */
export function fadedOut(element: Element): Hidden | undefined {
  const hidden = hiddenState(element);
  if (hidden?.reason !== 'transparent') return undefined;
  const { culprit } = hidden;
  const isLaidOver = !(culprit instanceof HTMLElement) || getComputedStyle(culprit).position === 'absolute';
  if (!isLaidOver || !wrapsOnly(culprit, element) || !isVisible(parentOf(culprit) ?? culprit)) return hidden;
  const { x, y, width, height } = element.getBoundingClientRect();
  const stack = (element.getRootNode() as Document).elementsFromPoint(x + width / 2, y + height / 2);
  const beneath = stack.find((each) => !contains(culprit, each) && isVisible(each));
  // Over the bare page, nothing stands for it.
  return beneath && !matches(beneath, 'html,body') ? undefined : hidden;
}

/** Whether input that lands on `hit` is input to `element`. */
export function receives(element: Element, hit: Element | null): boolean {
  if (contains(element, hit)) return true;
  const control = controlAround(hit);
  // An icon or a caption may let the pointer through to its button.
  if (control && !isControl(element) && control === controlAround(element)) return true;
  if (control) return isStretchedOver(control, element);
  return labelsOf(element).some((each) => contains(each, hit)) || (hit !== null && isOneDrawing(element, hit));
}

/** A list draws its value over its input, and a diagram a label over its shape. A person takes the two for one thing. */
function isOneDrawing(element: Element, hit: Element): boolean {
  if (element instanceof SVGElement) return isLabelOf(element, hit) || isLabelOf(hit, element);
  if (!matches(element, 'input[role=combobox]') || !wordsOf(hit)) return false;
  const box = closest(element, (each) => contains(each, hit));
  const isNear = box === parentOf(element) || box === parentOf(parentOf(element) ?? element);
  return isNear && box !== undefined && box.clientHeight <= element.clientHeight * 2 + FIELD_PADDING_PX;
}

/** They are in one group, and the text lies on the shape. */
function isLabelOf(words: Element, shape: Element): boolean {
  const text = enclosing(words, 'text,foreignObject');
  const group = shape.parentElement;
  if (!text || !(shape instanceof SVGGeometryElement) || group?.localName !== 'g' || !group.contains(text))
    return false;
  const labels = [...group.querySelectorAll('text,foreignObject')].filter((each) => each.textContent.trim());
  const holder = (each: Element): Element | undefined => closest(each, (outer) => outer.parentElement === group);
  return (
    labels.every((each) => holder(each) === holder(text)) &&
    covers(shape.getBoundingClientRect(), { ...middleOf(text), width: 0, height: 0 })
  );
}

export function middleOf(element: Element): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** A card's link may be spread over the whole card, so that a click on its title or picture follows the link. */
function isStretchedOver(link: Element, element: Element): boolean {
  if (!(link instanceof HTMLAnchorElement) || controlAround(element) || clickables.has(element)) return false;
  const isSpread = (pseudo?: string): boolean => {
    const { content, position } = getComputedStyle(link, pseudo);
    return position === 'absolute' && content !== 'none';
  };
  const card = link.offsetParent;
  if (!card || card === document.body || !contains(card, element) || isLarge(card)) return false;
  if (isSpread()) return link.offsetWidth >= card.clientWidth && link.offsetHeight >= card.clientHeight;
  return isSpread('::after') || isSpread('::before');
}

/** The middle of a clickable row may be its Delete button. */
export function innerControl(element: Element, hit: Element | null): Element | undefined {
  const inner = closest(
    hit,
    (each) => each === element || (isControl(each) && each.getRootNode() === element.getRootNode()),
  );
  const isOwn = !inner || inner === element || inner === (element as HTMLLabelElement).control;
  return isOwn || !contains(element, inner) ? undefined : inner;
}

/** A wrapper stands for the control that fills it, and a card for its stretched link. A card does not for a button over it. */
function standsFor(element: Element, inner: Element): boolean {
  return roleOf(inner) !== 'button' || !wordsOf(inner) || wordsOf(element) === wordsOf(inner);
}

export function reach(element: Element, surfaces: Element[]): Reach {
  const inPlace = look(element, surfaces, false);
  if (inPlace.point || (inPlace.cover && isModal(coverOf(inPlace.cover, element)))) return inPlace;
  const first = imageOf(element) ?? (surfaces[0] as Element);
  const offsets = clippersOf(first)
    .map((pane) => [pane, pane.scrollTop] as const)
    .toArray();
  const way = scrollToReach(element, surfaces, first);
  for (const [pane, top] of offsets) if (pane.scrollTop !== top) displacedPanes.add(pane);
  return way;
}

function scrollToReach(element: Element, surfaces: Element[], first: Element): Reach {
  clearCaches();
  let cover: Element | undefined;
  for (const block of ALIGNMENTS) {
    first.scrollIntoView({ block, inline: block, behavior: 'instant' });
    const [area] = element instanceof HTMLAreaElement ? boxesOf(element) : [];
    if (area) centre(area, first);
    const way = look(element, surfaces, true);
    if (way.point) return way;
    cover ??= way.cover;
  }
  for (const _ of cover ? placesClearOfBars(first) : []) {
    const way = look(element, surfaces, true);
    if (way.point) return way;
  }
  return { scrolled: true, cover };
}

/** The best point, with the page scrolled as it is. */
function look(element: Element, surfaces: Element[], scrolled: boolean): Reach {
  let cover: Element | undefined;
  let second: Reach | undefined;
  for (const point of surfaces.values().flatMap((surface) => pointsOn(surface, scrolled))) {
    const hit = elementAt(point.x, point.y);
    const inner = innerControl(element, hit);
    if (!receives(element, hit) || (inner && !standsFor(element, inner))) cover ??= hit ?? undefined;
    else if (inner) second ??= { point, hit, scrolled, onInner: true };
    else return { point, hit, scrolled };
  }
  return second ?? { scrolled, cover };
}

/** Points on each line of the element. Until it has been scrolled to, a sliver at the edge does not count. */
function* pointsOn(surface: Element, slivers: boolean): Generator<Point> {
  let view: Rect = screenRect();
  for (const clipper of clippersOf(surface)) view = intersect(view, clipper.getBoundingClientRect());
  for (const whole of boxesOf(surface).slice(0, 10)) {
    const box = intersect(whole, view);
    if (!hasArea(box) || (!slivers && box.height < Math.min(whole.height, 40) / 2)) continue;
    for (const { x, y } of SPOTS) yield { x: Math.floor(box.x + box.width * x), y: Math.floor(box.y + box.height * y) };
  }
  if (surface instanceof HTMLLabelElement) yield* pointsOnWords(surface);
  if (surface instanceof HTMLAreaElement && surface.shape.startsWith('poly')) yield* pointsInPolygon(surface);
  // A thin curve may pass between all of those.
  for (const shape of surface instanceof SVGElement ? [surface, ...surface.children].slice(0, 4) : []) {
    if (!(shape instanceof SVGGeometryElement) || !isRendered(shape) || shape.getTotalLength() === 0) continue;
    for (const share of ALONG) {
      const { x, y } = shape.getPointAtLength(shape.getTotalLength() * share);
      const point = new DOMPoint(x, y).matrixTransform(shape.getScreenCTM() ?? undefined);
      yield { x: point.x, y: point.y };
    }
  }
}

/** A label may be nearly all link, as one that accepts the terms is. */
function* pointsOnWords(element: Element): Generator<Point> {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode as Text;
    const at = text.data.search(/\S/);
    const [box] = at < 0 ? [] : textBoxes(text, at, at + 1);
    if (box) yield { x: Math.floor(box.x + box.width / 2), y: Math.floor(box.y + box.height / 2) };
  }
}

/** Just inside each corner, for a shape so thin or bent that its box is mostly something else. */
function* pointsInPolygon(area: HTMLAreaElement): Generator<Point> {
  const { x = 0, y = 0 } = imageOf(area)?.getBoundingClientRect() ?? {};
  const numbers = area.coords.split(/[\s,]+/, MAX_CORNERS * 2).map(Number);
  const middle = (first: number): number =>
    [0, 2, 4].reduce((sum, step) => sum + (numbers[(first + step) % numbers.length] ?? 0), 0) / 3;
  for (let index = 0; index < numbers.length; index += 2) {
    const point = { x: Math.round(x + middle(index)), y: Math.round(y + middle(index + 1)) };
    if (Number.isFinite(point.x + point.y)) yield point;
  }
}

export function isModal(element: Element): boolean {
  return matches(element, ':modal,[aria-modal=true]');
}

/** The dialog or the layer that the hit element is a part of. */
export function coverOf(hit: Element, element: Element): Element {
  const apart = (each: Element): boolean => !contains(each, element);
  const dialog = closest(hit, (each) => DIALOG_ROLES.has(roleOf(each)) && apart(each));
  if (dialog) return dialog;
  const layer = closest(hit, (each) => /fixed|sticky/.test(getComputedStyle(each).position) && apart(each)) ?? hit;
  // A backdrop says less than the dialog that it belongs to.
  const dialogs = [...document.querySelectorAll('dialog[open],[role=dialog],[role=alertdialog]')];
  const isBackdrop = !apart(layer) || layer.getBoundingClientRect().width >= innerWidth * 0.9;
  const belongs = (each: Element): boolean => isModal(each) || contains(parentOf(layer) ?? layer, each);
  return (isBackdrop && dialogs.findLast((each) => isRendered(each) && apart(each) && belongs(each))) || layer;
}

export function failUnreachable(element: Element, hit: Element | undefined, name = label(element)): never {
  const why = message`pagehand why ${refOf(element)}`;
  if (!hit) return failForNow('off-screen', `${name} cannot be scrolled into view`, why);
  const cover = innerControl(element, hit) ?? coverOf(hit, element);
  if (!contains(cover, element)) {
    const through = getComputedStyle(element).pointerEvents === 'none' ? ', and has pointer-events: none' : '';
    return failForNow(
      'covered',
      message`${name} is covered by ${labelWithRef(cover)}${through}${titled('its controls', controlsIn(cover))}`,
      message`pagehand snapshot -s ${refOf(cover)}`,
    );
  }
  const inert = closest(element, (each) => hasAttribute(each, 'inert'));
  const ignoresPointer = getComputedStyle(element).pointerEvents === 'none';
  const reason = inert ? 'is inert' : ignoresPointer ? 'has pointer-events: none' : 'is covered';
  return failForNow('covered', message`${name} ${reason}, so ${labelWithRef(cover)} would get the input`, why);
}
