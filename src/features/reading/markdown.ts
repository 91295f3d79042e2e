/**
 * Content as blocks of Markdown. A converter library would need the tree written as HTML and parsed again,
 * which takes several times as long as all the rest of `read`.
 */
import type { Content, ContentNode } from '../../protocol/inspect-api.ts';
import { slotsOf } from '../../base/spans.ts';
import { fenceFor, inlineLines, isInline, type Address } from './inline.ts';

export interface Block {
  kind: 'heading' | 'term' | 'text' | 'code' | 'row';
  /** Its Markdown, without the prefix that lists and quotes give each line. */
  text: string;
  /** For the first line, and for the others. */
  prefix: [first: string, rest: string];
  /** The headings and the terms of definitions that it stands under, outermost first. */
  under: Block[];
  /** The header of a row's table. */
  header?: string;
  /** Blocks of one list or table have no blank line between them. */
  group?: object;
  /** That of the nearest node around it. */
  source?: number;
}

/** Unlike an ornament, or the sign on a button. */
const MEANS_SOMETHING = /[\p{L}\p{N}\p{Sc}\p{So}]/u;
const STARTS_A_BLOCK = /^(#{1,6}(\s|$)|>|[-+*](\s|$)|[-=_*]{3,}$|```|~~~|\|)/;

export function blocksOf(content: Content[], address: Address): Block[] {
  const writer = new Writer(address);
  writer.flow(content);
  return writer.blocks;
}

export function markdownOf(blocks: Block[]): string {
  let markdown = '';
  for (const [index, block] of blocks.entries()) {
    const { text, prefix, header, group } = block;
    const joined = group !== undefined && group === blocks[index - 1]?.group;
    const whole = header && !joined ? `${header}\n${text}`.trimEnd() : text;
    const gap = index === 0 ? '' : joined ? '\n' : '\n\n';
    markdown += gap + prefix[0] + (prefix[1] ? whole.replaceAll('\n', `\n${prefix[1]}`) : whole);
  }
  return markdown;
}

class Writer {
  readonly blocks: Block[] = [];
  #headings: { level: number; block: Block }[] = [];
  #terms: Block[] = [];
  #under: Block[] = [];
  #indent = '';
  /** The prefix of the next block, when that begins a list item. */
  #bullet?: string;
  #list?: object;
  #source?: number;

  constructor(private readonly address: Address) {}

  flow(content: Content[]): void {
    let run: Content[] = [];
    for (const piece of content) {
      if (isInline(piece)) run.push(piece);
      else {
        this.#paragraph(run);
        run = [];
        this.#within(piece as ContentNode, () => this.#block(piece as ContentNode));
      }
    }
    this.#paragraph(run);
  }

  #within({ source }: ContentNode, write: () => void): void {
    const outer = this.#source;
    this.#source = source ?? outer;
    write();
    this.#source = outer;
  }

  #block(node: ContentNode): void {
    const { tag, children, detail = '' } = node;
    if (/^h\d$/.test(tag)) return this.#heading(Number(tag[1]), children);
    switch (tag) {
      case 'pre':
        return this.#code(children[0] as string, detail);
      case 'ul':
      case 'ol':
        return this.#items(node);
      case 'li':
        return this.#indented('- ', '  ', children);
      case 'blockquote':
        return this.#indented('> ', '> ', children);
      case 'dl':
        return this.#definitions(children);
      case 'table':
        return this.#table(node);
      case 'hr':
        return;
      case 'a':
        return this.flow(withLinkInside(node));
      default:
        return this.flow(children);
    }
  }

  #add(kind: Block['kind'], text: string, more?: Partial<Block>): Block {
    const prefix: Block['prefix'] = [this.#bullet ?? this.#indent, this.#indent];
    const block = { kind, text, prefix, under: this.#under, group: this.#list, source: this.#source, ...more };
    this.#bullet = undefined;
    this.blocks.push(block);
    return block;
  }

  #line(content: Content[]): string {
    return inlineLines(content, this.address).join(' ');
  }

  #paragraph(run: Content[]): void {
    const lines = run.length > 0 ? inlineLines(run, this.address) : [];
    if (lines.some((line) => MEANS_SOMETHING.test(line)))
      this.#add('text', lines.map((line) => line.replace(STARTS_A_BLOCK, '\\$&')).join('\n'));
  }

  #heading(level: number, content: Content[]): void {
    const words = this.#line(content);
    if (!words) return;
    this.#headings = this.#headings.filter((each) => each.level < level);
    this.#retrace();
    this.#headings.push({ level, block: this.#add('heading', `${'#'.repeat(level)} ${words}`) });
    this.#retrace();
  }

  #retrace(): void {
    this.#under = [...this.#headings.map(({ block }) => block), ...this.#terms];
  }

  #code(source: string, language: string): void {
    const code = source.replace(/^\n+/, '').trimEnd();
    const fence = fenceFor(code, 3);
    if (code) this.#add('code', `${fence}${language}\n${code}\n${fence}`);
  }

  #indented(first: string, rest: string, content: Content[]): void {
    const [indent, bullet, before] = [this.#indent, this.#bullet, this.blocks.length];
    this.#bullet = (bullet ?? indent) + first;
    this.#indent += rest;
    this.flow(content);
    this.#indent = indent;
    if (this.blocks.length === before) this.#bullet = bullet;
  }

  #items(list: ContentNode): void {
    const outer = this.#list;
    this.#list ??= list;
    let number = Number(list.detail ?? 1);
    for (const item of partsOf(list.children, ['li'])) {
      if (typeof item === 'string' || item.tag !== 'li') this.flow([item]);
      else {
        const bullet = list.tag === 'ol' ? `${number++}. ` : '- ';
        this.#within(item, () => this.#indented(bullet, ' '.repeat(bullet.length), item.children));
      }
    }
    this.#list = outer;
  }

  /** A term heads its definition, as a signature does in a reference. */
  #definitions(content: Content[]): void {
    const outer = this.#terms;
    let terms: Block[] = [];
    let defined = false;
    for (const part of partsOf(content, ['dt', 'dd'])) {
      const isTerm = typeof part !== 'string' && part.tag === 'dt';
      if (isTerm && defined) [terms, defined] = [[], false];
      this.#terms = isTerm ? outer : [...outer, ...terms];
      this.#retrace();
      const words = isTerm && inlineLines(unmarked(part.children), this.address).join(' ');
      if (words) terms.push(this.#add('term', `**${words}**`));
      else if (!isTerm) this.flow([part]);
      defined ||= typeof part !== 'string' && part.tag === 'dd';
    }
    this.#terms = outer;
    this.#retrace();
  }

  #table(table: ContentNode): void {
    const parts = partsOf(table.children, ['tr']);
    const rowNodes = parts.filter(hasTag('tr'));
    const rows = rowNodes.map((row) => partsOf(row.children, ['td', 'th']).filter(hasTag('td', 'th')));
    // A table that lays a page out holds headings or other tables, or has one column.
    if (rows.every((cells) => cells.length < 2) || rows.flat().some(({ children }) => holds(children, /^(h\d|table)$/)))
      return this.flow(table.children);
    this.flow(parts.filter((part) => !hasTag('tr')(part)));

    const grid = gridOf(rows, (cell) => this.#line(cell.children).replaceAll('|', '\\|'));
    const width = grid.reduce((most, cells) => Math.max(most, cells.length), 0);
    const line = (cells: string[]): string =>
      `| ${Array.from({ length: width }, (_, column) => cells[column] ?? '').join(' | ')} |`;
    const all = grid.map((cells, at) => ({ cells, source: rowNodes[at]?.source }));
    const names = (rows[0]?.every(({ tag }) => tag === 'th') && all.shift()?.cells) || [];
    const header = `${line(names)}\n|${'---|'.repeat(width)}`;
    const body = all.filter(({ cells }) => cells.some(Boolean));
    for (const { cells, source } of body) this.#add('row', line(cells), { header, group: table, source });
    if (body.length === 0) this.#add('row', '', { header, group: table });
  }
}

/** Each cell in its own column. One that spans rows is repeated, so that a row can be read alone. */
function gridOf(rows: ContentNode[][], textOf: (cell: ContentNode) => string): string[][] {
  const spanOf = ({ detail }: ContentNode): [number, number] => {
    const [across = 1, down = 1] = detail?.split('x').map(Number) ?? [];
    return [across, down];
  };
  return slotsOf(rows, spanOf).map((slots) => slots.map(({ cell, isFirst }) => (isFirst ? textOf(cell) : '')));
}

function hasTag(...tags: string[]): (piece: Content) => piece is ContentNode {
  return (piece): piece is ContentNode => typeof piece !== 'string' && tags.includes(piece.tag);
}

function holds(content: Content[], tags: RegExp): boolean {
  return content.some((piece) => typeof piece !== 'string' && (tags.test(piece.tag) || holds(piece.children, tags)));
}

/** The content, with the plain wrappers around such parts as rows or items taken away. */
function partsOf(content: Content[], tags: string[]): Content[] {
  return content.flatMap((piece) => {
    if (typeof piece === 'string' || piece.tag !== 'p') return piece;
    const inner = partsOf(piece.children, tags);
    return inner.some(hasTag(...tags)) ? inner : piece;
  });
}

function unmarked(content: Content[]): Content[] {
  return content.flatMap((piece) =>
    hasTag('em', 'strong', 'b')(piece) ? unmarked(piece.children) : (piece as Content),
  );
}

/** A link around a whole card goes to its first words. */
function withLinkInside({ children, detail }: ContentNode): Content[] {
  let placed = false;
  const place = (content: Content[]): Content[] =>
    content.map((piece) => {
      if (placed || (typeof piece === 'string' && !piece.trim())) return piece;
      if (typeof piece !== 'string')
        return /^(pre|code|img)$/.test(piece.tag) ? piece : { ...piece, children: place(piece.children) };
      placed = true;
      return { tag: 'a', children: [piece], detail };
    });
  return place(children);
}
