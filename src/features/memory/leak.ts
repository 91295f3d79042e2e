/** Runs the caller's commands round after round, and says what each round leaves behind. */
import { rmSync } from 'node:fs';
import type { Task } from '../../base/task.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import type { Contexts } from '../../command/define.ts';
import { scratchPath } from '../../store/scratch.ts';
import { noteOtherProcesses } from '../performance/commands.ts';
import { WrappedCommands, type WrappedResult } from '../shared/wrapped-commands.ts';
import { analyse } from './analyse.ts';
import type { Growth, LeakAnalysis, LeakCause } from './jobs.ts';
import { type Leak, locateLeaks } from './leak-sources.ts';
import { HeapTracker, type Mark } from './tracker.ts';

const TIMEOUT_MS = 300_000;
/** What a timeout holds until it fires, as that of a toast does, is no leak. */
const TIMER_WAIT_MS = 5000;
/** A router's note of each visit, or a counter's, would take years to matter. */
const MIN_LEAK_BYTES = 1000;
const MAX_LEAKS = 8;

export interface LeakReport extends WrappedResult {
  /** Absent if a command failed. */
  verdict?: { rounds: number; heapBytes: number; growth: Growth; leaks: Leak[]; more: number; slightBytes: number };
}

export async function findLeaks(lines: string[], rounds: number, context: Contexts['session']): Promise<LeakReport> {
  using wrapped = await WrappedCommands.prepare(lines, context, TIMEOUT_MS);
  const { page } = wrapped;
  noteOtherProcesses({ ...context, tab: page.tab });
  const measured = await measure(wrapped, rounds, context);
  if (!measured) return wrapped.finish();
  const { heapBytes, causes, marks } = measured;
  const isLeak = ({ kind, bytes }: LeakCause): boolean => kind !== 'objects' || bytes >= MIN_LEAK_BYTES;
  const all = [...causes.filter(isLeak), ...addedElements(marks, causes)];
  const sum = (some: LeakCause[], field: keyof Growth): number => some.reduce((total, each) => total + each[field], 0);
  const shown = context.settings.all ? all : all.slice(0, MAX_LEAKS);
  const verdict = {
    rounds,
    heapBytes,
    growth: { bytes: sum(all, 'bytes'), nodes: sum(all, 'nodes'), listeners: sum(all, 'listeners') },
    leaks: await locateLeaks(shown, page, context),
    more: all.length - shown.length,
    slightBytes: sum(causes, 'bytes') - sum(all, 'bytes'),
  };
  return { verdict, ...(await wrapped.finish()) };
}

async function measure(
  wrapped: WrappedCommands,
  rounds: number,
  { paths, task }: Contexts['session'],
): Promise<(LeakAnalysis & { marks: Mark[] }) | undefined> {
  const { page } = wrapped;
  const document = await page.tab.document(task);
  const file = scratchPath(paths, '.heapsnapshot');
  const marks: Mark[] = [];
  try {
    {
      using tracker = new HeapTracker(page, document);
      // The first run loads code and fills caches, so it is not counted.
      if (!(await wrapped.run())) return undefined;
      tracker.requireSameHeap();
      await tracker.track(false);
      marks.push(await tracker.mark());
      for (let round = 1; round <= rounds; round++) {
        task.progress(`round ${round} of ${rounds}`);
        if (round === rounds) await tracker.track(true);
        if (!(await wrapped.run({ silent: true }))) return undefined;
        marks.push(await tracker.mark());
      }
      await awaitTimers(document, task);
      await tracker.save(file);
    }
    const grown = ((marks.at(-1) as Mark).heapBytes - (marks[0] as Mark).heapBytes) / rounds;
    const lastIds = marks.map(({ lastId }) => lastId);
    return { ...(await analyse('leak', [file, lastIds, Math.round(grown)], task)), marks };
  } finally {
    rmSync(file, { force: true });
  }
}

async function awaitTimers(document: PageDocument, task: Task): Promise<void> {
  const deadline = performance.now() + TIMER_WAIT_MS;
  const left = (): number => deadline - performance.now();
  while (left() > 0 && (await document.call('hasWorkDue', [left()], task))) await task.sleep(100);
}

/** Elements that no script has touched have no id, and show only in the count. */
function addedElements(marks: Mark[], causes: LeakCause[]): LeakCause[] {
  const nodes = Math.min(...marks.slice(1).map(({ elements }, index) => elements - (marks[index] as Mark).elements));
  if (nodes <= 0 || causes.some(({ kind }) => kind === 'attached nodes')) return [];
  return [{ kind: 'attached nodes', bytes: 0, nodes, listeners: 0, path: [], holds: [], madeIn: [] }];
}
