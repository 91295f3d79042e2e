/** What rarer styles hide: a filter, a mask, a clip, a scale of nothing, a face turned away, or text with no ink. */
import type { Rect } from '../core/page-api.ts';
import { hasArea, intersect } from '../core/rect.ts';
import { blankedBy, clearedBy, clipOf, isFaint } from './paint.ts';
import { Rare } from './sheets.ts';
import { attributeOf, builtIn, matches, parentOf } from './tree.ts';
import { facesAway, hiddenBy, movesUnderClip, OFF_THE_PAGE } from './visibility.ts';

/** In a long walk that the sheets cannot shorten, so many elements of each kind are looked at. */
const SAMPLES = 3;
const MARKED = '[style],[id],[aria-hidden],[data-state],[inert]';

/** How many of each kind were found not to be concealed. */
const plainKinds = new Map<string, number>();

/** `rare` is what `rareStylesOf` says of the element. */
export function isConcealed(element: Element, style: CSSStyleDeclaration, block: boolean, rare: number): boolean {
  if (rare & Rare.faded && isFaint(style.opacity)) return true;
  if (!(rare & Rare.concealed)) return false;
  if (!(rare & Rare.unsure)) return paintsNothing(element, style, block);
  const parent = builtIn.parentElement(element);
  const kind = `${parent && attributeOf(parent, 'class')}>${attributeOf(element, 'class') ?? builtIn.localName(element)}`;
  const plain = plainKinds.get(kind) ?? 0;
  if (plain >= SAMPLES && !matches(element, MARKED)) return false;
  if (plainKinds.size === 0) queueMicrotask(() => plainKinds.clear());
  const concealed = paintsNothing(element, style, block);
  plainKinds.set(kind, concealed ? -Infinity : plain + 1);
  return concealed;
}

function paintsNothing(element: Element, style: CSSStyleDeclaration, block: boolean): boolean {
  if (clearedBy(style) || blankedBy(element, style)) return true;
  if ((block || style.display !== 'inline') && isTransformedAway(element, style)) return true;
  const clip = clipOver(element, style);
  if (!clip) return false;
  const box = element.getBoundingClientRect();
  // What is a pixel large is there for screen readers, and is news for an agent too.
  if (box.width <= 1 || box.height <= 1) return false;
  if (!hasArea(clip)) return !isForScreenReaders(element);
  return !hasArea(intersect(box, clip)) && element.childElementCount === 0;
}

function isForScreenReaders(element: Element): boolean {
  for (let each: Element | null = element; each && clips.get(each); each = parentOf(each))
    if (each.clientWidth === 1 || each.clientHeight === 1) return true;
  return false;
}

function isTransformedAway(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.backfaceVisibility === 'hidden' && style.transformStyle === 'flat' && facesAway(element)) return true;
  const { transform, scale, rotate, translate } = style;
  if (transform === 'none' && scale === 'none' && rotate === 'none' && translate === 'none') return false;
  const { width, height, right } = element.getBoundingClientRect();
  if (right < 0 && width > 1)
    return hiddenBy(element)?.reason === OFF_THE_PAGE && [...element.children].every(hiddenBy);
  return (width < 0.5 && element.clientWidth > 1) || (height < 0.5 && element.clientHeight > 1);
}

const clips = new Map<Element, Rect | undefined>();

/** What the clips of the element and of its ancestors leave. */
function clipOver(element: Element, known?: CSSStyleDeclaration): Rect | undefined {
  if (clips.has(element)) return clips.get(element);
  if (clips.size === 0) queueMicrotask(() => clips.clear());
  const style = known ?? getComputedStyle(element);
  const parent = parentOf(element);
  const above = parent ? clipOver(parent) : undefined;
  const outer =
    above && hasArea(above) && movesUnderClip(style, getComputedStyle(parent as Element)) ? undefined : above;
  const own = clipOf(element, style);
  const clip = own && outer ? intersect(own, outer) : (own ?? outer);
  clips.set(element, clip);
  return clip;
}
