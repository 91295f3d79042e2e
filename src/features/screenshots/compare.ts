/** Compares two PNG files. Runs in a child process. */
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import { messageOf, PagehandError } from '../../base/errors.ts';
import { unreadable } from '../../store/files.ts';
import type { Rect } from '../../protocol/page-api.ts';
import { serveJob } from '../shared/child-process.ts';

export interface Comparison {
  changed: number;
  total: number;
  /** The smallest box around the changes. */
  within?: Rect;
  /** Of both screenshots, where they differ. */
  sizes?: [string, string];
}

export interface ComparisonJob {
  job: { first: string; second: string; threshold: number; alwaysWrite: boolean };
  /** With the diff image, in Base64. */
  result: Comparison & { png?: string };
}

const MAX_PIXELS = 64e6;
const MARK = [255, 0, 0] as [number, number, number];

async function readPng(path: string): Promise<PNG> {
  const bytes = await Bun.file(path)
    .bytes()
    .catch((error: unknown) => {
      throw unreadable(path, error);
    });
  try {
    const { format, width, height } = await new Bun.Image(bytes).metadata();
    if (format !== 'png') throw new Error(`it is ${format}`);
    requireComparable(width, height);
    return PNG.sync.read(Buffer.from(bytes));
  } catch (error) {
    if (error instanceof PagehandError) throw error;
    throw new PagehandError('not-png', `${path} is not a PNG image: ${messageOf(error)}`, 'pagehand screenshot a.png');
  }
}

function requireComparable(width: number, height: number): void {
  if (width * height > MAX_PIXELS)
    throw new PagehandError('too-large', `${width}x${height} is over the limit of ${MAX_PIXELS / 1e6} million pixels`);
}

function cropped(image: PNG, width: number, height: number): Buffer {
  if (image.width === width) return image.data.subarray(0, width * height * 4);
  const part = new PNG({ width, height });
  PNG.bitblt(image, part, 0, 0, width, height);
  return part.data;
}

function boxOfMarks({ data, width, height }: PNG): Rect {
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let pixel = 0; pixel < width * height; pixel++) {
    // What is unchanged is drawn in grey.
    if (data[pixel * 4] === data[pixel * 4 + 1]) continue;
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
  }
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

serveJob<ComparisonJob>(async ({ first, second, threshold, alwaysWrite }) => {
  const [a, b] = [await readPng(first), await readPng(second)];
  const whole = { width: Math.max(a.width, b.width), height: Math.max(a.height, b.height) };
  requireComparable(whole.width, whole.height);
  const shared = new PNG({ width: Math.min(a.width, b.width), height: Math.min(a.height, b.height) });
  const { width, height } = shared;
  const options = { threshold, includeAA: true, diffColor: MARK };
  const inShared = pixelmatch(
    cropped(a, width, height),
    cropped(b, width, height),
    shared.data,
    width,
    height,
    options,
  );
  const total = whole.width * whole.height;
  // A pixel that either picture lacks has changed.
  const changed = inShared + total - width * height;
  const diff = new PNG(whole);
  diff.data.fill(Buffer.from([...MARK, 255]));
  PNG.bitblt(shared, diff, 0, 0, width, height);
  return {
    png: changed > 0 || alwaysWrite ? PNG.sync.write(diff, { filterType: 1, deflateLevel: 3 }).toBase64() : undefined,
    changed,
    total,
    within: changed > 0 ? boxOfMarks(diff) : undefined,
    sizes: total > width * height ? [`${a.width}x${a.height}`, `${b.width}x${b.height}`] : undefined,
  };
});
