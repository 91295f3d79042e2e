import type { Outline, SnapshotOptions } from '../core/page-api.ts';
import { hasArea, intersect } from '../core/rect.ts';
import { oneLine, truncate } from '../core/text.ts';
import { isUnseen, newBox, type Box } from './box.ts';
import { clickables } from './identity.ts';
import { linesOf, type Line } from './lines.ts';
import { model } from './model.ts';
import { Walk } from './outline.ts';
import { hasDash, namesakes, printLine, type Style } from './print.ts';
import { idOf } from './refs.ts';
import { ALERT_ROLES } from './roles.ts';
import { contains, elementAt, enclosing, focusedElement, matches } from './tree.ts';
import { viewportRect } from './visibility.ts';

const BLOCKED = '(the rest of the page is blocked by this dialog)';

export function snapshot(options: SnapshotOptions, within?: Element): Outline {
  const { root, unknown, dialogs } = within ? walkPart(within) : model.rebuild();
  const modal = topModal(dialogs);
  const layout = { compact: options.compact, unseen: true };
  const sections = [linesOf(root.children, root, { ...layout, skip: modal })];
  if (modal) sections.unshift(linesOf([modal], root, layout));

  let omitted = 0;
  const shown = sections.map((all) => {
    const lines = options.viewport ? inViewport(all) : all;
    if (!options.interactive) return lines;
    omitted += lines.filter((line) => line.form !== 'box' && line.form !== 'alert').length;
    return controlsOnly(lines);
  });
  const style: Style = {
    ...options,
    refs: true,
    focused: document.hasFocus() ? focusedElement() : null,
    needsContext: namesakes(shown.flat().map((line) => line.owner)),
  };
  const text = shown
    .map((lines) =>
      lines.map((line) => `${'  '.repeat(line.depth)}${hasDash(line) ? '- ' : ''}${printLine(line, style)}`).join('\n'),
    )
    .join(`\n${BLOCKED}\n`);
  return { text, omitted, unknown: unknown.map((element) => idOf(element)) };
}

/** A walk of one subtree that leaves the model alone. */
export function walkPart(element: Element): { root: Box; unknown: Element[]; dialogs: Box[] } {
  const unknown: Element[] = [];
  const walk = new Walk({
    box() {},
    shadowRoot() {},
    reusable: () => undefined,
    unknown: (each) => unknown.push(each),
  });
  const root = newBox('block', element, undefined, true);
  walk.element(element, root);
  const [box] = root.children;
  if (element instanceof HTMLSelectElement && typeof box === 'object' && box.children.length === 0)
    walk.options(box, element);
  return { root, unknown, dialogs: [] };
}

function topModal(dialogs: Box[]): Box | undefined {
  const pageIsLocked = document.body && getComputedStyle(document.body).pointerEvents === 'none';
  const modals = dialogs.filter((box) => {
    const { element, role } = box;
    const declared = role === 'alertdialog' || matches(element, ':modal,[aria-modal=true]');
    const onScreen = [element, ...element.children].some((part) =>
      hasArea(intersect(part.getBoundingClientRect(), viewportRect())),
    );
    return (declared || pageIsLocked) && !isUnseen(box) && onScreen;
  });
  const onTop = ({ element }: Box): boolean => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return contains(element, elementAt(x + width / 2, y + height / 2));
  };
  return modals.findLast(onTop) ?? modals.at(-1);
}

function inViewport(lines: Line[]): Line[] {
  const view = viewportRect();
  return lines.filter((line) => {
    const { element } = line.owner;
    const drawn = element instanceof HTMLOptionElement ? (enclosing(element, 'select') ?? element) : element;
    return !isUnseen(line.owner) && hasArea(intersect(drawn.getBoundingClientRect(), view));
  });
}

/** A line for each control, and the alerts. Only what holds other controls indents them. */
function controlsOnly(lines: Line[]): Line[] {
  const kept: Line[] = [];
  const open: { depth: number; alert: boolean }[] = [];
  for (const [index, line] of lines.entries()) {
    while ((open.at(-1)?.depth ?? -1) >= line.depth) open.pop();
    const { owner, form } = line;
    const depth = open.length;
    const alert = ALERT_ROLES.has(owner.role) && (form === 'box' || form === 'alert');
    if (alert || (form === 'box' && owner.subject) || open.at(-1)?.alert) {
      kept.push({ ...line, depth, owner: withName(line, lines[index + 1]) });
      if (form === 'box') open.push({ depth: line.depth, alert: alert || owner.role === 'alertdialog' });
      continue;
    }
    if (owner.subject && (form === 'row' || form === 'heading')) {
      kept.push({ ...line, depth, parts: line.parts.filter((part) => typeof part === 'string') });
    }
    for (const part of line.parts) {
      if (typeof part !== 'string' && part.subject) kept.push({ form: 'box', depth, owner: part, parts: [] });
    }
  }
  return kept;
}

/** A card whose lines are left out goes by the first of them. */
function withName({ owner, depth }: Line, next: Line | undefined): Box {
  if (owner.name || owner.kind !== 'group' || !clickables.has(owner.element) || !next || next.depth <= depth)
    return owner;
  const words = next.parts.map((part) => (typeof part === 'string' ? part : part.name)).join('');
  return { ...owner, name: truncate(oneLine(words), 60) };
}
