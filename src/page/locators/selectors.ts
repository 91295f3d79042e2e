/** CSS for an element, from what the page's own code calls it. */
import { TEST_IDS } from '../../protocol/selector.ts';
import { keyedSpans } from '../../security/keyed-values.ts';
import { builtInTest } from '../../security/secret-keys.ts';
import { tokenSpans } from '../../security/token-shapes.ts';
import { attributeOf, builtIn, hasAttribute, matches } from '../dom/tree.ts';

/** Frameworks count or hash these, so the next run or build has others. */
const GENERATED = /\d{3}|[:«»]|^_r_|^(ember|mui-|ext-|radix-|css-|sc-)|[_-](?=[a-z]*\d)[\da-z]{5,}$/i;
const IDENTIFIED = ['id', ...TEST_IDS].map((name) => `[${name}]`).join();
const MAX_SCOPES = 2;

/** Selectors that the element matches by itself, the most lasting first. */
export function ownSelectors(element: Element): string[] {
  const tag = CSS.escape(builtIn.localName(element));
  const withAttribute = (name: string, prefix = ''): string[] => {
    const value = attributeOf(element, name);
    const usable =
      value && value.length < 200 && tokenSpans(value).length + keyedSpans(value, builtInTest).length === 0;
    return usable ? [`${prefix}[${name}="${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\a ')}"]`] : [];
  };
  const id = attributeOf(element, 'id');
  const classes = [...element.classList].filter((name) => !GENERATED.test(name)).slice(0, 2);
  return [
    ...TEST_IDS.flatMap((name) => withAttribute(name)),
    ...(id && !GENERATED.test(id) ? [`#${CSS.escape(id)}`] : []),
    ...withAttribute('name', tag),
    ...withAttribute('href', tag),
    ...classes.map((name) => `${tag}.${CSS.escape(name)}`),
  ];
}

/** Its tag under the nearest ancestors that have an id or a test id. */
export function scopedSelectors(element: Element): string[] {
  const selectors: string[] = [];
  for (
    let outer = element.parentElement;
    outer && selectors.length < MAX_SCOPES;
    outer = builtIn.parentElement(outer)
  ) {
    const [own] = matches(outer, IDENTIFIED) ? ownSelectors(outer) : [];
    if (own) selectors.push(`${own} ${CSS.escape(element.localName)}`);
  }
  return selectors;
}

/** Finds it alone within `scope`, by default its document. */
export function uniqueSelector(element: Element, scope?: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const inScope = scope?.getRootNode() === root;
  const host =
    root instanceof ShadowRoot && !inScope && root.host !== scope ? `${uniqueSelector(root.host, scope)} ` : '';
  const tag = CSS.escape(builtIn.localName(element));
  const plain = [tag, ...(hasAttribute(element, 'contenteditable') ? ['[contenteditable]'] : [])];
  const own = [...ownSelectors(element), ...plain].find(
    (each) => (inScope ? scope : root).querySelectorAll(each).length === 1,
  );
  if (own) return host + own;
  const parent = builtIn.parentElement(element);
  const place = [...(parent ? builtIn.children(parent) : root.children)].indexOf(element) + 1;
  const step = `${tag}:nth-child(${place})`;
  if (!parent) return host + step;
  return `${parent === scope ? ':scope' : uniqueSelector(parent, scope)} > ${step}`;
}
