/** The scripts that the debugger knows, each with its text, its map and its scopes. They go by id, so old code keeps its own map. */
import { ignore, ignoring } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { DebuggerHold, ParsedScript } from '../../cdp/debugger.ts';
import { GONE } from '../../cdp/errors.ts';
import type { CdpSession } from '../../cdp/session.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { Child } from '../shared/child-process.ts';
import { Pages } from '../shared/pages.ts';
import { SourceLoader } from '../source-maps/loader.ts';
import { absolute } from '../source-maps/map-address.ts';
import { Mapping } from '../source-maps/mapping.ts';
import { scriptName } from '../source-maps/paths.ts';
import type { SourcePosition } from '../source-maps/position.ts';
import { excerpt, isLibrary, linesOf, ONLY_LIBRARIES, SourceMaps } from '../source-maps/source-maps.ts';
import type { ScopeAt, ScopeJob, ScopeQuery } from './scope-analysis.ts';

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*/u;

const MINIFIED_LINE_LENGTH = 300;
const DECLARED_HERE = /^(?:export\s+)?(?:default\s+)?(?:async\s+)?function[\s*]+([\w$]+)/;
const ASSIGNED_BEFORE = /\b(?:const|let|var)\s+([\w$]+)\s*=\s*$/;

/** As the protocol has it: counted from 0, and in an inline script from the start of the page. */
export interface Location {
  lineNumber: number;
  columnNumber?: number;
}

export interface CodePlace extends Location {
  scriptId: string;
  url: string;
  columnNumber: number;
}

/** A file as its author knows it. A script without a map is its own. */
export interface Source {
  file: string;
  thirdParty: boolean;
  /** As the map spells it. */
  spelled?: string;
  content?: string;
}

export class ScriptFiles {
  readonly #files = new WeakMap<ParsedScript, Promise<ScriptFile | undefined>>();

  constructor(
    private readonly host: FeatureHost,
    private readonly tab: Tab,
    readonly cdp: CdpSession,
    private readonly hold: DebuggerHold,
  ) {}

  /** Nothing for a script that has gone. */
  load(script: ParsedScript, task: Task): Promise<ScriptFile | undefined> {
    return this.#files.getOrInsertComputed(script, () =>
      this.#read(script, task).catch((error: unknown) => {
        this.#files.delete(script);
        return ignoring('protocol', ...GONE)(error);
      }),
    );
  }

  /** Nothing also for a script that is a library's by its address, whose map would be loaded in vain. */
  async ofApp(scriptId: string, task: Task): Promise<ScriptFile | undefined> {
    const script = this.hold.scripts.get(scriptId);
    return script && mayBeApp(script) ? this.load(script, task) : undefined;
  }

  async #read(script: ParsedScript, task: Task): Promise<ScriptFile> {
    const { scriptId, url } = script;
    const page = this.host.use(Pages).of(this.tab);
    const base = URL.canParse(url) ? url : page.url;
    const mapUrl = absolute(script.sourceMapURL, base);
    const loader = new SourceLoader(this.host);
    const loadMap = async (): Promise<Mapping | undefined> => {
      if (!mapUrl) return undefined;
      const isInline = mapUrl.startsWith('data:');
      const [json, isRebuilt] = await Promise.all([
        loader.fetch(mapUrl, url, page, task),
        !isInline && loader.rebuilt(url, page, task),
      ]);
      return json && !isRebuilt ? new Mapping(json, isInline ? base : mapUrl) : undefined;
    };
    const [{ scriptSource }, mapping] = await Promise.all([
      this.cdp.send('Debugger.getScriptSource', { scriptId }, task),
      loadMap().catch(ignore),
    ]);
    task.signal.throwIfAborted();
    const maps = this.host.use(SourceMaps);
    const sources = mapping?.sources.map(({ source, content, ignored }) => ({
      ...maps.fileOf(source, mapping.url, ignored),
      spelled: source,
      content,
    }));
    const own = { file: scriptName(url, page.url), thirdParty: isLibrary(url), content: scriptSource };
    return new ScriptFile(script, scriptSource, sources ?? [own], mapping);
  }
}

/** A bundle's name says nothing of what is in it, but a path through `node_modules` does. */
export const mayBeApp = ({ url, sourceMapURL, executionContextAuxData }: ParsedScript): boolean =>
  (executionContextAuxData as { isDefault?: boolean } | undefined)?.isDefault !== false &&
  !(sourceMapURL ? ONLY_LIBRARIES.test(url) : isLibrary(url));

export class ScriptFile {
  readonly #lineStarts = [0];
  readonly #lines = new Map<Source, string[]>();
  #asking?: { queries: ScopeQuery[]; answers: Promise<ScopeAt[]> };

  constructor(
    readonly script: ParsedScript,
    readonly text: string,
    readonly sources: Source[],
    private readonly mapping?: Mapping,
  ) {
    for (const end of text.matchAll(/\r\n?|[\n\u2028\u2029]/g)) this.#lineStarts.push(end.index + end[0].length);
  }

  get isMinified(): boolean {
    return this.text.replace(/\n\/\/# .*/g, '').length / this.#lineStarts.length > MINIFIED_LINE_LENGTH;
  }

  offsetOf({ lineNumber, columnNumber = 0 }: Location): number {
    const line = lineNumber - this.script.startLine;
    return (this.#lineStarts[line] ?? this.text.length) + columnNumber - (line === 0 ? this.script.startColumn : 0);
  }

  locationOf(offset: number): { scriptId: string; lineNumber: number; columnNumber: number } {
    const { scriptId, startLine, startColumn } = this.script;
    const { lineNumber, columnNumber } = this.#within(offset);
    return {
      scriptId,
      lineNumber: lineNumber + startLine,
      columnNumber: columnNumber + (lineNumber ? 0 : startColumn),
    };
  }

  /** Nothing for code that a tool added. */
  position(offset: number): SourcePosition | undefined {
    const at = this.original(offset);
    if (!at) return undefined;
    const { source, line, column } = at;
    const { file, thirdParty } = source;
    const code = excerpt(this.lineOf(source, line), column - 1);
    return { file, line, column, code, mapped: this.mapping !== undefined, thirdParty };
  }

  /** For the start of a function, which a compiler may have put there. */
  firstMapped(offset: number): number {
    const within = this.#within(offset);
    return offset - within.columnNumber + (this.mapping?.firstMapped({ url: '', ...within }) ?? within).columnNumber;
  }

  lineOf(source: Source, line: number): string | undefined {
    return this.#linesOf(source)[line - 1 - this.#linesBefore];
  }

  lastLineOf(source: Source): number {
    return source.content === undefined ? Infinity : this.#linesOf(source).length + this.#linesBefore;
  }

  #linesOf(source: Source): string[] {
    return this.#lines.getOrInsertComputed(source, () => linesOf(source.content));
  }

  /** A script in a page's markup counts its lines as the page does. */
  get #linesBefore(): number {
    return this.mapping ? 0 : this.script.startLine;
  }

  /** The stretches of the script that come from these lines of a source. */
  rangesOf(source: Source, first: number, last: number): [start: number, end: number][] {
    const at = (line: number, column = 0): number =>
      Math.min((this.#lineStarts[line] ?? Infinity) + column, this.text.length);
    const { startLine } = this.script;
    if (!this.mapping) {
      const [start, end] = [at(Math.max(0, first - 1 - startLine)), at(Math.max(0, last - startLine))];
      return start < end ? [[start, end]] : [];
    }
    return this.mapping
      .generatedRanges(source.spelled ?? '', first, last)
      .map(({ line, start, end }) => [at(line, start), end === undefined ? at(line + 1) : at(line, end)]);
  }

  /** The author's name for the identifier at `offset`. Nothing for one that a tool made up. */
  sourceName(offset: number): string | undefined {
    const generated = IDENTIFIER.exec(this.text.slice(offset, offset + 200))?.[0];
    if (!this.mapping) return generated;
    const at = this.original(offset);
    if (!at) return undefined;
    const within = this.#within(offset);
    const { column = 0, name } = this.mapping.tokenAt(within);
    const lead = this.text.slice(offset - (within.columnNumber - column), offset);
    // A minifier writes `{ order }` as `{ order: e }`, which is one token to the map.
    const isExact = lead === '' || (name !== undefined && lead.trimEnd() === `${name}:`);
    const line = this.lineOf(at.source, at.line);
    if (isExact && name) return name;
    // A map that has only lines, or only statements, is of code whose names were left alone.
    const written = isExact ? IDENTIFIER.exec(line?.slice(at.column - 1) ?? '')?.[0] : undefined;
    return (
      written ??
      (line === undefined || line.split(/[^\p{ID_Continue}$]/u).includes(generated ?? '') ? generated : undefined)
    );
  }

  /** The questions that are asked together share one parse. */
  async scopeAt(query: ScopeQuery, task: Task): Promise<ScopeAt> {
    const ask = async (queries: ScopeQuery[]): Promise<ScopeAt[]> => {
      using child = new Child<ScopeJob>(`${import.meta.dir}/scope-analysis.ts`, task);
      await Bun.sleep(0);
      this.#asking = undefined;
      return await child.run({ text: this.text, isModule: this.script.isModule ?? false, queries });
    };
    const queries = this.#asking?.queries ?? [];
    const index = queries.push(query) - 1;
    const { answers } = (this.#asking ??= { queries, answers: ask(queries) });
    return (await answers)[index] as ScopeAt;
  }

  /** The author's name for the function. A minifier drops that of one which it has put where it is used. */
  functionName({ nameAt, start }: Pick<ScopeAt, 'nameAt' | 'start'>): string | undefined {
    if (nameAt !== undefined) return this.sourceName(nameAt);
    const at = this.original(this.firstMapped(start));
    const line = (at && start > 0 && this.lineOf(at.source, at.line)) || '';
    const column = (at?.column ?? 1) - 1;
    return (DECLARED_HERE.exec(line.slice(column)) ?? ASSIGNED_BEFORE.exec(line.slice(0, column).slice(-200)))?.[1];
  }

  #within(offset: number): { lineNumber: number; columnNumber: number } {
    let [low, high] = [0, this.#lineStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#lineStarts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { lineNumber: low, columnNumber: offset - (this.#lineStarts[low] as number) };
  }

  original(offset: number): { source: Source; line: number; column: number } | undefined {
    const within = this.#within(offset);
    if (!this.mapping)
      return {
        source: this.sources[0] as Source,
        line: within.lineNumber + this.script.startLine + 1,
        column: within.columnNumber + 1,
      };
    const original = this.mapping.original({ url: '', ...within });
    const source = original && this.sources.find(({ spelled }) => spelled === original.source);
    return source && { source, line: original.line, column: original.column };
  }
}
