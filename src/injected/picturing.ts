import type { Implementation, Rect } from '../core/page-api.ts';
import type { PictureApi, Tag } from '../core/picture-api.ts';
import { locate } from './query.ts';
import { failHidden, receives } from './reach.ts';
import { found, peek } from './refs.ts';
import { elementAt, parentOf } from './tree.ts';
import { boxesOf, clippersOf, hasArea, hiddenBy, intersect, viewportRect } from './visibility.ts';

const INK = '#d6006c';
const TAG_HEIGHT = 14;

let scrolledFrom: [Element, number, number][] = [];

export const picturing: Implementation<PictureApi> = {
  pose(locator) {
    const element = locate(locator);
    if (hiddenBy(element)) failHidden(element);
    scrolledFrom = [];
    for (let each = parentOf(element); each; each = parentOf(each))
      scrolledFrom.push([each, each.scrollLeft, each.scrollTop]);
    const { width, height } = boxOf(element);
    const seen = intersect(shownPart(element), viewportRect());
    // A frame cannot tell whether it is on screen itself.
    if (seen.width < width - 1 || seen.height < height - 1 || window !== top)
      element.scrollIntoView({ block: height > innerHeight ? 'start' : 'center', behavior: 'instant' });
    return { ...found(element), rect: boxOf(element), shown: shownPart(element) };
  },

  unpose() {
    for (const [element, left, top] of scrolledFrom.splice(0)) element.scrollTo({ left, top, behavior: 'instant' });
  },

  seenBoxes: (ids) =>
    ids.map((id) => {
      const element = peek(id);
      const surface =
        element && [element, ...((element as HTMLInputElement).labels ?? [])].find((each) => !hiddenBy(each));
      if (!surface) return null;
      const box = shownPart(surface);
      return hasArea(box) && !isCovered(surface, box) ? box : null;
    }),

  async drawTags(picture, tags, scale, type, quality) {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0))]));
    const canvas = document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas') as HTMLCanvasElement;
    canvas.width = image.width;
    canvas.height = image.height;
    const pen = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
    pen.drawImage(image, 0, 0);
    pen.strokeStyle = INK;
    pen.lineWidth = 2 * scale;
    pen.font = `bold ${11 * scale}px sans-serif`;
    for (const { x, y, width, height } of tags) pen.strokeRect(x, y, width, height);
    const taken: Rect[] = [];
    for (const tag of tags) drawLabel(pen, tag, scale, taken);
    return canvas.toDataURL(type, quality).split(',')[1] as string;
  },
};

function boxOf(element: Element): Rect {
  const own = element.getBoundingClientRect();
  const boxes = hasArea(own) ? [own] : boxesOf(element);
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  return { x, y, width: right - x, height: bottom - y };
}

function shownPart(element: Element): Rect {
  let box = boxOf(element);
  for (const [clipper] of clippersOf(element)) box = intersect(box, clipper.getBoundingClientRect());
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
  const places = [tag.y - height, tag.y, tag.y + tag.height].flatMap((y) =>
    [tag.x, tag.x + tag.width - width].map((x) => ({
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
