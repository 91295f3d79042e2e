/**
 * The tree of the whole document, kept up to date by building again only what has changed.
 * That is why an action costs little more on a huge page than on a small one.
 */
import { learnedListeners } from '../aria/listeners.ts';
import { clearCaches, perCall } from '../dom/cache.ts';
import { skipStyleIndex } from '../dom/style-index.ts';
import { DIALOG_ROLES } from '../aria/roles.ts';
import { isSecret } from '../aria/secret-fields.ts';
import { closest, parentOf } from '../dom/tree.ts';
import { TreeBuilder, type BuildOptions } from './builder.ts';
import { restyledBy, SilentChanges } from './invalidation.ts';
import { linesAround, linesOf, type Line } from './lines.ts';
import { ancestry, createNode, isNode, type PageNode } from './nodes.ts';

/** With more dirty nodes than this and nobody watching, it is cheaper to start afresh. */
const MAX_DIRTY = 20_000;
/** A page that changes so much before its first command is not worth keeping up with. */
const MAX_EARLY_RECORDS = 2000;
/** A command that comes during the idle build waits for at most this long. */
const SLICE_MS = 4;
/** Commands that follow `open` at once go first. */
const IDLE_BUILD_DELAY_MS = 300;
/** How far above a change to look for a control that takes its name from it. */
const MAX_NAMING_LEVELS = 6;
const MIN_SWEEP_SIZE = 50;
/** Made with no stack: to take one here, V8 would parse this whole bundle twice more in each new process. */
const OUT_OF_TIME = Object.create(Error.prototype) as Error;
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
/** Attributes that change no line and are seldom styled on. */
const IDLE_ATTRIBUTE = /^(tabindex|aria-activedescendant|aria-describedby|aria-controls|d|points|transform)$/;

const thisCall = perCall(() => ({ scanned: false }));

class PageTree {
  /** Called with the lines of a part before and after it changed. */
  onChange: (before: Line[], after: Line[]) => void = () => {};
  /** Called when the page has changed, before anything is built. */
  onMutation: (records: MutationRecord[]) => void = () => {};
  /** The shadow roots met so far. */
  readonly shadowRoots = new Set<ShadowRoot>();

  #root?: PageNode;
  #nodes = new WeakMap<Element, PageNode>();
  /** May hold nodes that have since been replaced. */
  readonly #controlsByName = new Map<string, PageNode[]>();
  #indexed = 0;
  #sweepAt = MIN_SWEEP_SIZE;
  /** True where nothing below can be reused. */
  readonly #dirty = new Map<PageNode, boolean>();
  readonly #restyled = new Set<PageNode>();
  /** While the tree is built in idle time, and until its first use. */
  #early?: { missed: MutationRecord[]; records: number };
  readonly #silent = new SilentChanges(() => this.onMutation([]));
  readonly #observer = new MutationObserver((records) => this.#note(records));

  get isBuilt(): boolean {
    return this.#root !== undefined;
  }

  /** The document and the shadow roots that are rendered. */
  get roots(): ParentNode[] {
    return [document, ...this.shadowRoots].filter((root) => root.isConnected);
  }

  /** The element's own node, as of the last update. */
  nodeOf(element: Element): PageNode | undefined {
    const node = this.#nodes.get(element);
    return node && this.#isLive(node) ? node : undefined;
  }

  /** The node of the element or of its nearest ancestor that has one. */
  nodeAround(start: Node): PageNode | undefined {
    const from = start instanceof ShadowRoot ? start.host : start instanceof Element ? start : parentOf(start);
    const holder = closest(from, (element) => this.nodeOf(element));
    return holder && this.#nodes.get(holder);
  }

  controlsNamed(name: string): PageNode[] {
    return this.#controlsByName.get(name)?.filter((node) => this.#isLive(node)) ?? [];
  }

  nodesWhere(test: (node: PageNode) => boolean): PageNode[] {
    const nodes = this.#root ? [this.#root] : [];
    for (const { children } of nodes) for (const child of children) if (isNode(child)) nodes.push(child);
    return nodes.filter(test);
  }

  rebuild(): { root: PageNode; unknown: Element[]; dialogs: PageNode[] } {
    this.#reset();
    const [unknown, dialogs]: [Element[], PageNode[]] = [[], []];
    const root = this.#build({
      onNode: (node) => DIALOG_ROLES.has(node.role) && dialogs.push(node),
      onUnknownRole: (element) => unknown.push(element),
    });
    thisCall().scanned = true;
    return { root, unknown, dialogs };
  }

  /** Brings the tree up to date, reporting each difference to `onChange`. `quick` goes by mutations alone. */
  update(quick = false): void {
    this.#buildEarly(Infinity);
    this.#early = undefined;
    const old = this.#root;
    if (!old) return void this.rebuild();
    // The page has written itself anew.
    if ((old.children[0] as PageNode | undefined)?.element !== (document.documentElement ?? undefined))
      return this.onChange(linesOf(old.children, old), linesOf(this.rebuild().root.children, old));
    this.#note(this.#observer.takeRecords());
    const mutated = this.#dirty.size + this.#restyled.size > 0;
    if (mutated) clearCaches();
    else if (quick || thisCall().scanned) return;

    for (const node of this.#restyled)
      for (const [each, deep] of restyledBy(node, (element) => this.nodeOf(element))) this.#markDirty(each, deep);
    this.#restyled.clear();
    for (const element of this.#silent.take()) this.invalidate(element);
    const outermostFirst = [...this.#dirty.keys()]
      .map((node) => ({ node, depth: ancestry(node).length }))
      .toSorted((a, b) => a.depth - b.depth);
    for (const { node } of outermostFirst) if (this.#isLive(node)) this.#refresh(node);
    this.#dirty.clear();
    if (outermostFirst.length > 0) clearCaches();
    thisCall().scanned = true;
    if (this.#indexed > this.#sweepAt) this.#sweep();
  }

  /** Has the state of this element read again, for what neither a mutation nor a value would show. */
  touch(element: Element): void {
    const node = this.nodeAround(element);
    if (node) this.#restyled.add(node);
  }

  /** Has all of this element built again, now that more is known of it. */
  invalidate(element: Element): void {
    if (!this.#root) this.#dropEarly();
    const node = this.nodeAround(element);
    if (node) this.#markDirty(node, true);
  }

  /** Builds these elements again at once. Unless `reported`, the difference counts as none. */
  refresh(elements: Element[], reported: boolean): void {
    const { onChange } = this;
    if (!reported) this.onChange = () => {};
    for (const element of elements)
      if (element !== document.body && !this.nodeOf(element)?.target) this.invalidate(element);
    this.update();
    this.onChange = onChange;
  }

  /** Builds the tree in the page's idle time after it has loaded, so that the first command finds it done. */
  buildWhenIdle(): void {
    // Idle callbacks come only every 50 ms, while these run whenever nothing else would.
    const slice = (): void =>
      void scheduler.postTask(() => this.#buildEarly(SLICE_MS) && slice(), { priority: 'background' });
    setTimeout(() => {
      if (this.#root) return;
      this.#early = { missed: [], records: 0 };
      slice();
    }, IDLE_BUILD_DELAY_MS);
    // These restyle the page with no mutation.
    addEventListener('resize', () => this.#dropEarly());
    const onLoad = ({ target }: Event): unknown =>
      target instanceof HTMLLinkElement && target.sheet && this.#dropEarly();
    document.addEventListener('load', onLoad, true);
  }

  /** Returns whether more is left. */
  #buildEarly(budget: number): boolean {
    if (!this.#early || this.#root) return false;
    if (budget < Infinity) skipStyleIndex();
    const start = performance.now();
    let deadline: number | undefined;
    const onNode = (): void => {
      const now = performance.now();
      // Getting back to where the last slice ended must not take most of the time.
      deadline ??= now + Math.max(budget, (now - start) * 3);
      if (now > deadline) throw OUT_OF_TIME;
    };
    try {
      this.#build({ reuse: (element) => this.#nodes.get(element), onNode });
    } catch (error) {
      if (error === OUT_OF_TIME) return true;
      throw error;
    }
    this.#note(this.#early.missed.splice(0));
    return false;
  }

  #dropEarly(): void {
    if (this.#early) this.#reset();
  }

  #reset(): void {
    this.#observer.disconnect();
    this.#root = this.#early = undefined;
    this.#nodes = new WeakMap();
    this.#indexed = learnedListeners.length = 0;
    this.#silent.reset();
    for (const collection of [this.#dirty, this.#restyled, this.#controlsByName, this.shadowRoots]) collection.clear();
    clearCaches();
  }

  #build(options: BuildOptions): PageNode {
    const root = createNode('generic', document.documentElement);
    this.#observer.observe(document, OBSERVED);
    if (document.documentElement) this.#builder(options).element(document.documentElement, root);
    this.#sweepAt = Math.max(MIN_SWEEP_SIZE, this.#indexed * 1.25);
    return (this.#root = root);
  }

  #builder(options: BuildOptions): TreeBuilder {
    return new TreeBuilder({
      ...options,
      onNode: (node) => {
        this.#nodes.set(node.element, node);
        if (node.kind === 'control') this.#index(node);
        this.#silent.note(node);
        options.onNode?.(node);
      },
      onShadowRoot: (root) => {
        this.shadowRoots.add(root);
        this.#observer.observe(root, OBSERVED);
      },
    });
  }

  #index(control: PageNode): void {
    this.#controlsByName.getOrInsertComputed(control.name, () => []).push(control);
    this.#indexed++;
  }

  /** A replaced control keeps all of its old row alive. */
  #sweep(): void {
    this.#indexed = 0;
    for (const name of this.#controlsByName.keys()) {
      const live = this.controlsNamed(name);
      this.#indexed += live.length;
      if (live.length > 0) this.#controlsByName.set(name, live);
      else this.#controlsByName.delete(name);
    }
    this.#sweepAt = Math.max(MIN_SWEEP_SIZE, this.#indexed * 1.25);
  }

  #note(records: MutationRecord[]): void {
    if (records.length === 0) return;
    if (this.#early && (this.#early.records += records.length) > MAX_EARLY_RECORDS) return this.#reset();
    if (!this.#root) return void this.#early?.missed.push(...records);
    for (const { type, target, attributeName, addedNodes } of records) {
      if (attributeName && IDLE_ATTRIBUTE.test(attributeName)) continue;
      // A field that was a password stays secret when a "show" button changes its type.
      if (attributeName === 'type') isSecret(target as Element);
      const node = this.nodeAround(target);
      if (!node) continue;
      if (type === 'attributes') this.#restyled.add(node);
      // An inline element has no node to restyle, so its text is read again.
      if (type !== 'attributes' || node.element !== target) this.#markDirty(node, false);
      for (const added of addedNodes) {
        const moved = this.#nodes.get(added as Element);
        if (moved) this.#dirty.set(moved, true);
      }
    }
    if (this.#dirty.size + this.#restyled.size > MAX_DIRTY) {
      for (const collection of [this.#dirty, this.#restyled]) collection.clear();
      this.#dirty.set(this.#root.children[0] as PageNode, true);
    }
    this.onMutation(records);
  }

  /** A control is named from its content or its label, so a change within either is a change of the control. */
  #markDirty(changed: PageNode, deep: boolean): void {
    let node = changed;
    for (
      let outer: PageNode | undefined = changed, level = 0;
      outer && level <= MAX_NAMING_LEVELS;
      outer = outer.parent, level++
    ) {
      const labelled = outer.tag === 'label' && this.#nodes.get((outer.element as HTMLLabelElement).control as Element);
      if (labelled && labelled !== changed) this.#dirty.set(labelled, true);
      const namesFromContent = outer.tag === 'label' || (outer.kind === 'control' && outer.role !== 'listbox');
      if (namesFromContent && changed.kind !== 'control') node = outer;
    }
    this.#dirty.set(node, deep || node !== changed || node.kind === 'control' || (this.#dirty.get(node) ?? false));
  }

  #isLive(start: PageNode): boolean {
    let node = start;
    for (; node.parent; node = node.parent) if (this.#nodes.get(node.element) !== node) return false;
    return node === this.#root;
  }

  /** Builds the node again, keeping those of its descendants that are not dirty. */
  #refresh(old: PageNode): void {
    const parent = old.parent as PageNode;
    const reused = new Set<PageNode>();
    /** For each element that is being built again, the node whose children may be reused. */
    const previous = new Map<Element, PageNode>();
    const reuse = (element: Element, into: PageNode): PageNode | undefined => {
      const node = this.#nodes.get(element);
      const was = previous.get(into.element);
      if (!node || (node !== old && (node.parent !== was || was?.hidden !== into.hidden))) return undefined;
      const deep = this.#dirty.get(node);
      if (deep === undefined) return reused.add(node) && node;
      this.#dirty.delete(node);
      this.#nodes.delete(element);
      if (!deep) previous.set(element, node);
      return undefined;
    };
    const holder: PageNode = { ...parent, children: [] };
    if (old.element.isConnected) this.#builder({ reuse }).element(old.element, holder);
    const fresh = holder.children;
    for (const child of fresh) if (isNode(child)) child.parent = parent;
    if (this.#nodes.get(old.element) === old) this.#nodes.delete(old.element);

    const lines = linesAround(old, fresh, reused);
    const before = lines([old]);
    parent.children.splice(parent.children.indexOf(old), 1, ...fresh);
    for (const node of ancestry(parent)) node.derived = undefined;
    this.onChange(before, lines(fresh));
  }
}

export const pageTree = new PageTree();
