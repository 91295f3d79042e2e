/** One document's side of a walk by Tab. The daemon presses the key, and asks after each press where the focus is. */
import type { A11yApi, FocusStop, KeyboardFindings, WalkEnding } from '../../protocol/features/a11y-api.ts';
import type { Implementation, InPage } from '../../protocol/page-api.ts';
import { clickables } from '../aria/identify.ts';
import { DIALOG_ROLES, roleOf } from '../aria/roles.ts';
import { isTextField, PICKER_TYPE } from '../aria/state.ts';
import { clearCaches } from '../dom/cache.ts';
import { allRoots } from '../dom/roots.ts';
import { closest, contains, focusedElement, isFrame, matches, parentOf, queryAll } from '../dom/tree.ts';
import { catchUp } from '../effects/settle.ts';
import { isInFront, openModal } from '../locators/preference.ts';
import { idOf, resolveRef } from '../refs/refs.ts';
import { fail } from '../rpc/problem.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { runAxe } from './axe.ts';
import { culprit } from './culprit.ts';
import { isEditable, lookOf, showsFocusAnyway, surroundings } from './focus-look.ts';
import { canBeClicked, isTabbable, reachableThrough, tabIndexOf } from './reach.ts';

const TAB_ORDER_LAST = 2 ** 15;

class FocusWalk {
  readonly #ended = new AbortController();
  readonly #modal: Element | undefined;
  readonly #tabbable: Element[];
  readonly #clickable: Element[];
  /** For each ancestor of what is tabbable, how many of those it holds. */
  readonly #holds = new Map<Element, number>();
  readonly #visited = new Map<Element, { around: Element[]; look: string } | undefined>();
  readonly #tried = new Set<Element>();
  readonly #spared = new Set<Element>();
  readonly #restore: () => void;

  constructor(private readonly scope: Element | undefined) {
    catchUp();
    pageTree.rebuild();
    const roots = allRoots();
    const modal = (this.#modal = openModal(roots));
    const all = queryAll(roots, '*').filter((each) => !modal || isInFront(each, modal));
    const tabbable = all.filter(isTabbable);
    for (const each of tabbable)
      for (let up: Element | null = each; up; up = parentOf(up)) this.#holds.set(up, (this.#holds.get(up) ?? 0) + 1);
    const order = (element: Element): number => tabIndexOf(element) || TAB_ORDER_LAST;
    this.#tabbable = tabbable.filter((each) => this.#covers(each)).sort((a, b) => order(a) - order(b));
    this.#clickable = all.filter((each) => canBeClicked(each) && this.#covers(each));
    this.#restore = keepPlace([document.documentElement, ...this.#holds.keys()]);
    addEventListener('keydown', (event) => this.#spare(event), { capture: true, signal: this.#ended.signal });
  }

  #covers(element: Element): boolean {
    return !this.scope || contains(this.scope, element);
  }

  /** An editor takes Tab for text, and an open list for a choice. The browser moves the focus on all the same. */
  #spare(event: KeyboardEvent): void {
    const element = focusedElement();
    if (event.key !== 'Tab' || !element) return;
    const isEditor = isEditable(element) || matches(element, 'textarea') || Reflect.get(element, 'editContext');
    if (!isEditor && !(roleOf(element) === 'combobox' && element.ariaExpanded === 'true')) return;
    event.stopImmediatePropagation();
    this.#spared.add(element);
  }

  #unvisited(): Element | undefined {
    const isReached = reachableThrough([...this.#visited.keys()]);
    return this.#tabbable.find((each) => !this.#tried.has(each) && !isReached(each) && isTabbable(each));
  }

  get hasUnvisited(): boolean {
    return this.#unvisited() !== undefined;
  }

  focusUnvisited(): boolean {
    for (let next = this.#unvisited(); next; next = this.#unvisited()) {
      this.#tried.add(next);
      (next as HTMLElement).focus({ focusVisible: true });
      if (contains(next, focusedElement())) return true;
    }
    return false;
  }

  #dialogAround(element: Element | null): Element | undefined {
    return closest(element, (up) => up === this.#modal || DIALOG_ROLES.has(roleOf(up)));
  }

  stop(): FocusStop | undefined {
    const element = focusedElement();
    if (!element || (element === document.body && !isEditable(element))) return undefined;
    const isInScope = this.#covers(element);
    if (isInScope && !this.#visited.has(element)) {
      const others = (each: Element): number => (this.#holds.get(each) ?? 0) - Number(contains(each, element));
      const around = surroundings(element, (each) => others(each) > 0);
      // A stop with no size only sends the focus on, as those at the ends of a dialog do.
      const isPlain = isFrame(element) || isGuard(element) || showsFocusAnyway(element, around);
      this.#visited.set(element, isPlain ? undefined : { around, look: lookOf(around) });
    }
    const dialog = this.#dialogAround(element);
    const hasParts =
      matches(element, 'audio,video,embed,object') || PICKER_TYPE.test((element as HTMLInputElement).type ?? '');
    return { id: idOf(element), isFrame: isFrame(element), isInScope, hasParts, dialog: dialog && idOf(dialog) };
  }

  async end(ending: WalkEnding): Promise<InPage<KeyboardFindings>> {
    this.#ended.abort();
    const dialog = ending === 'dialog' ? this.#dialogAround(focusedElement()) : undefined;
    (focusedElement() as HTMLElement | null)?.blur();
    await pause(0);
    const focused = focusedElement();
    const unseen = [...this.#visited].filter(
      ([element, was]) => was && element.isConnected && element !== focused && was.look === lookOf(was.around),
    );
    this.#restore();
    const reached = [...this.#visited.keys(), ...(ending === 'cut' ? this.#tabbable : [])];
    const isReached = reachableThrough(reached);
    const due = this.#clickable.filter((each) => ending !== 'dialog' || (dialog && contains(dialog, each)));
    const unreached = new Set(due.filter((each) => each.isConnected && !isReached(each)));
    const isOutermost = (each: Element): boolean =>
      !closest(parentOf(each), (up) => unreached.has(up) && isOneThing(up));
    const roleless = reached.filter((each) => clickables.has(each) && !roleOf(each) && isOneThing(each));
    return {
      unseenFocus: unseen.map(([element]) => culprit(element)),
      unreached: [...unreached].filter(isOutermost).map(culprit),
      roleless: [...new Set(roleless)].filter((each) => !matches(each, 'summary,label')).map(culprit),
      spared: this.#spared.size,
    };
  }
}

const isOneThing = (element: Element): boolean => pageTree.nodeOf(element)?.kind === 'control';
const isGuard = (element: Element): boolean =>
  !roleOf(element) && !element.hasChildNodes() && element.clientWidth * element.clientHeight <= 1;

async function pause(ms: number): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, ms));
  clearCaches();
}

/** Returns what puts the focus, the caret and the scroll positions of `panes` back. */
function keepPlace(panes: Element[]): () => void {
  const focused = focusedElement();
  const field = focused && isTextField(focused) && focused.selectionStart !== null ? focused : undefined;
  const caret = field && ([field.selectionStart, field.selectionEnd] as const);
  const selection = getSelection();
  const range = !field && selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
  const positions = panes.map((pane) => ({ pane, left: pane.scrollLeft, top: pane.scrollTop }));
  return () => {
    selection?.removeAllRanges();
    if (range) selection?.addRange(range);
    (focused as HTMLElement | null)?.focus({ preventScroll: true });
    if (caret) field.setSelectionRange(...caret);
    for (const { pane, left, top } of positions)
      if (pane.scrollLeft !== left || pane.scrollTop !== top) pane.scrollTo({ left, top, behavior: 'instant' });
  };
}

let current: FocusWalk | undefined;

const walk = (): FocusWalk => current ?? fail('navigated', 'the page was left during the walk by Tab');
const scopeOf = (id: number | undefined): Element | undefined => (id === undefined ? undefined : resolveRef(id));

export const a11yApi: Implementation<A11yApi> = {
  runAxe: (scope, tags, most) => runAxe(scopeOf(scope), tags, most),
  framesWithin: (scope) =>
    queryAll(allRoots(), 'iframe,frame')
      .filter((each) => contains(resolveRef(scope), each))
      .map(idOf),
  beginFocusWalk: (scope) => void (current = new FocusWalk(scopeOf(scope))),
  focusUnvisited: () => walk().focusUnvisited(),
  hasUnvisited: () => walk().hasUnvisited,
  focusStop: (afterMs) => pause(afterMs).then(() => walk().stop()),
  endFocusWalk(ending) {
    const ended = walk();
    current = undefined;
    return ended.end(ending);
  },
};
