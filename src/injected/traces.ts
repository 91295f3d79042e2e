/** What a drag leaves behind in the DOM. A ghost that came and went, or a row that slid back, leaves nothing. */
import { isPart, type Heed } from './heed.ts';
import { isTicker } from './tickers.ts';
import { attributeOf, builtIn, closest, contains, matches } from './tree.ts';

const OBSERVED = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
/** What a library sets on whatever the pointer touches. */
const INCIDENTAL = /^(draggable|tabindex|aria-(describedby|grabbed|pressed))$|hover|focus|ripple/i;
const ANNOUNCER = '[aria-live=assertive]';

export interface Trace {
  /** `place`, `text`, or `@` and an attribute's name. */
  aspect: string;
  /** A listener of the drag made the change itself. */
  direct: boolean;
  /** It is in or around what the drag began or ended on. */
  near: boolean;
  /** What the press alone changes, such as a selection, is not the drag's doing. */
  dragged: boolean;
  /** From what it first was. */
  differs: () => boolean;
}

export class Traces {
  /** The page answered the moving pointer with a change, for good or not. */
  stirred = false;
  /** What the drag began and ended on. A change within counts, even if it also changes by itself. */
  readonly ends: Element[] = [];
  readonly #traces = new Map<Node, Map<string, Trace>>();
  /** What changes with the pointer when it is not pressed either, as a drawn cursor does. */
  readonly #hoverers = new Set<Node>();
  readonly #observer = new MutationObserver((records) => records.forEach((record) => this.#note(record)));

  constructor(private readonly heed: Heed) {}

  observe(root: Node): void {
    this.#observer.observe(root, OBSERVED);
  }

  stop(): void {
    this.#observer.disconnect();
  }

  /** Whether a change of this sort is left. */
  lasts(counts: (trace: Trace) => boolean): boolean {
    return this.#traces
      .values()
      .flatMap((aspects) => aspects.values())
      .some((trace) => trace.dragged && counts(trace) && trace.differs());
  }

  /** Whether the element is left with another style, as when a drawing loop has moved it. */
  restyled(element: Element): boolean {
    const trace = this.#traces.get(element)?.get('@style');
    return trace !== undefined && trace.dragged && !isTicker(element) && trace.differs();
  }

  /** Whether the page has changed the element itself since the drag began. */
  touched(element: Element): boolean {
    return this.#traces.has(element);
  }

  /** Whether the page took the element, or the item that holds it, from its place, and it is there again. */
  putBack(element: Element): boolean {
    const isBack = (each: Element): boolean => this.#traces.get(each)?.get('place')?.differs() === false;
    return element.isConnected && closest(element, isBack) !== undefined;
  }

  #note({ type, target, attributeName, oldValue, removedNodes, addedNodes, previousSibling }: MutationRecord): void {
    if (attributeName && INCIDENTAL.test(attributeName)) return;
    const element = target instanceof Element ? target : target.parentElement;
    if (closest(element, (each) => matches(each, ANNOUNCER) && each.clientWidth <= 1)) return;
    const { isInListener: direct, isMoving: dragged, followed } = this.heed;
    const within = this.ends.some((end) => isPart(end) && contains(end, element));
    if (direct && this.heed.isUnpressed && !this.ends.some((end) => element && contains(element, end)))
      this.#hoverers.add(target);
    if (!within && (this.#hoverers.has(target) || (!direct && isTicker(target)))) return;
    const near = within || (isPart(element) && this.ends.some((end) => contains(element, end)));
    this.stirred ||= dragged && (direct || (followed && near));
    const keep = (node: Node, aspect: string, differs: () => boolean): void => {
      const aspects = this.#traces.get(node) ?? new Map<string, Trace>();
      const first = aspects.get(aspect) ?? { differs, direct };
      aspects.set(aspect, { aspect, near, dragged, differs: first.differs, direct: direct || first.direct });
      this.#traces.set(node, aspects);
    };
    if (type === 'characterData') keep(target, 'text', () => target.isConnected && target.nodeValue !== oldValue);
    if (attributeName && element) {
      const differs = (): boolean =>
        essence(attributeName, attributeOf(element, attributeName)) !== essence(attributeName, oldValue);
      keep(target, `@${attributeName}`, () => target.isConnected && differs());
    }
    const neighbour = elementFrom(previousSibling);
    for (const node of removedNodes) {
      const moved = (): boolean =>
        builtIn.parentNode(node) !== target || elementFrom(builtIn.previousSibling(node)) !== neighbour;
      keep(node, 'place', () => target.isConnected && moved());
    }
    for (const node of addedNodes) keep(node, 'place', () => node.isConnected);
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
