/** Watches one action from its first input until the work that it started is done. */
import type { Changes, Settled } from '../core/page-api.ts';
import { ChangeLog } from './changes.ts';
import { model } from './model.ts';
import { notify } from './notify.ts';
import { panningChanges, panningEnded, stopWatchingPanning, watchScrollKeys } from './panning.ts';
import { printLine } from './print.ts';
import { noteLikeness } from './redrawn.ts';
import { label, noteActedOn } from './refs.ts';
import { noteTicks } from './tickers.ts';
import { closest, contains, matches } from './tree.ts';
import { Unlisted } from './unlisted.ts';
import { LONGEST_TIMER, nextTask, runningAnimations, work } from './work.ts';

/** Debounces are shorter than this. A longer timer is waited for only while the page seems to be waiting too. */
const SHORT_TIMER = 600;
const LONGEST_ANIMATION = 700;
/** For so long after an action the model keeps up with the page, to catch what comes and goes. */
const LINGER = 15_000;
const BUSY = /(…|\.\.\.)"?$|^progressbar|\[[a-z, ]*(busy|disabled)|\b(loading|please wait)\b/i;

let log = new ChangeLog();
let earlier = new ChangeLog();
let unlisted: Unlisted | undefined;
let armed = false;
let acted = false;
let hovering = false;
let lingerUntil = 0;
let announced = false;
let updateTimer: number | undefined;
let wake: (() => void) | undefined;
/** What was being animated already, perhaps by a script that begins again at each end. */
let animationsBefore = new Map<Animation, Element | null>();
let actedRoot: DocumentOrShadowRoot = document;
const mutated = new Set<Node>();
const inserted = new Set<Node>();
const invalid = new Map<Element, string>();
/** How often each element has changed with no action behind it. */
const restlessness = new WeakMap<Element, number>();

model.onChange = (before, after) => log.record(before, after);

model.onMutation = (records) => {
  for (const { target, addedNodes } of armed ? records : []) {
    mutated.add(target);
    for (const node of addedNodes) inserted.add(node);
  }
  if (!armed) noteTicks(records);
  if (!acted) return;
  announce();
  if (updateTimer !== undefined || (!armed && performance.now() > lingerUntil)) return;
  updateTimer = window.setTimeout(
    () => {
      updateTimer = undefined;
      model.update();
      wake?.();
    },
    armed ? 10 : 100,
  );
};

work.onProgress = () => {
  announce();
  wake?.();
};

function announce(): void {
  if (!announced) notify({ news: 'changed' });
  announced = true;
}

/** The browser's own bubble is no part of the DOM, and it is why a form did not submit. */
function onInvalid({ target }: Event): void {
  if (!armed || !(target instanceof Element)) return;
  invalid.set(target, (target as HTMLInputElement).validationMessage);
  model.touch(target);
}

/** `expected` says that the reply will state the element's new value itself. */
export function arm(element?: Element, expected = false): void {
  if (!armed) {
    work.listen();
    watchScrollKeys();
    addEventListener('invalid', onInvalid, true);
    model.update();
    earlier = acted ? log : new ChangeLog();
    log = new ChangeLog();
    unlisted = new Unlisted(expected ? undefined : element);
    animationsBefore = new Map(document.getAnimations().map((each) => [each, (each.effect as KeyframeEffect).target]));
    work.watch(true);
    armed = acted = true;
    announced = false;
  }
  if (element) {
    noteActedOn(element);
    noteLikeness(element);
    if (element.isConnected) actedRoot = element.getRootNode() as Document | ShadowRoot;
  }
  log.expected = expected ? element : undefined;
}

/** The action under way is for the sake of what shows under the pointer. */
export function noteHover(): void {
  hovering = true;
}

/** Whether the action under way brought the element into view. */
export function hasArrived(element: Element): boolean {
  model.update();
  return log.added.some(({ owner }) => owner.element !== document.body && contains(owner.element, element));
}

/** Whether the action under way has changed no line so far. */
export function isUneventful(): boolean {
  model.update();
  return log.isEmpty;
}

/** Whether the action under way put the element, or a part that holds it, into the DOM. */
export function wasInserted(element: Element): boolean {
  return closest(element, (each) => inserted.has(each)) !== undefined;
}

export async function settle(budget: number): Promise<Settled> {
  const deadline = performance.now() + budget;
  let pending: string[];
  let panned = false;
  for (;;) {
    // Frameworks render a task or two after the event.
    await nextTask();
    await nextTask();
    model.update();
    pending = pendingWork();
    const left = deadline - performance.now();
    // Scrolling is told only when nothing else is, and may itself bring more to tell.
    if (pending.length === 0 && log.isEmpty && !panned && (panned = await panningEnded(deadline))) continue;
    if (pending.length === 0 || left <= 0) break;
    await new Promise<void>((resolve) => {
      wake = resolve;
      setTimeout(resolve, left);
    });
  }
  const changes = log.report(isCalm);
  for (const [field, message] of invalid)
    changes.lines.push({ sign: '~', line: `${label(field)} is invalid: ${message}` });
  if (changes.lines.length === 0) changes.lines.push(...(unlisted?.changes() ?? []), ...panningChanges());
  if (seemsToWait()) pending.push(...work.distantTimers.values().map(timerText));
  announced = false;
  return { earlier: earlier.report(noteRestless), changes, pending };
}

const timerText = (delay: number): string => `a ${delay} ms timer`;

function pendingWork(): string[] {
  const delays = [...work.timers.values()];
  const patient = delays.some((delay) => delay > SHORT_TIMER) && seemsToWait();
  const pending = delays.filter((delay) => patient || delay <= SHORT_TIMER).map(timerText);
  if (work.frames > 0) pending.push('an animation frame');
  const roots = new Set([document, actedRoot, ...(mutated.size > 0 ? model.roots : [])]);
  for (const { animation, target } of runningAnimations('showing', [...roots])) {
    if (animationsBefore.has(animation) || !isAwaited(animation, target)) continue;
    pending.push('an animation');
    const finish = (): void => {
      model.touch(target);
      wake?.();
    };
    animation.finished.then(finish, finish);
  }
  return pending;
}

function isAwaited(animation: Animation, target: Element): boolean {
  // What is empty is a ripple or a bar.
  if (!target.firstChild && !(target instanceof HTMLImageElement)) return false;
  const length = Number(animation.effect?.getComputedTiming().endTime);
  if (animation instanceof CSSAnimation || animation instanceof CSSTransition) {
    const touched = [target, target.parentNode as Node].some((node) => mutated.has(node) || inserted.has(node));
    // With nothing else to show for the action, a class further up may be what set it off.
    const restyled = (): boolean => log.isEmpty && closest(target, (each) => mutated.has(each)) !== undefined;
    return (touched || restyled() || (log.isEmpty && fadesInOnHover(animation, target))) && length <= LONGEST_ANIMATION;
  }
  // A script animates without touching the DOM, and does the rest when that ends.
  if (animationsBefore.values().some((animated) => animated === target)) return false;
  return length <= LONGEST_ANIMATION || (length <= LONGEST_TIMER && seemsToWait());
}

/** As a menu does beside the item that the pointer is on. */
function fadesInOnHover(animation: Animation, target: Element): boolean {
  if (!(animation instanceof CSSTransition) || animation.transitionProperty !== 'opacity') return false;
  const fromNothing = (animation.effect as KeyframeEffect).getKeyframes()[0]?.opacity === '0';
  return fromNothing && hovering && matches(target, ':hover > *');
}

function seemsToWait(): boolean {
  const { added } = log;
  return added.length === 0
    ? log.isEmpty || log.expected !== undefined
    : added.slice(0, 50).some((line) => BUSY.test(printLine(line, {})));
}

/** A clock or a ticker is reported twice and then no more. */
function isCalm(element: Element): boolean {
  return (restlessness.get(element) ?? 0) < 3 || !mutatesByItself(element);
}

function mutatesByItself(element: Element): boolean {
  return [...earlier.added].some((line) => line.owner.element === element);
}

function noteRestless(element: Element): boolean {
  const count = (restlessness.get(element) ?? 0) + 1;
  restlessness.set(element, count);
  return count < 3;
}

export function disarm(reported: boolean): void {
  if (!armed) return;
  armed = hovering = false;
  work.watch(false);
  if (reported) log = new ChangeLog();
  earlier = new ChangeLog();
  unlisted = undefined;
  actedRoot = document;
  stopWatchingPanning();
  mutated.clear();
  inserted.clear();
  invalid.clear();
  lingerUntil = performance.now() + LINGER;
}

export function takeLateChanges(): Changes {
  if (armed || !acted) return { lines: [], more: 0 };
  model.update();
  const late = log.report(noteRestless);
  log = new ChangeLog();
  announced = false;
  return late;
}

/** A whole snapshot starts the model afresh, so what it has not yet seen is recorded first. */
export function catchUp(): void {
  if (acted && model.isBuilt) model.update();
}
