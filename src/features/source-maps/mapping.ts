/** Reads one source map. Loaded only once there is a position to look up. */
import {
  AnyMap,
  decodedMappings,
  isIgnored,
  originalPositionFor,
  sourceContentFor,
  traceSegment,
} from '@jridgewell/trace-mapping';
import type { RawPosition } from './position.ts';

export interface Original {
  /** As the map spells it. */
  source: string;
  /** Where the source can be fetched. */
  url: string;
  line: number;
  column: number;
  content?: string;
  ignored: boolean;
}

/** How far back in minified code a function's name is looked for. */
const MAX_LOOK_BACK = 20_000;
const MAX_LOOK_AHEAD = 80;
/** How many segments on each side of a position are compared with the text. */
const COMPARED = 30;

type Place = [line: number, column: number];

function refuseCorrupt(key: string, value: unknown): unknown {
  // The library reads any letter as some number.
  if (key === 'mappings' && typeof value === 'string' && /[^A-Za-z\d+/,;]/.test(value))
    throw new SyntaxError('the mappings are corrupt');
  return value;
}

/** A map's places are where tokens start. In other text than its own, many fall inside a word or past a line's end. */
function fits(places: Place[], lines: string[]): boolean {
  const taken = new Set(places.map(String));
  const astray = places.filter(([line, column]) => {
    const text = lines[line];
    if (text === undefined || column > text.length + 1) return true;
    // Some tools map every character.
    return column > 0 && /^\w\w$/.test(text.slice(column - 1, column + 1)) && !taken.has(String([line, column - 1]));
  });
  return astray.length <= places.length / 5;
}

export class Mapping {
  readonly #map;

  /** Throws for what is not a source map. Indexed maps are flattened. */
  constructor(
    json: string,
    /** What its sources are relative to. */
    readonly url: string,
  ) {
    // The format allows a first line that keeps the file from running as a script.
    this.#map = AnyMap(JSON.parse(json.replace(/^\)\]\}.*/, ''), refuseCorrupt));
    traceSegment(this.#map, 0, 0);
  }

  original({ lineNumber, columnNumber }: RawPosition): Original | undefined {
    const { source, line, column } = originalPositionFor(this.#map, { line: lineNumber + 1, column: columnNumber });
    if (!source) return undefined;
    const content = sourceContentFor(this.#map, source) ?? undefined;
    const url = URL.parse(source, this.url)?.href ?? source;
    return { source, url, line, column: column + 1, content, ignored: isIgnored(this.#map, source) };
  }

  /** The position itself, or the first one soon after it that has a source. A compiler's wrapper has none. */
  firstMapped(position: RawPosition): RawPosition {
    const { lineNumber, columnNumber } = position;
    if (this.original(position)) return position;
    const next = this.#around(position).find(
      ({ line, segment }) => segment.length > 1 && line === lineNumber && segment[0] > columnNumber,
    );
    const isNear = next && next.segment[0] - columnNumber <= MAX_LOOK_AHEAD;
    return isNear ? { ...position, columnNumber: next.segment[0] } : position;
  }

  get sources(): Pick<Original, 'source' | 'content' | 'ignored'>[] {
    const { resolvedSources, sourcesContent, ignoreList } = this.#map;
    return resolvedSources.map((source, index) => ({
      source,
      content: sourcesContent?.[index] ?? undefined,
      ignored: ignoreList?.includes(index) ?? false,
    }));
  }

  /** The column at which the token around a place starts, and its name if the map has one. */
  tokenAt({ lineNumber, columnNumber }: Omit<RawPosition, 'url'>): { column?: number; name?: string } {
    const segment = traceSegment(this.#map, lineNumber, columnNumber);
    return { column: segment?.[0], name: segment?.length === 5 ? this.#map.names[segment[4]] : undefined };
  }

  /** The stretches of generated lines that come from these lines of a source. One with no `end` goes to its line's. */
  generatedRanges(source: string, first: number, last: number): { line: number; start: number; end?: number }[] {
    const { resolvedSources } = this.#map;
    const ranges: { line: number; start: number; end?: number }[] = [];
    for (const [line, segments] of decodedMappings(this.#map).entries())
      for (const [index, [start, from = -1, sourceLine = -1]] of segments.entries()) {
        if (sourceLine + 1 < first || sourceLine + 1 > last || resolvedSources[from] !== source) continue;
        const [previous, end] = [ranges.at(-1), segments[index + 1]?.[0]];
        if (previous?.line === line && previous.end === start) previous.end = end;
        else ranges.push({ line, start, end });
      }
    return ranges;
  }

  /** Whether the map was made for this script, as far as the code around `position` shows. */
  fitsScript(position: RawPosition, lines: string[]): boolean {
    return fits(
      this.#around(position).map(({ line, segment }) => [line, segment[0]]),
      lines,
    );
  }

  /** The same for the source that `position` comes from. */
  fitsSource(position: RawPosition, lines: string[]): boolean {
    const source = traceSegment(this.#map, position.lineNumber, position.columnNumber)?.[1];
    const places = this.#around(position).flatMap(({ segment }): Place[] =>
      segment.length > 1 && segment[1] === source ? [[segment[2] ?? 0, segment[3] ?? 0]] : [],
    );
    return fits(places, lines);
  }

  #around({ lineNumber, columnNumber }: RawPosition) {
    const first = Math.max(0, lineNumber - COMPARED);
    const all = decodedMappings(this.#map)
      .slice(first, lineNumber + COMPARED)
      .flatMap((segments, index) => {
        const line = first + index;
        const split =
          line === lineNumber
            ? segments.findLastIndex(([column]) => column <= columnNumber)
            : line < lineNumber
              ? segments.length
              : 0;
        return segments.slice(Math.max(0, split - COMPARED), split + COMPARED).map((segment) => ({ line, segment }));
      });
    const at = all.findLastIndex(({ line, segment }) => line === lineNumber && segment[0] <= columnNumber);
    return all.slice(Math.max(0, at - COMPARED), at + COMPARED);
  }

  /** The name that the author gave to the function around `position`: the one that stands where it is declared. */
  functionName(position: RawPosition, generatedLine: string, contentOf: (at: Original) => string): string | undefined {
    const { functionName = '', lineNumber, columnNumber } = position;
    const name = functionName.split(/[. ]/).at(-1) ?? '';
    if (!/^[\w$]+$/.test(name)) return undefined;
    const escaped = name.replaceAll('$', '\\$');
    const declaration = new RegExp(
      `(?<=function[\\s*]+|class\\s+)${escaped}(?![\\w$])|(?<![\\w$.])${escaped}(?=\\s*=\\s*(async\\s*)?(function\\b|(\\([^()]*\\)|[\\w$]+)\\s*=>))`,
      'g',
    );
    const from = Math.max(0, columnNumber - MAX_LOOK_BACK);
    const match = [...generatedLine.slice(from, columnNumber).matchAll(declaration)].at(-1);
    if (!match) return undefined;
    const column = from + match.index;
    const segment = traceSegment(this.#map, lineNumber, column);
    const at = this.original({ ...position, columnNumber: column });
    if (!at || segment?.[0] !== column) return undefined;
    if (segment.length === 5) return this.#map.names[segment[4]];
    return /^[\w$]+/.exec(contentOf(at).slice(at.column - 1))?.[0];
  }
}
