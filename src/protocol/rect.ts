import type { Rect } from './page-api.ts';

export function hasArea({ width, height }: Rect): boolean {
  return width > 0 && height > 0;
}

export function intersect(a: Rect, b: Rect): Rect {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  return {
    x,
    y,
    width: Math.min(a.x + a.width, b.x + b.width) - x,
    height: Math.min(a.y + a.height, b.y + b.height) - y,
  };
}

/** To within a pixel. */
export function covers(outer: Rect, inner: Rect): boolean {
  const { width, height } = intersect(outer, inner);
  return width >= inner.width - 1 && height >= inner.height - 1;
}

export function holdsCentre(outer: Rect, { x, y, width, height }: Rect): boolean {
  const [right, down] = [x + width / 2 - outer.x, y + height / 2 - outer.y];
  return right >= 0 && right < outer.width && down >= 0 && down < outer.height;
}
