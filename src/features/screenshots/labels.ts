/** Where the refs go on an annotated picture. */
import { snapshot } from '../../browser/frames/snapshot.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { rectInTab } from '../../browser/frames/element.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { GONE } from '../../cdp/errors.ts';
import { ignoring } from '../../base/errors.ts';
import type { Rect } from '../../protocol/page-api.ts';
import type { Tag } from '../../protocol/features/screenshot-api.ts';
import { holdersOf, type Area } from './area.ts';

interface Labelled {
  ref: string;
  /** As a snapshot shows it, without the ref. */
  line: string;
  tag: Tag;
}

interface Control {
  ref: string;
  line: string;
  id: number;
  document: PageDocument;
}

/** The controls that can be seen in the area, in reading order. */
export async function labelControls(page: TabScope, area: Area): Promise<Labelled[]> {
  const controls = await controlsOf(page);
  const boxes = new Map<Control, Rect | undefined>();
  await Promise.all(
    [...Map.groupBy(controls, ({ document }) => document)].map(async ([document, own]) => {
      const found = await boxesInTab(page, document, own).catch(ignoring(...GONE));
      own.forEach((control, index) => boxes.set(control, found?.[index]));
    }),
  );
  const { rect, scroll, density } = area;
  return controls.flatMap((control) => {
    const { ref, line } = control;
    const box = boxes.get(control);
    if (!box) return [];
    const [x, y] = [box.x + scroll.x - rect.x, box.y + scroll.y - rect.y];
    if (x + box.width < 2 || y + box.height < 2 || x > rect.width - 2 || y > rect.height - 2) return [];
    const place = { x: x * density, y: y * density, width: box.width * density, height: box.height * density };
    return { ref, line, tag: { ...place, text: `[${ref.slice(1)}]` } };
  });
}

async function controlsOf(page: TabScope): Promise<Control[]> {
  const { lines } = await snapshot(page, { interactive: true, labels: true, reveal: page.settings.reveal });
  return lines.flatMap(({ document, labelFor: id, text }) =>
    id ? { ref: document.textOf([id]), line: document.textOf(text), id, document } : [],
  );
}

async function boxesInTab(page: TabScope, document: PageDocument, controls: Control[]): Promise<(Rect | undefined)[]> {
  const { task } = page;
  for (const [outer, holder] of await holdersOf(document, page))
    if (!(await outer.call('seenBoxes', [[holder]], task))[0]) return [];
  const boxes = await document.call('seenBoxes', [controls.map(({ id }) => id)], task);
  return Promise.all(boxes.map(async (box) => (box ? rectInTab(document, box, task) : undefined)));
}
