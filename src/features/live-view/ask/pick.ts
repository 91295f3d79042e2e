/** `ask --pick`: the element under the person's pointer, in whichever frame. No input reaches the page. */

import type { Task } from '../../../base/task.ts';
import { frameElement } from '../../../browser/frames/discovery.ts';
import type { PageDocument } from '../../../browser/frames/document.ts';
import { rectInTab } from '../../../browser/frames/element.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import type { Pointed } from '../../../protocol/features/live-view.ts';
import type { Point } from '../../../protocol/page-api.ts';
import type { Spot, Spotlight } from '../spotlight.ts';

type Picked = Pointed & Spot;

async function elementAt(document: PageDocument, point: Point, task: Task): Promise<Picked | undefined> {
  const found = await document.call('elementAtPoint', [point], task);
  if (!found) return undefined;
  const { id, label, rect, inner } = found;
  for (const child of inner ? document.frame.children : [])
    if (inner && (await frameElement(document, child, task)) === id)
      return elementAt(await child.ready(task), inner, task);
  return { document, id, label, rect: await rectInTab(document, rect, task) };
}

export class Picker {
  picked?: Picked;
  hovered?: Picked;

  constructor(private readonly spotlight: Spotlight) {}

  get state(): { hovered?: Pointed; picked?: string } {
    const [hovered, picked] = [this.hovered, this.picked].map((each) => (each?.document.gone ? undefined : each));
    return { hovered: hovered && { label: hovered.label, rect: hovered.rect }, picked: picked?.label };
  }

  async point(tab: Tab, at: Point, type: 'move' | 'pick', task: Task): Promise<void> {
    this.hovered = await elementAt(await tab.document(task), at, task);
    if (type === 'pick') this.spotlight.set((this.picked = this.hovered));
  }
}
