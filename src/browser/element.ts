import type { ElementInfo, Found, Point, Rect } from '../core/page-api.ts';
import type { Task } from '../core/task.ts';
import { frameElement } from './discovery.ts';
import type { PageDocument } from './document.ts';
import type { Pinned } from './page.ts';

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
  let point = inner;
  for await (const [outer, id] of holders(document, task))
    ({ point } = await outer.call('aimThrough', [id, point, name], task));
  return point;
}

/** A rectangle of the document in the tab's viewport. */
export async function rectInTab(document: PageDocument, inner: Rect, task: Task): Promise<Rect> {
  let rect = inner;
  for await (const [outer, id] of holders(document, task)) rect = await outer.call('rectThrough', [id, rect], task);
  return rect;
}
