/** Lays nodes out as lines: a paragraph, a row or a control each. */
import type { DataRecord } from './records.ts';
import { oneLine } from '../../base/text.ts';
import { nameOf } from '../aria/names.ts';
import { DIALOG_ROLES, FIELD_ROLE } from '../aria/roles.ts';
import { struck } from '../text/separators.ts';
import { ancestry, holdsControl, isNode, type Child, type PageNode } from './nodes.ts';

export const CELL_BREAK = Symbol('cell');
export type Part = Child | typeof CELL_BREAK;

export interface Line {
  /**
   * A `node` line shows the node itself. A `reused` one stands for a subtree that is known not to have changed.
   * A `list` line heads records, and a `more` line stands for what was folded.
   */
  form: 'text' | 'code' | 'heading' | 'row' | 'alert' | 'node' | 'reused' | 'list' | 'more';
  depth: number;
  node: PageNode;
  /** Text, and the controls and images that stand within it. */
  parts: Part[];
  record?: DataRecord;
  /** The classes that set it apart. */
  marks?: string[];
  /** Our own remark on it. */
  note?: string;
  /** What its ref is for, where its node is no control: what it holds can be reached through that. */
  refTo?: Element;
}

export interface LayoutOptions {
  /** Leave out the lines that only give structure. */
  compact?: boolean;
  /** List the controls of hidden parts, which may show as the pointer comes. */
  hiddenControls?: boolean;
  /** Leave the options of a closed `<select>` to its own line. */
  inlineOptions?: boolean;
  /** Gives the one line for a node's lines, if it is a record. */
  joinRecord?(node: PageNode, lines: Line[]): Line | undefined;
  /** Gives a group's note from the lines within it. */
  noteFor?(group: PageNode, lines: Line[]): string;
  skip?: ReadonlySet<PageNode>;
  reused?: ReadonlySet<PageNode>;
}

const MAX_TREE_LEVEL = 20;
/** A record with more is laid out in full. */
export const MAX_RECORD_LINES = 24;
const MAX_FIELDS_IN_CELL = 3;

/** How far above a node to look for the line that it is a part of. */
const MAX_LINE_LEVELS = 8;
const WORD = /[\p{L}\p{N}\p{Sc}\p{So}]/u;
const ONE_LINE_KINDS = new Set(['row', 'heading', 'alert', 'pre']);

export function linesOf(children: Child[], parent: PageNode, options: LayoutOptions = {}): Line[] {
  const layout = new Layout(options);
  layout.flow(children, parent, 0);
  return withoutEchoes(layout.lines);
}

/** Returns what gives the lines that `old` has a part in: once before `fresh` takes its place, and once after. */
export function linesAround(old: PageNode, fresh: Child[], reused: Set<PageNode>): (own: Child[]) => Line[] {
  const parent = old.parent as PageNode;
  if (!parent.readable) return () => [];
  const all = (test: (node: PageNode) => boolean): boolean =>
    [old, ...fresh].every((each) => isNode(each) && test(each));
  const alone = (own: Child[]): Line[] => linesOf(own, parent, { reused });
  if (all(({ kind, readable }) => kind === 'control' && readable === old.readable)) return alone;

  const above = ancestry(parent);
  const line = above.slice(0, MAX_LINE_LEVELS).find(({ kind }) => kind === 'group' || ONE_LINE_KINDS.has(kind));
  if (line && line.kind !== 'group') return () => linesOf([line], line);
  if (all(({ block, kind }) => block || kind === 'absent' || kind === 'alert')) return alone;

  // An inline node shares its lines with all that is between the nearest blocks.
  const block = above.find((node) => node.block) as PageNode;
  const { children } = block;
  const isBlock = (child: Child | undefined): boolean => child === undefined || (isNode(child) && child.block);
  let start = children.indexOf(above[above.indexOf(block) - 1] ?? old);
  let end = start + 1;
  while (!isBlock(children[start - 1])) start--;
  while (!isBlock(children[end])) end++;
  const after = children.length - end;
  if (block.kind === 'control') return () => linesOf([block], block);
  return () => linesOf(children.slice(start, children.length - after), block, { reused });
}

class Layout {
  readonly lines: Line[] = [];

  constructor(private readonly options: LayoutOptions) {}

  flow(children: Child[], parent: PageNode, depth: number): void {
    const run: Child[] = [];
    this.#gather(inDrawnOrder(asDrawn(children, parent)), run, parent, depth);
    this.#endRun(run, parent, depth);
  }

  #gather(children: Child[], run: Child[], parent: PageNode, depth: number): void {
    for (const child of children) {
      if (!isNode(child)) run.push(child);
      else if (child.kind === 'absent' || this.options.skip?.has(child)) continue;
      else if (!child.readable && !child.block && this.#hiddenControls(child).length === 0) continue;
      else if (!child.block && child.kind === 'generic' && child.readable) {
        run.push(' ');
        this.#gather(asDrawn(child.children, child), run, parent, depth);
        run.push(' ');
      } else if (!child.block && isInline(child)) run.push(child);
      else {
        this.#endRun(run, parent, depth);
        this.#node(child, depth);
      }
    }
  }

  /** Links stay in their sentence. With no sentence around them, each has a line. */
  #endRun(run: Child[], node: PageNode, depth: number): void {
    if (run.length === 0) return;
    const parts = run.splice(0);
    const nodes = parts.filter(isNode);
    if (parts.some((part) => !isNode(part) && (nodes.length > 0 ? WORD.test(part) : part.trim())))
      this.lines.push({ form: 'text', depth, node, parts });
    else for (const each of nodes) this.#node(each, depth);
  }

  #push(node: PageNode, depth: number, form: Line['form'] = 'node'): number {
    return this.lines.push({ form, depth, node, parts: [] });
  }

  #node(node: PageNode, depth: number): void {
    const start = this.lines.length;
    this.#layOut(node, depth);
    const count = this.lines.length - start;
    if (!this.options.joinRecord || count > MAX_RECORD_LINES || (count < 2 && node.kind !== 'row')) return;
    const record = this.options.joinRecord(node, withoutEchoes(this.lines.slice(start)));
    if (record) this.lines.splice(start, count, record);
  }

  #layOut(node: PageNode, depth: number): void {
    if (node.block && this.options.reused?.has(node)) return void this.#push(node, depth, 'reused');
    if (!node.readable) return this.#hiddenControls(node).forEach((control) => this.#push(control, depth));
    switch (node.kind) {
      case 'control':
      case 'frame':
        // A long tree is one flat list, whose items only state their depth.
        if (node.role === 'treeitem')
          depth += Math.min(Math.max(Math.trunc(Number(node.element.ariaLevel)) - 1 || 0, 0), MAX_TREE_LEVEL);
        this.#push(node, depth);
        if (node.tag === 'select' && node.role !== 'listbox' && this.options.inlineOptions) return;
        return node.role === 'listbox' ? this.flow(node.children, node, depth + 1) : this.#controlsIn(node, depth + 1);
      case 'image':
        return void ((node.name || node.target || node.role !== 'img') && this.#push(node, depth));
      case 'pre':
        return this.#code(node, depth);
      case 'heading':
      case 'row':
      case 'alert':
        return this.#single(node, node.kind, depth);
      case 'group':
        return this.#group(node, depth);
      default:
        // A list within a list is indented, which is all that either needs.
        return this.flow(node.children, node, depth + Number(isNestedItem(node)));
    }
  }

  #hiddenControls(node: PageNode): PageNode[] {
    if (!this.options.hiddenControls) return [];
    const inner = node.children.filter(isNode).flatMap((child) => this.#hiddenControls(child));
    return node.kind === 'control' || node.kind === 'frame' ? [node, ...inner] : inner;
  }

  #controlsIn({ children }: PageNode, depth: number): void {
    for (const child of children) {
      if (!isNode(child) || (!child.readable && !this.options.hiddenControls)) continue;
      const listed = child.kind === 'control' || child.kind === 'frame';
      if (listed) this.#push(child, depth);
      this.#controlsIn(child, depth + Number(listed));
    }
  }

  #group(node: PageNode, depth: number): void {
    if (this.options.compact && !node.target && !node.name && node.kind !== 'alert')
      return this.flow(node.children, node, depth);
    const before = this.#push(node, depth);
    this.flow(node.children, node, depth + 1);
    if (this.lines.length === before && !node.target) this.lines.pop();
    else if (this.options.noteFor)
      (this.lines[before - 1] as Line).note = this.options.noteFor(node, this.lines.slice(before));
  }

  #single(node: PageNode, form: 'heading' | 'row' | 'alert', depth: number): void {
    const parts: Part[] = [];
    const fits =
      this.#flatten(node, parts, form === 'row') &&
      !holdsForm(parts) &&
      !(form === 'alert' && (holdsControl(node) || node.role === 'log'));
    if (!fits) return form === 'alert' ? this.#group(node, depth) : this.flow(node.children, node, depth);
    if (parts.some((part) => isNode(part) || (part !== CELL_BREAK && part.trim())))
      this.lines.push({ form, depth, node, parts });
  }

  #code(node: PageNode, depth: number): void {
    const parts: Part[] = [];
    if (!this.#flatten(node, parts, false, '\n') || parts.some(isNode)) return this.flow(node.children, node, depth);
    for (const text of (parts as string[]).join('').split('\n'))
      if (text.trim()) this.lines.push({ form: 'code', depth, node, parts: [text] });
  }

  /** Puts all of a node's content on one line. False when it holds something that needs lines of its own. */
  #flatten(node: PageNode, parts: Part[], cells: boolean, gap = ' '): boolean {
    for (const child of asDrawn(node.children, node)) {
      if (!isNode(child)) parts.push(child);
      if (!isNode(child) || child.kind === 'absent') continue;
      const isCell = cells && (child.kind === 'cell' || /cell$|header$/.test(child.role));
      if (isCell) parts.push(CELL_BREAK);
      if (!child.readable) parts.push(...this.#hiddenControls(child));
      else if (
        child.kind === 'row' ||
        child.kind === 'frame' ||
        DIALOG_ROLES.has(child.role) ||
        child.role === 'listbox'
      )
        return false;
      else if (child.kind === 'control' || child.kind === 'image') {
        if (child.target || child.name) parts.push(child);
        if (child.role !== 'combobox' && holdsControl(child)) return false;
      } else {
        if (child.block) parts.push(gap);
        if (child.target) parts.push(child);
        if (!this.#flatten(child, parts, cells && !isCell, gap)) return false;
        const order = isCell && !child.target && child.states?.find((state) => state.endsWith('scending'));
        if (order) parts.push(` [${order}]`);
        if (child.block) parts.push(gap);
      }
    }
    return true;
  }
}

export function fieldsAmong(parts: Part[]): number {
  return parts.filter((part) => isNode(part) && FIELD_ROLE.test(part.role)).length;
}

function holdsForm(parts: Part[]): boolean {
  let fields = 0;
  return parts.some((part) => (fields = part === CELL_BREAK ? 0 : fields + fieldsAmong([part])) > MAX_FIELDS_IN_CELL);
}

/** With each run of struck text between marks. */
function asDrawn(children: Child[], parent: PageNode): Child[] {
  if (!parent.struck) return children;
  const runs: Child[] = [];
  for (const child of children)
    runs.push(isNode(child) || typeof runs.at(-1) !== 'string' ? child : (runs.pop() as string) + child);
  return runs.map((child) => (isNode(child) ? child : struck(child)));
}

/** A grid that recycles its rows places them by style, and says their order in an attribute. */
function inDrawnOrder(children: Child[]): Child[] {
  const first = children.find(isNode);
  if (first?.kind !== 'row' || !first.element.ariaRowIndex) return children;
  const rows = children.filter((child) => isNode(child) || child.trim());
  const indexOf = (child: Child): number => (isNode(child) ? Number(child.element.ariaRowIndex) : 0);
  return rows.every(indexOf) ? rows.toSorted((a, b) => indexOf(a) - indexOf(b)) : children;
}

function isInline(node: PageNode): boolean {
  return node.kind === 'control'
    ? node.role === 'link' && !holdsControl(node)
    : node.kind === 'image' && node.role === 'img';
}

function isNestedItem({ kind, parent }: PageNode): boolean {
  return kind === 'item' && (parent?.parent?.kind === 'item' || parent?.parent?.parent?.kind === 'item');
}

/** Drops text that only repeats the name on the line beside it. */
function withoutEchoes(lines: Line[]): Line[] {
  const nameOn = (line: Line | undefined): string =>
    line?.form === 'node' && line.node.role !== 'link' ? line.node.name : '';
  return lines.filter((line, index) => {
    if (line.form !== 'text') return true;
    const [before, after] = [nameOn(lines[index - 1]), nameOn(lines[index + 1])];
    if ((!before && !after) || line.parts.some(isNode)) return true;
    const text = oneLine((line.parts as string[]).join(''));
    const echoes = (name: string): boolean => text === name || text === struck(name);
    // A paragraph may only happen to stand before a field that has no label.
    const { target, role = '' } = lines[index + 1]?.node ?? {};
    if (echoes(after) && line.node.role === 'paragraph' && target && !nameOf(target, role)) return true;
    return !echoes(before) && !echoes(after);
  });
}

/** The controls and images that the line shows. */
export function nodesOn({ form, node, parts }: Line): PageNode[] {
  return form === 'node' ? [node] : [...parts.filter(isNode), ...(node.target && form !== 'text' ? [node] : [])];
}
