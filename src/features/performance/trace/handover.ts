/** A page lives on from the start of a navigation until the next one commits. The engine counts that time as the next one's. */
import * as Trace from '@paulirish/trace_engine';

type Event = Trace.Types.Events.Event;

const { isCommitLoad, isLayoutShift, isNavigationStart } = Trace.Types.Events;

/** Moves the layout shifts of that time back to the page that made them. Returns each navigation's commit by its start. */
export function separatePages(events: Event[]): Map<number, number> {
  const commits = events.filter(isCommitLoad).sort((a, b) => a.ts - b.ts);
  const shifts = events.filter(isLayoutShift);
  const committedAt = new Map<number, number>();
  for (const { ts: start, args } of events.filter(isNavigationStart)) {
    const commit =
      args.data?.isOutermostMainFrame &&
      commits.find((each) => each.ts >= start && each.args.data?.frame === args.frame);
    if (!commit) continue;
    committedAt.set(start, commit.ts);
    for (const shift of shifts)
      if (shift.ts >= start && shift.ts < commit.ts) shift.ts = Trace.Types.Timing.Micro(start - 1);
  }
  return committedAt;
}

/** The engine also gives a page the shifts of the last one's final second. */
export function keepOwnShifts({ model, bounds }: Trace.Insights.Types.InsightSet): void {
  const shifts = model.CLSCulprits;
  if (!shifts) return;
  shifts.clusters = shifts.clusters.filter(({ ts }) => ts >= bounds.min);
  [shifts.worstCluster] = shifts.clusters.toSorted((a, b) => b.clusterCumulativeScore - a.clusterCumulativeScore);
  if (!shifts.worstCluster) shifts.state = 'pass';
}
