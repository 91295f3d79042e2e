/** In a long walk, reading the sheets once costs less than asking every element for the styles that few have. */
import { pageSheets, styleRules, type StyleRule } from './style-rules.ts';
import { attributeOf, shadowOf } from './tree.ts';

/** The bits of what an element may be. */
export const Rare = { faded: 1, concealed: 2, placed: 4, struck: 8, pointer: 16, invisible: 32, unsure: 64 };
const ANY = 63;

/** Fewer looks than this cost less than the sheets do. */
const MANY_LOOKS = 300;
const LOOKS_PER_RULE = 2;
const MOST_SELECTORS = 40;
const HIDING_TRANSFORM = /scale|matrix|rotate[XY3]|var\(|translate(X|3d)?\(-\d{3}/;
const NO_INK = /transparent|rgba\(.*, 0\)|\/ 0\)/;
/** For `style` attributes, which may be on every element and cost less to read as text. */
const MAY_BE_RARE =
  /opacity|filter|mask|scale|rotate|matrix|translate(X|3d)?\(-|backface|position|decoration|clip|cursor|visibility|transparent|rgba|font(-size)?: ?0(?!\.)|var\(/i;
const REACHES_WITHIN = /clip|cursor|visibility|transparent|font(-size)?: ?0(?!\.)/i;
/** What has such a style by no rule of the page. */
const BY_DEFAULT = 'del,s,strike,dialog,[popover],a[role],svg';

let looks = 0;
let due = MANY_LOOKS;
/** It holds until we return to the page. `all` has the bits that the sheets cannot rule out for any element. */
let index: { all: number; some: Map<Element, number> } | undefined;
/** A shadow root has sheets of its own, for its content, its host and what is slotted into it. */
let metShadow = false;
let last: Element | undefined;
let lastBits = ANY;

/** The rare styles that the element may have. `unsure` says that the walk is long, and the sheets cannot be read. */
export function rareStylesOf(element: Element): number {
  if (element === last) return lastBits;
  last = element;
  metShadow ||= shadowOf(element) !== null;
  if (looks++ === 0) {
    metShadow ||= element.getRootNode() instanceof ShadowRoot;
    queueMicrotask(() => ([looks, due, index, last] = [0, MANY_LOOKS, undefined, undefined]));
  }
  if (looks === due && !metShadow) readSheets();
  if (index && !metShadow) lastBits = index.all | (index.some.get(element) ?? 0);
  else lastBits = looks < (metShadow ? MANY_LOOKS : due) ? ANY : ANY | Rare.unsure;
  return lastBits;
}

/** The bits that a rule gives its own elements, and those that it gives all within them too. */
function bitsOf(style: CSSStyleDeclaration): [own: number, within: number] {
  const { opacity, transform, visibility } = style;
  const flattens = style.scale || style.rotate || style.translate || HIDING_TRANSFORM.test(transform);
  const conceals = flattens || /opacity|var\(/.test(style.filter) || style.maskImage || style.backfaceVisibility;
  const blanks = NO_INK.test(style.color + style.webkitTextFillColor) || parseFloat(style.fontSize) === 0;
  return [
    (opacity && !(parseFloat(opacity) >= 0.1) ? Rare.faded : 0) |
      (conceals ? Rare.concealed : 0) |
      (/absolute|fixed|var\(|inherit/.test(style.position) ? Rare.placed : 0) |
      (/line-through|var\(|inherit/.test(style.textDecorationLine || style.textDecoration) ? Rare.struck : 0),
    (blanks || style.clipPath || style.clip ? Rare.concealed : 0) |
      (/pointer|var\(/.test(style.cursor) ? Rare.pointer : 0) |
      (visibility && visibility !== 'visible' ? Rare.invisible : 0),
  ];
}

function readSheets(): void {
  try {
    const sheets = pageSheets();
    due = sheets.reduce((sum, { cssRules }) => sum + cssRules.length * LOOKS_PER_RULE, 0);
    if (due <= looks) index = indexOf(sheets.flatMap((sheet) => styleRules(sheet)));
  } catch {
    // A sheet of another origin cannot be read.
  }
}

function indexOf(rules: StyleRule[]): typeof index {
  const some = new Map<Element, number>();
  const add = (element: Element, own: number, within: number): void => {
    some.set(element, (some.get(element) ?? 0) | own | within);
    if (!within || !element.firstElementChild) return;
    for (const inner of element.querySelectorAll('*')) some.set(inner, (some.get(inner) ?? 0) | within);
  };
  const giving = rules.map((rule) => ({ rule, bits: bitsOf(rule.style) }));
  const isCommon = (bit: number): boolean =>
    giving.filter(({ bits: [own, within] }) => (own | within) & bit).length > MOST_SELECTORS;
  // The other bits cost one look at a style, and this one many.
  const all = Object.values(Rare).reduce(
    (common, bit) => (bit !== Rare.concealed && isCommon(bit) ? common | bit : common),
    0,
  );
  for (const { rule, bits } of giving) {
    const [own, within] = [bits[0] & ~all, bits[1] & ~all];
    if (own | within) for (const element of document.querySelectorAll(rule.selector)) add(element, own, within);
  }
  for (const element of document.querySelectorAll('[style]'))
    if (MAY_BE_RARE.test(attributeOf(element, 'style') as string))
      add(element, ANY, REACHES_WITHIN.test(attributeOf(element, 'style') as string) ? ANY : 0);
  for (const element of document.querySelectorAll(BY_DEFAULT)) add(element, 0, ANY);
  for (const { effect } of document.getAnimations())
    if (effect instanceof KeyframeEffect && effect.target) add(effect.target, 0, ANY);
  return { all, some };
}
