/** The section that a control stands in: the labels and headings over it, and the first lines under them. */
import { memoize } from '../dom/cache.ts';
import { LANDMARK_ROLES } from '../aria/roles.ts';
import { isNode, type Child, type PageNode } from '../snapshot/nodes.ts';
import { asRecord, contentOf } from '../snapshot/records.ts';
import { attributeOf, matches } from '../dom/tree.ts';

export interface Section {
  /** Nearest first. */
  titles: string[];
  headings: PageNode[];
  /** By how many levels above the control each is. Those that follow the control have negative numbers. */
  leads: Map<number, Lead>;
}

/** The text that opens a part of the page. */
export interface Lead {
  root: Element;
  sources: Element[];
  first: string[];
  /** These and the next few, by which a line that was only pushed down is still found. */
  all: string[];
}

/** What is outside one of these says nothing of the controls in it, and the other way round. */
const BOUNDARY = /^(dialog|alertdialog|menu|navigation|banner|contentinfo|complementary|search)$/;
export const POPUP = /^(dialog|alertdialog|menu)$/;
const MAX_SIBLINGS = 200;
const MAX_HEADING_DEPTH = 5;
/** Text further up belongs to another pane. */
const MAX_LEAD_LEVELS = 5;
const MAX_TOOLBAR_LEVELS = 2;
const FIRST_TEXTS = 3;
const ALL_TEXTS = 12;

/** Rows often share one menu or dialog, which is for the row that last opened it. */
export const lastPopup: { element?: WeakRef<Element>; role?: string; opener?: string; record?: string } = {};

export function sectionOf(start: PageNode, withLeads: boolean): Section {
  const section: Section = { titles: [], headings: [], leads: new Map() };
  const { titles, headings, leads } = section;
  const addLead = (level: number, lead: Lead | undefined): unknown => lead && leads.set(level, lead);
  for (let node = start, level = 0; node.parent; node = node.parent, level++) {
    const { parent } = node;
    const before = precedingOf(firstOfList(node));
    const isUnderHeading = headings.length > 0;
    for (const heading of before.headings) {
      if (levelOf(heading) >= levelOf(headings.at(-1))) continue;
      headings.push(heading);
      titles.push(titleOf(heading));
    }
    if (withLeads && !isUnderHeading && level < MAX_LEAD_LEVELS) {
      addLead(level, leadOf(before));
      if (headings.length === 0 && level < MAX_TOOLBAR_LEVELS) addLead(-1 - level, headingAfter(node, start));
    }
    const isBoundary = BOUNDARY.test(parent.role);
    if (parent.kind === 'group' && (parent.name || isBoundary)) titles.push(`${parent.role} ${parent.name}`);
    if (!isBoundary) continue;
    const popup = lastPopup.element?.deref();
    if (lastPopup.record && (popup?.isConnected ? popup === parent.element : lastPopup.role === parent.role))
      titles.push(lastPopup.record);
    break;
  }
  if (withLeads && headings.length + leads.size === 0) addLead(-2, linesAfter(start));
  return section;
}

export const titleOf = (heading: PageNode): string => contentOf([heading]).inOrder.join(' ');

export function firstOfList(node: PageNode): PageNode {
  const record = asRecord(node);
  return (record?.isListed && record.list.records[0]?.node) || node;
}

function levelOf(heading: PageNode | undefined): number {
  return heading ? Number(attributeOf(heading.element, 'aria-level') ?? heading.tag[1]) || 2 : Infinity;
}

/** Other records, other landmarks and what is hidden are about something else. */
function isApart(node: PageNode): boolean {
  return node.readable !== node.parent?.readable || BOUNDARY.test(node.role) || asRecord(node)?.isListed === true;
}

function firstHeading(child: Child | undefined, depth = 0): PageNode | undefined {
  if (!isNode(child) || child.kind === 'control' || depth > MAX_HEADING_DEPTH) return undefined;
  if (child.kind === 'heading') return child.readable === child.parent?.readable ? child : undefined;
  for (const each of child.children.slice(0, ALL_TEXTS)) {
    const heading = firstHeading(each, depth + 1);
    if (heading) return isApart(child) && child.role !== 'banner' ? undefined : heading;
  }
  return undefined;
}

interface Preceding {
  parent: PageNode;
  /** Nearest first. */
  headings: PageNode[];
  /** The siblings from the nearest heading on. */
  start: number;
  end: number;
}

const precedingOf = memoize((node: PageNode): Preceding => {
  const parent = node.parent as PageNode;
  const end = parent.children.indexOf(node);
  const preceding: Preceding = { parent, headings: [], start: 0, end };
  for (let at = end - 1; at >= 0 && at >= end - MAX_SIBLINGS; at--) {
    const heading = firstHeading(parent.children[at]);
    if (heading && preceding.headings.push(heading) === 1) preceding.start = at;
  }
  return preceding;
});

/** Messages, logs and what a list or a switch is set to change while the section stays the same. */
function isTransient(node: PageNode): boolean {
  if (node.kind === 'control') return node.role !== 'link' && node.role !== 'textbox';
  if (
    node.kind === 'heading' ||
    node.kind === 'alert' ||
    node.role === 'main' ||
    (node.kind === 'group' && node.target)
  )
    return true;
  return isApart(node) || matches(node.element, '[aria-live],[role=timer],[role=tooltip],time');
}

const leadOf = memoize(({ parent, start, end }: Preceding): Lead | undefined => {
  const children = parent.children.slice(start, Math.min(end, start + MAX_SIBLINGS));
  const sources = children.some((child) => !isNode(child) && child.trim()) ? [parent.element] : [];
  const skip = (node: PageNode): boolean => {
    if (isTransient(node)) return true;
    if (node.parent === parent) sources.push(node.element);
    return false;
  };
  const { inOrder: words, values } = contentOf(children, skip, ALL_TEXTS);
  const first = [...words.slice(0, FIRST_TEXTS), ...values.slice(0, 1)];
  return first.length > 0 ? { root: parent.element, sources, first, all: [...words, ...values] } : undefined;
});

/** A toolbar stands above what it acts on. Tabs stand so too, and there the heading is the name of one of them. */
function headingAfter(node: PageNode, control: PageNode): Lead | undefined {
  const { children, element: root } = node.parent as PageNode;
  if (control.role !== 'button') return undefined;
  const at = children.indexOf(node);
  const next = children.slice(at + 1, at + ALL_TEXTS).find((child): child is PageNode => isNode(child) && child.block);
  const heading = next?.role === 'main' ? undefined : firstHeading(next);
  const first = heading ? [titleOf(heading)] : [];
  const isTab = control.parent?.children.slice(0, MAX_SIBLINGS).some((each) => isNode(each) && each.name === first[0]);
  return heading && !isTab ? { root, sources: [heading.element], first, all: first } : undefined;
}

/** With nothing else to go by, a toolbar is for the lines under it. A single line there tells what a button did. */
function linesAfter({ role, parent: toolbar }: PageNode): Lead | undefined {
  const parent = toolbar?.parent;
  if (
    role !== 'button' ||
    !parent ||
    LANDMARK_ROLES.has(toolbar.role) ||
    POPUP.test(toolbar.role) ||
    toolbar.tag === 'body'
  )
    return undefined;
  const { children } = parent;
  const lead = leadOf({ parent, headings: [], start: children.indexOf(toolbar) + 1, end: children.length });
  return lead && lead.first.length > 1 ? lead : undefined;
}
