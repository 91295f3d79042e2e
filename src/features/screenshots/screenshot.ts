import type { TabScope } from '../../browser/frames/tab-scope.ts';
import type { Target } from '../../protocol/target.ts';
import { plural } from '../../base/text.ts';
import { elementArea, pageArea, viewportArea, type Area } from './area.ts';
import { capture, captureArea, type Format, type Screenshot } from './capture.ts';
import { framesOffScreen, patchesOf } from './foreign-frames.ts';
import { ViewportOverride } from './viewport-override.ts';
import { labelControls } from './labels.ts';

export interface ScreenshotOptions {
  full?: boolean;
  target?: Target;
  annotate?: boolean;
  transparent?: boolean;
  format?: Format;
  quality?: number;
}

interface PageScreenshot extends Screenshot {
  /** What was asked for and is not in the picture. */
  cut?: string;
  legend?: { ref: string; line: string }[];
}

export async function screenshot(page: TabScope, options: ScreenshotOptions = {}): Promise<PageScreenshot> {
  const { full, target, annotate, format, quality } = options;
  await using stage = new ViewportOverride(page);
  await stage.hideCaret();
  if (options.transparent && format !== 'jpeg') await stage.clearBackground();
  if (target) return await shoot(page, stage, await elementArea(page, stage, target), options);
  if (full) return await shoot(page, stage, await pageArea(page, stage), options);
  if (annotate) return await shoot(page, stage, await viewportArea(page), options);
  return await capture(page.tab, page.task, { format, quality });
}

async function shoot(
  page: TabScope,
  stage: ViewportOverride,
  area: Area,
  options: ScreenshotOptions,
): Promise<PageScreenshot> {
  const { tab, task } = page;
  const { annotate, format = 'png', quality } = options;
  const { clip, beyondViewport, density } = area;
  const frames = await framesOffScreen(page, area);
  if (!annotate && frames.length === 0)
    return { ...(await capture(tab, task, { format, quality, clip, beyondViewport })), cut: area.cut };

  const labelled = annotate ? await labelControls(page, area) : undefined;
  const plain = await capture(tab, task, { clip, beyondViewport });
  const { patches, blank } = await patchesOf(page, stage, area, frames);
  const drawing = {
    patches,
    tags: labelled?.map(({ tag }) => tag) ?? [],
    scale: Math.max(1, density),
    type: `image/${format}`,
    quality: quality === undefined ? undefined : quality / 100,
  };
  const drawn = await (await tab.document(task)).call('drawOver', [plain.bytes.toBase64(), drawing], task);
  const gaps = [area.cut, blank > 0 && `${plural(blank, 'frame')} of another origin may be blank past one screenful`];
  return {
    ...(await captureArea(Buffer.from(drawn, 'base64'), format)),
    cut: gaps.filter(Boolean).join('; ') || undefined,
    legend: labelled?.map(({ ref, line }) => ({ ref, line })),
  };
}
