/** Lays boxes out as lines: a paragraph, a row or a control each. */
import { nameOf } from './names.ts';
import { DIALOG_ROLES } from './roles.ts';
import { holdsControl, LINE_BREAK, type Box, type Piece } from './box.ts';
import { STRIKE } from './seams.ts';
import { oneLine } from '../core/text.ts';

export interface Line {
  /** `kept` stands for a part of the page that is known not to have changed. */
  form: 'text' | 'code' | 'heading' | 'row' | 'alert' | 'box' | 'kept';
  depth: number;
  owner: Box;
  /** Text, and the controls and images that stand within it. */
  parts: Piece[];
}

export interface Layout {
  /** Leave out the lines that only give structure. */
  compact?: boolean;
  /** List the controls of faded and folded parts. */
  unseen?: boolean;
  skip?: Box;
  kept?: ReadonlySet<Box>;
}

export const CELL_BREAK = '\u2028';
const DEEPEST_LEVEL = 20;
const WORD = /[\p{L}\p{N}\p{Sc}\p{So}]/u;

export function linesOf(pieces: Piece[], owner: Box, layout: Layout): Line[] {
  const writer = new Writer(layout);
  writer.flow(pieces, owner, 0);
  return withoutEchoes(writer.lines);
}

class Writer {
  readonly lines: Line[] = [];

  constructor(private readonly layout: Layout) {}

  flow(pieces: Piece[], owner: Box, depth: number): void {
    const run: Piece[] = [];
    this.#gather(inDrawnOrder(pieces), run, owner, depth);
    this.#endRun(run, owner, depth);
  }

  #gather(pieces: Piece[], run: Piece[], owner: Box, depth: number): void {
    for (const piece of pieces) {
      if (typeof piece === 'string') {
        if (!piece.includes(LINE_BREAK)) run.push(piece);
        else {
          for (const [index, text] of piece.split(LINE_BREAK).entries()) {
            if (index > 0) this.#endRun(run, owner, depth);
            run.push(text);
          }
        }
      } else if (piece.kind === 'hidden' || piece === this.layout.skip) continue;
      else if (piece.unseen && !piece.block && !(this.layout.unseen && (piece.subject || holdsControl(piece))))
        continue;
      else if (!piece.block && piece.kind === 'block' && !piece.unseen) {
        run.push(' ');
        this.#gather(piece.children, run, owner, depth);
        run.push(' ');
      } else if (!piece.block && isInline(piece)) run.push(piece);
      else {
        this.#endRun(run, owner, depth);
        this.#box(piece, depth);
      }
    }
  }

  /** Links stay in their sentence. With no sentence around them, each has a line. */
  #endRun(run: Piece[], owner: Box, depth: number): void {
    if (run.length === 0) return;
    const parts = run.splice(0);
    const boxes = parts.filter((part) => typeof part !== 'string');
    if (parts.some((part) => typeof part === 'string' && (boxes.length > 0 ? WORD.test(part) : part.trim()))) {
      this.lines.push({ form: 'text', depth, owner, parts });
    } else for (const box of boxes) this.#box(box, depth);
  }

  #box(box: Box, depth: number): void {
    if (box.block && this.layout.kept?.has(box))
      return void this.lines.push({ form: 'kept', depth, owner: box, parts: [] });
    if (box.unseen) {
      if (this.layout.unseen)
        this.lines.push(...unseenControls(box).map((owner): Line => ({ form: 'box', depth, owner, parts: [] })));
      return;
    }
    switch (box.kind) {
      case 'control':
      case 'frame':
        if (box.role === 'treeitem') depth += levelsUnder(box);
        this.lines.push({ form: 'box', depth, owner: box, parts: [] });
        return box.role === 'listbox' ? this.flow(box.children, box, depth + 1) : this.#controlsIn(box, depth + 1);
      case 'image':
        if (box.name || box.subject || box.role !== 'img')
          this.lines.push({ form: 'box', depth, owner: box, parts: [] });
        return;
      case 'pre':
        return this.#code(box, depth);
      case 'heading':
      case 'row':
      case 'alert':
        return this.#single(box, box.kind, depth);
      case 'group':
        return this.#group(box, depth);
      case 'item':
        // A list within a list is indented, which is all that either needs.
        return this.flow(box.children, box, depth + (isNestedItem(box) ? 1 : 0));
      default:
        return this.flow(box.children, box, depth);
    }
  }

  #controlsIn(box: Box, depth: number): void {
    for (const child of box.children) {
      if (typeof child === 'string' || (child.unseen && !this.layout.unseen)) continue;
      const listed = child.kind === 'control' || child.kind === 'frame';
      if (listed) this.lines.push({ form: 'box', depth, owner: child, parts: [] });
      this.#controlsIn(child, depth + (listed ? 1 : 0));
    }
  }

  #group(box: Box, depth: number): void {
    if (this.layout.compact && !box.subject && !box.name && box.kind !== 'alert')
      return this.flow(box.children, box, depth);
    const before = this.lines.push({ form: 'box', depth, owner: box, parts: [] });
    this.flow(box.children, box, depth + 1);
    if (this.lines.length === before && !box.subject) this.lines.pop();
  }

  #single(box: Box, form: 'heading' | 'row' | 'alert', depth: number): void {
    const parts: Piece[] = [];
    const fits =
      flatten(box, parts, form === 'row', this.layout) &&
      !(form === 'alert' && (holdsControl(box) || box.role === 'log'));
    if (!fits) return form === 'alert' ? this.#group(box, depth) : this.flow(box.children, box, depth);
    if (parts.some((part) => typeof part !== 'string' || part.trim()))
      this.lines.push({ form, depth, owner: box, parts });
  }

  #code(box: Box, depth: number): void {
    const parts: Piece[] = [];
    if (!flatten(box, parts, false, this.layout, '\n') || parts.some((part) => typeof part !== 'string'))
      return this.flow(box.children, box, depth);
    for (const text of (parts as string[]).join('').split(/[\n\u2029]/)) {
      if (text.trim()) this.lines.push({ form: 'code', depth, owner: box, parts: [text] });
    }
  }
}

/** They may show as the pointer comes, so they keep their refs. */
function unseenControls(box: Box): Box[] {
  const inner = box.children.flatMap((child) => (typeof child === 'string' ? [] : unseenControls(child)));
  return box.kind === 'control' || box.kind === 'frame' ? [box, ...inner] : inner;
}

/** A grid that recycles its rows places them by style, and says their order in an attribute. */
function inDrawnOrder(pieces: Piece[]): Piece[] {
  const first = typeof pieces[0] === 'string' ? pieces[1] : pieces[0];
  if (typeof first !== 'object' || first.kind !== 'row' || !first.element.ariaRowIndex) return pieces;
  const rows = pieces.filter((piece) => typeof piece !== 'string' || piece.trim());
  const indexOf = (piece: Piece): number => (typeof piece === 'string' ? 0 : Number(piece.element.ariaRowIndex));
  return rows.every(indexOf) ? rows.toSorted((a, b) => indexOf(a) - indexOf(b)) : pieces;
}

/** A long tree is one flat list, whose items only state their depth. */
function levelsUnder({ element }: Box): number {
  return Math.min(Math.max(Math.trunc(Number(element.ariaLevel)) - 1 || 0, 0), DEEPEST_LEVEL);
}

function isInline(box: Box): boolean {
  return box.kind === 'control'
    ? box.role === 'link' && !holdsControl(box)
    : box.kind === 'image' && box.role === 'img';
}

function isNestedItem({ parent }: Box): boolean {
  return parent?.parent?.kind === 'item' || parent?.parent?.parent?.kind === 'item';
}

/** Puts all of a box's content on one line. False when it holds something that needs lines of its own. */
function flatten(box: Box, parts: Piece[], cells: boolean, layout: Layout, gap = ' '): boolean {
  for (const child of box.children) {
    if (typeof child === 'string') {
      parts.push(child);
      continue;
    }
    if (child.kind === 'hidden') continue;
    if (child.unseen) {
      if (cells && child.kind === 'cell') parts.push(CELL_BREAK);
      if (layout.unseen) parts.push(...unseenControls(child));
      continue;
    }
    if (child.kind === 'row' || child.kind === 'frame' || DIALOG_ROLES.has(child.role) || child.role === 'listbox')
      return false;
    const isCell = cells && (child.kind === 'cell' || /cell$|header$/.test(child.role));
    if (isCell) parts.push(CELL_BREAK);
    const order = isCell && !child.subject && child.states?.find((state) => state.endsWith('scending'));
    if (child.kind === 'control' || child.kind === 'image') {
      if (child.subject || child.name) parts.push(child);
      if (child.role !== 'combobox' && holdsControl(child)) return false;
      continue;
    }
    if (child.block) parts.push(gap);
    if (child.subject) parts.push(child);
    if (!flatten(child, parts, cells && !isCell, layout, gap)) return false;
    if (order) parts.push(` [${order}]`);
    if (child.block) parts.push(gap);
  }
  return true;
}

/** A paragraph may only happen to stand before a field that has no label. */
function isNamedByGuess({ owner: { subject, role } }: Line): boolean {
  return subject !== undefined && !nameOf(subject, role);
}

/** Drops text that only repeats the name on the line beside it. */
function withoutEchoes(lines: Line[]): Line[] {
  const nameOn = (line: Line | undefined): string =>
    line?.form === 'box' && line.owner.role !== 'link' ? line.owner.name : '';
  return lines.filter((line, index) => {
    if (line.form !== 'text') return true;
    const before = nameOn(lines[index - 1]);
    const after = nameOn(lines[index + 1]);
    if ((!before && !after) || line.parts.some((part) => typeof part !== 'string')) return true;
    const text = oneLine((line.parts as string[]).join(''));
    const words = text.replaceAll(STRIKE, '');
    if (words === after && line.owner.role === 'paragraph' && isNamedByGuess(lines[index + 1] as Line)) return true;
    return words !== before && words !== after && text !== before && text !== after;
  });
}
