/** The matches of `find`, each as a line. */
import type { InspectApi, Match } from '../../protocol/inspect-api.ts';
import type { Implementation, InPage, Locator } from '../../protocol/page-api.ts';
import { oneLine, truncate } from '../../base/text.ts';
import { label, quote } from '../aria/identify.ts';
import { labelsOf } from '../aria/names.ts';
import { message } from '../rpc/problem.ts';
import { recordsOnce } from './candidates.ts';
import { locateAll } from './query.ts';
import { fold, textPattern } from './text-match.ts';
import { infoOf } from '../refs/refs.ts';
import { controlAround, isControl } from '../aria/roles.ts';
import { buildSubtree } from '../snapshot/builder.ts';
import type { Line } from '../snapshot/lines.ts';
import { isNode } from '../snapshot/nodes.ts';
import { renderLine } from '../snapshot/render.ts';
import { visibleText } from '../text/plain-text.ts';
import { isVisible } from '../visibility/visibility.ts';

/** Characters shown on each side of a text that was found. */
const AROUND = 60;

export const list: Implementation<InspectApi>['list'] = (locator, most, reveal) => {
  // The words of a button stand for the button.
  const lift = (element: Element): Element => (locator.by === 'text' && controlAround(element)) || element;
  const elements = [...new Set(locateAll(locator, true).map(lift))];
  const recordOf = recordsOnce();
  const matches = elements.slice(0, most).map((each) => matchOf(each, locator, reveal, recordOf));
  return { total: elements.length, matches };
};

function matchOf(
  element: Element,
  locator: Locator,
  reveal: boolean | undefined,
  recordOf: ReturnType<typeof recordsOnce>,
): InPage<Match> {
  const [node] = isControl(element) ? buildSubtree(element).children : [];
  const info = infoOf(element);
  const record = recordOf(element);
  const told = record ? '' : (info.context ?? '');
  const hidden = ![element, ...labelsOf(element)].some(isVisible) || undefined;
  if (isNode(node) && node.kind === 'control') {
    // The line of a match says so at its end, if it is hidden.
    const line: Line = { form: 'node', depth: 0, node: { ...node, hidden: undefined }, parts: [] };
    const segments = renderLine(line, { refs: true, maxValueLength: 120, reveal, contextOf: () => told });
    return { ...info, line: message`${{ segments }}${record ?? ''}`, hidden };
  }
  const words = locator.by === 'text' ? excerpt(element, locator.value) : '';
  const context = record ?? (told && !words.includes(told) ? ` in ${quote(told)}` : '');
  const line = message`${words ? `${info.role} ${quote(words)}` : label(element)} [ref=${info.ref}]${context}`;
  return { ...info, line, hidden };
}

/** The element's text around the words. */
function excerpt(element: Element, words: string): string {
  const text = oneLine(visibleText(element));
  const start = Math.max(0, fold(text).search(textPattern(words)) - AROUND);
  return (start > 0 ? '…' : '') + truncate(text.slice(start), words.length + AROUND * 2).toWellFormed();
}
