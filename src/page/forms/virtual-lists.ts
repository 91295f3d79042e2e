/** A virtual list draws only the options in sight, so it is searched page by page. */

import { closest, parentOf } from '../dom/tree.ts';
import { nextFrame } from '../effects/work.ts';
import { failWithOptions, nameOf, optionFor } from './options.ts';

/** Gaps and headings take the rest of a list that is drawn whole. */
const MAX_DRAWN_SHARE = 0.85;
/** Then the daemon has its turn, and asks again. */
const SLICE_MS = 1000;
const MAX_FRAMES_TO_DRAW = 10;
/** A list that snaps to its rows may stop this much of a page further on. */
const SNAP_SHARE = 0.25;

export interface Search {
  wanted: string;
  /** Of all options seen so far. */
  names: Set<string>;
  /** How far from the top the list has been seen with no gap, in pixels. */
  seenTo: number;
  /** Absent until a page is turned. */
  isOver?: boolean;
}

const textsOf = (option: Element): (string | null | undefined)[] => [
  nameOf(option),
  // A second line often describes the option.
  option instanceof HTMLElement ? option.innerText.trim().split('\n')[0] : undefined,
  option.getAttribute('data-value') ?? option.getAttribute('value'),
];

/** Resolves to the wanted option, and those that are drawn with it. */
export async function searchPages(
  list: Element,
  drawn: () => Element[],
  search: Search,
): Promise<{ option: Element; options: Element[] }> {
  const deadline = performance.now() + SLICE_MS;
  for (;;) {
    const options = drawn();
    const option = optionFor(list, options, search.wanted, textsOf);
    if (option) return { option, options };
    const names = options.map(nameOf);
    const pane = virtualPane(options);
    if (!pane) {
      search.isOver = undefined;
      return failWithOptions(list, search.wanted, names);
    }
    const { scrollTop, clientHeight, scrollHeight } = pane;
    // A list that has just opened scrolls to its choice, and may do so after we have scrolled.
    const leavesNoGap = scrollTop <= search.seenTo + (search.seenTo > 0 ? clientHeight * SNAP_SHARE : 1);
    if (leavesNoGap) {
      for (const name of names) search.names.add(name);
      search.seenTo = Math.max(search.seenTo, scrollTop + clientHeight);
    }
    const isAtEnd = search.seenTo >= scrollHeight - 1;
    search.isOver = isAtEnd;
    if (isAtEnd || performance.now() > deadline)
      return failWithOptions(list, search.wanted, [...search.names], isAtEnd);
    pane.scrollTo({ top: search.seenTo, behavior: 'instant' });
    for (let frames = 0; frames < MAX_FRAMES_TO_DRAW && drawn().map(nameOf).join() === names.join(); frames++)
      await nextFrame();
  }
}

function virtualPane(options: Element[]): Element | undefined {
  const pane = closest(
    options[0] ? parentOf(options[0]) : null,
    (each) => /auto|scroll|hidden/.test(getComputedStyle(each).overflowY) && each.scrollHeight > each.clientHeight + 1,
  );
  if (!pane || pane === document.documentElement || pane === document.body) return undefined;
  const height = options.reduce((sum, option) => sum + option.getBoundingClientRect().height, 0);
  return height > pane.scrollHeight * MAX_DRAWN_SHARE ? undefined : pane;
}
