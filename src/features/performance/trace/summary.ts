/** A trace's findings, as they are printed. */
import { formatDuration } from '../../../base/duration.ts';
import { PagehandError } from '../../../base/errors.ts';
import { formatBytes, truncate } from '../../../base/text.ts';
import { isOffline, type EmulationState } from '../../emulation/state.ts';
import type { FieldData } from './field-data.ts';
import type { Findings, Insight, Metrics, Period, Track } from './findings.ts';
import { trackNames } from './tracks.ts';

/** Loading every map is slow, so this insight is worked out only when it is asked for. */
export const NEEDS_SOURCE_MAPS = 'DuplicatedJavaScript';

export interface PeriodSummary extends Omit<Period, 'insights'> {
  insights: Pick<Insight, 'name' | 'state' | 'savings'>[];
}

export interface TraceSummary {
  path: string;
  bytes: number;
  duration: number;
  throttling: string;
  /** What the trace lacks. */
  lost?: string;
  /** What was still going on when the trace was stopped for the user. */
  unfinished?: string;
  periods: PeriodSummary[];
  /** Those that there was no room for. */
  earlierPeriods: string[];
  /** Those that the page added. */
  tracks: Pick<Track, 'name' | 'group'>[];
  field?: FieldData;
  /** The page was loaded beside the user's tab. */
  sideTab?: { id: string; of: string; open: boolean };
}

const NOTABLE_DELAY = 100;
const PHASES = { ttfb: 'first byte', loadDelay: 'load delay', loadDuration: 'load', renderDelay: 'render delay' };
/** Above the first a value needs improvement, and above the second it is poor. */
const LIMITS = { lcp: [2500, 4000], fcp: [1800, 3000], cls: [0.1, 0.25], inp: [200, 500] } as const;

export function throttlingText(state: EmulationState): string {
  const network = isOffline(state) ? 'Offline' : state.network;
  return [(state.cpu ?? 1) > 1 && `CPU ${state.cpu}x`, network].filter(Boolean).join(', ') || 'none';
}

function vital(name: keyof typeof LIMITS, value: number | undefined): string | undefined {
  if (value === undefined) return undefined;
  const [good, poor] = LIMITS[name];
  const rating = value > poor ? ' (poor)' : value > good ? ' (needs work)' : '';
  return `${name.toUpperCase()} ${name === 'cls' ? Number(value.toFixed(3)) : `${value} ms`}${rating}`;
}

function lcpLines({ lcp, lcpPhases = {} }: Metrics, element: string | undefined): string[] {
  const phases = Object.entries(PHASES).flatMap(([key, label]) => {
    const time = lcpPhases[key as keyof typeof PHASES];
    return time === undefined ? [] : `${label} ${time} ms`;
  });
  return [`${vital('lcp', lcp)}: ${element}`, ...(phases.length > 0 ? [`  ${phases.join(' + ')}`] : [])];
}

function periodLines(period: PeriodSummary, alone: boolean): string[] {
  const { id, url, isLoad, metrics, lcpElement, causes, smallerCauses, samplerDelay, insights } = period;
  const others = [
    vital('fcp', metrics.fcp),
    vital('cls', metrics.cls),
    vital('inp', metrics.inp) ?? 'INP none (no interaction)',
    `blocking time ${metrics.blockingTime} ms`,
  ];
  const found = insights
    .filter(({ name, state }) => state !== 'pass' && state !== 'unseen' && name !== NEEDS_SOURCE_MAPS)
    .map(
      ({ name, state, savings }) =>
        name + (state === 'unknown' ? ' (failed)' : savings ? ` (could save ${savings})` : ''),
    );
  return [
    `${alone ? '' : `${id}: `}${truncate(url, 200)}${isLoad ? '' : ' (no page load, so no LCP)'}`,
    ...(metrics.lcp === undefined
      ? isLoad
        ? ['LCP none (none was recorded before the trace ended)']
        : []
      : lcpLines(metrics, lcpElement)),
    others.filter(Boolean).join(', '),
    causes.length > 0 ? 'causes, worst first:' : 'no cause of slowness stands out',
    ...causes.map((cause, index) => `${index + 1}. ${cause}`),
    ...(smallerCauses > 0 ? [`and ${smallerCauses} smaller`] : []),
    ...(samplerDelay > NOTABLE_DELAY ? [`starting the profiler held the load up by ${samplerDelay} ms`] : []),
    ...(found.length > 0
      ? [`more with "trace insight <name>${alone ? '' : ` --set ${id}`}": ${found.join(', ')}`]
      : []),
  ];
}

function fieldText(field: FieldData): string {
  if ('none' in field) return `field data: ${field.none}`;
  const values = (['lcp', 'fcp', 'cls', 'inp'] as const).flatMap((name) => vital(name, field[name]) ?? []);
  return `field data (CrUX p75, this ${field.scope}, ${field.device}): ${values.join(', ') || 'no Web Vitals'}`;
}

export function summaryText(summary: TraceSummary): string {
  const { path, bytes, duration, throttling, lost, unfinished, periods, earlierPeriods, field, sideTab } = summary;
  return [
    lost && `DATA LOST: ${lost}; trace for less time, or raise --buffer`,
    earlierPeriods.length > 0 && `not shown: ${earlierPeriods.join(', ')}`,
    ...periods.flatMap((period) => periodLines(period, periods.length === 1)),
    summary.tracks.length > 0 && `the page's own tracks, for "trace track <name>": ${trackNames(summary.tracks)}`,
    field && fieldText(field),
    unfinished && `when the trace ended, ${unfinished}`,
    sideTab &&
      (sideTab.open
        ? `the side tab ${sideTab.id} stays open, with what you did in it; ${sideTab.of} was not touched`
        : `measured in a side tab, now closed; ${sideTab.of} is as it was`),
    `throttling: ${throttling}`,
    `saved ${path} (${formatDuration(duration)}, ${formatBytes(bytes)})`,
  ]
    .filter(Boolean)
    .join('\n');
}

const VERDICTS: Record<Insight['state'], string> = {
  fail: 'needs attention',
  pass: 'passes',
  informative: 'for information',
  unseen: 'not measured',
  unknown: 'unknown',
};

export function insightText({ title, state, savings, lines, docs }: Insight): string {
  return [
    `${title}: ${VERDICTS[state]}${savings ? `; could save ${savings}` : ''}`,
    ...lines,
    ...(state === 'fail' ? [docs] : []),
  ].join('\n');
}

/** `name` is DevTools' name or the title, in any case and with any separators. */
export function pickInsight({ periods }: Findings, name: string, periodId: string | undefined): Insight {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');
  const period = periodId === undefined ? periods.at(-1) : periods.find(({ id }) => plain(id) === plain(periodId));
  if (!period)
    throw new PagehandError(
      'no-insight',
      `the trace has no set ${periodId}; it has ${periods.map(({ id }) => id).join(', ')}`,
    );
  if (period.insights.length === 0)
    throw new PagehandError(
      'no-insight',
      'the trace has no page load, interaction or shift to give insights on',
      'pagehand perf',
    );
  const insight = period.insights.find((each) => [each.name, each.title].map(plain).includes(plain(name)));
  if (insight) return insight;
  const names = period.insights.map((each) => each.name).sort();
  throw new PagehandError('no-insight', `there is no insight "${name}"; there are ${names.join(', ')}`);
}
