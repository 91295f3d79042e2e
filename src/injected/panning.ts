/** The scrolling that a click or a key causes, which changes no line of a snapshot. */
import type { Change, Point } from '../core/page-api.ts';
import { label } from './refs.ts';
import { controlAround } from './roles.ts';
import { focusedElement, parentOf } from './tree.ts';
import { nextFrame, work } from './work.ts';

/** A smooth scroll takes a few frames to begin. */
const QUIET_FRAMES = 3;
const MOST_TOLD = 3;
const SCROLL_KEY = /^(Page(Up|Down)|Home|End|Arrow\w+| )$/;

/** Where the panes around the target were once it had been aimed at. */
let before: Map<Element, Point> | undefined;
const scrolled = new Set<Element>();
let scrollEvents = 0;
let scrollKey: KeyboardEvent | undefined;

const pagePane = (): Element => document.scrollingElement ?? document.documentElement;
const placeOf = (pane: Element): Point => ({ x: Math.round(pane.scrollLeft), y: Math.round(pane.scrollTop) });

function onScroll({ target }: Event): void {
  scrolled.add(target instanceof Element ? target : pagePane());
  scrollEvents++;
}

export function watchPanning(target: Element): void {
  before = new Map([[pagePane(), placeOf(pagePane())]]);
  for (let pane: Element | null = target; pane; pane = parentOf(pane)) before.set(pane, placeOf(pane));
  scrolled.clear();
  addEventListener('scroll', onScroll, { capture: true, passive: true });
}

function onKey(event: KeyboardEvent): void {
  const focused = focusedElement();
  if (before || !focused || !SCROLL_KEY.test(event.key)) return;
  // A control has its own use for most of these.
  if (controlAround(focused) && !event.key.startsWith('Page')) return;
  watchPanning(focused);
  scrollKey = event;
}

export function watchScrollKeys(): void {
  addEventListener('keydown', onKey, true);
}

export function stopWatchingPanning(): void {
  before = scrollKey = undefined;
  removeEventListener('keydown', onKey, true);
  scrolled.clear();
  removeEventListener('scroll', onScroll, true);
}

/** Resolves to whether it waited, which it does only when the page was seen to scroll or to ask for it. */
export async function panningEnded(deadline: number): Promise<boolean> {
  const asked = work.askedToScroll || scrollKey?.defaultPrevented === false;
  if (!before || (!asked && movedPanes().length === 0)) return false;
  for (let quiet = 0; quiet < QUIET_FRAMES && performance.now() < deadline;) {
    const last = scrollEvents;
    await nextFrame();
    quiet = last === scrollEvents ? quiet + 1 : 0;
  }
  return true;
}

function movedPanes(): Element[] {
  return [...new Set([...(before?.keys() ?? []), ...scrolled])].filter((pane) => {
    const [then, now] = [before?.get(pane), placeOf(pane)];
    return pane.isConnected && (then?.x !== now.x || then.y !== now.y);
  });
}

export function panningChanges(): Change[] {
  return movedPanes()
    .slice(0, MOST_TOLD)
    .map((pane) => {
      const [then, { x, y }] = [before?.get(pane), placeOf(pane)];
      const sideways = then ? then.y === y : x !== 0 || pane.scrollHeight <= pane.clientHeight;
      const place = sideways
        ? `sideways to ${x} of ${pane.scrollWidth - pane.clientWidth}`
        : `to ${y} of ${pane.scrollHeight - pane.clientHeight}`;
      return { sign: '~', line: `${pane === pagePane() ? 'page' : label(pane)} scrolled ${place}` };
    });
}
