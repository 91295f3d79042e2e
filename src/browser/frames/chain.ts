/** The daemon's part in a chain: the frames that it enters. */
import { PagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Chain } from '../../protocol/target.ts';
import { frameElement } from './discovery.ts';
import { PageError, type PageDocument } from './document.ts';
import { elementText } from './element.ts';

/** The document in which the chain ends, and what is left of it there. */
export async function enterFrames(start: PageDocument, chain: Chain, task: Task): Promise<[PageDocument, Chain]> {
  const at = chain.parts.findIndex(({ by }) => by === 'enter-frame');
  if (at < 0) return [start, chain];
  const { id, element } = await start.call('locate', [{ ...chain, parts: chain.parts.slice(0, at) }], task);
  if (element.role !== 'iframe') throw new PagehandError('no-frame', `${elementText(element)} is not a frame`);
  for (const child of start.frame.children) {
    if ((await frameElement(start, child, task)) !== id) continue;
    start.frame.tab.seenFrames.add(child);
    return enterFrames(
      await child.ready(task),
      { ...chain, root: undefined, from: undefined, parts: chain.parts.slice(at + 1) },
      task,
    );
  }
  throw new PageError({ code: 'not-found', cause: `${elementText(element)} has no page yet`, retryable: true });
}
