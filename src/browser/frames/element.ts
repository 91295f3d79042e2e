import type { ElementInfo, Found, Point, Rect } from '../../protocol/page-api.ts';
import type { Gesture } from '../../protocol/pointer-api.ts';
import type { Task } from '../../base/task.ts';
import { frameElement } from './discovery.ts';
import type { PageDocument } from './document.ts';

/** An element that has been found already, in its document. */
export interface Pinned {
  by: 'pinned';
  document: PageDocument;
  id: number;
  typed: string;
}

/** `button "Save" in "Order 1002"` */
export function elementText({ role, name, context }: ElementInfo): string {
  return [role, name && JSON.stringify(name), context && `in ${JSON.stringify(context)}`].filter(Boolean).join(' ');
}

export function pin(document: PageDocument, { id, element }: Found): Pinned {
  return { by: 'pinned', document, id, typed: elementText(element) };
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
