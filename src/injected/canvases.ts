/** What a drag draws on a canvas leaves no trace in the DOM. */
import type { Point } from '../core/page-api.ts';
import { elementAt } from './tree.ts';

const LONGEST_SIDE = 600;

/** The topmost first: an editor may stack several, or lay a sheet over them for the pointer. */
export function canvasesAt({ x, y }: Point): HTMLCanvasElement[] {
  const stack = new Set([elementAt(x, y), ...document.elementsFromPoint(x, y)]);
  return [...stack].filter((each) => each instanceof HTMLCanvasElement);
}

/** A number that changes with the picture. There is none for an empty canvas, or one with another site's images. */
export function fingerprint(canvas: HTMLCanvasElement): number | undefined {
  const [width, height] = [Math.min(canvas.width, LONGEST_SIDE), Math.min(canvas.height, LONGEST_SIDE)];
  try {
    const copy = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    copy?.drawImage(canvas, 0, 0, width, height);
    const pixels = new Int32Array(copy?.getImageData(0, 0, width, height).data.buffer ?? new ArrayBuffer());
    return pixels.reduce((sum, pixel) => (Math.imul(sum, 31) + pixel + (pixel >>> 24)) | 0, 0);
  } catch {
    return undefined;
  }
}
