/**
 * The document and all its shadow roots. To find them takes a look at every element, so they are kept until the page
 * gains an element.
 */
import { HOOK_EVENT } from '../main-world/events.ts';
import { rootsIn } from './tree.ts';

let kept: ParentNode[] | undefined;
let growths = 0;
/** No mutation reports a root that a script attaches. */
let attachesRoots = false;
const observer = new MutationObserver(note);
/** Known only if we came before the parser ended. `document.open()`, which drops our listeners, replaces it. */
let topElement: Element | undefined;

addEventListener(HOOK_EVENT, (event) => (attachesRoots ||= (event as CustomEvent).detail === 'shadow'), true);
addEventListener('DOMContentLoaded', () => (topElement = document.documentElement), true);

function note(records: MutationRecord[]): void {
  if (records.some(({ addedNodes }) => addedNodes.values().some((node) => node instanceof Element))) noteGrowth();
}

export function noteGrowth(): void {
  growths++;
  observer.disconnect();
  kept = undefined;
}

const isUnwatchable = (): boolean => attachesRoots || document.documentElement !== topElement;

export function allRoots(): ParentNode[] {
  if (isUnwatchable()) return rootsIn(document);
  note(observer.takeRecords());
  if (!kept) {
    kept = rootsIn(document);
    for (const root of kept) observer.observe(root, { childList: true, subtree: true });
  }
  return kept.filter((root) => root.isConnected);
}

/** The same number as before, unless there may be a new root, open or closed. */
export function growth(): number {
  if (isUnwatchable()) noteGrowth();
  else allRoots();
  return growths;
}
