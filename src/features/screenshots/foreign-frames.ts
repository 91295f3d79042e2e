/** Chrome does not draw a frame of another origin while it is off screen, so each gets a picture of its own. */
import { frameElement } from '../../browser/frames/discovery.ts';
import type { Frame } from '../../browser/frames/frame.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { GONE } from '../../cdp/errors.ts';
import { ignoring } from '../../base/errors.ts';
import type { Rect } from '../../protocol/page-api.ts';
import type { Patch } from '../../protocol/features/screenshot-api.ts';
import { covers, hasArea, intersect } from '../../protocol/rect.ts';
import { screenPart, type Area } from './area.ts';
import { capture } from './capture.ts';
import type { ViewportOverride } from './viewport-override.ts';

const MAX_FRAMES = 20;
const DRAWN_TIMEOUT_MS = 1000;

interface ForeignFrame {
  frame: Frame;
  /** The id of its element in the main document. */
  holder: number;
  /** The part of it that is in the area. */
  rect: Rect;
}

/** Those that are in the area and not wholly on screen. */
export async function framesOffScreen({ tab, task }: TabScope, area: Area): Promise<ForeignFrame[]> {
  const isForeign = ({ url, children, cdp }: Frame): boolean =>
    cdp !== tab.cdp ||
    (!url.startsWith('about:') && URL.parse(url)?.origin !== URL.parse(tab.url)?.origin) ||
    children.some(isForeign);
  const foreign = area.beyondViewport ? tab.frames.main.children.filter(isForeign) : [];
  const measure = async (frame: Frame): Promise<ForeignFrame | undefined> => {
    const top = await tab.document(task);
    const holder = await frameElement(top, frame, task);
    const [box] = await top.call('seenBoxes', [[holder]], task);
    const rect = box && intersect({ ...box, x: box.x + area.scroll.x, y: box.y + area.scroll.y }, area.rect);
    return rect && hasArea(rect) && !covers(area.view, rect) ? { frame, holder, rect } : undefined;
  };
  const found = await Promise.all(foreign.map((frame) => measure(frame).catch(ignoring(...GONE))));
  return found.filter((each) => each !== undefined);
}

/** `blank` counts the frames that the patches do not wholly cover. */
export async function patchesOf(page: TabScope, stage: ViewportOverride, area: Area, frames: ForeignFrame[]) {
  const { tab, task } = page;
  const patches: Patch[] = [];
  let blank = frames.length;
  const shoot = async ({ frame, holder, rect }: ForeignFrame): Promise<void> => {
    await stage.pose(await tab.document(task), holder);
    await task.within(
      DRAWN_TIMEOUT_MS,
      frame.ready(task).then((document) => stage.drawn(document)),
    );
    const part = await screenPart(page, rect);
    const { bytes } = await capture(tab, task, { clip: part.clip });
    const [x, y] = [(part.rect.x - area.rect.x) * area.density, (part.rect.y - area.rect.y) * area.density];
    patches.push({ image: bytes.toBase64(), x, y });
    if (covers(part.rect, rect)) blank--;
  };
  for (const frame of frames.slice(0, MAX_FRAMES)) await shoot(frame).catch(ignoring('hidden', 'stale', ...GONE));
  return { patches, blank };
}
