/** Each of the engine's insights, in words. */
import * as Trace from '@paulirish/trace_engine';
import { formatDuration } from '../../../base/duration.ts';
import { oneLine, plural, truncate } from '../../../base/text.ts';
import { interactionText, scoreOf, shiftText, type TraceContext } from './causes.ts';
import type { Insight } from './findings.ts';
import { bytes, message, micros } from './insight-text.ts';

type Models = Required<TraceContext['models']>;
type Name = keyof Models;
type Checklist = Trace.Insights.Types.Checklist<string>;
type ChainLink = Trace.Insights.Models.NetworkDependencyTree.CriticalRequestNode;

const MAX_LINES = 60;

function checks(list: Checklist | undefined): string[] {
  return Object.values(list ?? {}).map(({ label, value }) => `${value ? 'ok' : 'FAILS'}: ${message(label)}`);
}

function orElse(lines: string[], otherwise: string): string[] {
  return lines.length > 0 ? lines : [otherwise];
}

export function lcpElement({ models, words }: TraceContext): string | undefined {
  const { lcpEvent, lcpRequest } = models.LCPBreakdown ?? {};
  if (!lcpEvent) return undefined;
  const { nodeId, nodeName } = lcpEvent.args.data ?? {};
  return words.node(nodeId, nodeName, lcpEvent.args.frame) + (lcpRequest ? ` ${words.request(lcpRequest)}` : '');
}

/** The trace lacks what the insight judges, though the engine lets it pass. */
interface Unseen {
  unseen: string;
}

/** The type makes an insight that a new engine adds a compile error until it has words. */
const DESCRIBE: { [N in Name]: (model: Models[N], scene: TraceContext) => string[] | Unseen } = {
  LCPBreakdown({ lcpMs, subparts }, scene) {
    if (lcpMs === undefined) return { unseen: 'no LCP was seen; it needs a page load in the trace' };
    const { ttfb, loadDelay, loadDuration, renderDelay } = subparts ?? {};
    const phases = [ttfb, loadDelay, loadDuration, renderDelay].flatMap((part) =>
      part ? `${message(part.label)}: ${micros(part.range)} (${Math.round(part.range / 10 / lcpMs)}%)` : [],
    );
    return [`LCP ${formatDuration(lcpMs)}: ${lcpElement(scene)}`, ...phases];
  },

  LCPDiscovery: ({ lcpRequest, checklist }, { words }) =>
    lcpRequest
      ? [`${words.request(lcpRequest)} was requested at ${words.time(lcpRequest.ts)}`, ...checks(checklist)]
      : ['the LCP is not an image'],

  INPBreakdown: ({ longestInteractionEvent: event }, scene) => [
    event ? `the longest: ${interactionText(event, scene)}` : 'no interaction happened during the trace',
  ],

  CLSCulprits: ({ clusters }, scene) =>
    orElse(
      clusters
        .toSorted((a, b) => b.clusterCumulativeScore - a.clusterCumulativeScore)
        .flatMap(({ clusterCumulativeScore, events }) => [
          `${plural(events.length, 'shift')} close together, scoring ${clusterCumulativeScore.toFixed(3)}`,
          ...events
            .toSorted((a, b) => scoreOf(b) - scoreOf(a))
            .slice(0, 5)
            .map((shift) => `  ${shiftText(shift, scene)}`),
        ]),
      'nothing shifted',
    ),

  RenderBlocking: ({ renderBlockingRequests }, { words }) =>
    orElse(
      renderBlockingRequests.map((request) => {
        const { resourceType, encodedDataLength } = request.args.data;
        const facts = `${resourceType.toLowerCase()}, ${bytes(encodedDataLength)}`;
        return `${words.request(request)} (${facts}) took ${micros(request.dur)} from ${words.time(request.ts)}`;
      }),
      'no request held up the first paint',
    ),

  NetworkDependencyTree({ rootNodes, maxTime, preconnectedOrigins, preconnectCandidates }, { words }) {
    const chain = ({ request, timeFromInitialRequest, children, isLongest }: ChainLink, depth: number): string[] => [
      `${'  '.repeat(depth)}${words.request(request)} done at ${micros(timeFromInitialRequest)}${isLongest ? ' *' : ''}`,
      ...children.flatMap((child) => chain(child, depth + 1)),
    ];
    return [
      rootNodes.length > 0 ? `the longest chain (*) takes ${micros(maxTime)}` : 'no chain of critical requests',
      ...rootNodes.flatMap((root) => chain(root, 0)),
      ...preconnectedOrigins.map(({ url, unused }) => `preconnects to ${oneLine(url)}${unused ? ', unused' : ''}`),
      ...preconnectCandidates.map(
        ({ origin, wastedMs }) => `a preconnect to ${origin} would save ${formatDuration(wastedMs)}`,
      ),
    ];
  },

  DocumentLatency: ({ data }) => orElse(checks(data?.checklist), 'the trace has no request for a document'),

  CharacterSet: ({ data }) => orElse(checks(data?.checklist), 'the trace has no request for a document'),

  Cache: ({ requests }, { words }) =>
    orElse(
      requests.map(({ request, ttl, wastedBytes }) => {
        const kept = ttl > 0 ? `is cached for ${ttl.toLocaleString('en-US')} s` : 'has no cache lifetime';
        return `${words.request(request)} ${kept}; about ${bytes(wastedBytes)} wasted`;
      }),
      'no static file has a short cache lifetime',
    ),

  ImageDelivery: ({ optimizableImages }, { words }) =>
    orElse(
      optimizableImages.flatMap(({ request, optimizations, byteSavings }) => [
        `${words.request(request)} (${bytes(request.args.data.decodedBodyLength)}) could be ${bytes(byteSavings)} smaller`,
        ...optimizations.map(
          (each) => `  ${message(Trace.Insights.Models.ImageDelivery.getOptimizationMessage(each))}`,
        ),
      ]),
      'no image could be much smaller',
    ),

  FontDisplay: ({ fonts }, { words }) =>
    orElse(
      fonts.map(
        ({ request, display, wastedTime }) =>
          `${words.request(request)} has font-display: ${display}, and hid text for ${formatDuration(wastedTime)}`,
      ),
      'no font hid text',
    ),

  DOMSize({ maxDOMStats, largeUpdates }, { words }) {
    const { totalElements, maxDepth: deep, maxChildren: wide } = maxDOMStats?.args.data ?? {};
    const lines = [
      totalElements !== undefined && plural(totalElements, 'element'),
      deep && `the deepest is ${words.node(deep.nodeId, deep.nodeName)}, at level ${deep.depth}`,
      wide && `${words.node(wide.nodeId, wide.nodeName)} has the most children: ${wide.numChildren}`,
      ...largeUpdates.map(({ label, duration }) => `${message(label)} took ${formatDuration(duration)}`),
    ];
    return orElse(
      lines.filter((line) => typeof line === 'string'),
      'the page was not laid out during the trace',
    );
  },

  ForcedReflow: ({ aggregatedBottomUpData }, { words }) =>
    orElse(
      aggregatedBottomUpData
        .toSorted((a, b) => b.totalTime - a.totalTime)
        .map(
          ({ bottomUpData: at, totalTime }) =>
            `${micros(totalTime)} of layout forced by ${at ? words.code(at) : 'unknown code'}`,
        ),
      'no script forced a slow layout',
    ),

  ThirdParties: ({ entitySummaries, firstPartyEntity }) =>
    orElse(
      entitySummaries
        .filter(({ entity }) => entity !== firstPartyEntity)
        .sort((a, b) => b.mainThreadTime - a.mainThreadTime || b.transferSize - a.transferSize)
        .map(
          ({ entity, transferSize, mainThreadTime }) =>
            `${entity.name}: ${bytes(transferSize)}, ${formatDuration(mainThreadTime)} on the main thread`,
        ),
      'nothing came from a third party',
    ),

  DuplicatedJavaScript: ({ duplicationGroupedByNodeModules: modules, scripts }, { words }) =>
    orElse(
      [...modules].map(([source, { estimatedDuplicateBytes, duplicates }]) => {
        const bundles = duplicates.map(({ script }) => words.url(script.url)).join(', ');
        return `${oneLine(source)} is in ${bundles}; about ${bytes(estimatedDuplicateBytes)} wasted`;
      }),
      `no module is repeated in the ${plural(scripts.filter(({ sourceMap }) => sourceMap).length, 'script')} with a source map`,
    ),

  LegacyJavaScript: ({ legacyJavaScriptResults }, { words }) =>
    orElse(
      [...legacyJavaScriptResults].map(([script, { matches, estimatedByteSavings }]) => {
        const names = truncate(matches.map(({ name }) => name).join(', '), 300);
        return `${words.url(script.url)} has about ${bytes(estimatedByteSavings)} for old browsers: ${names}`;
      }),
      'no needless polyfills or transforms',
    ),

  ModernHTTP: ({ http1Requests }, { words }) =>
    orElse(
      http1Requests.map((request) => `${words.request(request)} came over ${request.args.data.protocol}`),
      'no origin, local ones aside, serves many files over HTTP/1.1',
    ),

  SlowCSSSelector({
    totalElapsedMs,
    totalMatchAttempts,
    totalMatchCount,
    topSelectorElapsedMs,
    topSelectorMatchAttempts,
  }) {
    if (totalMatchAttempts === 0)
      return { unseen: 'no selectors were timed; that needs: pagehand trace start --selectors' };
    const top = (lead: string, timing: typeof topSelectorElapsedMs): string[] =>
      timing
        ? [
            `${lead}: ${oneLine(timing.selector)} (${micros(timing['elapsed (us)'])}, ${plural(timing.match_attempts, 'attempt')})`,
          ]
        : [];
    return [
      `${formatDuration(totalElapsedMs)} for ${plural(totalMatchAttempts, 'attempt')}, of which ${totalMatchCount} matched`,
      ...top('the slowest', topSelectorElapsedMs),
      ...top('the most tried', topSelectorMatchAttempts),
    ];
  },

  Viewport({ mobileOptimized, viewportEvent }) {
    if (mobileOptimized === null) return { unseen: 'no frame was drawn during the trace' };
    const meta = viewportEvent
      ? `its viewport is "${oneLine(viewportEvent.args.data.content)}"`
      : 'no viewport tag was seen';
    return [`taps are ${mobileOptimized ? 'not ' : ''}delayed on the device that was traced; ${meta}`];
  },
};

function savingsOf({ metricSavings = {}, wastedBytes }: Models[Name]): string | undefined {
  const times = Object.entries(metricSavings)
    .filter(([metric, saving]) => metric !== 'CLS' && saving >= 1)
    .map(([metric, saving]) => `${metric} ${formatDuration(saving as number)}`);
  return [...times, ...(wastedBytes ? [bytes(wastedBytes)] : [])].join(', ') || undefined;
}

function describe<N extends Name>(name: N, model: Models[N], scene: TraceContext): Insight {
  const lines = DESCRIBE[name](model, scene);
  if ('unseen' in lines) return { name, title: message(model.title), state: 'unseen', lines: [lines.unseen] };
  if (lines.length > MAX_LINES) lines.push(`and ${lines.splice(MAX_LINES).length} more; DevTools shows them all`);
  return { name, title: message(model.title), state: model.state, savings: savingsOf(model), lines, docs: model.docs };
}

/** In the engine's order, which is by estimated gain. */
export function describeInsights(
  { model, modelErrors }: Trace.Insights.Types.InsightSet,
  scene: TraceContext,
): Insight[] {
  return [
    ...Object.entries(model).map(([name, each]) => describe(name as Name, each, scene)),
    ...Object.entries(modelErrors).map(([name, error]): Insight => ({
      name,
      title: name,
      state: 'unknown',
      lines: [`the engine failed: ${error.message}`],
    })),
  ];
}
