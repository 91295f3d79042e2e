/**
 * In a long walk, reading the style sheets once costs less than asking every element for styles that few have. The index
 * only rules elements out. Where it cannot be sure, each element is asked, so no answer depends on it.
 */
import { shadowOf } from './tree.ts';
import { perCall } from './cache.ts';

/** The bits of what an element may be. */
export const May = {
  beUnpainted: 1,
  beOutOfBounds: 2,
  havePointer: 4,
  beStruck: 8,
  haveGeneratedText: 16,
  notBeInline: 32,
};
const ANY = 63;
/** Tags that only style their text. `notBeInline` is known for these alone. */
export const PHRASING = new Set(['span', 'code', 'em', 'strong', 'b', 'i']);

/** Fewer lookups than this, or than twice the rules, cost less than the sheets do. */
const MIN_LOOKUPS = 300;
const UNPAINTING = /opacity: (?!1;|0\.)|visibility/;
/** Declarations that can hide an element or what it holds: by its place, by clipping or by its size. */
const DISPLACING =
  /(?:^| )(?:transform:|translate|scale|rotate|position: (?!static|relative|sticky)|(?:left|right|top|bottom|inset|margin|text-indent)[\w-]*:[^;]*(?:-\d|var\()|overflow[\w-]*: (?!auto;|scroll;|visible;|break|any)|(?:max-)?(?:width|height|\w+-size|line-height|flex-basis|grid-template[\w-]*|font): (?:[01](?:px|fr|%)?[; /]|var\())/;
/** What has such a style by no rule of the page. */
const BY_DEFAULT = 'del,s,strike,dialog,[popover],[hidden],[width],[height],a[role],svg,canvas,marquee';
/** A selector that ends in another tag than those of `PHRASING`. */
const OTHER_TAG = /(?:^|[\s>+~])(?!(?:span|code|em|strong|b|i)\b)[a-z][^\s>+~()]*$/;
const NESTING = /\\.|"(?:[^"\\]|\\.)*"|&|:scope\b/g;
const PSEUDO = /([^\s,>+~(:])?::?(?:before|after)\b/g;

const thisCall = perCall((): { lookups: number; due: number; index?: Map<Element, number> } => ({
  lookups: 0,
  due: MIN_LOOKUPS,
}));

/** The bits of `May` that cannot be ruled out for the element. */
export function possibleStyles(element: Element): number {
  const state = thisCall();
  // A shadow root has sheets of its own, for its content, its host and what is slotted into it.
  if (shadowOf(element) || (state.lookups++ === 0 && element.getRootNode() !== document)) skipStyleIndex();
  if (state.lookups === state.due) {
    try {
      const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
      state.due = sheets.reduce((sum, { cssRules }) => sum + cssRules.length * 2, 0);
      if (state.due <= state.lookups) state.index = indexOf(sheets);
    } catch {
      // A sheet of another origin cannot be read.
    }
  }
  return state.index ? (state.index.get(element) ?? 0) : ANY;
}

/** For a walk that is cut into slices, each too short to pay for an index. */
export function skipStyleIndex(): void {
  Object.assign(thisCall(), { due: Infinity, index: undefined });
}

function indexOf(sheets: CSSStyleSheet[]): Map<Element, number> {
  const index = new Map<Element, number>();
  const add = (element: Element, bits: number): unknown => index.set(element, (index.get(element) ?? 0) | bits);
  const bitsOf = ({ cssText }: CSSStyleDeclaration, selector = ''): number =>
    (/display|float|position/.test(cssText) && !selector.split(',').every((part) => OTHER_TAG.test(part))
      ? May.notBeInline
      : 0) |
    (UNPAINTING.test(cssText) ? May.beUnpainted : 0) |
    (DISPLACING.test(cssText) ? May.beOutOfBounds : 0) |
    (/cursor:[^;]*(pointer|var\()/.test(cssText) ? May.havePointer : 0) |
    (/text-decoration[^;]*(line-through|var\(|inherit)/.test(cssText) ? May.beStruck : 0);
  const mark = (selectors: string, bits: number): void => {
    // The browser finds each selector by itself many times faster than a list of them.
    const parts = /[("\\]/.test(selectors) ? [selectors] : selectors.split(',');
    for (const part of parts) for (const element of document.querySelectorAll(part)) add(element, bits);
  };
  mark(BY_DEFAULT, ANY);
  for (const { selector, style } of sheets.flatMap((sheet) => styleRules(sheet))) {
    const host = selector.replace(PSEUDO, (_, subject?: string) => subject ?? '*');
    const bits =
      (host === selector || selector.includes(',') ? bitsOf(style, selector) : 0) |
      (style.content ? May.haveGeneratedText : 0);
    if (bits) mark(host, bits);
  }
  for (const element of document.querySelectorAll<HTMLElement>('[style]')) add(element, bitsOf(element.style));
  for (const { effect } of document.getAnimations())
    if (effect instanceof KeyframeEffect && effect.target) add(effect.target, ANY);
  return index;
}

/** Throws for a sheet of another origin. Each selector stands alone, and may match more than its rule. */
function styleRules(
  { cssRules }: { cssRules: CSSRuleList },
  outer = '*',
): { selector: string; style: CSSStyleDeclaration }[] {
  return [...cssRules].flatMap((rule) => {
    if (rule instanceof CSSStyleRule) {
      const selector = rule.selectorText.replace(NESTING, (part) => {
        return part === '&' ? `:is(${outer})` : part === ':scope' ? ':is(*)' : part;
      });
      const own = { selector, style: rule.style };
      return rule.cssRules.length === 0 ? own : [own, ...styleRules(rule, selector)];
    }
    if (rule instanceof CSSImportRule) return rule.styleSheet ? styleRules(rule.styleSheet) : [];
    if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) return [];
    if (rule instanceof CSSGroupingRule) return styleRules(rule, rule instanceof CSSScopeRule ? '*' : outer);
    // Declarations that follow a nested rule, or stand in a nested `@media`.
    return outer !== '*' && 'style' in rule ? { selector: outer, style: rule.style as CSSStyleDeclaration } : [];
  });
}
