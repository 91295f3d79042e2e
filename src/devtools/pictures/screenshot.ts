import type { Page } from '../../browser/page.ts';
import type { Target } from '../../core/target.ts';
import { elementArea, pageArea, viewportArea, type Area } from './area.ts';
import { capture, type Format, type Picture } from './capture.ts';
import { Stage } from './stage.ts';
import { drawLabels, labelControls } from './tags.ts';

export interface ScreenshotOptions {
  full?: boolean;
  target?: Target;
  annotate?: boolean;
  format?: Format;
  quality?: number;
}

export interface Screenshot extends Picture {
  /** What was asked for and is not in the picture. */
  cut?: string;
  legend?: { ref: string; line: string }[];
}

export async function screenshot(page: Page, options: ScreenshotOptions = {}): Promise<Screenshot> {
  const { full, target, annotate, format, quality } = options;
  await using stage = new Stage(page);
  await stage.hideCaret();
  if (target) return await shoot(page, await elementArea(page, stage, target), options);
  if (full) return await shoot(page, await pageArea(page, stage), options);
  if (annotate) return await shoot(page, await viewportArea(page), options);
  return await capture(page.tab, page.task, { format, quality });
}

async function shoot(page: Page, area: Area, options: ScreenshotOptions): Promise<Screenshot> {
  const { annotate, format = 'png', quality } = options;
  const { clip, beyondViewport, cut, density } = area;
  if (!annotate) return { ...(await capture(page.tab, page.task, { format, quality, clip, beyondViewport })), cut };
  const labelled = await labelControls(page, area);
  const plain = await capture(page.tab, page.task, { clip, beyondViewport });
  const drawn = await drawLabels(page, plain, labelled, { pixelRatio: Math.max(1, density), format, quality });
  return { ...drawn, cut, legend: labelled.map(({ ref, line }) => ({ ref, line })) };
}
