import type { InspectApi } from '../../protocol/inspect-api.ts';
import type { Implementation } from '../../protocol/page-api.ts';
import { diagnose } from './diagnosis.ts';
import { errorOverlay, hydrated, isHydrating, requireHydrated } from './dev-server.ts';
import { overflow } from './overflow.ts';
import { list } from '../locators/list-matches.ts';
import { isSecret } from '../aria/secret-fields.ts';
import { allRoots } from '../dom/roots.ts';
import { lastingTarget } from '../locators/lasting.ts';
import { fail } from '../rpc/problem.ts';
import { locate } from '../locators/query.ts';
import { found } from '../refs/refs.ts';
import { content, sourceRecord } from '../text/content.ts';
import { transferApi } from './transfers.ts';
import { parentOf } from '../dom/tree.ts';

export const inspectApi: Implementation<InspectApi> = {
  list,
  content,
  sourceRecord,
  diagnose,
  overflow,
  hydrated,
  errorOverlay: () => ({ text: errorOverlay(), isHydrating: isHydrating() }),
  ...transferApi,

  computedStyle(locator, property) {
    if (!CSS.supports(property, 'inherit')) fail('usage', `"${property}" is not a CSS property`);
    return getComputedStyle(locate(locator)).getPropertyValue(property);
  },

  longhands(properties) {
    const { style } = new Image();
    const expand = (property: string): [string, string[]] => {
      style.cssText = '';
      style.setProperty(property, 'initial');
      return [property, [...style]];
    };
    return Object.fromEntries(properties.map(expand));
  },

  identify(locator) {
    const element = locate(locator);
    requireHydrated();
    const fields = allRoots().flatMap((root) => [...root.querySelectorAll('input')]);
    const secretValues = fields.flatMap((field) => (field.value && isSecret(field) ? field.value : []));
    return { ...found(element), locator: lastingTarget(element), secretValues };
  },

  styleContext(locator) {
    const element = locate(locator);
    const { writingMode, direction } = getComputedStyle(element);
    const ancestors: string[] = [];
    for (let each = parentOf(element); each; each = parentOf(each)) {
      const [id, className] = [each.getAttribute('id'), each.classList[0]];
      ancestors.push(each.localName + (id ? `#${id}` : className ? `.${className}` : ''));
    }
    return { ...found(element), writingMode, direction, ancestors };
  },
};
