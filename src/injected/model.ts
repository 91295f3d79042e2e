/**
 * The outline of the whole document, kept up to date by walking again only what has changed.
 * That is why an action costs about the same on a huge page as on a small one.
 */
import { isUnseen, newBox, type Box, type Piece } from './box.ts';
import { linesOf, type Line } from './lines.ts';
import { Walk, type Witness } from './outline.ts';
import { keyOfRow, rowOf } from './rows.ts';
import { DIALOG_ROLES } from './roles.ts';
import { SilentChanges } from './silent.ts';
import { isSecret } from './state.ts';
import { parentOf } from './tree.ts';
import { isRendered } from './visibility.ts';

/** A restyled part with more boxes than this is sampled for changes of visibility, not walked whole. */
const LARGE_PART = 400;
const MOST_SAMPLED = 1500;
/** With more stale boxes than this and nobody watching, it is cheaper to start afresh. */
const MOST_STALE = 20_000;
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
/** Attributes that change no line and are seldom styled on. */
const IDLE_ATTRIBUTE = /^(tabindex|aria-activedescendant|aria-describedby|aria-controls|d|points|transform)$/;

class Model {
  /** Called with the lines of a part before and after it changed. */
  onChange: (before: Line[], after: Line[]) => void = () => {};
  /** Called when the page has changed, before anything is walked. */
  onMutation: (records: MutationRecord[]) => void = () => {};
  /** The shadow roots met so far. */
  readonly roots = new Set<ShadowRoot>();
  /** The latest image that got another source, which no line shows. */
  lastSwap?: { image: HTMLImageElement };

  #top?: Box;
  #boxes = new WeakMap<Element, Box>();
  /** True where nothing below can be reused. */
  readonly #stale = new Map<Box, boolean>();
  readonly #restyled = new Set<Box>();
  readonly #silent = new SilentChanges(() => this.onMutation([]));
  readonly #observer = new MutationObserver((records) => this.#note(records));

  get isBuilt(): boolean {
    return this.#top !== undefined;
  }

  /** No mutation has come since the last update. */
  get isCurrent(): boolean {
    return this.isBuilt && this.#stale.size + this.#restyled.size === 0;
  }

  rebuild(): { root: Box; unknown: Element[]; dialogs: Box[] } {
    this.#forget();
    const root = newBox('block', document.documentElement, undefined, true);
    const unknown: Element[] = [];
    const dialogs: Box[] = [];
    const walk = new Walk({
      ...this.#witness(() => undefined),
      box: (box) => {
        this.#register(box);
        if (DIALOG_ROLES.has(box.role)) dialogs.push(box);
      },
      unknown: (element) => unknown.push(element),
    });
    if (document.documentElement) walk.element(document.documentElement, root);
    this.#observer.observe(document, OBSERVED);
    this.#top = root;
    return { root, unknown, dialogs };
  }

  /** Brings the outline up to date, reporting each difference to `onChange`. */
  update(): void {
    if (!this.#top || (this.#top.children[0] as Box | undefined)?.element !== document.documentElement)
      return void this.rebuild();
    this.#note(this.#observer.takeRecords());
    for (const box of this.#restyled) this.#checkStyles(box);
    this.#restyled.clear();
    for (const element of this.#silent.take()) this.invalidate(element);
    this.#widenToRows();
    const outermostFirst = [...this.#stale.keys()]
      .map((box) => ({ box, depth: depthOf(box) }))
      .toSorted((a, b) => a.depth - b.depth);
    for (const { box } of outermostFirst) if (this.#stale.has(box) && this.#isLive(box)) this.#refresh(box);
    this.#stale.clear();
  }

  #forget(): void {
    this.#observer.disconnect();
    this.#top = undefined;
    this.#boxes = new WeakMap();
    this.#silent.forget();
    for (const collection of [this.#stale, this.#restyled, this.roots]) collection.clear();
  }

  #witness(reusable: Witness['reusable']): Witness {
    return {
      reusable,
      box: (box) => this.#register(box),
      veiled: (box) => this.#silent.noteVeil(box),
      unknown() {},
      shadowRoot: (root) => {
        this.roots.add(root);
        this.#observer.observe(root, OBSERVED);
      },
    };
  }

  #register(box: Box): void {
    this.#boxes.set(box.element, box);
    this.#silent.note(box);
  }

  #note(records: MutationRecord[]): void {
    if (records.length === 0) return;
    for (const { type, target, addedNodes, attributeName } of records) {
      if (attributeName && IDLE_ATTRIBUTE.test(attributeName)) continue;
      if (attributeName === 'src' && target instanceof HTMLImageElement) this.lastSwap = { image: target };
      if (attributeName === 'type') isSecret(target as Element);
      const box = this.#boxAround(target);
      if (!box) continue;
      if (type === 'attributes') {
        this.#restyled.add(box);
        continue;
      }
      this.#markStale(box, false);
      for (const node of addedNodes) {
        const moved = node instanceof Element && this.#boxes.get(node);
        if (moved) this.#stale.set(moved, true);
      }
    }
    if (this.#stale.size + this.#restyled.size > MOST_STALE && this.#top) this.#collapseStale(this.#top);
    this.onMutation(records);
  }

  #collapseStale(top: Box): void {
    this.#stale.clear();
    this.#restyled.clear();
    this.#stale.set(top.children[0] as Box, true);
  }

  #boxAround(node: Node): Box | undefined {
    let element = node instanceof ShadowRoot ? node.host : node instanceof Element ? node : parentOf(node);
    for (; element; element = parentOf(element)) {
      const box = this.#boxes.get(element);
      if (box && this.#isLive(box)) return box;
    }
    return undefined;
  }

  /** A control is named from its content, so a change within it is a change of the control. */
  #markStale(changed: Box, deep: boolean): void {
    let box = changed;
    for (let outer = box.parent, level = 0; outer && level < 6; outer = outer.parent, level++) {
      if (outer.element instanceof HTMLLabelElement && outer.kind !== 'control') {
        const named = outer.element.control && this.#boxes.get(outer.element.control);
        if (named && named !== changed) this.#stale.set(named, true);
        if (changed.kind !== 'control') box = outer;
      } else if (outer.kind === 'control' && outer.role !== 'listbox' && changed.kind !== 'control') box = outer;
    }
    const named =
      box.element instanceof HTMLLabelElement && box.element.control && this.#boxes.get(box.element.control);
    if (named) this.#stale.set(named, true);
    this.#stale.set(box, deep || box !== changed || box.kind === 'control' || (this.#stale.get(box) ?? false));
  }

  /** An attribute may restyle all that is below its element, and its later siblings. */
  #checkStyles(box: Box): void {
    const queue = [box];
    for (let index = 0; index < queue.length && queue.length < MOST_SAMPLED; index++) {
      for (const child of (queue[index] as Box).children)
        if (typeof child !== 'string' && queue.push(child) >= MOST_SAMPLED) break;
    }
    const small = queue.length < LARGE_PART;
    const ownChange = box.kind !== 'block' || !isOpaque(box.element) || box.unseen;
    if (small || ownChange) this.#markStale(box, small);
    const siblings: Box[] = [];
    for (let next = box.element.nextElementSibling; next && siblings.length < 5; next = next.nextElementSibling) {
      const sibling = this.#boxes.get(next);
      if (!sibling) break;
      siblings.push(sibling);
    }
    for (const each of small ? siblings : [...queue, ...siblings]) {
      if (each.kind !== 'hidden' && each.kind !== 'invisible' && (each.unseen || !isOpaque(each.element)))
        this.#markStale(each, true);
    }
  }

  /** When a field shows that its row has other data, the row has changed as a whole. */
  #widenToRows(): void {
    for (const { subject, kind, rowKey } of this.#stale.keys()) {
      const row = kind === 'control' && rowKey !== undefined && subject?.isConnected ? rowOf(subject) : undefined;
      const box = row?.holder && keyOfRow(row) !== rowKey && this.#boxes.get(row.holder);
      if (box) this.#stale.set(box, true);
    }
  }

  /** Has the state of this element read again, for what neither a mutation nor a value would show. */
  touch(element: Element): void {
    const box = this.#boxAround(element);
    if (box) this.#restyled.add(box);
  }

  /** Has all of this element walked again, now that more is known of it. */
  invalidate(element: Element): void {
    const box = this.#boxAround(element);
    if (box) this.#markStale(box, true);
  }

  #isLive(start: Box): boolean {
    let box = start;
    for (; box.parent; box = box.parent) if (this.#boxes.get(box.element) !== box) return false;
    return box === this.#top;
  }

  #refresh(old: Box): void {
    const parent = old.parent as Box;
    const kept = new Set<Box>();
    /** For each element being walked again, the box whose children may be reused. */
    const renewed = new Map<Element, Box>();
    const walk = new Walk(
      this.#witness((element, within) => {
        const box = this.#boxes.get(element);
        if (!box || (box !== old && box.parent !== renewed.get(within.element))) return undefined;
        const deep = this.#stale.get(box);
        if (deep === undefined) return kept.add(box) && box;
        this.#stale.delete(box);
        if (!deep) renewed.set(element, box);
        return undefined;
      }),
    );
    const holder = { ...parent, children: [] };
    if (old.element.isConnected) walk.element(old.element, holder);
    const fresh: Piece[] = holder.children;
    for (const piece of fresh) if (typeof piece !== 'string') piece.parent = parent;
    if (this.#boxes.get(old.element) === old) this.#boxes.delete(old.element);

    const scope = lineHolder(old, fresh);
    if (scope === parent)
      for (const child of parent.children) if (typeof child !== 'string' && child !== old) kept.add(child);
    const turned = fresh.some((piece) => typeof piece !== 'string' && piece.unseen !== old.unseen);
    const layout = { kept: turned || (scope && scope.kind !== 'block' && scope.kind !== 'item') ? undefined : kept };
    const lines = (pieces: Piece[]): Line[] =>
      isUnseen(parent) ? [] : linesOf(scope ? [scope] : pieces, parent, layout);
    const before = lines([old]);
    parent.children.splice(parent.children.indexOf(old), 1, ...fresh);
    this.onChange(before, lines(fresh));
  }
}

/** The box whose lines must be written again, when the changed piece has none to itself. */
function lineHolder(old: Box, fresh: Piece[]): Box | undefined {
  const pieces = [old, ...fresh];
  if (pieces.every((piece) => typeof piece !== 'string' && piece.kind === 'control')) return undefined;
  for (let outer = old.parent, level = 0; outer && level < 8; outer = outer.parent, level++) {
    if (outer.kind === 'row' || outer.kind === 'heading' || outer.kind === 'alert' || outer.kind === 'pre')
      return outer;
    if (outer.kind === 'group') break;
  }
  if (
    pieces.every(
      (piece) => typeof piece !== 'string' && (piece.block || piece.kind === 'hidden' || piece.kind === 'alert'),
    )
  )
    return undefined;
  let outer = old.parent;
  while (outer?.parent && !outer.block) outer = outer.parent;
  return outer;
}

function isOpaque(element: Element): boolean {
  if (element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return true;
  return isRendered(element) && getComputedStyle(element).opacity !== '0';
}

function depthOf(box: Box): number {
  return box.parent ? depthOf(box.parent) + 1 : 0;
}

export const model = new Model();
