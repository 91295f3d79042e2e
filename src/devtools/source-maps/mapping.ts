/** Reads one source map. Loaded only once there is a position to look up. */
import { AnyMap, isIgnored, originalPositionFor, sourceContentFor, traceSegment } from '@jridgewell/trace-mapping';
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
const REACH = 20_000;

export class Mapping {
  readonly #map;

  /** Throws for what is not a source map. Indexed maps are flattened. */
  constructor(
    json: string,
    private readonly url: string,
  ) {
    // The format allows a first line that keeps the file from running as a script.
    this.#map = AnyMap(json.replace(/^\)\]\}.*/, ''));
    traceSegment(this.#map, 0, 0);
  }

  original({ lineNumber, columnNumber }: RawPosition): Original | undefined {
    const { source, line, column } = originalPositionFor(this.#map, { line: lineNumber + 1, column: columnNumber });
    if (!source) return undefined;
    const content = sourceContentFor(this.#map, source) ?? undefined;
    const url = URL.parse(source, this.url)?.href ?? source;
    return { source, url, line, column: column + 1, content, ignored: isIgnored(this.#map, source) };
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
    const from = Math.max(0, columnNumber - REACH);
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
