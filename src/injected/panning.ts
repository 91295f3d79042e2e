/** The scrolling that a click causes, which changes no line of a snapshot. */
import type { Change, Point } from '../core/page-api.ts';
import { label } from './refs.ts';
import { parentOf } from './tree.ts';
import { nextFrame, work } from './work.ts';

/** A smooth scroll takes a few frames to begin. */
const QUIET_FRAMES = 3;
const MOST_TOLD = 3;

/** Where the panes around the target were once it had been aimed at. */
let before: Map<Element, Point> | undefined;
const scrolled = new Set<Element>();
let lastEvent = 0;

const pagePane = (): Element => document.scrollingElement ?? document.documentElement;
const placeOf = (pane: Element): Point => ({ x: Math.round(pane.scrollLeft), y: Math.round(pane.scrollTop) });

function onScroll({ target }: Event): void {
  scrolled.add(target instanceof Element ? target : pagePane());
  lastEvent++;
}

export function watchPanning(target: Element): void {
  before = new Map([[pagePane(), placeOf(pagePane())]]);
  for (let pane: Element | null = target; pane; pane = parentOf(pane)) before.set(pane, placeOf(pane));
  scrolled.clear();
  addEventListener('scroll', onScroll, { capture: true, passive: true });
}

export function stopWatchingPanning(): void {
  before = undefined;
  scrolled.clear();
  removeEventListener('scroll', onScroll, true);
}

/** Resolves to whether it waited, which it does only when the page was seen to scroll or to ask for it. */
export async function panningEnded(deadline: number): Promise<boolean> {
  if (!before || (!work.askedToScroll && movedPanes().length === 0)) return false;
  for (let quiet = 0; quiet < QUIET_FRAMES && performance.now() < deadline;) {
    const last = lastEvent;
    await nextFrame();
    quiet = last === lastEvent ? quiet + 1 : 0;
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
