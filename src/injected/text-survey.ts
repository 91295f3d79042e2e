/** One look over the elements for the places where `innerText` would not say what a person sees. */
import { allRoots } from './roots.ts';
import { isStruck, mayHaveSign, seamBetween, Seams, signOf } from './seams.ts';
import { builtIn, DEEPEST, eachChild, parentOf, rootsIn } from './tree.ts';
import { isFolded, veilOf } from './veils.ts';
import { isRendered } from './visibility.ts';

/** These are seldom placed or folded, so they are spared a look at their style. */
const WITHIN_A_LINE = new Set(['span', 'a', 'em', 'strong', 'b', 'i', 'sup', 'sub', 'small', 'del', 'ins', 's']);
const WHOLE_LINES = new Set(['p', 'td', 'th', 'tr', 'dt', 'dd', 'br', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6']);
const PLAINLY_SHOWN = { opacityProperty: true, contentVisibilityAuto: true };
const { ELEMENT_NODE, TEXT_NODE } = Node;
const { checkVisibility } = Element.prototype;

/** Faded out, slid away, or folded to nothing. */
function isUnseen(element: Element, style: CSSStyleDeclaration, block: boolean): boolean {
  if (element === document.body) return false;
  if (veilOf(element, style, block) === 'unseen') return true;
  return block && style.overflowY !== 'visible' && isFolded(element);
}

/** Plain text has no mark for a line drawn through it, so a space sets that apart. */
export function plainSeam(left: Text, right: Text): string {
  return seamBetween(left, right) || (isStruckOut(left) === isStruckOut(right) ? '' : ' ');
}

function isStruckOut(text: Text): boolean {
  const parent = parentOf(text);
  return parent !== null && isStruck(builtIn.localName(parent), getComputedStyle(parent));
}

export class TextSurvey {
  /** The elements whose text must be put together from their children. */
  readonly walked = new Set<Element>();
  readonly unseen = new Set<Element>();
  /** What stands before and after a node's own text. */
  readonly added = new Map<Node, [before: string, after: string]>();
  readonly #seams = new Seams(plainSeam);

  constructor(private readonly top: Element) {
    if (top instanceof HTMLSlotElement) this.#walk(top);
    for (const root of top === document.body ? allRoots() : rootsIn(top)) {
      if (root instanceof ShadowRoot) this.#walk(root.host);
      for (const entry of root.querySelectorAll('slot,iframe,frame')) this.#walk(entry);
    }
    this.#within(top, builtIn.localName(top), 0);
  }

  #element(element: Element, depth: number): void {
    const name = builtIn.localName(element);
    const plain = checkVisibility.call(element, PLAINLY_SHOWN);
    if (!plain && !isRendered(element) && !element.checkVisibility()) return;
    let block = WHOLE_LINES.has(name);
    if (!plain || (!block && !WITHIN_A_LINE.has(name) && name !== 'code')) {
      const style = getComputedStyle(element);
      block = !/^(inline|contents|ruby)/.test(style.display);
      if (isUnseen(element, style, block)) {
        this.unseen.add(element);
        return this.#walk(element);
      }
      // The browser has put off drawing it.
      const skipped = !plain && !element.checkVisibility({ contentVisibilityAuto: true });
      if (skipped || (block && style.contentVisibility === 'auto')) this.#walk(element);
    }
    if (block) this.#seams.endLine();
    this.#within(element, name, depth);
    if (block) this.#seams.endLine();
  }

  #within(element: Element, name: string, depth: number): void {
    const isWalked = this.walked.has(element);
    // The many small pieces of code are only coloured.
    if (depth >= DEEPEST || (!isWalked && (name === 'pre' || name === 'code'))) return this.#seams.endLine();
    // It costs more to get hold of a text's node than to read it.
    const words = isWalked || element.childElementCount ? undefined : element.textContent;
    const seam = words ? this.#seams.before(element, words) : '';
    if (mayHaveSign(element, words)) this.#add(element, seam + signOf(element, '::before'), signOf(element, '::after'));
    else this.#add(element, seam, '');
    if (words !== undefined) return;
    eachChild(element, (child) => {
      const type = builtIn.nodeType(child);
      if (type === ELEMENT_NODE) this.#element(child as Element, depth + 1);
      else if (type === TEXT_NODE) this.#add(child, this.#seams.before(child, (child as Text).data), '');
    });
  }

  #add(node: Node, before: string, after: string): void {
    if (!before && !after) return;
    this.added.set(node, [before, after]);
    if (node !== this.top) this.#walk(parentOf(node));
  }

  #walk(start: Element | null): void {
    for (let element = start; element && !this.walked.has(element); element = parentOf(element))
      this.walked.add(element);
  }
}
