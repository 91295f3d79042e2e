/** A tab's pixels, as bytes. */
import { raise } from '../../browser/tabs/foreground.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { formatDuration } from '../../base/duration.ts';
import { PagehandError } from '../../base/errors.ts';
import type { Rect } from '../../protocol/page-api.ts';
import type { Task } from '../../base/task.ts';

import { renewTouch } from '../emulation/overrides.ts';
import { refusePersonsPassword } from './shown-secrets.ts';

export type Format = 'png' | 'jpeg' | 'webp';

export interface Screenshot {
  bytes: Buffer;
  format: Format;
  width: number;
  height: number;
}

interface CaptureOptions {
  format?: Format;
  /** From 0 to 100, for JPEG and WebP. */
  quality?: number;
  /** In the page's coordinates. Without it, the viewport. */
  clip?: Rect;
  /** The clip reaches outside the viewport. */
  beyondViewport?: boolean;
}

/** A tab that is being drawn answers well within this. */
const FRAME_TIMEOUT_MS = 2000;
const RETRY_TIMEOUT_MS = 10_000;
/** A model's API refuses a conversation that holds many images with a longer side. */
const MAX_INLINE_SIDE_PX = 2000;

export async function capture(tab: Tab, task: Task, options: CaptureOptions = {}): Promise<Screenshot> {
  const { format = 'png', quality, clip, beyondViewport } = options;
  const params = {
    format,
    quality: format === 'png' ? undefined : quality,
    clip: clip && { ...clip, scale: 1 },
    captureBeyondViewport: beyondViewport,
    optimizeForSpeed: true,
  };
  await refusePersonsPassword(tab, task);
  task.waitingFor = `${tab.id} to draw a frame for Page.captureScreenshot`;
  const ask = (): Promise<{ data: string }> => tab.send(tab.cdp, 'Page.captureScreenshot', params, task);
  const first = ask();
  // Chrome changes the page's preferences before such a picture, and again after it.
  if (beyondViewport) {
    const renew = (): void => renewTouch(tab);
    renew();
    first.then(renew, renew);
  }
  let answer = await task.within(FRAME_TIMEOUT_MS, first);
  if (!answer) {
    // Chrome may draw nothing for a tab at the back or in a minimised window.
    await task.race(raise(tab));
    // Drawing beyond the viewport takes as long as the page is large, and a second call would undo the first's layout.
    answer = beyondViewport ? await first : await task.within(RETRY_TIMEOUT_MS, Promise.race([first, ask()]));
  }
  if (!answer) {
    const cause = `Page.captureScreenshot got no frame from ${tab.id} in ${formatDuration(FRAME_TIMEOUT_MS + RETRY_TIMEOUT_MS)}`;
    throw new PagehandError('no-frame-drawn', cause, 'the page may be stuck in a script: pagehand reload');
  }
  return captureArea(Buffer.from(answer.data, 'base64'), format);
}

export async function captureArea(bytes: Buffer, format: Format): Promise<Screenshot> {
  const { width, height } = await new Bun.Image(bytes).metadata();
  return { bytes, format, width, height };
}

/** A copy small enough to hand to a model. `scale` is below 1 where it was shrunk. */
export async function inlineScreenshot(bytes: Buffer, format: Format): Promise<Screenshot & { scale: number }> {
  const original = await captureArea(bytes, format);
  const scale = Math.min(1, MAX_INLINE_SIDE_PX / Math.max(original.width, original.height));
  if (scale === 1) return { ...original, scale };
  const side = (length: number): number => Math.max(1, Math.round(length * scale));
  const smaller = new Bun.Image(bytes).resize(side(original.width), side(original.height));
  return { ...(await captureArea(await smaller[format]().buffer(), format)), scale };
}
