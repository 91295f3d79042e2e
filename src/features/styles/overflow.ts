/** The elements that make a page wider than its screen, each with the rules that size it. */
import type { Task } from '../../base/task.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import type { Overflow } from '../../protocol/inspect-api.ts';
import type { ElementInfo } from '../../protocol/page-api.ts';
import type { SourceMaps } from '../source-maps/source-maps.ts';
import { BROWSER_DEFAULT } from './cascade.ts';
import { Styles, type StyleRule } from './rules.ts';

const OF_BOX = 'width min-width flex-basis flex-shrink left right margin-left margin-right transform translate';
const OF_CONTENT = 'white-space text-wrap-mode overflow-wrap word-break';
const OF_LAYOUT = `display flex-wrap grid-template-columns column-gap ${OF_CONTENT}`;

export interface TooWide {
  element: ElementInfo;
  /** The x at which it ends, in CSS pixels. */
  reach: number;
  rules: StyleRule[];
}

export async function tooWide(
  document: PageDocument,
  { culprits }: Overflow,
  maps: SourceMaps,
  task: Task,
): Promise<TooWide[]> {
  const authored = async (id: number, properties: string): Promise<StyleRule[]> => {
    const styles = await Styles.of(document, { by: 'id', id }, maps, task);
    return (await styles.deciding(properties.split(' '))).filter(({ selector }) => selector !== BROWSER_DEFAULT);
  };
  const all: TooWide[] = [];
  // In turn, since a look at the styles has the CSS domain to itself.
  for (const { id, element, parent, reach, isContent } of culprits) {
    const own = await authored(id, isContent ? OF_CONTENT : OF_BOX);
    all.push({ element, reach, rules: own.length > 0 || isContent ? own : await authored(parent, OF_LAYOUT) });
  }
  return all;
}
