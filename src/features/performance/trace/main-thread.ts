/** The page's long tasks, and the code behind an event. */
import * as Trace from '@paulirish/trace_engine';
import { OWN_SCHEME } from '../../../protocol/page-api.ts';
import type { RawPosition } from '../../source-maps/position.ts';
import { micros, type InsightText } from './insight-text.ts';

type Data = Trace.Handlers.Types.HandlerData;
type Event = Trace.Types.Events.Event;
type Node = Trace.Helpers.TreeHelpers.TraceEntryNode;
type Window = Trace.Types.Timing.TraceWindowMicro;

export const LONG_TASK = 50_000;
/** Code that changed the page longer than this before a shift is not blamed for it. */
const SHIFT_WINDOW_MICROS = 200_000;
const SAMPLER_START = 'CpuProfiler::StartProfiling';
const CHANGES_LAYOUT = /^(InvalidateLayout|ScheduleStyleRecalculation)$/;

const isPageCode = ({ url }: RawPosition): boolean => url !== '' && !url.startsWith(OWN_SCHEME);

interface LongTask {
  node: Node;
  start: number;
  /** Without the cost of being watched. */
  length: number;
}

/** The sampler's start, and Pagehand's own work in the page. */
function isOverhead(entry: Event): boolean {
  return (
    entry.name === SAMPLER_START ||
    (Trace.Types.Events.isProfileCall(entry) && entry.callFrame.url.startsWith(OWN_SCHEME))
  );
}

/** Each part of a task that is the page's, with the two innermost of its functions that were running. */
function* partsOf(task: Node): Generator<{ entry: Event; time: number; calls: RawPosition[] }> {
  const pending: [Node, RawPosition[], boolean][] = [[task, [], false]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [{ entry, selfTime = 0, children }, outer, withinOverhead] = next;
    const own = Trace.Types.Events.isProfileCall(entry) && isPageCode(entry.callFrame) ? entry.callFrame : undefined;
    // Built-in functions and forced layouts count for the function that called them.
    const calls = own ? [own, ...outer.slice(0, 1)] : outer;
    const overhead = !own && (withinOverhead || isOverhead(entry));
    if (!overhead) yield { entry, time: selfTime, calls };
    for (const child of children) pending.push([child, calls, overhead]);
  }
}

export class MainThread {
  readonly #threads;
  #changes?: Event[];

  constructor(
    private readonly data: Data,
    private readonly bounds: Window,
    /** Tasks that ended before this were the last page's. */
    private readonly committedAt: number,
  ) {
    this.#threads = Trace.Handlers.Threads.threadsInTrace(data).filter(
      ({ type, processIsOnMainFrame }) =>
        type === Trace.Handlers.Threads.ThreadType.MAIN_THREAD && processIsOnMainFrame,
    );
  }

  get longTasks(): LongTask[] {
    return this.#threads
      .flatMap(({ tree }) => [...tree.roots])
      .filter(({ entry }) => (entry.dur ?? 0) > LONG_TASK && this.#covers(entry))
      .filter(({ entry }) => entry.ts + (entry.dur ?? 0) >= this.committedAt)
      .map((node) => ({ node, start: node.entry.ts, length: partsOf(node).reduce((sum, { time }) => sum + time, 0) }))
      .filter(({ length }) => length > LONG_TASK);
  }

  /** A page that gets a new process waits for the sampler to start in it. */
  get samplerDelay(): number {
    const starts = this.#threads.flatMap(({ entries }) => entries.filter(({ name }) => name === SAMPLER_START));
    return starts.filter((entry) => this.#covers(entry)).reduce((sum, { dur = 0 }) => sum + dur, 0);
  }

  #covers({ ts }: Event): boolean {
    return ts >= this.bounds.min && ts <= this.bounds.max;
  }

  /** What took most of a task: a function with its caller, or the browser's own work. */
  mostOf({ node }: LongTask, words: InsightText): { key: string; text: () => string } {
    const shares = new Map<string, { time: number; name: string; calls: RawPosition[] }>();
    for (const { entry, time, calls } of partsOf(node)) {
      const [own] = calls;
      const name = Trace.Types.Events.isProfileCall(entry)
        ? 'a script with no address'
        : `the browser's ${entry.name === 'RunTask' ? 'own work' : entry.name}`;
      const key = own ? `${own.url} ${own.lineNumber} ${own.columnNumber}` : name;
      shares.getOrInsert(key, { time: 0, name, calls }).time += time;
    }
    const [key, { time, name, calls }] = [...shares].reduce((a, b) => (b[1].time > a[1].time ? b : a));
    const text = (): string =>
      `${micros(time)} in ${calls.map((call) => words.code(call)).join(', called by ') || name}`;
    return { key, text };
  }

  /** The code that last changed the page before this moment. */
  changerBefore(timestamp: number): RawPosition | undefined {
    this.#changes ??= this.#threads.flatMap(({ entries }) => entries.filter(({ name }) => CHANGES_LAYOUT.test(name)));
    return this.#changes
      .filter(({ ts }) => ts < timestamp && ts > timestamp - SHIFT_WINDOW_MICROS)
      .map((event) => Trace.Helpers.Trace.getZeroIndexedStackTraceInEventPayload(event)?.find(isPageCode))
      .findLast(Boolean);
  }

  /** The page's function that was running when the event happened. */
  callerOf(event: Event): RawPosition | undefined {
    return Trace.Extras.StackTraceForEvent.get(event, this.data)?.callFrames.find(isPageCode);
  }
}
