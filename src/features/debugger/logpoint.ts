/** One place, and the hits that no reply has told of yet. */
import { Signal } from '../../base/signal.ts';
import type { PagehandError } from '../../base/errors.ts';
import type { SourcePosition } from '../source-maps/position.ts';
import type { Reading, Values } from './locals.ts';
import type { Place } from './place.ts';
import type { DebugTarget } from './tab-debugger.ts';

/** Each hit costs the page a fraction of a millisecond, which a hot loop would multiply without end. */
export const MAX_HITS = 5000;
/** So many of the first, and as many of the last. */
const MAX_KEPT = 50;
const MAX_ANSWER_LENGTH = 200_000;

/** Where a place is in one version of one script. */
export interface Site {
  id: number;
  point: Logpoint;
  target: DebugTarget;
  scriptHash: string;
  lineNumber: number;
  columnNumber: number;
  position: SourcePosition;
  reading: Reading;
}

export interface Hit extends Values {
  /** Counted from 1. */
  number: number;
  /** How often it came with the same values, one after the other. */
  times: number;
  column: number;
  functionName?: string;
}

export interface Hits {
  at: string;
  code?: string;
  count: number;
  /** It was hit too often, and was taken out. */
  stopped?: true;
  hits: Hit[];
}

export class Logpoint {
  readonly hit = new Signal();
  /** Raised when new code has no statement at the place. */
  readonly lost = new Signal<PagehandError>();
  sites: Site[] = [];
  /** For each file that it names, the text that its lines count in: that of the latest script. */
  readonly versions = new Map<string, number | bigint>();
  /** The script of its file is named after it, as on a dev server, so no other needs to be read. */
  isInOwnScript = false;
  /** Why it has no site although its file is loaded. */
  fault?: PagehandError;
  count = 0;
  #runs: { site: Site; json: string; number: number; times: number }[] = [];

  constructor(readonly place: Place) {}

  get isOff(): boolean {
    return this.count >= MAX_HITS;
  }

  record(site: Site, answer: string): void {
    if (this.isOff) return;
    const json = answer.length > MAX_ANSWER_LENGTH ? '' : answer;
    const last = this.#runs.at(-1);
    this.count++;
    if (last?.site === site && last.json === json) last.times++;
    else if (this.#runs.push({ site, json, number: this.count, times: 1 }) > 2 * MAX_KEPT)
      this.#runs.splice(MAX_KEPT, 1);
    this.hit.emit();
  }

  take(): Hits {
    const { count, isOff, place } = this;
    const runs = this.#runs.splice(0);
    const position = (runs.at(-1)?.site ?? this.sites[0])?.position;
    this.count = 0;
    return {
      at: position ? `${position.file}:${position.line}` : place.label,
      code: position?.code,
      count,
      stopped: isOff || undefined,
      hits: runs.map(({ site, json, number, times }) => {
        const { column, functionName } = site.position;
        return { number, times, column, functionName, ...site.reading.parse(json) };
      }),
    };
  }
}
