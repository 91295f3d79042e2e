/** Reading a document together with the frames that it shows. */
import { frameElement } from '../../browser/discovery.ts';
import type { PageDocument } from '../../browser/document.ts';
import type { Frame } from '../../browser/frame.ts';
import { FRAME_WITHIN } from '../../browser/page.ts';
import { noteSilence } from '../../browser/silent-frames.ts';
import { GONE } from '../../cdp/errors.ts';
import { ignoring } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';

export const SILENT_FRAME = '(a frame here did not answer; it may be busy, loading or crashed)';

const depthBelow = ({ children }: Frame): number => Math.max(0, ...children.map((child) => 1 + depthBelow(child)));

/** What `read` makes of each frame, by the id of its element. One that goes or does not answer is left out, and the reply names the latter. */
export async function readFrames<T>(
  document: PageDocument,
  shown: Set<number>,
  read: (inner: PageDocument) => Promise<T>,
  task: Task,
): Promise<Map<number, T>> {
  const results = new Map<number, T>();
  const children = shown.size > 0 ? document.frame.children : [];
  const silent = new Set<Frame>();
  const readChild = async (child: Frame): Promise<void> => {
    const id = await frameElement(document, child, task);
    if (!shown.has(id)) return;
    silent.add(child);
    results.set(id, await read(await child.ready(task)));
    silent.delete(child);
  };
  await Promise.all(
    children.map((child) =>
      task.within(
        FRAME_WITHIN * (1 + depthBelow(child)) + children.length * 50,
        readChild(child).catch(ignoring('crashed', ...GONE)),
      ),
    ),
  );
  noteSilence(
    [...silent].filter(({ detached }) => !detached),
    task,
  );
  return results;
}
