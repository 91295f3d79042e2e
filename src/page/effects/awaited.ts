/** Which of the work that an action has started is worth waiting for. */
import { runningAnimations } from '../dom/animations.ts';
import { closest, matches } from '../dom/tree.ts';
import { nodesOn, type Line } from '../snapshot/lines.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import type { Action } from './action.ts';
import { timerText } from './late-work.ts';
import { MAX_AWAITED_TIMER_MS } from './work.ts';

/** Debounces are shorter than this. A longer timer is waited for only while the page seems to be waiting too. */
const SHORT_TIMER_MS = 600;
const MAX_ANIMATION_MS = 700;
const MAX_BUSY_LINES = 50;

export function pendingWork(action: Action): string[] {
  const { work, mutated, targets, animationsBefore } = action;
  const delays = [...work.timers.values()];
  const waitsLong = delays.some((delay) => delay > SHORT_TIMER_MS) && seemsToWait(action);
  const pending = delays.filter((delay) => waitsLong || delay <= SHORT_TIMER_MS).map(timerText);
  pending.push(...work.jobs.values());
  if (work.frames > 0) pending.push('an animation frame');
  const targetRoots = targets
    .keys()
    .flatMap((target) => (target.isConnected ? [target.getRootNode() as Document] : []));
  const roots = new Set([document, ...targetRoots, ...(mutated.size > 0 ? pageTree.shadowRoots : [])]);
  for (const { animation, target } of runningAnimations('showing', [...roots])) {
    if (animationsBefore.has(animation) || !isAwaited(animation, target, action)) continue;
    pending.push('an animation');
    const finish = (): void => {
      pageTree.touch(target);
      action.wake?.();
    };
    animation.finished.then(finish, finish);
  }
  return pending;
}

function isAwaited(animation: Animation, target: Element, action: Action): boolean {
  const { log, mutated, inserted, animationsBefore, hovering } = action;
  // What is empty is a ripple or a bar.
  if (!target.firstChild && !(target instanceof HTMLImageElement)) return false;
  const length = Number(animation.effect?.getComputedTiming().endTime);
  if (animation instanceof CSSAnimation || animation instanceof CSSTransition) {
    const touched = [target, target.parentNode as Node].some((node) => mutated.has(node) || inserted.has(node));
    // With nothing else to show for the action, a class further up or the pointer may be what set it off.
    const setOff = (): boolean =>
      Boolean(closest(target, (each) => mutated.has(each))) || (hovering && matches(target, ':hover > *'));
    return (touched || (log.isEmpty && setOff())) && length <= MAX_ANIMATION_MS;
  }
  // A script animates without touching the DOM, and does the rest when that ends.
  if (animationsBefore.values().some((animated) => animated === target)) return false;
  return length <= MAX_ANIMATION_MS || (length <= MAX_AWAITED_TIMER_MS && seemsToWait(action));
}

/** The page has shown nothing new, or has shown that it is busy. */
export function seemsToWait({ log, animationsBefore }: Action): boolean {
  const { added } = log;
  if (added.length === 0) return log.isEmpty || log.expected !== undefined;
  const isSpinner = (animation: Animation): boolean =>
    !animationsBefore.has(animation) && animation.effect?.getComputedTiming().endTime === Infinity;
  return added.slice(0, MAX_BUSY_LINES).some(showsBusy) || document.getAnimations().some(isSpinner);
}

function showsBusy(line: Line): boolean {
  const nodes = [line.node, ...nodesOn(line)];
  const text = line.form === 'node' ? line.node.name : line.parts.filter((part) => typeof part === 'string').join('');
  return (
    /(…|\.\.\.)\s*$/.test(text) ||
    nodes.some(
      ({ role, states, element }) =>
        role === 'progressbar' ||
        states?.includes('disabled') ||
        matches(element, '[aria-busy=true],[aria-busy=true] *'),
    )
  );
}
