/** A list with no element for its rows, as in a CSS grid: cells, a control, cells, the same control again. */
import { oneLine } from '../core/text.ts';
import { isName } from './rows.ts';
import { builtIn } from './tree.ts';

const MOST_NODES = 40;

/** The nodes on one side of the control, and whether they end at its namesake. */
function stretchFrom(control: Element, step: (node: Node) => Node | null): { nodes: Node[]; repeats: boolean } {
  const nodes: Node[] = [];
  for (let node = step(control); node && nodes.length < MOST_NODES; node = step(node)) {
    if (isNamesake(node, control)) return { nodes, repeats: true };
    nodes.push(node);
  }
  return { nodes, repeats: false };
}

function isNamesake(node: Node | null | undefined, control: Element): boolean {
  return node?.nodeName === control.nodeName && node.textContent === control.textContent;
}

function cellText(node: Node): string {
  return node instanceof Comment || node instanceof HTMLButtonElement ? '' : (node.textContent ?? '').trim();
}

/** What the cells of the control's row say. With `known` it need have no namesake, as the last row that is left has none. */
export function flatRowOf(control: Element, known = false): string | undefined {
  if (!/^(button|a)$/.test(control.localName)) return undefined;
  const before = stretchFrom(control, builtIn.previousSibling);
  const after = stretchFrom(control, builtIn.nextSibling);
  if (!known && !before.repeats && !after.repeats) return undefined;
  const leads = isNamesake(control.parentElement?.firstElementChild, control);
  const cells = (leads ? after.nodes : before.nodes.toReversed()).map(cellText);
  // Counts and states change in place, unless nothing else tells the rows apart.
  const names = cells.filter(isName);
  return oneLine((names.length > 0 ? names : cells).join(' ').slice(-300));
}
