/** The tracks that a page or its framework adds to a trace, with `performance.measure` or `console.timeStamp`. */
import { PagehandError } from '../../../base/errors.ts';
import { plural, quoted } from '../../../base/text.ts';
import type { Findings, Track } from './findings.ts';

export interface TrackQuery {
  name: string;
  group?: string;
  /** In the trace's own microseconds. */
  min?: number;
  max?: number;
  limit: number;
  offset: number;
}

/** Times are in milliseconds, from the trace's start. */
export interface TrackReport {
  name: string;
  group?: string;
  bounds: Findings['bounds'];
  count: number;
  /** By name, the longest first. An entry's time includes that of the entries within it. */
  totals: { name: string; count: number; duration: number }[];
  entries: { name: string; start: number; duration: number }[];
}

const MAX_TOTALS = 10;
const MAX_NAMED_TRACKS = 12;
const toMs = (microseconds: number): number => Math.round(microseconds / 100) / 10;

export function trackNames(tracks: Pick<Track, 'name' | 'group'>[]): string {
  const names = tracks.map(({ name, group }) => quoted(name) + (group ? ` in ${quoted(group)}` : ''));
  const more = names.length - MAX_NAMED_TRACKS;
  return names.slice(0, MAX_NAMED_TRACKS).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function reportTrack({ tracks, bounds }: Findings, query: TrackQuery): TrackReport {
  const { min = -Infinity, max = Infinity, limit, offset } = query;
  const named = tracks.filter(({ name, group }) => name === query.name && (query.group ?? group) === group);
  const track = named.length === 1 ? named[0] : named.find(({ group }) => group === undefined);
  if (!track && named.length > 0)
    throw new PagehandError('ambiguous', `the trace has ${trackNames(named)}`, 'choose one with --group');
  if (!track)
    throw new PagehandError('not-found', `the trace has no such track; it has ${trackNames(tracks) || 'none'}`);
  const within = track.entries.filter(({ ts, dur }) => ts + dur >= min && ts <= max).toSorted((a, b) => a.ts - b.ts);
  const totals = [...Map.groupBy(within, ({ name }) => name)].map(([name, all]) => ({
    name,
    count: all.length,
    duration: toMs(all.reduce((sum, { dur }) => sum + dur, 0)),
  }));
  return {
    name: track.name,
    group: track.group,
    bounds,
    count: within.length,
    totals: totals.toSorted((a, b) => b.duration - a.duration).slice(0, MAX_TOTALS),
    entries: within
      .slice(offset, offset + limit)
      .map(({ name, ts, dur }) => ({ name, start: toMs(ts - bounds.min), duration: toMs(dur) })),
  };
}

export function trackText(report: TrackReport, { offset }: { offset: number }): string {
  const { bounds, count, totals, entries } = report;
  const left = count - offset - entries.length;
  return [
    `${trackNames([report])}: ${plural(count, 'event')} (trace bounds: ${bounds.min} to ${bounds.max} µs)`,
    ...totals.map(({ name, count: times, duration }) => `  ${duration} ms in ${times} × ${quoted(name)}`),
    ...entries.map(({ name, start, duration }) => `at ${start} ms: ${quoted(name)} for ${duration} ms`),
    ...(left > 0 ? [`${left} more: --offset ${offset + entries.length}`] : []),
  ].join('\n');
}
