/** A page's content or its plain text, through frames and shadow roots. */
import { readFrames } from '../../browser/frames/child-frames.ts';
import { discoverShadowRoots } from '../../browser/frames/discovery.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { noteSilence } from '../../browser/frames/unresponsive-frames.ts';
import { ignoring } from '../../base/errors.ts';
import type { Content, ContentNode } from '../../protocol/inspect-api.ts';
import type { Target } from '../../protocol/target.ts';
import type { Task } from '../../base/task.ts';

const SILENT_FRAME = '(a frame here did not answer; it may be busy, loading or crashed)';

type Reader = (document: PageDocument) => Promise<Content[]>;

export async function visibleText(page: TabScope, target?: Target): Promise<string> {
  const { task } = page;
  // A page that hides its body has no text, which is no failure.
  const wholeText: Reader = async (document) => (await document.call('text', [], task).catch(ignoring('hidden'))) ?? [];
  const joined = (content: Content[]): string =>
    content
      .map((each) => (typeof each === 'string' ? each : joined(each.children)))
      .join('')
      .trim();
  if (!target) return joined(await page.inDocument((document) => withFrames(document, wholeText, task)));
  return joined(
    await page.onTarget(target, (document, locator) =>
      withFrames(document, (each) => (each === document ? each.call('text', [locator], task) : wholeText(each)), task),
    ),
  );
}

/** Few pages have closed roots, so the search for them runs while the answer travels. New ones have `read` repeated. */
export async function withShadowRoots<T>(document: PageDocument, read: () => Promise<T>, task: Task): Promise<T> {
  const [result, found] = await Promise.all([read(), discoverShadowRoots(document, task)]);
  return found ? read() : result;
}

export async function withFrames(document: PageDocument, read: Reader, task: Task): Promise<Content[]> {
  const content = await withShadowRoots(document, () => read(document), task);
  if (document.frame.children.length === 0) return content;
  const frames = new Map(framesIn(content).map((node) => [Number(node.detail), node]));
  const { results, silent } = await readFrames(
    document,
    new Set(frames.keys()),
    (inner) => withFrames(inner, read, task),
    task,
  );
  noteSilence(
    [...silent.values()].filter(({ detached }) => !detached),
    task,
  );
  for (const [id, node] of frames) node.children = results.get(id) ?? [SILENT_FRAME];
  return content;
}

function framesIn(content: Content[]): ContentNode[] {
  return content.flatMap((each) =>
    typeof each === 'string' ? [] : each.tag === 'iframe' ? each : framesIn(each.children),
  );
}
