/** What a drag leaves behind in the DOM. A ghost that came and went, or a row that slid back, leaves nothing. */
import { isTicker } from './tickers.ts';
import { attributeOf, builtIn, closest, contains, matches } from './tree.ts';

const OBSERVED = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
/** What a library sets on whatever the pointer touches. */
const INCIDENTAL = /^(draggable|tabindex|aria-(describedby|grabbed|pressed))$|hover|focus|ripple/i;
const ANNOUNCER = '[aria-live=assertive]';

export class Traces {
  /** The page changed something while the pointer moved, for good or not. */
  stirred = false;
  /** What the drag began and ended on. A change there counts, even if it also changes by itself. */
  readonly ends: Element[] = [];
  /** What the press alone changes, such as a selection, is not the drag's doing. */
  #moving = false;
  /** For each node and aspect of it, a test of whether it differs from what it first was. */
  readonly #aspects = new Map<Node, Map<string, { differs: () => boolean; dragged: boolean }>>();
  readonly #observer = new MutationObserver((records) => records.forEach((record) => this.#note(record)));

  observe(root: Node): void {
    this.#observer.observe(root, OBSERVED);
  }

  beginMoving(): void {
    this.#moving = true;
  }

  stop(): void {
    this.#observer.disconnect();
  }

  /** Whether anything is left changed; with `place`, whether a node has come, gone or moved. */
  lasts(only?: 'place'): boolean {
    return this.#aspects
      .values()
      .flatMap((aspects) => aspects.entries())
      .some(([aspect, { differs, dragged }]) => dragged && (!only || aspect === only) && differs());
  }

  #note({ type, target, attributeName, oldValue, removedNodes, addedNodes, previousSibling }: MutationRecord): void {
    if (attributeName && INCIDENTAL.test(attributeName)) return;
    const element = target instanceof Element ? target : target.parentElement;
    if (closest(element, (each) => matches(each, ANNOUNCER) && each.clientWidth <= 1)) return;
    if (isTicker(target) && !this.ends.some((end) => element && (contains(end, element) || contains(element, end))))
      return;
    this.stirred ||= this.#moving;
    if (type === 'characterData')
      this.#first(target, 'text', () => target.isConnected && target.nodeValue !== oldValue);
    if (attributeName && element) {
      const differs = (): boolean =>
        essence(attributeName, attributeOf(element, attributeName)) !== essence(attributeName, oldValue);
      this.#first(target, `@${attributeName}`, () => target.isConnected && differs());
    }
    const neighbour = elementFrom(previousSibling);
    for (const node of removedNodes) {
      const moved = (): boolean =>
        builtIn.parentNode(node) !== target || elementFrom(builtIn.previousSibling(node)) !== neighbour;
      this.#first(node, 'place', () => target.isConnected && moved());
    }
    for (const node of addedNodes) this.#first(node, 'place', () => node.isConnected);
  }

  #first(node: Node, aspect: string, differs: () => boolean): void {
    const aspects = this.#aspects.get(node) ?? new Map();
    aspects.set(aspect, { differs: aspects.get(aspect)?.differs ?? differs, dragged: this.#moving });
    this.#aspects.set(node, aspects);
  }
}

/** The nearest element at or before the node. */
function elementFrom(start: Node | null): Node | null {
  let node = start;
  while (node && !(node instanceof Element)) node = builtIn.previousSibling(node);
  return node;
}

/** A value apart from its spelling: writing one style rewrites the whole attribute. */
function essence(attribute: string, value: string | null): string | null {
  if (attribute === 'class')
    return (value ?? '')
      .split(/\s+/)
      .filter((name) => name && !INCIDENTAL.test(name))
      .toSorted()
      .join(' ');
  if (attribute !== 'style') return value;
  const { style } = new Image();
  style.cssText = value ?? '';
  return style.cssText;
}
