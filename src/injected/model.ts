/**
 * The outline of the whole document, kept up to date by walking again only what has changed.
 * That is why an action costs about the same on a huge page as on a small one.
 */
import { isSecret } from './secret-fields.ts';
import { isUnseen, newBox, type Box, type Piece } from './box.ts';
import { whenIdleAfterLoad } from './head-start.ts';
import { linesOf, type Line } from './lines.ts';
import { Walk, type Witness } from './outline.ts';
import { isOutdated } from './refs.ts';
import { keyOfRow, rowOf } from './rows.ts';
import { checkStyles } from './restyled.ts';
import { DIALOG_ROLES } from './roles.ts';
import { SilentChanges } from './silent.ts';
import { boundsAround, flows, isWide, lineHolder, nodesAround, piecesFor, rangeOf, touchedBy } from './stretches.ts';
import { builtIn, parentOf } from './tree.ts';

/** With more stale boxes than this and nobody watching, it is cheaper to start afresh. */
const MOST_STALE = 20_000;
const MOST_TOUCHED = 40;
/** A page that changes so much before its first command is not worth keeping up with. */
const MOST_EARLY_RECORDS = 2000;
const OUT_OF_TIME = new Error('out of time');
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
/** Attributes that change no line and are seldom styled on. */
const IDLE_ATTRIBUTE = /^(tabindex|aria-activedescendant|aria-describedby|aria-controls|d|points|transform)$/;
const MOST_IN_ROW = 16;
const ROW_LEVELS = 3;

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
  /** For a wide box, the children at which it changed. */
  readonly #touched = new Map<Box, Set<Node>>();
  /** While the outline is built ahead, and until its first use. */
  #early?: { done: WeakSet<Element>; missed: MutationRecord[]; records: number };
  readonly #restyled = new Set<Box>();
  readonly #silent = new SilentChanges(() => this.onMutation([]));
  readonly #observer = new MutationObserver((records) => this.#note(records));

  get isBuilt(): boolean {
    return this.#top !== undefined;
  }

  /** No mutation has come since the last update. */
  get isCurrent(): boolean {
    return this.isBuilt && !this.#early && this.#stale.size + this.#touched.size + this.#restyled.size === 0;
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

  /** Builds a part of the outline before anyone asks for it. Returns whether more is left. */
  buildAhead(budget: number, begin: boolean): boolean {
    if (begin && !this.#top) {
      this.#early = { done: new WeakSet(), missed: [], records: 0 };
      this.#observer.observe(document, OBSERVED);
    }
    if (!this.#early || this.#top || !document.documentElement) return false;
    const { done, missed } = this.#early;
    const start = performance.now();
    let deadline: number | undefined;
    const walk = new Walk({
      ...this.#witness((element) => (done.has(element) ? this.#boxes.get(element) : undefined)),
      finished: (element) => {
        if (!this.#boxes.has(element)) return;
        done.add(element);
        const now = performance.now();
        // Getting back to where the last slice ended must not take most of the time.
        deadline ??= now + Math.max(budget, (now - start) * 3);
        if (now > deadline) throw OUT_OF_TIME;
      },
    });
    const root = newBox('block', document.documentElement, undefined, true);
    try {
      walk.element(document.documentElement, root);
    } catch (error) {
      if (error === OUT_OF_TIME) return true;
      throw error;
    }
    this.#top = root;
    this.#note(missed.splice(0));
    return false;
  }

  /** What was built ahead no longer holds, for a reason that no mutation tells. */
  dropHeadStart(): void {
    if (this.#early) this.#forget();
  }

  /** Brings the outline up to date, reporting each difference to `onChange`. */
  update(): void {
    this.buildAhead(Infinity, false);
    this.#early = undefined;
    const top = this.#top;
    if (!top) return void this.rebuild();
    // The page has written itself anew.
    if ((top.children[0] as Box | undefined)?.element !== document.documentElement) {
      const { root } = this.rebuild();
      return this.onChange(linesOf(top.children, top, {}), linesOf(root.children, root, {}));
    }
    this.#note(this.#observer.takeRecords());
    for (const box of this.#restyled) checkStyles(box, this.#boxes, (each, deep) => this.#markStale(each, deep));
    this.#restyled.clear();
    for (const element of this.#silent.take()) this.invalidate(element);
    this.#widenToRows();
    const outermostFirst = [...new Set([...this.#stale.keys(), ...this.#touched.keys()])]
      .map((box) => ({ box, depth: depthOf(box) }))
      .toSorted((a, b) => a.depth - b.depth);
    for (const { box } of outermostFirst) {
      if (!this.#isLive(box)) continue;
      const touched = this.#touched.get(box);
      if (this.#stale.has(box)) this.#refresh(box);
      else if (touched) this.#patch(box, touched);
    }
    this.#stale.clear();
    this.#touched.clear();
  }

  #forget(): void {
    this.#observer.disconnect();
    this.#top = this.#early = undefined;
    this.#boxes = new WeakMap();
    this.#silent.forget();
    for (const collection of [this.#stale, this.#touched, this.#restyled, this.roots]) collection.clear();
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
    if (this.#early && (this.#early.records += records.length) > MOST_EARLY_RECORDS) return this.#forget();
    if (!this.#top) return void this.#early?.missed.push(...records);
    for (const record of records) {
      const { type, target, attributeName } = record;
      if (attributeName && IDLE_ATTRIBUTE.test(attributeName)) continue;
      if (attributeName === 'src' && target instanceof HTMLImageElement) this.lastSwap = { image: target };
      if (attributeName === 'type') isSecret(target as Element);
      const box = this.#boxAround(target);
      if (!box) continue;
      if (type === 'attributes') this.#restyled.add(box);
      // An inline element has no box to restyle, so its text is read again.
      if (type !== 'attributes' || box.element !== target) this.#noteContent(box, record);
    }
    if (this.#stale.size + this.#restyled.size > MOST_STALE) this.#collapseStale(this.#top);
    this.onMutation(records);
  }

  #noteContent(box: Box, record: MutationRecord): void {
    const moved = [...record.addedNodes].flatMap((node) => (node instanceof Element && this.#boxes.get(node)) || []);
    const nodes = moved.length === 0 && isWide(box) ? touchedBy(record, box.element) : [];
    const touched = this.#touched.get(box) ?? new Set();
    if (nodes.length === 0 || touched.size + nodes.length > MOST_TOUCHED) this.#markStale(box, false);
    else this.#touched.set(box, touched.union(new Set(nodes)));
    for (const each of moved) this.#stale.set(each, true);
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

  /** When a field or a text shows that its row has other data, the row has changed as a whole, and so have its refs. */
  #widenToRows(): void {
    for (const changed of this.#stale.keys()) {
      for (const { subject, rowKey } of changed.kind === 'control' ? [changed] : controlsNear(changed)) {
        const row = rowKey !== undefined && subject?.isConnected ? rowOf(subject) : undefined;
        if (!subject || !row || keyOfRow(row) === rowKey) continue;
        const whole = changed.kind === 'control' ? row.holder : isOutdated(subject) && row.element;
        const box = whole && this.#boxes.get(whole);
        if (box) this.#stale.set(box, true);
      }
    }
  }

  /** Has the state of this element read again, for what neither a mutation nor a value would show. */
  touch(element: Element): void {
    const box = this.#boxAround(element);
    if (box) this.#restyled.add(box);
  }

  /** Has all of this element walked again, now that more is known of it. */
  invalidate(element: Element): void {
    if (!this.#top) this.dropHeadStart();
    const box = this.#boxAround(element);
    if (box) this.#markStale(box, true);
  }

  #isLive(start: Box): boolean {
    let box = start;
    for (; box.parent; box = box.parent) if (this.#boxes.get(box.element) !== box) return false;
    return box === this.#top;
  }

  /** A walk that keeps the boxes which are not stale, of the children of `within` and of `old` itself. */
  #walkAgain(old: Box | undefined, within?: Box): { walk: Walk; kept: Set<Box> } {
    const kept = new Set<Box>();
    /** For each element being walked again, the box whose children may be reused. */
    const renewed = new Map<Element, Box>(within && [[within.element, within]]);
    const witness = this.#witness((element, parent) => {
      const box = this.#boxes.get(element);
      if (!box || (box !== old && box.parent !== renewed.get(parent.element))) return undefined;
      const deep = this.#stale.get(box) ?? (this.#touched.has(box) ? false : undefined);
      if (deep === undefined) return kept.add(box) && box;
      this.#stale.delete(box);
      this.#boxes.delete(element);
      if (!deep) renewed.set(element, box);
      return undefined;
    });
    return { walk: new Walk(witness), kept };
  }

  #refresh(old: Box): void {
    const parent = old.parent as Box;
    const { walk, kept } = this.#walkAgain(old);
    const fresh = piecesFor(parent, (holder) => old.element.isConnected && walk.element(old.element, holder));
    if (this.#boxes.get(old.element) === old) this.#boxes.delete(old.element);

    const scope = lineHolder(old, fresh);
    const bounds = scope && flows(scope) && boundsAround(old, scope);
    const turned = fresh.some((piece) => typeof piece !== 'string' && piece.unseen !== old.unseen);
    const layout = { kept: turned || (scope && !bounds) ? undefined : kept };
    const lines = (pieces: Piece[]): Line[] => {
      if (isUnseen(parent)) return [];
      if (bounds) return linesOf(scope.children.slice(...rangeOf(scope, bounds)), scope, layout);
      return linesOf(scope ? [scope] : pieces, parent, layout);
    };
    const before = lines([old]);
    parent.children.splice(parent.children.indexOf(old), 1, ...fresh);
    this.onChange(before, lines(fresh));
  }

  /** Walks only the stretches of a wide box that were touched. */
  #patch(wide: Box, touched: Set<Node>): void {
    const blockOf = (node: Node): Box | undefined => {
      const box = node instanceof Element && !touched.has(node) ? this.#boxes.get(node) : undefined;
      return box?.block && box.parent === wide ? box : undefined;
    };
    for (const node of touched) {
      if (builtIn.parentNode(node) !== wide.element) continue;
      const { nodes, ...bounds } = nodesAround(node, blockOf);
      const { walk, kept } = this.#walkAgain(undefined, wide);
      const fresh = piecesFor(wide, (holder) => nodes.forEach((each) => walk.node(each, holder)));
      for (const each of nodes) touched.delete(each);
      const [start, end] = rangeOf(wide, bounds);
      const old = wide.children.splice(start, end - start, ...fresh);
      if (!isUnseen(wide)) this.onChange(linesOf(old, wide, { kept }), linesOf(fresh, wide, { kept }));
    }
  }
}

/** A row's controls, within a few steps of the box. */
function controlsNear(box: Box): Box[] {
  const within = ({ children }: Box): Box[] =>
    children.length > MOST_IN_ROW ? [] : children.filter((child) => typeof child !== 'string');
  for (let each: Box | undefined = box, level = 0; each && level < ROW_LEVELS; each = each.parent, level++) {
    const parts = within(each);
    const controls = [...parts, ...parts.flatMap(within)].filter(({ rowKey }) => rowKey !== undefined);
    if (controls.length > 0) return controls.slice(0, MOST_IN_ROW);
  }
  return [];
}

function depthOf(box: Box): number {
  return box.parent ? depthOf(box.parent) + 1 : 0;
}

export const model = new Model();

whenIdleAfterLoad(
  (budget, first) => model.buildAhead(budget, first),
  () => model.dropHeadStart(),
);
