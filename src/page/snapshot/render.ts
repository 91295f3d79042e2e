/** Writes lines as text in which nothing from the page can pass for a control, a ref or a line of ours. */
import { MIN_LONG_LIST, ownContent } from './records.ts';
import { siblingMarks } from './marks.ts';
import { closedOptions, iconHint, rangeOf } from './hints.ts';
import type { Segment, SnapshotOptions } from '../../protocol/page-api.ts';
import { MASK, oneLine, printable, truncate } from '../../base/text.ts';
import { identify, quote } from '../aria/identify.ts';
import { issueRef } from '../refs/refs.ts';
import { attributeOf } from '../dom/tree.ts';
import { CELL_BREAK, type Line, type Part } from './lines.ts';
import { isHidden, isNode, type PageNode } from './nodes.ts';

export interface RenderOptions extends Pick<SnapshotOptions, 'urls' | 'reveal'> {
  /** Without refs, a line can be compared with another or report something that is gone. */
  refs?: boolean;
  focused?: Element | null;
  /** The text that tells a control from its duplicates, where the line needs it. */
  contextOf?: (node: PageNode) => string;
  maxValueLength?: number;
  /** With a closed list's options, and the classes that set a control apart from its siblings. */
  hints?: boolean;
  /** The control had a value a moment ago, so having none is reported. */
  emptied?: boolean;
  /** The line will have no indent or sign before it, and so stands where the lines of a reply do. */
  flush?: boolean;
}

const REF_SHAPE = /ref=(?=e\d)|@(?=e\d+[) ])/g;
/** How our own lines begin: with a sign, a note in brackets, a label such as `next:`, or a role and its name. */
const OWN_LINE_SHAPE = /^(?:(?:[-+~|…]|#+)(?:\s|$)|---|\(\p{Ll}.*\)$|\p{Ll}+(?: [\p{Ll}-]+)?(?::\s| ["[]))/u;
/** Every line of a reply begins in lower case. */
const REPLY_LINE_SHAPE = /^\p{Ll}/u;
const LEADING_BLANKS = /^[\s\p{Default_Ignorable_Code_Point}]*/u;

/** The line without its indent, and without the dash that a snapshot puts before a node. */
export function renderLine(line: Line, options: RenderOptions): Segment[] {
  const { form, node, parts, marks, note } = line;
  // In a long list, each record would repeat them.
  const out = new Output(options, (line.record?.list.records.length ?? 0) < MIN_LONG_LIST);
  if (form === 'node') {
    out.node(node);
    const context = options.contextOf?.(node);
    if (context && !node.name.includes(context) && node.value !== context) out.text(` in ${quote(context)}`);
  } else if (form === 'alert') {
    const inner = new Output(options).parts(parts).segments;
    out.text(`${node.role} "`);
    for (const each of inner) out.add(typeof each === 'string' ? quote(each).slice(1, -1) : each);
    out.text('"');
  } else if (form === 'heading') {
    const level = Number(attributeOf(node.element, 'aria-level') ?? node.tag[1]);
    out.text(`${'#'.repeat(level >= 1 && level <= 6 ? level : 2)} `).parts(parts);
  } else if (form === 'row') {
    out.text('|').tag(node, line.refTo).marks(marks);
    const cells = parts.find((part) => typeof part !== 'string' || part.trim()) === CELL_BREAK;
    out.text(' ').parts(cells ? parts.toSpliced(parts.indexOf(CELL_BREAK), 1) : parts);
  } else if (form === 'list') out.text('list');
  else if (form === 'more') out.more(line);
  else if (form === 'code') out.text(printable(parts[0] as string).trimEnd());
  else out.parts(parts);

  if (form === 'text' || form === 'code') out.escapeStart(line);
  if (form === 'heading') out.tag(node);
  else if (form !== 'node' && form !== 'row' && isHidden(node)) out.text(' [hidden]');
  if (note && form !== 'more') out.text(` (${printable(note)})`);
  return out.segments.map((each) => (typeof each === 'string' ? each.replace(REF_SHAPE, '$&\\') : each));
}

/** The line without refs. */
export function lineText(line: Line, options: RenderOptions = {}): string {
  return renderLine(line, { ...options, refs: false }).join('');
}

class Output {
  /** Texts and refs in turn, beginning and ending with a text. */
  readonly segments: Segment[] = [''];

  constructor(
    private readonly options: RenderOptions,
    private readonly listsOptions = false,
  ) {}

  text(text: string): this {
    (this.segments[this.segments.length - 1] as string) += text;
    return this;
  }

  add(segment: Segment): this {
    if (typeof segment === 'string') return this.text(segment);
    this.segments.push(segment, '');
    return this;
  }

  parts(parts: Part[]): this {
    const { segments } = this;
    for (const part of parts) {
      if (isNode(part)) this.#inline(part);
      else this.text(part === CELL_BREAK ? ' | ' : printable(part.replace(/\s+/g, ' ')));
    }
    for (const [at, each] of segments.entries())
      if (typeof each === 'string' && each.includes('  ')) segments[at] = each.replace(/ {2,}/g, ' ');
    segments[0] = (segments[0] as string).trimStart();
    segments[segments.length - 1] = (segments.at(-1) as string).trimEnd();
    return this;
  }

  node(node: PageNode): this {
    const { role, name, value } = node;
    const { reveal, maxValueLength = Infinity, emptied, urls, hints } = this.options;
    this.text(name ? `${role} ${quote(name)}` : role).tag(node);
    if (node.marks) this.marks(node.marks);
    else if (hints) this.marks(siblingMarks(node).filter((mark) => !(node.guessed && mark.endsWith(name))));
    if (value) this.text(`: ${node.secret && !reveal ? MASK : quote(truncate(printable(value), maxValueLength))}`);
    else if (emptied) this.text(': ""');
    const options = hints && this.listsOptions && node.kind === 'control' && closedOptions(node);
    const hint = options || (hints && (rangeOf(node) || iconHint(node)));
    if (hint) this.text(` (${printable(hint)})`);
    return urls && role === 'link' ? this.text(` ${this.#address(node)}`) : this;
  }

  marks(marks: string[] = []): this {
    return marks.length > 0 ? this.text(` {${marks.join(' ')}}`) : this;
  }

  more({ note, refTo }: Line): this {
    this.text(`… ${note}`);
    return refTo && this.options.refs ? this.text(': pagehand snapshot -s ').add(issueRef(refTo)) : this;
  }

  tag(node: PageNode, refTo?: Element): this {
    const target = node.target ?? refTo;
    const entries = [...(node.states ?? [])];
    if (node.guessed) entries.push('guessed');
    if (isHidden(node)) entries.push('hidden');
    if (target && target === this.options.focused) entries.push('focused');
    if (!target || !this.options.refs) return entries.length > 0 ? this.text(` [${entries.join(', ')}]`) : this;
    const words = node.kind !== 'control' && target === node.element ? ownContent(node).inOrder.join(' ') : undefined;
    const id = issueRef(target, node.kind === 'control' ? node : identify(target, words));
    return this.text(` [${[...entries, 'ref='].join(', ')}`)
      .add(id)
      .text(']');
  }

  /** Puts a backslash before page text that begins as a line of ours does. */
  escapeStart({ form, parts }: Line): void {
    if (isNode(parts.find((part) => typeof part !== 'string' || part.trim()))) return;
    const first = this.segments[0] as string;
    const { length } = LEADING_BLANKS.exec(first)?.[0] ?? '';
    const rest = first.slice(length);
    // A comment in code is no heading.
    if (form === 'code' && rest.startsWith('#')) return;
    const visible = rest.replace(/\p{Default_Ignorable_Code_Point}/gu, '');
    if (
      OWN_LINE_SHAPE.test(visible) ||
      (this.options.flush && !first.startsWith(' ') && REPLY_LINE_SHAPE.test(visible))
    )
      this.segments[0] = `${first.slice(0, length)}\\${rest}`;
  }

  #inline(node: PageNode): void {
    const { role, name, target } = node;
    if (role === 'img' && !target) return void this.text(name ? `![${name}]` : '');
    if (role !== 'link' || node.states?.length || node.value || isHidden(node))
      return void this.text(' ').node(node).text(' ');
    this.text(`[${name}]`);
    if (this.options.refs)
      this.text('(@')
        .add(issueRef(node.element, node))
        .text(this.options.urls ? ` ${this.#address(node)})` : ')');
  }

  #address({ element }: PageNode): string {
    const url = URL.parse(element.getAttribute('href') ?? '', document.baseURI);
    if (!url) return '';
    if (url.protocol === 'data:' || url.protocol === 'javascript:') return truncate(oneLine(url.href), 30);
    return url.href;
  }
}
