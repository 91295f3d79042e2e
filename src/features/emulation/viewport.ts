/** A viewport as it is typed and shown. */
import { usageError } from '../../base/errors.ts';
import { truncate } from '../../base/text.ts';
import type { Viewport } from './state.ts';

const TRAITS = ['mobile', 'touch', 'landscape'] as const;
const SIZE = /^(\d+)[x× ](\d+)(?:[x× ](\d*\.?\d+))?$/;
const MAX_SIDE_PX = 10_000;
const MAX_SCALE = 10;

/** From `1280 720`, `1280 720 2` or `390x844x3,mobile,touch,landscape`. */
export function parseViewport(text: string): Viewport {
  const [size = '', ...traits] = text
    .toLowerCase()
    .split(',')
    .map((part) => part.trim());
  const [, width, height, scale] = SIZE.exec(size) ?? [];
  const refuse = (problem: string) =>
    usageError(
      `"${truncate(text, 60)}" is not a viewport: ${problem}`,
      'write it like 1280 720, or 390x844x3,mobile,touch,landscape',
    );
  if (!width || !height) throw refuse('it needs a width and a height in whole pixels');
  const viewport: Viewport = { width: Number(width), height: Number(height), ...(scale && { scale: Number(scale) }) };
  if ([viewport.width, viewport.height].some((side) => side < 1 || side > MAX_SIDE_PX))
    throw refuse(`each side is from 1 to ${MAX_SIDE_PX}`);
  if (viewport.scale === 0 || Number(viewport.scale) > MAX_SCALE)
    throw refuse(`the pixel ratio is above 0 and at most ${MAX_SCALE}`);
  for (const word of traits) {
    const trait = TRAITS.find((each) => each === word);
    if (!trait) throw refuse(`after the size come only ${TRAITS.join(', ')}`);
    viewport[trait] = true;
  }
  return viewport;
}

export function viewportText(viewport: Viewport): string {
  const size = [viewport.width, viewport.height, viewport.scale ?? []].flat().join('x');
  return [size, ...TRAITS.filter((trait) => viewport[trait])].join(',');
}
