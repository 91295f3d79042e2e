/** What the analysis of a trace hands back. Times are in milliseconds. */
import type { RawPosition } from '../../source-maps/position.ts';

/** Something that only the daemon can put a name to. A text holds `placeMark` of its index. */
export type Place =
  | { kind: 'code'; position: RawPosition }
  | { kind: 'node'; node: number; frameId: string; otherwise: string }
  /** Whatever pushed this node down. */
  | { kind: 'pusher'; node: number; frameId: string; distance: number; otherwise: string };

export const placeMark = (index: number): string => `\u0001${index}\u0002`;
// oxlint-disable-next-line no-control-regex
export const PLACE_MARK = /\u0001(\d+)\u0002/g;

export interface Metrics {
  lcp?: number;
  lcpPhases?: Partial<Record<'ttfb' | 'loadDelay' | 'loadDuration' | 'renderDelay', number>>;
  fcp?: number;
  cls: number;
  inp?: number;
  /** All of each main-thread task past its first 50 ms. */
  blockingTime: number;
}

export interface Insight {
  name: string;
  title: string;
  state: 'fail' | 'informative' | 'pass' | 'unseen' | 'unknown';
  /** The engine's estimate, such as `LCP 300 ms`. */
  savings?: string;
  lines: string[];
  docs?: string;
}

/** A page load, or the time before the first one. */
export interface Period {
  id: string;
  url: string;
  isLoad: boolean;
  metrics: Metrics;
  lcpElement?: string;
  /** The worst first. */
  causes: string[];
  smallerCauses: number;
  /** How long the load waited for the trace's own sampler. */
  samplerDelay: number;
  insights: Insight[];
}

/** One that the page added. Its times are the trace's own, in microseconds. */
export interface Track {
  name: string;
  group?: string;
  entries: { name: string; ts: number; dur: number }[];
}

export interface Findings {
  duration: number;
  /** In the trace's own microseconds. */
  bounds: { min: number; max: number };
  tracks: Track[];
  periods: Period[];
  places: Place[];
}

export interface AnalysisJob {
  job: {
    /** The path of the trace's JSON. */
    source: string;
    /** Leave out what came before the first page load. */
    loadsOnly: boolean;
    /** Ask for the source map of each script. */
    sourceMaps?: boolean;
  };
  question: { mapUrl: string; scriptUrl: string };
  result: Findings;
}
