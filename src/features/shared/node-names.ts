/** Turns the browser's node ids, as traces and audits give them, into elements with refs. */
import type { PageDocument } from '../../browser/frames/document.ts';
import { elementText } from '../../browser/frames/element.ts';
import { GONE } from '../../cdp/errors.ts';
import { ignore, ignoring } from '../../base/errors.ts';
import type { ElementInfo, Found } from '../../protocol/page-api.ts';
import type { Task } from '../../base/task.ts';
import { truncate } from '../../base/text.ts';
import type { SideTab } from '../performance/side-tab.ts';

/** Nothing for a node that has left the page, or is no element. */
export async function findNode(document: PageDocument, backendNodeId: number, task: Task): Promise<Found | undefined> {
  const { cdp, context, frame } = document;
  const find = async (): Promise<Found | undefined> => {
    const params = { backendNodeId, executionContextId: context.id };
    const { objectId = '' } = (await frame.tab.send(cdp, 'DOM.resolveNode', params, task)).object;
    const [id] = await document
      .adopt('element', [objectId], task)
      .finally(() => cdp.post('Runtime.releaseObject', { objectId }));
    return id ? document.call('locate', [{ by: 'id', id }], task) : undefined;
  };
  return document.gone ? undefined : find().catch(ignoring('protocol', 'stale', 'dialog', 'crashed', ...GONE));
}

/** A ref that the agent can use. That of a side tab's element would go when the tab closes. */
export async function usableRef(document: PageDocument, found: Found, side?: SideTab): Promise<string | undefined> {
  return (side && !side.staysOpen ? await side.counterpart(document, found).catch(ignore) : found)?.element.ref;
}

/** `button "Save" [ref=e3]` */
export function nodeText(element: ElementInfo, ref: string | undefined): string {
  const text = elementText({ ...element, name: truncate(element.name, 40), context: undefined });
  return ref ? `${text} [ref=${ref}]` : text;
}
