/**
 * Tells the changes that earlier work makes during an action from the action's own. Nothing names the cause of a
 * mutation, so it goes by time: a change is late if it follows the end of an earlier timer or request at once, while
 * the action's own work is at rest. When in doubt, it stays the action's.
 */
import type { Resumption, TimeSpan } from '../../protocol/page-api.ts';
import { currentAction } from './action.ts';

/** The action's own work may still be drawing for so long after its last sign. */
const REST_MS = 50;
/** The longest that a page is taken to need to show what it has just got. */
const MAX_SPAN_MS = 400;
/** Our timers and listeners are set after the page's, so they hear of its work up to this much too late. */
const LAG_MS = 25;
const MAX_TIMER_MS = 60_000;
const MAX_ENTRIES = 2000;
/** The action's input, and the ends of what it set moving. */
const OWN_EVENTS =
  'pointermove pointerdown pointerup click keydown keyup input change wheel scroll dragover drop animationend transitionend';

/** When the mutations behind some changed lines came. */
export interface Moment {
  from: number;
  to: number;
  isLate: boolean;
}

interface Run extends Resumption {
  until: number;
}

export const timerText = (delay: number): string => `a ${delay} ms timer`;

/** Times are by `performance.now()`. */
export class Timeline {
  readonly #began = performance.now();
  readonly #runs: Run[] = [];
  readonly #moments: Moment[] = [];
  #current?: Moment;

  constructor(signal: AbortSignal) {
    for (const type of OWN_EVENTS.split(' '))
      addEventListener(type, () => this.resume(Infinity), { capture: true, passive: true, signal });
  }

  /** Work that `began` then goes on now. */
  resume(began: number, name?: string, at = performance.now()): Run {
    const run = { began, name, at, until: at + MAX_SPAN_MS };
    if (this.#runs.length < MAX_ENTRIES) this.#runs.push(run);
    return run;
  }

  /** The page has just run work that may be the action's, whenever it began. */
  noteOwnWork(): void {
    this.resume(Infinity, undefined, performance.now() - LAG_MS);
  }

  noteMutation(): void {
    const now = performance.now();
    (this.#current ??= { from: now, to: now, isLate: false }).to = now;
  }

  /** The tree has taken in all mutations so far. */
  noteUpdate(): void {
    this.#current = undefined;
  }

  /** Of the lines that are being recorded. */
  moment(): Moment {
    const moment = this.#current ?? { from: performance.now(), to: performance.now(), isLate: false };
    if (this.#moments.at(-1) !== moment && this.#moments.length < MAX_ENTRIES) this.#moments.push(moment);
    return moment;
  }

  /** Marks the late moments. `explained` names the earlier work that can have had no part in the others. */
  attribute(answers: Resumption[]): { lateSpans: TimeSpan[]; explained: string[] } {
    if (this.#runs.length >= MAX_ENTRIES) return { lateSpans: [], explained: [] };
    const epoch = Date.now() - performance.now();
    const responses = new Set<Run>(
      answers.map(({ began, at, name }) => ({
        name,
        began: began - epoch,
        at: at - epoch,
        until: at - epoch + MAX_SPAN_MS,
      })),
    );
    const moments = this.#moments;
    const spans: TimeSpan[] = [];
    const isLate = ({ from, to }: TimeSpan): boolean => spans.some((span) => span.from <= from && to <= span.to);
    const lateRuns: Run[] = [];
    let ownAt = this.#began;
    for (const run of [...this.#runs, ...responses].toSorted((a, b) => a.at - b.at)) {
      const { began, at, until } = run;
      if (began < this.#began || isLate({ from: began, to: began })) {
        lateRuns.push(run);
        const isDrawing = moments.some((each) => each.from < at && each.to > at - REST_MS && !isLate(each));
        if (at - ownAt >= REST_MS && !isDrawing) spans.push({ from: at, to: until });
      } else {
        // A busy page gets to a response some time after it has come.
        ownAt = Math.max(ownAt, responses.has(run) ? until : at);
        for (const span of spans) span.to = Math.min(span.to, at);
      }
    }
    for (const moment of moments) moment.isLate = isLate(moment);
    const isExplained = ({ at, until }: Run): boolean => {
      const after = moments.filter(({ to }) => to >= at - REST_MS);
      return after.every((each, index) => each.isLate || (index > 0 && each.from > until));
    };
    const named = Map.groupBy(lateRuns, ({ name }) => name);
    return {
      lateSpans: spans.map(({ from, to }) => ({ from: from + epoch, to: to + epoch })),
      explained: [...named].flatMap(([name, runs]) => (name && runs.every(isExplained) ? name : [])),
    };
  }
}

/** Ours, by the id of the page's timer that each goes before. */
const markers = new Map<number, number>();

/** The callbacks that have been given to a timer, by their size. A loop's pauses may be of any length. */
const callbacks = new Set<number>();

/** A loop's round is the page's routine, and may be what draws the action's result, so it is never late. */
export function watchTimer(id: number, delay: number, callback: number): void {
  const isLoop = callbacks.has(callback) && !currentAction()?.work.inInput;
  callbacks.add(callback);
  if (delay > MAX_TIMER_MS || (!currentAction() && (isLoop || delay < REST_MS))) return;
  const began = isLoop ? Infinity : performance.now();
  const mark = (): void => {
    markers.delete(id);
    const run = currentAction()?.timeline.resume(began, timerText(delay));
    if (run) setTimeout(() => void endWhenIdle(run), Math.min(delay, LAG_MS));
  };
  markers.set(id, window.setTimeout(mark, delay - LAG_MS));
}

/** One that the action has set. The page's own are its routine. */
export function watchInterval(id: number, delay: number): void {
  const action = currentAction();
  if (!action) return;
  markers.set(
    id,
    window.setInterval(() => action.timeline.noteOwnWork(), delay),
  );
  action.ended.signal.addEventListener('abort', () => unwatchTimer(id));
}

export function unwatchTimer(id: number): void {
  clearTimeout(markers.get(id));
  markers.delete(id);
}

/** A framework renders in a task of its own. */
export async function endWhenIdle(run: Run): Promise<void> {
  await scheduler.postTask(() => {}, { priority: 'background' });
  run.until = Math.min(run.until, performance.now());
}
