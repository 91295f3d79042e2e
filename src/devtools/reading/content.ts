/** A page's content, with that of its frames in place. */
import type { PageDocument } from '../../browser/document.ts';
import type { Content, ContentNode } from '../../core/inspect-api.ts';
import type { Task } from '../../core/task.ts';
import { readFrames, SILENT_FRAME } from './frames.ts';
import { withShadowRoots } from './text.ts';

/** The main content, or with `whole` the navigation and the like too. */
export async function contentOf(document: PageDocument, whole: boolean, task: Task): Promise<Content[]> {
  const content = await withShadowRoots(document, () => document.call('content', [whole], task), task);
  if (document.frame.children.length === 0) return content;
  const frames = new Map(framesIn(content).map((node) => [Number(node.detail), node]));
  const inner = await readFrames(document, new Set(frames.keys()), (frame) => contentOf(frame, whole, task), task);
  for (const [id, node] of frames) node.children = inner.get(id) ?? [SILENT_FRAME];
  return content;
}

function framesIn(content: Content[]): ContentNode[] {
  return content.flatMap((each) =>
    typeof each === 'string' ? [] : each.tag === 'iframe' ? each : framesIn(each.children),
  );
}
