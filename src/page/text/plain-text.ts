/** Nodes as plain text, laid out as `innerText` would. */
import type { Content } from '../../protocol/inspect-api.ts';
import { printable } from '../../base/text.ts';
import { idOf } from '../refs/refs.ts';
import { buildSubtree } from '../snapshot/builder.ts';
import { isNode, type PageNode } from '../snapshot/nodes.ts';
import { mayFuse } from './separators.ts';

/** Each is stronger than those before it. */
const GAPS = ['', ' ', '\n', '\n\n'];

/** The element's visible text, without that of its frames. */
export function visibleText(element: Element): string {
  return textAndFrames(element)
    .filter((piece) => typeof piece === 'string')
    .join('');
}

export function textAndFrames(element: Element): Content[] {
  if (element instanceof HTMLTextAreaElement) return [printable(element.value)];
  return plainText(buildSubtree(element, { prose: true }));
}

/** Texts, and between them a placeholder for each frame. */
export function plainText(root: PageNode): Content[] {
  const pieces: Content[] = [];
  let text = '';
  /** The strongest separator asked for since the last text. Nothing is put before the first. */
  let gap = 0;
  /** The last character written. */
  let end = '\n';
  let last = { text: '', struck: false };
  const ask = (strength: number): void => void (gap = Math.max(gap, strength));
  const write = (more: string): void => {
    // A block at the start of a cell stays in its row.
    if ((text || pieces.length > 0) && end !== '\t' && (gap > 1 || end !== '\n')) text += GAPS[gap];
    text += more;
    gap = 0;
    end = more.slice(-1);
  };
  const separate = (separator: string): void => {
    if (gap === 1) gap = 0;
    write(separator);
  };

  const visit = (node: PageNode): void => {
    if (node.kind === 'absent') return;
    if (node.kind === 'break') return separate('\n');
    const isCell = node.kind === 'cell' && node.parent?.kind === 'row' && /^t[dh]$/.test(node.tag);
    // An empty cell keeps the others in their columns.
    if (isCell && node.parent?.children.find(isNode) !== node) separate('\t');
    if (!node.readable && root.readable) return;
    const around =
      node.tag === 'p' ? 3 : (node.block && !isCell) || node.kind === 'frame' || node.tag === 'select' ? 2 : 0;
    ask(around);
    if (node.kind === 'frame') {
      write('');
      pieces.push(text, { tag: 'iframe', children: [], detail: String(idOf(node.element)) });
      text = '';
    }
    let style: CSSStyleDeclaration | undefined;
    for (const child of node.children) {
      if (isNode(child)) {
        visit(child);
        continue;
      }
      style ??= getComputedStyle(node.element);
      const collapses = /\s/.test(child) && style.whiteSpaceCollapse === 'collapse';
      const own = printable(collapses ? child.replace(/[ \t\r\n\f]+/g, ' ') : child);
      const words = collapses ? own.replace(/^ | $/g, '') : own;
      // Plain text has no mark for a line drawn through it, so a space sets that apart.
      if ((collapses && own.startsWith(' ')) || (last.struck !== node.struck && mayFuse(last.text, own))) ask(1);
      if (words) write(transformed(words, style.textTransform, gap > 0 || /\s/.test(end)));
      if (collapses && own.endsWith(' ')) ask(1);
      last = { text: own, struck: node.struck };
    }
    ask(around);
    if (node.kind === 'row') end = '';
  };
  visit(root);
  return [...pieces, text];
}

function transformed(text: string, transform: string, startsWord: boolean): string {
  if (transform === 'capitalize')
    return text.replace(startsWord ? /(?<!\S)\p{Ll}/gu : /(?<=\s)\p{Ll}/gu, (letter) => letter.toUpperCase());
  return transform === 'uppercase' ? text.toUpperCase() : transform === 'lowercase' ? text.toLowerCase() : text;
}
