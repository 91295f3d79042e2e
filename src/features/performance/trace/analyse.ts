/** Reads a trace with DevTools' engine. Runs in a child process. */
import * as Trace from '@paulirish/trace_engine';
import { messageOf, PagehandError } from '../../../base/errors.ts';
import { serveJob, type Parent } from '../../shared/child-process.ts';
import { rankedCauses, type TraceContext } from './causes.ts';
import type { AnalysisJob, Metrics, Period, Place, Track } from './findings.ts';
import { keepOwnShifts, separatePages } from './handover.ts';
import { describeInsights, lcpElement } from './insights.ts';
import { LONG_TASK, MainThread } from './main-thread.ts';
import { toMs, InsightText } from './insight-text.ts';

type InsightSet = Trace.Insights.Types.InsightSet;
type Data = Trace.Handlers.Types.HandlerData;
type ParseOptions = Trace.Types.Configuration.ParseOptions;

function metricsOf(set: InsightSet, data: Data, { thread }: TraceContext): Metrics {
  const scores = set.navigation && data.PageLoadMetrics.metricScoresByFrameId.get(set.frameId)?.get(set.navigation);
  const ms = (time: number | undefined): number | undefined => (time === undefined ? undefined : toMs(time));
  const phases = set.model.LCPBreakdown?.subparts;
  return {
    lcp: ms(Trace.Insights.Common.getLCP(set)?.value),
    lcpPhases: phases && {
      ttfb: ms(phases.ttfb.range),
      loadDelay: ms(phases.loadDelay?.range),
      loadDuration: ms(phases.loadDuration?.range),
      renderDelay: ms(phases.renderDelay.range),
    },
    fcp: ms(scores?.get(Trace.Handlers.ModelHandlers.PageLoadMetrics.MetricName.FCP)?.timing),
    cls: Number((set.model.CLSCulprits?.worstCluster?.clusterCumulativeScore ?? 0).toFixed(4)),
    inp: ms(set.model.INPBreakdown?.highPercentileInteractionEvent?.dur),
    blockingTime: toMs(thread.longTasks.reduce((sum, { length }) => sum + length - LONG_TASK, 0)),
  };
}

function periodOf(set: InsightSet, data: Data, places: Place[], committedAt = 0): Period {
  keepOwnShifts(set);
  const isLast = data.Meta.mainFrameNavigations.every(({ ts }) => ts <= set.bounds.min);
  const scene = {
    models: set.model,
    thread: new MainThread(data, set.bounds, committedAt),
    words: new InsightText(places, set, isLast),
  };
  return {
    id: set.id,
    url: set.url.href,
    isLoad: set.navigation !== undefined,
    metrics: metricsOf(set, data, scene),
    lcpElement: lcpElement(scene),
    ...rankedCauses(scene),
    samplerDelay: set.navigation ? toMs(scene.thread.samplerDelay) : 0,
    insights: describeInsights(set, scene),
  };
}

/** The engine drops a short period in which its insights find nothing, though it may hold long tasks. */
function wholeTrace({ Meta }: Data): InsightSet {
  const url = URL.parse(Meta.mainFrameURL) ?? new URL('about:blank');
  const id = Trace.Types.Events.NO_NAVIGATION;
  return { id, url, frameId: Meta.mainFrameId, bounds: Meta.traceBounds, model: {}, modelErrors: {} };
}

function tracksOf({ ExtensionTraceData }: Data): Track[] {
  return ExtensionTraceData.extensionTrackData.flatMap(({ name: group, isTrackGroup, entriesByTrack }) =>
    Object.entries(entriesByTrack).map(([track, entries]) => ({
      name: track,
      group: isTrackGroup ? group : undefined,
      entries: entries.map(({ name, ts, dur = 0 }) => ({ name, ts, dur })),
    })),
  );
}

async function sourceMapsFrom(parent: Parent<AnalysisJob>): Promise<ParseOptions['resolveSourceMap']> {
  const { default: SDK } = await import('lighthouse/core/lib/cdt/SDK.js');
  return async ({ scriptUrl, sourceMapUrl: mapUrl }) => {
    const json = await parent.ask({ mapUrl, scriptUrl });
    return typeof json === 'string' ? new SDK.SourceMap(scriptUrl, mapUrl, JSON.parse(json)) : null;
  };
}

serveJob<AnalysisJob>(async (job, parent) => {
  const { traceEvents: events } = (await Bun.file(job.source).json()) as { traceEvents: Trace.Types.Events.Event[] };
  parent.progress(`analysing ${events.length.toLocaleString('en-US')} events`);
  const { polyfillDOMRect } = await import('lighthouse/core/lib/polyfill-dom-rect.js');
  polyfillDOMRect();
  const commits = separatePages(events);
  const config = { ...Trace.Types.Configuration.defaults(), enableSoftNavigation: false };
  const model = Trace.TraceModel.Model.createWithAllHandlers(config);
  const resolveSourceMap = job.sourceMaps ? await sourceMapsFrom(parent) : undefined;
  await model
    .parse(events, { isFreshRecording: true, yieldToMain: false, resolveSourceMap })
    .catch((error: unknown) => {
      throw new PagehandError('analysis-failed', `the trace engine failed: ${messageOf(error)}`);
    });
  const { data, insights } = model.parsedTrace() as Trace.TraceModel.ParsedTrace;
  const sets = [...(insights?.values() ?? [])].filter(({ navigation }) => navigation ?? !job.loadsOnly);
  const places: Place[] = [];
  const periods = (sets.length > 0 ? sets : [wholeTrace(data)]).map((set) =>
    periodOf(set, data, places, set.navigation && commits.get(set.navigation.ts)),
  );
  const { min, max, range } = data.Meta.traceBounds;
  return { duration: toMs(range), bounds: { min, max }, tracks: tracksOf(data), periods, places };
});
