/** Why an element cannot be seen or clicked, in its own document and in each one above it. */
import { discoverShadowRoots, frameElement } from '../../browser/frames/discovery.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import type { Diagnosis, Blocker } from '../../protocol/inspect-api.ts';
import type { ElementInfo } from '../../protocol/page-api.ts';
import type { Target } from '../../protocol/target.ts';
import type { SourceMaps } from '../source-maps/source-maps.ts';
import { Styles, type StyleRule } from './rules.ts';

interface Reason extends Pick<Blocker, 'prevents' | 'cause'> {
  rules: StyleRule[];
}

export interface Explanation {
  element: ElementInfo;
  /** None when nothing is in the way. */
  reasons: Reason[];
  needsScrolling: boolean;
}

export function explain(page: TabScope, target: Target, maps: SourceMaps): Promise<Explanation> {
  const { task } = page;
  const reasonsIn = async (document: PageDocument, { blockers }: Diagnosis): Promise<Reason[]> => {
    const reasons: Reason[] = [];
    // In turn, since a look at the styles has the CSS domain to itself.
    for (const { prevents, cause, culprit, properties, pseudo } of blockers) {
      const styles =
        properties.length > 0 && (await Styles.of(document, { by: 'id', id: culprit }, maps, task, pseudo));
      reasons.push({ prevents, cause, rules: styles ? await styles.deciding(properties) : [] });
    }
    return reasons;
  };

  return page.onTarget(target, async (document, locator) => {
    await discoverShadowRoots(document, task);
    const own = await document.call('diagnose', [locator], task);
    const reasons = await reasonsIn(document, own);
    let { point, scrolled } = own;
    for (let { frame } = document; frame.parent; frame = frame.parent) {
      const outer = await frame.parent.ready(task);
      const id = await frameElement(outer, frame, task);
      const above = await outer.call('diagnose', [{ by: 'id', id }, { point }], task);
      const outerReasons = await reasonsIn(outer, above);
      // All that is in a hidden frame seems to have no size.
      if (outerReasons.some(({ prevents }) => prevents === 'seeing') && !point) reasons.length = 0;
      reasons.push(...outerReasons);
      point = above.point;
      scrolled ||= above.scrolled;
    }
    return { element: own.element, reasons, needsScrolling: scrolled };
  });
}
