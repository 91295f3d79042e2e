import { takeView } from '../effects/report.ts';
import { joinRecord, recordLineAround, withLists } from './record-lines.ts';
import { fold, foldRepeats, shorten } from './fold.ts';
import { drawnPart } from './hints.ts';
import type { DocumentSnapshot, RefText, SnapshotLine, SnapshotOptions } from '../../protocol/page-api.ts';
import { hasArea, intersect } from '../../protocol/rect.ts';
import { truncate } from '../../base/text.ts';
import { clickables } from '../aria/identify.ts';
import { contextOf, nodeFor } from '../refs/fingerprint.ts';
import { idOf, issueRef } from '../refs/refs.ts';
import { ALERT_ROLES } from '../aria/roles.ts';
import { attributeOf, contains, elementAt, enclosing, focusedElement, matches } from '../dom/tree.ts';
import { viewportRect } from '../visibility/boxes.ts';
import { buildSubtree } from './builder.ts';
import { type LayoutOptions, type Line, linesOf, nodesOn } from './lines.ts';
import { isHidden, isNode, type PageNode } from './nodes.ts';
import { pageTree } from './page-tree.ts';
import { contentOf } from './records.ts';
import { renderLine, type RenderOptions } from './render.ts';

const BLOCKED: SnapshotLine = { depth: 0, text: ['(the rest of the page is blocked by this dialog)'] };

const CHROME_ROLE = /^(banner|navigation|complementary|contentinfo)$/;
const VIEW_TOKENS = { all: 1400, changed: 1400, frame: 500 };
const MAX_VIEW_VALUE_LENGTH = 300;
/** Under `interactive`, a record needs only enough text to be told from the others. */
const MAX_RECORD_TEXT_LENGTH = 160;

export function snapshot(options: SnapshotOptions, within?: Element): DocumentSnapshot {
  const { view, whole, labels } = options;
  const changed = view === 'changed' ? (takeView() ?? { roots: [], skip: new Set<PageNode>() }) : undefined;
  const { root, unknown, dialogs } = within ? buildPart(within) : changed ? NO_PART : pageTree.rebuild();
  const modal = topModal(dialogs);
  const layout: LayoutOptions = {
    compact: options.compact,
    hiddenControls: true,
    inlineOptions: !whole && !(within instanceof HTMLSelectElement),
    joinRecord: labels ? undefined : joinRecord,
    noteFor: drawnPart,
  };
  const sections = [
    modal && root ? linesOf([modal], root, layout) : [],
    root
      ? linesOf(root.children, root, { ...layout, skip: modal && new Set([modal]) })
      : (changed?.roots.flatMap((node) =>
          linesOf([node], node.parent as PageNode, { ...layout, skip: changed.skip }),
        ) ?? []),
  ];

  let omitted = 0;
  const [first = [], rest = []] = sections.map((all) => {
    const lines = options.viewport ? inViewport(all) : all;
    if (options.interactive)
      omitted += lines.filter((line) => line.form !== 'node' && line.form !== 'alert' && !keepsItsLine(line)).length;
    const listed = withLists(options.interactive ? controlsOnly(lines) : lines, Boolean(whole || options.urls));
    const brief = whole || labels || within || options.interactive ? listed : foldRepeats(listed);
    return view ? fold(brief, VIEW_TOKENS[view]) : brief;
  });
  const focused = document.hasFocus() ? focusedElement() : null;
  const style: RenderOptions = {
    ...options,
    refs: !labels,
    hints: !labels,
    maxValueLength: view && MAX_VIEW_VALUE_LENGTH,
    contextOf: contextAmong([...first, ...rest], Boolean(options.interactive)),
  };
  const flush = { ...style, flush: true };
  const toWire = (line: Line): SnapshotLine => {
    const { depth, form, node } = line;
    const wire: SnapshotLine = { depth, text: renderLine(line, depth === 0 ? flush : style) };
    if (form === 'node' || form === 'alert' || form === 'list') wire.bullet = true;
    if (view && form === 'node' && CHROME_ROLE.test(node.role)) wire.isChrome = true;
    if (focused && nodesOn(line).some(({ target }) => target === focused))
      wire.focusedText = renderLine(line, { ...(depth === 0 ? flush : style), focused });
    if (form === 'node' && node.kind === 'frame') wire.frame = { id: idOf(node.element), hidden: isHidden(node) };
    else if (form === 'node' && node.target && labels) wire.labelFor = issueRef(node.target);
    return wire;
  };
  const lines = [...first.map(toWire), ...(modal ? [BLOCKED] : []), ...(modal && view ? [] : rest.map(toWire))];
  return { lines, omitted, unknown: unknown.map(idOf) };
}

const NO_PART = { root: undefined, unknown: [], dialogs: [] };

function buildPart(element: Element): ReturnType<typeof pageTree.rebuild> {
  const unknown: Element[] = [];
  return { root: buildSubtree(element, { onUnknownRole: (each) => unknown.push(each) }), unknown, dialogs: [] };
}

/** Controls that share a role and a name carry their record's text or their heading, unless they all lead to one place. */
function contextAmong(lines: Line[], isTextLeftOut: boolean): (node: PageNode) => string {
  // What only its class names, and a field that shows its value, are told apart by their place among the lines.
  const needsContext = ({ role, guessed, value }: PageNode): boolean =>
    isTextLeftOut || !guessed || (role !== 'clickable' && !value?.trim());
  const controls = lines.flatMap(({ node }) => (node.kind === 'control' && node.tag && needsContext(node) ? node : []));
  const contexts = new Map<PageNode, string>();
  for (const duplicates of Map.groupBy(controls, ({ role, name }) => `${role} ${name}`).values()) {
    if (duplicates.length < 2) continue;
    const hrefs = new Set(duplicates.map(({ element }) => attributeOf(element, 'href')));
    if (hrefs.size === 1 && /[#\d]./.test([...hrefs][0] ?? '')) continue;
    pageTree.update();
    const texts = duplicates.map(({ target, element, role }) => contextOf(target ?? element, role === 'link' ? 0 : 1));
    if (new Set(texts).size > 1) duplicates.forEach((node, at) => contexts.set(node, texts[at] as string));
  }
  return (node) => contexts.get(node) ?? '';
}

export function topModal(dialogs: PageNode[]): PageNode | undefined {
  const pageIsLocked = document.body && getComputedStyle(document.body).pointerEvents === 'none';
  const modals = dialogs.filter((node) => {
    const { element, role } = node;
    const declared = node.guessed || role === 'alertdialog' || matches(element, ':modal,[aria-modal=true]');
    return (declared || pageIsLocked) && !isHidden(node) && [element, ...element.children].some(isOnScreen);
  });
  const onTop = ({ element }: PageNode): boolean => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return contains(element, elementAt(x + width / 2, y + height / 2));
  };
  // A dialog's node is complete only after that of one within it.
  const innermost = modals.filter(
    (outer) => !modals.some((each) => each !== outer && contains(outer.element, each.element) && onTop(each)),
  );
  return innermost.findLast(onTop) ?? innermost.at(-1);
}

function isOnScreen(element: Element): boolean {
  return hasArea(intersect(element.getBoundingClientRect(), viewportRect()));
}

function inViewport(lines: Line[]): Line[] {
  const drawnBy = ({ element, tag, parent }: PageNode): Element =>
    (!tag && parent && enclosing(element, 'select')) || element;
  return lines.filter(({ node }) => !isHidden(node) && isOnScreen(drawnBy(node)));
}

/** A line for each control, and the alerts. Only what holds other controls indents them. */
function controlsOnly(lines: Line[]): Line[] {
  const kept: Line[] = [];
  const open: { depth: number; alert: boolean }[] = [];
  for (const line of lines) {
    while ((open.at(-1)?.depth ?? -1) >= line.depth) open.pop();
    const { node, form } = line;
    const depth = open.length;
    const alert = ALERT_ROLES.has(node.role) && (form === 'node' || form === 'alert');
    if (alert || (form === 'node' && node.target) || open.at(-1)?.alert) {
      kept.push({ ...line, depth, node: withName(node) });
      if (form === 'node') open.push({ depth: line.depth, alert: alert || node.role === 'alertdialog' });
      continue;
    }
    if (keepsItsLine(line)) {
      kept.push({ ...shorten(line, MAX_RECORD_TEXT_LENGTH), depth });
      continue;
    }
    if (node.target && (form === 'row' || form === 'heading'))
      kept.push({ ...line, depth, parts: line.parts.filter((part) => !isNode(part)) });
    for (const part of line.parts)
      if (isNode(part) && part.target) kept.push({ form: 'node', depth, node: part, parts: [] });
  }
  return kept;
}

/** A record's one control has a line of its own, with the record's text. */
function keepsItsLine(line: Line): boolean {
  return (
    line.record !== undefined &&
    ((line.node.target ?? line.refTo) !== undefined || nodesOn(line).filter(({ target }) => target).length > 1)
  );
}

/** `| [ref=e5] Ada | button "Edit" [ref=e6]`: the record that the element is or is in, if it fits on a line. */
export function recordLineOf(element: Element): RefText | undefined {
  pageTree.update();
  const node = nodeFor(element);
  const line = node && recordLineAround(node);
  return line && { segments: renderLine(shorten(line, MAX_VIEW_VALUE_LENGTH), { refs: true, maxValueLength: 120 }) };
}

/** A card whose lines are left out goes by its first text. */
function withName(node: PageNode): PageNode {
  if (node.name || node.kind !== 'group' || !clickables.has(node.element)) return node;
  return { ...node, name: truncate(contentOf(node.children, undefined, 1).inOrder[0] ?? '', 60) };
}
