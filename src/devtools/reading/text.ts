/** Visible text, through frames and shadow roots. */
import { discoverShadowRoots } from '../../browser/discovery.ts';
import type { PageDocument } from '../../browser/document.ts';
import type { Page } from '../../browser/page.ts';
import { ignoring } from '../../core/errors.ts';
import type { Locator } from '../../core/page-api.ts';
import type { Target } from '../../core/target.ts';
import type { Task } from '../../core/task.ts';
import { readFrames, SILENT_FRAME } from './frames.ts';

/** `frameMark`. Page text has no control codes, so it cannot forge one. */
// oxlint-disable-next-line no-control-regex
const FRAME_MARK = /\u0003(\d+)\u0003/g;

export function visibleText(page: Page, target?: Target): Promise<string> {
  const { task } = page;
  return target
    ? page.onTarget(target, (document, locator) => textOf(document, task, locator))
    : page.inDocument((document) => wholeText(document, task));
}

/** A page that hides its body has no text, which is no failure. */
async function wholeText(document: PageDocument, task: Task): Promise<string> {
  return (await textOf(document, task).catch(ignoring('hidden'))) ?? '';
}

async function textOf(document: PageDocument, task: Task, locator?: Locator): Promise<string> {
  const text = await withShadowRoots(document, () => document.call('text', [locator], task), task);
  const shown = new Set([...text.matchAll(FRAME_MARK)].map(([, id]) => Number(id)));
  if (shown.size === 0) return text;
  const inner = await readFrames(document, shown, (frame) => wholeText(frame, task), task);
  return text.replace(FRAME_MARK, (_, id: string) => inner.get(Number(id)) ?? SILENT_FRAME).trim();
}

/** Few pages have closed roots, so the search for them runs while the answer travels. New ones have `read` repeated. */
export async function withShadowRoots<T>(document: PageDocument, read: () => Promise<T>, task: Task): Promise<T> {
  const [result, found] = await Promise.all([read(), discoverShadowRoots(document, task)]);
  return found ? read() : result;
}
