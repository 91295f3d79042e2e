/** Reading the frames that a document shows. */
import { GONE } from '../../cdp/errors.ts';
import { ignoring } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import { frameElement } from './discovery.ts';
import type { PageDocument } from './document.ts';
import type { Frame } from './frame.ts';
import { FRAME_TIMEOUT_MS } from './tab-scope.ts';

const depthBelow = ({ children }: Frame): number => Math.max(0, ...children.map((child) => 1 + depthBelow(child)));

/** What `read` makes of each frame, and the frames that did not answer, by the ids of their elements. */
export async function readFrames<T>(
  document: PageDocument,
  shown: Set<number>,
  read: (inner: PageDocument, id: number) => Promise<T>,
  task: Task,
): Promise<{ results: Map<number, T>; silent: Map<number, Frame> }> {
  const [results, silent] = [new Map<number, T>(), new Map<number, Frame>()];
  const children = shown.size > 0 ? document.frame.children : [];
  const readChild = async (child: Frame): Promise<void> => {
    const id = await frameElement(document, child, task);
    if (!shown.has(id)) return;
    silent.set(id, child);
    results.set(id, await read(await child.ready(task), id));
    silent.delete(id);
  };
  const timeoutFor = (child: Frame): number => FRAME_TIMEOUT_MS * (1 + depthBelow(child)) + children.length * 50;
  await Promise.all(
    children.map((child) => task.within(timeoutFor(child), readChild(child).catch(ignoring('crashed', ...GONE)))),
  );
  return { results, silent };
}
