import { MASK } from '../text.ts';

/** How many values masking took out of a text, which may have had `[hidden]` in it already, as CSS often does. */
export function countHidden(original: string, masked: string): number {
  return original === masked ? 0 : Math.max(1, masked.split(MASK).length - original.split(MASK).length);
}
