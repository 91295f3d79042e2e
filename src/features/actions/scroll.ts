import { Mouse } from '../../browser/input/mouse.ts';
import type { Locator, Point } from '../../protocol/page-api.ts';
import type { Scrolled } from '../../protocol/pointer-api.ts';
import type { Target } from '../../protocol/target.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { pointInTab } from '../../browser/frames/element.ts';
import { documentIn } from './focus.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';

/** Scrolls the pane at `at`, or the one that a person would take for the page. */
export function scroll(page: TabScope, at: Target | undefined, by: Point, unit: 'px' | 'screens'): Promise<Scrolled> {
  const { tab, task } = page;
  async function scrollIn(document: PageDocument, locator?: Locator): Promise<Scrolled> {
    tab.armOthers(document);
    const scrolled = await document.call('scroll', [locator, by, unit], task);
    const inner = scrolled.frame && (await documentIn(page, document, scrolled.frame));
    if (inner) return scrollIn(inner);
    if (!scrolled.wheel) return scrolled;
    // Maps, canvases and scrollers made of transforms listen for the wheel.
    await tab.use(Mouse).move(await pointInTab(document, scrolled.wheel.at, 'the pane', task), task);
    await tab.use(Mouse).wheel(scrolled.wheel.by, task);
    return scrolled;
  }
  return at ? page.onTarget(at, scrollIn) : page.inDocument(scrollIn);
}
