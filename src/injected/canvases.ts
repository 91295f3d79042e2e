/** What a drag draws on a canvas leaves no trace in the DOM. */
import type { Point } from '../core/page-api.ts';
import { childrenOf, elementAt } from './tree.ts';

const LONGEST_SIDE = 600;

/** An editor may stack several, or lay a sheet over them. One behind text or a panel is a backdrop. */
export function canvasesAt({ x, y }: Point, isDragged: (element: Element) => boolean): HTMLCanvasElement[] {
  const stack = [...new Set([elementAt(x, y), ...document.elementsFromPoint(x, y)])].filter((each) => each !== null);
  const last = stack.findLastIndex((each) => each instanceof HTMLCanvasElement);
  const above = stack.slice(0, last + 1).filter((each) => !(each instanceof HTMLCanvasElement) && !isDragged(each));
  return above.some(isContent) ? [] : stack.filter((each) => each instanceof HTMLCanvasElement);
}

function isContent(element: Element): boolean {
  return (
    hasSolidBackground(element) || childrenOf(element).some((node) => node instanceof Text && node.data.trim() !== '')
  );
}

export function hasSolidBackground(element: Element): boolean {
  return getComputedStyle(element).backgroundColor.startsWith('rgb(');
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
