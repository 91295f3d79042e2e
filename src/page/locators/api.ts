/** Finding elements, and taking in what the browser found for us. */
import type { Discovery, DomProperty, Locator, LocatorApi, Implementation } from '../../protocol/page-api.ts';
import { failForNow, type Message } from '../rpc/problem.ts';
import { knowsListeners, noteListener } from '../aria/click-listeners.ts';
import { hasWorkDue } from '../effects/due-work.ts';
import { alternatives } from './candidates.ts';
import { locate, locateAll } from './query.ts';
import { found, idOf, labelWithRef, peek } from '../refs/refs.ts';
import { declared, declaredTags } from '../aria/roles.ts';
import { allRoots, growth, noteGrowth } from '../dom/roots.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { adoptShadowRoot, shadowOf } from '../dom/tree.ts';
import { isRendered, isVisible } from '../visibility/visibility.ts';

const MAX_CANDIDATES = 5;

const DOM_PROPERTIES: Record<DomProperty, (element: Element) => Message | boolean> = {
  'inner-text': (element) => (element instanceof HTMLElement ? element.innerText : element.textContent),
  'text-content': (element) => element.textContent,
  'read-only': (element) => element.hasAttribute('readonly') || element.ariaReadOnly === 'true',
  ref: (element) => found(element).element.ref,
};

function someMatches(locator: Locator): Element[] {
  const all = locateAll(locator);
  return all.length > 0 ? all : failForNow('not-found', 'nothing matches');
}

export const locatorApi: Implementation<LocatorApi> = {
  locate: (locator) => found(locate(locator)),

  count: (locator, visibleOnly) => locateAll(locator).filter((element) => !visibleOnly || isVisible(element)).length,

  domProperty: (locator, property, each) =>
    (each ? someMatches(locator) : [locate(locator)]).map(DOM_PROPERTIES[property]),

  locateEach: (locator) => someMatches(locator).map(idOf),

  candidates(role, name) {
    if (!/^[a-z]+$/.test(role)) return [];
    const alike = locateAll({ by: 'role', value: role, name }).filter(isRendered);
    return alike.slice(0, MAX_CANDIDATES).map(labelWithRef);
  },

  alternatives,

  renderedMatches: (locator) => locateAll(locator).filter(isRendered).map(idOf),

  hasWorkDue,

  countShadowRoots: () => allRoots().filter((root) => root !== document && root.firstElementChild).length,

  growth,

  knowsListeners,

  setRoles(roles) {
    for (const [id, role, name, states] of roles) {
      const element = peek(id);
      if (!element) continue;
      declared.set(element, { role, name, states });
      if (role) declaredTags.add(element.localName);
    }
  },
};

/** Returns the ids of frame elements and of the inputs of choosers. */
export function adopt(kind: Discovery, nodes: (Node | undefined)[]): (number | undefined)[] {
  return nodes.map((node) => {
    if (!(node instanceof Element)) return undefined;
    if (kind === 'element') return idOf(node);
    const root = node.getRootNode();
    if (kind === 'listener') noteListener(node);
    else if (root instanceof ShadowRoot && !shadowOf(root.host)) {
      adoptShadowRoot(root);
      noteGrowth();
      pageTree.invalidate(root.host);
    }
    return undefined;
  });
}
