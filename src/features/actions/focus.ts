import { Keyboard } from '../../browser/input/keyboard.ts';
import { ignore } from '../../base/errors.ts';
import { frameElement } from '../../browser/frames/discovery.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { injectedFunction } from '../../browser/frames/page-scripts.ts';
import type { Operation, TabScope } from '../../browser/frames/tab-scope.ts';

const SHORT_LINE = /^[^\n\t]{1,60}$/;

/** Begins an action on the element that keys would go to, in whatever frame that is. */
export function onFocused<T>(page: TabScope, operation: Operation<T>): Promise<T> {
  return page.inDocument(async (top) => {
    const document = await focusedDocument(page, top);
    page.tab.armOthers(document);
    return operation(document, { by: 'focus' });
  });
}

export async function focusedDocument(page: TabScope, document: PageDocument): Promise<PageDocument> {
  if (document.frame.children.length === 0) return document;
  const { id, element } = await document.call('locate', [{ by: 'focus' }], page.task);
  const inner = element.role === 'iframe' && (await documentIn(page, document, id));
  return inner ? focusedDocument(page, inner) : document;
}

/** The document in the frame element with this id. */
export async function documentIn(
  { task }: TabScope,
  outer: PageDocument,
  id: number,
): Promise<PageDocument | undefined> {
  for (const child of outer.frame.children) {
    if ((await frameElement(outer, child, task)) === id) return child.ready(task);
  }
  return undefined;
}

/** The kinds of event that the page listens for on the focused element, or on it and all `around` it. */
export async function eventsHeardAtFocus(
  { cdp, frame }: PageDocument,
  where: 'own' | 'around',
): Promise<string[] | undefined> {
  const params = {
    expression: `(${await injectedFunction('main-world/focus-listeners.ts', 'listeners')})(${where === 'around'})`,
    includeCommandLineAPI: true,
    returnByValue: true,
    silent: true,
    uniqueContextId: frame.context?.uniqueId,
  };
  const heard: unknown = (await cdp.request('Runtime.evaluate', params).catch(ignore))?.result.value;
  return Array.isArray(heard) ? heard : undefined;
}

/** In one go, unless the field hears only of keys: then it may be counting them to know what was typed. */
export async function enterForSuggestions(
  { tab, task }: TabScope,
  document: PageDocument,
  text: string,
): Promise<void> {
  const heard = (SHORT_LINE.test(text) && (await task.race(eventsHeardAtFocus(document, 'own')))) || [];
  const keyboard = tab.use(Keyboard);
  await (heard.includes('keyup') && !heard.includes('input')
    ? keyboard.type(text, task)
    : keyboard.insertByKey(text, task));
}
