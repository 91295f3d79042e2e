import type { Described } from '../core/flow-api.ts';
import type { ElementInfo, Found, Point, Rect } from '../core/page-api.ts';
import type { Gesture } from '../core/pointer-api.ts';
import type { Target } from '../core/target.ts';
import type { Task } from '../core/task.ts';
import { frameElement } from './discovery.ts';
import type { PageDocument } from './document.ts';
import type { Operation, Pinned } from './page.ts';

/** `button "Save" in "Order 1002"` */
export function elementText({ role, name, context }: ElementInfo): string {
  return [role, name && JSON.stringify(name), context && `in ${JSON.stringify(context)}`].filter(Boolean).join(' ');
}

export function pin(document: PageDocument, { id, element }: Found): Pinned {
  return { by: 'pinned', document, id, typed: elementText(element) };
}

export interface DescribedIn extends Described {
  document: WeakRef<PageDocument>;
  /** Its frame and the tab's other child frames, as they were then. Empty in the main frame. */
  frames: { url: string; name: string }[];
}

const describedFor = new WeakMap<Task, Map<string, DescribedIn>>();

/** Has the page describe each target that the task finds. The map fills as it does, by the targets as typed. */
export function describeTargets(task: Task): Map<string, DescribedIn> {
  const described = new Map<string, DescribedIn>();
  describedFor.set(task, described);
  return described;
}

/** The operation, asking for a description of its target if the task wants one. It costs no call of its own. */
export function describing<T>(operation: Operation<T>, target: Target | Pinned, task: Task): Operation<T> {
  if (target.by === 'pinned' || target.by === 'point' || !describedFor.has(task)) return operation;
  return (document, locator) => operation(document, { ...locator, describe: target.typed });
}

export function noteDescribed(described: Described, document: PageDocument, task: Task): void {
  const { frame } = document;
  const all = frame.parent ? new Set([frame, ...frame.tab.frames.all.filter(({ parent }) => parent)]) : [];
  const frames = [...all].map(({ url, name }) => ({ url, name }));
  describedFor.get(task)?.set(described.typed, { ...described, document: new WeakRef(document), frames });
}

/** Each document above this one, with the id of the element that holds the one below. */
async function* holders(document: PageDocument, task: Task): AsyncGenerator<[PageDocument, number]> {
  for (let { frame } = document; frame.parent; frame = frame.parent) {
    const outer = await frame.parent.ready(task);
    yield [outer, await frameElement(outer, frame, task)];
  }
}

/** A point of the document in the tab's viewport, scrolled to and checked for covers at every level. */
export async function pointInTab(document: PageDocument, inner: Point, name: string, task: Task): Promise<Point> {
  return (await aimInTab(document, inner, name, task)).point;
}

/** With a gesture, the documents above go on to guard it. `faded` has those in which the frame is transparent. */
export async function aimInTab(
  document: PageDocument,
  inner: Point,
  name: string,
  task: Task,
  gesture?: Gesture,
): Promise<{ point: Point; faded: PageDocument[] }> {
  const way = { point: inner, faded: [] as PageDocument[] };
  for await (const [outer, id] of holders(document, task)) {
    if (gesture) outer.frame.tab.armOthers(outer);
    const { point, faded } = await outer.call('aimThrough', [id, way.point, name, gesture], task);
    way.point = point;
    if (faded) way.faded.push(outer);
  }
  return way;
}

/** For input that needs no pointer, which would reach a frame that is hidden or behind a modal. */
export async function requireUsableFrames(document: PageDocument, task: Task): Promise<void> {
  for await (const [outer, id] of holders(document, task)) await outer.call('requireUsableFrame', [id], task);
}

/** A document cannot tell that the frame around it is hidden. */
export async function isInSight(document: PageDocument, task: Task): Promise<boolean> {
  for await (const [outer, id] of holders(document, task))
    if (!(await outer.call('showsFrame', [id], task))) return false;
  return true;
}

/** A rectangle of the document in the tab's viewport. */
export async function rectInTab(document: PageDocument, inner: Rect, task: Task): Promise<Rect> {
  let rect = inner;
  for await (const [outer, id] of holders(document, task)) rect = await outer.call('rectThrough', [id, rect], task);
  return rect;
}
