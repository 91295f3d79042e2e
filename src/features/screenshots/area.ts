/** Which part of the page a screenshot shows. */
import { frameElement } from '../../browser/frames/discovery.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { elementText, rectInTab } from '../../browser/frames/element.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { PagehandError } from '../../base/errors.ts';
import type { Point, Rect } from '../../protocol/page-api.ts';
import { covers, intersect } from '../../protocol/rect.ts';
import type { Target } from '../../protocol/target.ts';
import { plural } from '../../base/text.ts';
import { nodeText } from '../shared/node-names.ts';
import type { ViewportOverride } from './viewport-override.ts';

/** WebP holds no more, and a GPU repeats the top of the page past it. */
const MAX_SIDE_PX = 16_383;
const IMAGES_TIMEOUT_MS = 3000;

export interface Area {
  /** In CSS pixels from the page's corner. */
  rect: Rect;
  /** Where the viewport's corner is in the page. */
  scroll: Point;
  /** The part of the page that is on screen. */
  view: Rect;
  /** The same area as the protocol wants it, with the browser's zoom. Absent for the viewport. */
  clip?: Rect;
  beyondViewport: boolean;
  /** Pixels of the picture to one CSS pixel. */
  density: number;
  /** What was asked for and is not in it. */
  cut?: string;
}

async function layoutOf({ tab, task }: TabScope) {
  const [metrics, { pixelRatio }] = await Promise.all([
    tab.send(tab.cdp, 'Page.getLayoutMetrics', {}, task),
    tab.document(task).then((document) => document.call('pageInfo', [], task)),
  ]);
  const { cssLayoutViewport: layout, cssVisualViewport: visual, cssContentSize: content } = metrics;
  const view = { x: visual.pageX, y: visual.pageY, width: visual.clientWidth, height: visual.clientHeight };
  return { scroll: { x: layout.pageX, y: layout.pageY }, view, visual, content, pixelRatio };
}

export async function viewportArea(page: TabScope): Promise<Area> {
  const { scroll, view, visual, pixelRatio } = await layoutOf(page);
  return { rect: view, view, scroll, beyondViewport: false, density: pixelRatio * visual.scale };
}

export async function pageArea(page: TabScope, stage: ViewportOverride): Promise<Area> {
  const { tab, task } = page;
  const document = await tab.document(task);
  await stage.unfold();
  const late = await document.call(
    'loadLazyImages',
    [MAX_SIDE_PX, Math.min(IMAGES_TIMEOUT_MS, task.remaining / 2)],
    task,
  );
  const layout = await layoutOf(page);
  const area = clipped({ ...layout.content, x: 0, y: 0 }, layout, 'the page');
  if (late > 0) area.cut = [area.cut, `${plural(late, 'image')} had not loaded`].filter(Boolean).join('; ');
  if (area.beyondViewport) return area;
  const scroller = await document.call('innerScroller', [], task);
  return scroller
    ? {
        ...area,
        cut: `the content scrolls within ${nodeText(scroller.element, scroller.element.ref)}, so only what shows of it is in the picture`,
      }
    : area;
}

/** As much of a part of the page as is on screen. */
export async function screenPart(page: TabScope, rect: Rect): Promise<Area> {
  const layout = await layoutOf(page);
  return clipped(intersect(rect, layout.view), layout, 'the frame');
}

export function elementArea(page: TabScope, stage: ViewportOverride, target: Target): Promise<Area> {
  const { task } = page;
  return page.onTarget(target, async (document, locator) => {
    const { id } = await document.call('locate', [locator], task);
    const measure = async (): Promise<Area> => {
      for (const [outer, holder] of await holdersOf(document, page)) await stage.pose(outer, holder);
      const { rect, shown, element } = await stage.pose(document, id);
      if (document.frame.parent) await stage.drawn(document);
      const name = elementText(element);
      const [inTab, layout] = await Promise.all([rectInTab(document, shown, task), layoutOf(page)]);
      const area = clipped({ ...inTab, x: inTab.x + layout.scroll.x, y: inTab.y + layout.scroll.y }, layout, name);
      if (!covers(shown, rect))
        area.cut ??= `${name} is ${sizeText(rect)}; the picture has the ${sizeText(shown)} that its container shows`;
      return area;
    };
    const area = await measure();
    if (!area.beyondViewport) return area;
    await stage.unfold();
    return measure();
  });
}

/** The documents above this one, outermost first, each with the id of the element that holds the next. */
export async function holdersOf({ frame }: PageDocument, page: TabScope): Promise<[PageDocument, number][]> {
  if (!frame.parent) return [];
  const outer = await frame.parent.ready(page.task);
  return [...(await holdersOf(outer, page)), [outer, await frameElement(outer, frame, page.task)]];
}

function clipped(wanted: Rect, layout: Awaited<ReturnType<typeof layoutOf>>, name: string): Area {
  const { scroll, view, visual, content, pixelRatio } = layout;
  const [x, y] = [Math.max(0, Math.round(wanted.x)), Math.max(0, Math.round(wanted.y))];
  const whole = {
    width: Math.round(Math.min(wanted.x + wanted.width, content.width)) - x,
    height: Math.round(Math.min(wanted.y + wanted.height, content.height)) - y,
  };
  if (whole.width < 1 || whole.height < 1) throw new PagehandError('hidden', `${name} has no pixels in the page`);
  const longest = Math.floor(MAX_SIDE_PX / pixelRatio);
  const [width, height] = [Math.min(whole.width, longest), Math.min(whole.height, longest)];
  const zoom = visual.zoom ?? 1;
  const area: Area = {
    rect: { x, y, width, height },
    view,
    scroll,
    clip: { x: x * zoom, y: y * zoom, width: width * zoom, height: height * zoom },
    beyondViewport: !covers(view, { x, y, width, height }),
    density: pixelRatio,
  };
  if (width < whole.width || height < whole.height)
    area.cut = `${name} is ${sizeText(whole)}, too large for one image, so all past ${sizeText(area.rect)} was cut; scroll there, or use -s`;
  return area;
}

function sizeText({ width, height }: { width: number; height: number }): string {
  return `${Math.round(width)}x${Math.round(height)} px`;
}
