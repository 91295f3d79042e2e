import type { Implementation, Rect } from '../../protocol/page-api.ts';
import type { ScreenshotApi, Tag } from '../../protocol/features/screenshot-api.ts';
import { covers, hasArea, intersect } from '../../protocol/rect.ts';
import { loadLazyImages } from './lazy-images.ts';
import { locate } from '../locators/query.ts';
import { failHidden, receives } from '../pointer/hit-test.ts';
import { found, peek } from '../refs/refs.ts';
import { allRoots } from '../dom/roots.ts';
import { closest, elementAt, focusedElement, parentOf } from '../dom/tree.ts';
import { boxesOf, clippersOf, viewportRect } from '../visibility/boxes.ts';
import { hiddenFromPointer } from '../visibility/visibility.ts';

const INK = '#d6006c';
const TAG_HEIGHT = 14;
const MAX_MEASURED = 2000;

const scrolledFrom = new Map<Element, ScrollToOptions>();
const heldStyles: Animation[] = [];

export const screenshotApi: Implementation<ScreenshotApi> = {
  pose(locator) {
    const element = locate(locator);
    if (hiddenFromPointer(element)) failHidden(element);
    for (let each = parentOf(element); each; each = parentOf(each)) noteScroll(each);
    const box = boxOf(element);
    // A frame cannot tell whether it is on screen itself.
    if (!covers(intersect(shownPart(element), viewportRect()), box) || window !== top)
      element.scrollIntoView({ block: box.height > innerHeight ? 'start' : 'center', behavior: 'instant' });
    return { ...found(element), rect: boxOf(element), shown: shownPart(element) };
  },

  hideCaret() {
    const focused = focusedElement();
    if (!focused?.matches(':read-write')) return false;
    holdStyle(focused, { caretColor: 'transparent' });
    return true;
  },

  hideScrollbar() {
    noteScroll(document.scrollingElement ?? document.documentElement);
    // Chrome hides it for such a image, which moves what was measured, and leaves it hidden until the next layout.
    holdStyle(document.documentElement, { scrollbarWidth: 'none' });
  },

  showSkipped() {
    const skippable = allRoots()
      .flatMap((root) => [...root.querySelectorAll('*')])
      .map((element) => ({ element, style: getComputedStyle(element) }))
      .filter(({ style }) => style.contentVisibility === 'auto')
      .map(({ element, style }) => ({ element, overflow: style.overflow === 'visible' ? 'hidden' : style.overflow }));
    // `auto` also contains layout and paint. No animation can set `contain`, and the other two have the same effect.
    for (const { element, overflow } of skippable)
      holdStyle(element, { contentVisibility: 'visible', overflow, perspective: '1000000px' });
  },

  unpose() {
    for (const held of heldStyles.splice(0)) held.cancel();
    for (const [element, place] of scrolledFrom)
      if (element.scrollLeft !== place.left || element.scrollTop !== place.top) element.scrollTo(place);
    scrolledFrom.clear();
  },

  loadLazyImages,

  innerScroller() {
    const scrolls = (element: Element): boolean =>
      element.clientHeight > innerHeight / 2 &&
      element.scrollHeight > element.clientHeight + 1 &&
      element !== document.scrollingElement &&
      /auto|scroll/.test(getComputedStyle(element).overflowY);
    const scroller = closest(elementAt(innerWidth / 2, innerHeight / 2), scrolls);
    return scroller ? found(scroller) : null;
  },

  shiftSourceOf(id, distance) {
    const moved = peek(id);
    const places: Element[] = [];
    for (let level = moved ?? null; level; level = parentOf(level))
      for (let before = level.previousElementSibling; before; before = before.previousElementSibling)
        places.push(before);
    const fitting = [...places, ...(moved?.children ?? [])]
      .values()
      .flatMap((place) => [place, ...place.querySelectorAll('*')])
      .take(MAX_MEASURED)
      .find((each) => fills(each, distance));
    return fitting ? found(fitting) : null;
  },

  seenBoxes: (ids) =>
    ids.map((id) => {
      const element = peek(id);
      const surface =
        element && [element, ...((element as HTMLInputElement).labels ?? [])].find((each) => !hiddenFromPointer(each));
      if (!surface) return null;
      const box = shownPart(surface);
      return hasArea(box) && !isCovered(surface, box) ? box : null;
    }),

  async drawOver(encoded, { patches, tags, scale, type, quality }) {
    const image = await decode(encoded);
    const canvas = document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas') as HTMLCanvasElement;
    canvas.width = image.width;
    canvas.height = image.height;
    const pen = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
    pen.drawImage(image, 0, 0);
    for (const patch of patches) pen.drawImage(await decode(patch.image), patch.x, patch.y);
    pen.strokeStyle = INK;
    pen.lineWidth = 2 * scale;
    pen.font = `bold ${11 * scale}px sans-serif`;
    for (const { x, y, width, height } of tags) pen.strokeRect(x, y, width, height);
    const taken: Rect[] = [];
    for (const tag of tags) drawLabel(pen, tag, scale, taken);
    return canvas.toDataURL(type, quality).split(',')[1] as string;
  },
};

function noteScroll(element: Element): void {
  if (!scrolledFrom.has(element))
    scrolledFrom.set(element, { left: element.scrollLeft, top: element.scrollTop, behavior: 'instant' });
}

function decode(base64: string): Promise<ImageBitmap> {
  return createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
}

/** An animation changes a style without changing the DOM. */
function holdStyle(element: Element, style: Keyframe): void {
  heldStyles.push(element.animate([style, style], { duration: Infinity }));
}

function fills(element: Element, distance: number): boolean {
  const { height } = element.getBoundingClientRect();
  const { marginTop, marginBottom, position } = getComputedStyle(element);
  const most = height + parseFloat(marginTop) + parseFloat(marginBottom);
  return height > 0 && distance > height - 2 && distance < most + 2 && !/absolute|fixed/.test(position);
}

function boxOf(element: Element): Rect {
  const own = element.getBoundingClientRect();
  const boxes = hasArea(own) ? [own] : boxesOf(element);
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  return { x, y, width: right - x, height: bottom - y };
}

function shownPart(element: Element): Rect {
  let box = boxOf(element);
  for (const clipper of clippersOf(element)) box = intersect(box, clipper.getBoundingClientRect());
  return window === top ? box : intersect(box, viewportRect());
}

function isCovered(element: Element, box: Rect): boolean {
  const { x, y, width, height } = intersect(box, viewportRect());
  if (width < 2 || height < 2 || getComputedStyle(element).pointerEvents === 'none') return false;
  const points = [0.5, 0.1, 0.9].flatMap((down, _, all) => all.map((across) => [across, down] as const));
  return !points.some(([across, down]) => receives(element, elementAt(x + width * across, y + height * down)));
}

/** In the first place around the box that no other label has. */
function drawLabel(pen: CanvasRenderingContext2D, tag: Tag, scale: number, taken: Rect[]): void {
  const [width, height] = [pen.measureText(tag.text).width + 4 * scale, TAG_HEIGHT * scale];
  const roomy = tag.width > width * 3 && tag.height > height * 1.4;
  const [left, right] = [tag.x, tag.x + tag.width - width];
  const places = [...(roomy ? [tag.y] : []), tag.y - height, tag.y + tag.height, tag.y].flatMap((y) =>
    (roomy ? [right, left] : [left, right]).map((x) => ({
      x: Math.max(0, Math.min(x, pen.canvas.width - width)),
      y: Math.max(0, Math.min(y, pen.canvas.height - height)),
      width,
      height,
    })),
  );
  const place = places.find((each) => !taken.some((other) => hasArea(intersect(each, other)))) ?? (places[0] as Rect);
  taken.push(place);
  pen.fillStyle = INK;
  pen.fillRect(place.x, place.y, width, height);
  pen.fillStyle = '#fff';
  pen.fillText(tag.text, place.x + 2 * scale, place.y + height - 3.5 * scale);
}
