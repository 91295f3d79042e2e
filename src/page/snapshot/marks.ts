/** A state that a page only draws, such as unread or on, shows in a class. */
import { clickables } from '../aria/identify.ts';
import { memoize } from '../dom/cache.ts';
import { attributeOf, closest, matches } from '../dom/tree.ts';
import { isNode, type PageNode } from './nodes.ts';
import type { RecordList } from './records.ts';

const MAX_MARKS = 3;
const MAX_DOTS = 4;
const MAX_DOT_PX = 24;
const DOT = ':is(span,div,i)[class]:empty:not([title],[aria-label],[role])';
const MAX_MARK_LENGTH = 24;
/** Ids, hashes and utility classes have digits or punctuation. */
const WORDS = /^[a-z]+(?:[-_]+[a-z]+)*$/i;
/** `on`, `is-on` or `switch--on`, where `switch-large` is a variant. */
const MODIFIER = /^(?:[a-z]+|(?:is|has)-[a-z-]+|[a-z_-]+--[a-z-]+)$/i;

const classesOf = ({ element }: PageNode): string[] => attributeOf(element, 'class')?.trim().split(/\s+/) ?? [];

/** An empty element in it, such as a status dot, shows only by its class. */
function dotClasses({ element }: PageNode): string[] {
  const dots = element.childElementCount > 0 ? [...element.querySelectorAll(DOT)].slice(0, MAX_DOTS) : [];
  const isDot = (dot: Element): boolean => {
    const { width, height } = dot.getBoundingClientRect();
    return width > 1 && height > 1 && Math.max(width, height) <= MAX_DOT_PX;
  };
  const inControl = (dot: Element): boolean =>
    closest(dot, (each) => each === element || clickables.has(each) || matches(each, 'button,a')) !== element;
  const drawn = dots.filter((dot) => !inControl(dot) && isDot(dot));
  return drawn.flatMap(({ classList }) => [...classList]).filter((name) => WORDS.test(name));
}

function shorten(classes: string[]): string[] {
  const marks = classes.map((name) => name.replace(/^.*--/, ''));
  return marks.filter(({ length }) => length <= MAX_MARK_LENGTH).slice(0, MAX_MARKS);
}

/** For a control with no role, which has no other way to give its state. */
export function ownMarks(node: PageNode): string[] {
  const classes = classesOf(node).slice(1);
  return classes.length > MAX_MARKS ? [] : shorten(classes.filter((name) => MODIFIER.test(name)));
}

/** The classes of each node that some of the others lack. A first class more often names a kind than a state. */
export function marksAmong(nodes: PageNode[], pattern = MODIFIER): Map<PageNode, string[]> {
  const all = nodes.map((node) => [
    ...new Set([
      ...classesOf(node).filter((name, at) => (at === 0 ? MODIFIER : pattern).test(name)),
      ...dotClasses(node),
    ]),
  ]);
  const places = Map.groupBy(
    all.flatMap((classes, at) => classes.map((name) => ({ name, at }))),
    ({ name }) => name,
  );
  const isStripe = (at: number[]): boolean =>
    nodes.length > 3 && at.length >= (nodes.length - 1) / 2 && at.every((each) => (each - (at[0] as number)) % 2 === 0);
  const counts = new Map<string, number>();
  for (const [name, held] of places)
    if (held.length < nodes.length && !isStripe(held.map(({ at }) => at))) counts.set(name, held.length);
  // Of `read` and `unread`, the rarer says all.
  const isRare = (name: string): boolean => (counts.get(name) ?? Infinity) <= nodes.length / 2;
  for (const name of counts.keys())
    if (!isRare(name) && all.every((classes) => classes.includes(name) || classes.some(isRare))) counts.delete(name);
  return new Map(nodes.map((node, at) => [node, shorten(all[at]?.filter((name) => counts.has(name)) ?? [])]));
}

export const listMarks = memoize(({ records }: RecordList) =>
  marksAmong(
    records.map(({ node }) => node),
    WORDS,
  ),
);

/** For a control among its like, such as a tab that is a plain button. */
export function siblingMarks(node: PageNode): string[] {
  const kind = node.states?.length ? undefined : classesOf(node)[0];
  return (kind && node.parent && marksByKind(node.parent).get(kind)?.get(node)) || [];
}

const marksByKind = memoize(({ children }: PageNode) => {
  const controls = children.filter(isNode).filter(({ kind }) => kind === 'control');
  const kinds = Map.groupBy(controls, (node) => classesOf(node)[0]);
  return new Map([...kinds].flatMap(([kind, nodes]) => (nodes.length > 1 ? [[kind, marksAmong(nodes)]] : [])));
});
