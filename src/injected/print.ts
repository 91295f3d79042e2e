/** Writes lines as text in which nothing from the page can pass for a control or a ref. */
import type { SnapshotOptions } from '../core/page-api.ts';
import { MASK, oneLine, plural, printable, truncate } from '../core/text.ts';
import { CELL_BREAK, type Line } from './lines.ts';
import { isUnseen, type Box, type Piece } from './box.ts';
import { mark, quote } from './refs.ts';
import { rowContext, rowOf } from './rows.ts';

export interface Style extends Pick<SnapshotOptions, 'urls' | 'reveal'> {
  /** Without refs, a line can be compared with another or tell of something that is gone. */
  refs?: boolean;
  focused?: Element | null;
  needsContext?: (box: Box) => boolean;
  longestValue?: number;
  /** The control had a value a moment ago, so having none is news. */
  emptied?: boolean;
}

const LOOKS_LIKE_REF = /ref=(?=e\d)|@(?=e\d+\))/g;
const LOOKS_LIKE_SYNTAX = /^(?:[-|]|#+)(?: |$)/;

/** The line without its indent, and without the dash that a snapshot puts before a box. */
export function printLine(line: Line, style: Style): string {
  return bodyOf(line, style).replace(LOOKS_LIKE_REF, '$&\\');
}

export function hasDash({ form }: Line): boolean {
  return form === 'box' || form === 'alert';
}

function bodyOf({ form, owner, parts }: Line, style: Style): string {
  switch (form) {
    case 'box': {
      const context = style.needsContext?.(owner) ? rowContext(rowOf(owner.subject ?? owner.element)) : '';
      return (
        printBox(owner, style) +
        (context && !owner.name.includes(context) && owner.value !== context ? ` in ${quote(context)}` : '')
      );
    }
    case 'alert':
      return `${owner.role} ${quote(printParts(parts, style))}`;
    case 'heading': {
      const level = Number(owner.element.getAttribute('aria-level') ?? owner.element.localName[1]);
      return `${'#'.repeat(level >= 1 && level <= 6 ? level : 2)} ${printParts(parts, style)}${printTag(owner, style)}`;
    }
    case 'row':
      return `${parts.includes(CELL_BREAK) ? '' : '| '}${printParts(parts, style)}${printTag(owner, style)}`;
    case 'code':
      return printable(parts[0] as string)
        .trimEnd()
        .replace(/^(\s*)([-|] )/, '$1\\$2');
    default: {
      const text = printParts(parts, style);
      return LOOKS_LIKE_SYNTAX.test(text) ? `\\${text}` : text;
    }
  }
}

function printParts(parts: Piece[], style: Style): string {
  let text = '';
  for (const part of parts) {
    if (typeof part !== 'string') text += printInline(part, style);
    else text += part === CELL_BREAK ? ' | ' : printable(part.replace(/\s+/g, ' '));
  }
  return (text.includes('  ') ? text.replace(/ {2,}/g, ' ') : text).trim();
}

function printInline(box: Box, style: Style): string {
  if (box.role === 'img' && !box.subject) return box.name ? `![${box.name}]` : '';
  if (box.role !== 'link' || box.states?.length || box.value || isUnseen(box)) return ` ${printBox(box, style)} `;
  if (!style.refs) return `[${box.name}]`;
  return `[${box.name}](@${mark(box.element, box)}${style.urls ? ` ${addressOf(box)}` : ''})`;
}

export function printBox(box: Box, style: Style): string {
  const { role, name, value, subject } = box;
  let text = `${role}${name ? ` ${quote(name)}` : ''}${printTag(box, style)}`;
  if (value)
    text += `: ${box.secret && !style.reveal ? MASK : quote(truncate(printable(value), style.longestValue ?? Infinity))}`;
  else if (style.emptied) text += ': ""';
  if (subject instanceof HTMLSelectElement && box.children.length === 0)
    text += ` (${plural(subject.length, 'option')})`;
  return style.urls && role === 'link' ? `${text} ${addressOf(box)}` : text;
}

function printTag(box: Box, style: Style): string {
  const entries = [...(box.states ?? [])];
  if (style.refs && isUnseen(box)) entries.push('hidden');
  if (box.subject && box.subject === style.focused) entries.push('focused');
  if (box.subject && style.refs) entries.push(`ref=${mark(box.subject, box.kind === 'control' ? box : undefined)}`);
  return entries.length > 0 ? ` [${entries.join(', ')}]` : '';
}

function addressOf({ element }: Box): string {
  const url = URL.parse(element.getAttribute('href') ?? '', document.baseURI);
  if (!url) return '';
  if (url.protocol === 'data:' || url.protocol === 'javascript:') return truncate(oneLine(url.href), 30);
  return url.href;
}

/** Says which of these controls share a role and a name, and so need their row's text. */
export function namesakes(boxes: Box[]): (box: Box) => boolean {
  const first = new Map<string, Box>();
  const repeated = new Set<string>();
  const keyOf = (box: Box): string => `${box.role} ${box.name}`;
  for (const box of boxes) {
    if (box.kind !== 'control' || box.element instanceof HTMLOptionElement) continue;
    const twin = first.get(keyOf(box));
    if (!twin) first.set(keyOf(box), box);
    else if (box.rowKey !== twin.rowKey || box.element.getAttribute('href') !== twin.element.getAttribute('href'))
      repeated.add(keyOf(box));
  }
  return (box) => repeated.has(keyOf(box));
}
