import { frameElement } from './discovery.ts';
import type { PageDocument } from './document.ts';
import type { Operation, Page } from './page.ts';

/** Begins an action on the element that keys would go to, in whatever frame that is. */
export function onFocused<T>(page: Page, operation: Operation<T>): Promise<T> {
  return page.inDocument(async (top) => {
    const document = await focusedDocument(page, top);
    page.tab.armOthers(document);
    return operation(document, { by: 'focus' });
  });
}

async function focusedDocument(page: Page, document: PageDocument): Promise<PageDocument> {
  const { task } = page;
  const { children } = document.frame;
  if (children.length === 0) return document;
  const { id, element } = await document.call('locate', [{ by: 'focus' }], task);
  for (const child of element.role === 'iframe' ? children : []) {
    if ((await frameElement(document, child, task)) === id) return focusedDocument(page, await child.ready(task));
  }
  return document;
}
