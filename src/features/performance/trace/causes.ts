/** What made a page slow or unsteady, ranked. */
import type * as Trace from '@paulirish/trace_engine';
import { plural } from '../../../base/text.ts';
import { LONG_TASK, type MainThread } from './main-thread.ts';
import { bytes, micros, type InsightText } from './insight-text.ts';

type Models = Trace.Insights.Types.InsightModels;

export interface TraceContext {
  models: Models;
  thread: MainThread;
  words: InsightText;
}

interface Cause {
  /** The share that it takes of its metric's "good" limit, so that times and shifts can be ranked together. */
  weight: number;
  text: () => string;
}

/** The Core Web Vitals' limits, and Lighthouse's for blocking time. Times are in microseconds. */
const GOOD = { lcp: 2_500_000, blocking: 200_000, inp: 200_000, cls: 0.1 };
const MIN_WEIGHT = 0.03;
const MAX_CAUSES = 6;

export function rankedCauses(scene: TraceContext): { causes: string[]; smallerCauses: number } {
  const all = [loadingCauses, blockingRequests, longTasks, shifts, slowInteraction]
    .flatMap((find, kind) => find(scene).map((cause) => ({ ...cause, kind })))
    .filter(({ weight }) => weight >= MIN_WEIGHT)
    .sort((a, b) => b.weight - a.weight);
  // The worst of each kind comes before a second of any, so that many long tasks cannot hide a slow image.
  const firsts = all.filter((cause) => cause === all.find(({ kind }) => kind === cause.kind));
  const shown = new Set([...new Set([...firsts, ...all])].slice(0, MAX_CAUSES));
  const lines = all.filter((cause) => shown.has(cause)).map(({ text }) => text());
  return { causes: lines, smallerCauses: all.length - lines.length };
}

function delaying(time: number, text: () => string): Cause {
  return { weight: time / GOOD.lcp, text };
}

function loadingCauses({ models, thread, words }: TraceContext): Cause[] {
  const causes: Cause[] = [];
  const { serverResponseTime = 0, redirectDuration = 0 } = models.DocumentLatency?.data ?? {};
  const [server, redirects] = [serverResponseTime * 1000, redirectDuration * 1000];
  causes.push(
    delaying(server, () => `slow server: the document's first byte took ${micros(server)}`),
    delaying(redirects, () => `redirects took ${micros(redirects)}`),
  );
  const { lcpRequest: request, subparts } = models.LCPBreakdown ?? {};
  if (request && subparts?.loadDuration && subparts.loadDelay) {
    const [load, delay] = [subparts.loadDuration.range, subparts.loadDelay.range];
    const { encodedDataLength, syntheticData } = request.args.data;
    const detail = `${micros(syntheticData.waiting)} waiting for the server, ${bytes(encodedDataLength)}`;
    causes.push(delaying(load, () => `slow LCP image: ${words.request(request)} took ${micros(load)} (${detail})`));
    const { requestDiscoverable, eagerlyLoaded } = models.LCPDiscovery?.checklist ?? {};
    const caller = thread.callerOf(request);
    const late = (why: string): string =>
      `late LCP image: ${words.request(request)} was requested ${micros(delay)} late${why}`;
    if (eagerlyLoaded?.value === false) causes.push(delaying(delay, () => late('; it has loading=lazy')));
    else if (requestDiscoverable?.value === false)
      causes.push(delaying(delay, () => late(caller ? `, by ${words.code(caller)}` : '; the HTML does not name it')));
  }
  for (const { request: font, wastedTime } of models.FontDisplay?.fonts ?? [])
    causes.push(
      delaying(wastedTime * 1000, () => `font ${words.request(font)} hid text for ${micros(wastedTime * 1000)}`),
    );
  return causes;
}

/** They load side by side, so together they cost what the slowest does. */
function blockingRequests({ models, words }: TraceContext): Cause[] {
  const all = (models.RenderBlocking?.renderBlockingRequests ?? []).toSorted((a, b) => b.dur - a.dur);
  const text = (): string => {
    const named = all
      .slice(0, 3)
      .map((each) => `${each.args.data.resourceType.toLowerCase()} ${words.request(each)} (${micros(each.dur)})`);
    return `render-blocking ${named.join(', ')}${all.length > 3 ? ` and ${all.length - 3} more` : ''}`;
  };
  return all[0] ? [delaying(all[0].dur, text)] : [];
}

function longTasks({ thread, words }: TraceContext): Cause[] {
  const tasks = thread.longTasks
    .map((task) => ({ ...task, most: thread.mostOf(task, words) }))
    .sort((a, b) => b.length - a.length);
  return [...Map.groupBy(tasks, ({ most }) => most.key).values()].map((alike) => {
    const { start, length, most } = alike[0] as (typeof tasks)[number];
    const lead = alike.length > 1 ? `${plural(alike.length, 'long task')}, the longest` : 'long task';
    return {
      weight: alike.reduce((sum, each) => sum + each.length - LONG_TASK, 0) / GOOD.blocking,
      text: () => `${lead} of ${micros(length)} at ${words.time(start)}: ${most.text()}`,
    };
  });
}

function shifts(scene: TraceContext): Cause[] {
  const all = scene.models.CLSCulprits?.worstCluster?.events ?? [];
  return all.map((shift) => ({ weight: scoreOf(shift) / GOOD.cls, text: () => shiftText(shift, scene) }));
}

export function scoreOf(shift: Trace.Types.Events.SyntheticLayoutShift): number {
  return shift.args.data?.weighted_score_delta ?? 0;
}

function movementText(
  { args: { frame, data } }: Trace.Types.Events.SyntheticLayoutShift,
  words: InsightText,
): string[] {
  const area = ({ old_rect: [, , width, height] }: Trace.Types.Events.TraceImpactedNode): number => width * height;
  const moved = data?.impacted_nodes?.toSorted((a, b) => area(b) - area(a))[0];
  if (!data || !moved) return [];
  const name = words.node(moved.node_id, moved.debug_name, frame);
  const [across, down] = [moved.new_rect[0] - moved.old_rect[0], moved.new_rect[1] - moved.old_rect[1]];
  const distance = Math.round(data.frame_max_distance);
  // Chrome may name a container in place of what moved in it, and cuts rectangles to the viewport.
  const ways = { down, up: -down, right: across, left: -across };
  const way = Object.entries(ways).find(([, length]) => Math.abs(length - distance) <= 2)?.[0];
  const shiftSource = way === 'down' || !way ? words.shiftSource(moved.node_id, distance, frame) : '';
  return [
    way ? `${name} moved ${distance} px ${way}${shiftSource}` : `content of ${name} moved ${distance} px${shiftSource}`,
  ];
}

export function shiftText(
  shift: Trace.Types.Events.SyntheticLayoutShift,
  { models, thread, words }: TraceContext,
): string {
  const parts = movementText(shift, words);
  const known = models.CLSCulprits?.shifts.get(shift);
  for (const { paintImageEvent } of known?.unsizedImages ?? [])
    parts.push(`the image ${words.url(paintImageEvent.args.data.url)} has no set size`);
  for (const font of known?.webFonts ?? []) parts.push(`the font ${words.request(font)} had just loaded`);
  for (const { url } of known?.iframes ?? []) parts.push(`the frame ${words.url(url)} had just been added`);
  for (const { unsupportedProperties = [] } of known?.nonCompositedAnimations ?? [])
    parts.push(`an animation of ${unsupportedProperties.join(', ') || 'layout'} was running`);
  const changer = thread.changerBefore(shift.ts);
  if (changer) parts.push(`right after ${words.code(changer)}`);
  return `layout shift of ${scoreOf(shift).toFixed(3)} at ${words.time(shift.ts)}: ${parts.slice(0, 4).join('; ')}`;
}

function slowInteraction(scene: TraceContext): Cause[] {
  const event = scene.models.INPBreakdown?.highPercentileInteractionEvent;
  return event && event.dur > GOOD.inp / 2
    ? [{ weight: event.dur / GOOD.inp, text: () => `slow ${interactionText(event, scene)}` }]
    : [];
}

export function interactionText(event: Trace.Types.Events.SyntheticInteractionPair, { words }: TraceContext): string {
  const { type, dur, ts, inputDelay, mainThreadHandling, presentationDelay, args } = event;
  const target = words.node(args.data.beginEvent.args.data.nodeId, undefined, args.data.frame);
  const phases = `input delay ${micros(inputDelay)}, handlers ${micros(mainThreadHandling)}, presentation ${micros(presentationDelay)}`;
  return `${type} on ${target} at ${words.time(ts)} took ${micros(dur)} (${phases})`;
}
