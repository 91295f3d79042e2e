/** The matches of `find`, each as a line. */
import type { InspectApi, Match } from '../core/inspect-api.ts';
import type { Locator } from '../core/page-api.ts';
import { oneLine, truncate } from '../core/text.ts';
import { labelsOf } from './names.ts';
import { printBox } from './print.ts';
import { locateAll, textPattern } from './query.ts';
import { infoOf, label, quote } from './refs.ts';
import { controlAround, isControl } from './roles.ts';
import { walkPart } from './snapshot.ts';
import { visibleText } from './text.ts';
import { hiddenBy } from './visibility.ts';

/** Characters shown on each side of a text that was found. */
const AROUND = 60;

export const list: InspectApi['list'] = (locator, most, reveal) => {
  // The words of a button stand for the button.
  const lift = (element: Element): Element => (locator.by === 'text' && controlAround(element)) || element;
  const elements = [...new Set(locateAll(locator, true).map(lift))];
  return { total: elements.length, matches: elements.slice(0, most).map((each) => matchOf(each, locator, reveal)) };
};

function matchOf(element: Element, locator: Locator, reveal: boolean | undefined): Match {
  const [box] = isControl(element) ? walkPart(element).root.children : [];
  const info = infoOf(element);
  const words = locator.by === 'text' && !box ? excerpt(element, locator.value) : '';
  const own =
    typeof box === 'object' && box.kind === 'control'
      ? printBox(box, { refs: true, longestValue: 120, reveal })
      : `${words ? `${info.role} ${quote(words)}` : label(element)} [ref=${info.ref}]`;
  const line = own + (info.context && !own.includes(info.context) ? ` in ${quote(info.context)}` : '');
  return { ...info, line, hidden: [element, ...labelsOf(element)].every(hiddenBy) || undefined };
}

/** The element's text around the words. */
function excerpt(element: Element, words: string): string {
  const text = oneLine(visibleText(element));
  const start = Math.max(0, text.search(textPattern(words)) - AROUND);
  return (start > 0 ? '…' : '') + truncate(text.slice(start), words.length + AROUND * 2).toWellFormed();
}
