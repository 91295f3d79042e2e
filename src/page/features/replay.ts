import type { FlowApi } from '../../protocol/flow-api.ts';
import type { Implementation } from '../../protocol/page-api.ts';
import { locate, locateAll } from '../locators/query.ts';

export const replayApi: Implementation<FlowApi> = {
  scrollToPosition({ x, y }, locator) {
    (locator ? locate(locator) : window).scrollTo({ left: x, top: y, behavior: 'instant' });
  },

  testMatches(locator, { properties = {}, attributes = {} }) {
    const matches = locateAll(locator);
    const passes = (element: Element): boolean =>
      includes(element, properties) &&
      Object.entries(attributes).every(([name, value]) => element.getAttribute(name) === value);
    return { count: matches.length, pass: matches.every(passes) };
  },
};

/** Whether `actual` has all that `expected` has, at any depth. */
function includes(actual: unknown, expected: unknown): boolean {
  if (typeof expected !== 'object' || typeof actual !== 'object' || !expected || !actual) return actual === expected;
  return Object.entries(expected).every(([key, value]) => includes(Reflect.get(actual, key), value));
}
