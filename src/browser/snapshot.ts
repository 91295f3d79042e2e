/** Joins the outlines of a tab's documents into one. */
import { GONE } from '../cdp/errors.ts';
import { ignoring } from '../core/errors.ts';
import type { Locator, SnapshotOptions } from '../core/page-api.ts';
import type { Target } from '../core/target.ts';
import { discover, discoverRoles } from './discovery.ts';
import type { PageDocument } from './document.ts';
import type { Frame } from './frame.ts';
import { FRAME_WITHIN, type Page } from './page.ts';

export interface Snapshot {
  text: string;
  /** Lines of text that `interactive` left out. */
  omitted: number;
}

const MOST_DECLARED = 300;
const HIDDEN = /hidden, (focused, )?ref=e\d+\]/;
const FRAME_LINE = /^( *)- iframe\b.*ref=(e\d+)\].*$/gm;

export async function snapshot(page: Page, options: SnapshotOptions, within?: Target): Promise<Snapshot> {
  if (within) return page.onTarget(within, (document, locator) => outline(page, document, options, locator));
  return page.inDocument((document) => outline(page, document, options));
}

async function outline(
  page: Page,
  document: PageDocument,
  options: SnapshotOptions,
  within?: Locator,
  prepared = false,
): Promise<Snapshot> {
  const { task, tab } = page;
  const { children } = document.frame;
  // Frames get ready beside their parent. They are outlined after it, so that refs count up in reading order.
  const preparing = new Map(children.map((child) => [child, prepare(page, child)]));
  if (!prepared) await discover(document, task);
  let own = await document.call('snapshot', [options, within], task);
  if (
    own.unknown.length > 0 &&
    (await discoverRoles(document, own.unknown.slice(0, MOST_DECLARED), task).catch(ignoring('stale', 'protocol')))
  ) {
    own = await document.call('snapshot', [options, within], task);
  }
  document.seen = true;
  tab.seenFrames.add(document.frame);
  if (children.length === 0) return own;

  let { omitted } = own;
  const shown = new Map([...own.text.matchAll(FRAME_LINE)].map(([line, , ref]) => [ref, line]));
  const inner = new Map<string | undefined, string>();
  await Promise.all(
    children.map(async (child) => {
      const ref = document.refs.get(document.frameElements.get(child.id) ?? 0);
      if (!shown.has(ref)) return;
      if (child.crashed) return void inner.set(ref, '(this frame has crashed; pagehand reload)');
      // Of what cannot be seen, only the controls are listed.
      const wanted = HIDDEN.test(shown.get(ref) ?? '') ? { ...options, interactive: true } : options;
      const nested = preparing
        .get(child)
        ?.then((ready) => ready && outline(page, ready, wanted, undefined, true).catch(ignoring('crashed', ...GONE)));
      const result =
        nested && (await task.within(FRAME_WITHIN * (1 + child.children.length) + children.length * 50, nested));
      if (wanted === options) omitted += result?.omitted ?? 0;
      if (result) inner.set(ref, result.text);
    }),
  );
  const text = own.text.replace(FRAME_LINE, (line, indent: string, ref: string) => {
    const content = inner.get(ref) ?? '(this frame did not answer; it may be busy or loading)';
    return content ? `${line}\n${content.replace(/^/gm, `${indent}  `)}` : line;
  });
  return { text, omitted };
}

async function prepare(page: Page, frame: Frame): Promise<PageDocument | undefined> {
  try {
    const document = await frame.ready(page.task);
    await discover(document, page.task);
    return document;
  } catch {
    // The outline marks the gap.
    return undefined;
  }
}
