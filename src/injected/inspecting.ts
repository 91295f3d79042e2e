import type { InspectApi } from '../core/inspect-api.ts';
import type { Implementation } from '../core/page-api.ts';
import { content } from './content.ts';
import { diagnose } from './diagnosis.ts';
import { fail } from './problem.ts';
import { locate } from './query.ts';
import { transferring } from './transferring.ts';

export const inspecting: Implementation<InspectApi> = {
  content,
  diagnose,
  ...transferring,

  computedStyle(locator, property) {
    if (!CSS.supports(property, 'inherit')) fail('usage', `"${property}" is not a CSS property`);
    return getComputedStyle(locate(locator)).getPropertyValue(property);
  },
};
