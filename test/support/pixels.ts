import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';

/** A PNG file, with colours as `#rrggbb`. */
export function pixelsOf(path: string) {
  const { width, height, data } = PNG.sync.read(readFileSync(path));
  const at = (x: number, y: number): string => `#${data.toString('hex', (y * width + x) * 4, (y * width + x) * 4 + 3)}`;
  return {
    size: [width, height],
    at,
    /** How many pixels have this colour, in all of it or in a box. */
    count(colour: string, box = { x: 0, y: 0, width, height }): number {
      let count = 0;
      for (let y = box.y; y < box.y + box.height; y++)
        for (let x = box.x; x < box.x + box.width; x++) if (at(x, y) === colour) count++;
      return count;
    },
  };
}
