/** Puts the trace engine's values into words. */
import type * as Trace from '@paulirish/trace_engine';
import { formatDuration } from '../../../base/duration.ts';
import { formatBytes, oneLine, truncate } from '../../../base/text.ts';
import type { RawPosition } from '../../source-maps/position.ts';
import { placeMark, type Place } from './findings.ts';

export type Request = Trace.Types.Events.SyntheticNetworkRequest;

/** The engine counts in microseconds. */
export const toMs = (micros: number): number => Math.round(micros / 1000);
export const micros = (time: number): string => formatDuration(time / 1000);
export const bytes = (count: number): string => formatBytes(Math.round(count));

/** Outside DevTools, the engine's messages are a template and its values. */
export function message(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  const { i18nId = '', values = {}, ...unit } = value as { i18nId?: string; values?: Record<string, unknown> };
  if ('__i18nBytes' in unit) return bytes(Number(unit.__i18nBytes));
  if ('__i18nMillis' in unit) return formatDuration(Number(unit.__i18nMillis));
  return i18nId.replace(/\{(\w+)\}/g, (_, name: string) => message(values[name]));
}

/** Names things for one period of a trace. */
export class InsightText {
  constructor(
    private readonly places: Place[],
    private readonly set: Trace.Insights.Types.InsightSet,
    /** The period's document was still there at the end, so its nodes can be looked up. */
    private readonly isLast: boolean,
  ) {}

  url(url: string | undefined): string {
    const { origin } = this.set.url;
    return truncate(oneLine(url?.startsWith(`${origin}/`) ? url.slice(origin.length) : (url ?? '(no address)')), 100);
  }

  request({ args }: Request): string {
    return this.url(args.data.url);
  }

  /** From the start of the period. */
  time(timestamp: number): string {
    return micros(timestamp - this.set.bounds.min);
  }

  code({ url, lineNumber, columnNumber, functionName }: RawPosition): string {
    return this.#mark({ kind: 'code', position: { url, lineNumber, columnNumber, functionName } });
  }

  node(node: number | undefined, name: string | undefined, frameId = this.set.frameId): string {
    const otherwise = truncate(oneLine(name ?? 'an element'), 60);
    return this.isLast && node ? this.#mark({ kind: 'node', node, frameId, otherwise }) : otherwise;
  }

  /** A clause, or nothing if no element fits. */
  shiftSource(node: number, distance: number, frameId: string): string {
    return this.isLast ? this.#mark({ kind: 'pusher', node, frameId, distance, otherwise: '' }) : '';
  }

  #mark(place: Place): string {
    return placeMark(this.places.push(place) - 1);
  }
}
