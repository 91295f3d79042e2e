import { Redactor } from '../../security/redactor.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { ignore } from '../../base/errors.ts';
import { Task } from '../../base/task.ts';
import { oneLine } from '../../base/text.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { isLoopback } from '../../launch/connect.ts';
import { Pages, type PageLoad } from '../shared/pages.ts';
import { withinInlineScript } from './map-address.ts';
import type { Mapping, Original } from './mapping.ts';
import { ProjectPaths, scriptName } from './paths.ts';
import type { RawPosition, SourcePosition, Stack } from './position.ts';
import { SourceLoader, type Script } from './loader.ts';

/** Or half of the command's time. A map that takes longer goes on loading, for the next reply. */
const LOAD_WAIT_MS = 5000;
const LOAD_TIMEOUT_MS = 15_000;
const MAX_FILES = 40;
const MAX_CODE_LENGTH = 140;
const SECRET_REACH = 2000;
/** The quotes and signs between a key and its value. */
const KEY_GAP = 16;
/** Turbopack names a chunk after the folder that all its modules are in. */
const LIBRARY =
  /(^|\/)(node_modules|bower_components|vendor)\/|\.min\.js|\/@(vite\/|react-refresh)|\/(node_modules_|turbopack-)[^/]*\.js/;
/** A script that bundles libraries with the app may have any name, but not these. */
export const ONLY_LIBRARIES = /\/node_modules[/_]|\/@(vite\/|react-refresh)/;
/** React stands in for each of the server's frames with an empty script that has the map of the server's file. */
const SERVER_FRAME = /^(about|rsc):\/\/React\//;
const MAX_REST_LINES = 300;

export const isLibrary = (path: string): boolean => LIBRARY.test(path);

/** Where a position was seen. A URL may hold other code after a reload, so an earlier page is named. */
export interface PositionOrigin {
  tab?: Tab;
  page?: PageLoad;
  /** By `performance.now()`. */
  at?: number;
  /** A library's position is wanted only to be passed over, which is not worth reading its map. */
  skipsLibraries?: boolean;
}

interface SourceFile {
  lines: string[];
  hasInlineMaps?: boolean;
  mapUrl?: string;
  mapping?: Mapping;
  /** The lines that `mapping` is for, where the server has built the script again. */
  rebuilt?: { lines: string[]; moveLine: (line: number) => number | undefined };
  /** The lines of its sources, by URL. */
  sources: Map<string, Promise<string[]>>;
}

/** Turns the browser's positions into the author's. A missing or broken map leaves the browser's. */
export class SourceMaps {
  readonly #files = new Map<string, { text: Promise<SourceFile>; mapped: Promise<unknown> }>();
  readonly #loader: SourceLoader;
  readonly #sources = new WeakMap<SourcePosition, string[]>();
  #project?: { cwd: string; paths: ProjectPaths };

  constructor(private readonly host: FeatureHost) {
    this.#loader = new SourceLoader(host);
  }

  async resolve(position: RawPosition, seenIn: PositionOrigin, task: Task): Promise<SourcePosition> {
    const { url, lineNumber, columnNumber, functionName } = position;
    const tab = seenIn.page?.tab ?? seenIn.tab ?? this.host.browser.selected;
    const page = seenIn.page ?? (tab && this.host.use(Pages).of(tab));
    const raw: SourcePosition = {
      file: scriptName(url, page?.url),
      line: lineNumber + 1,
      column: columnNumber + 1,
      functionName: functionName || undefined,
      mapped: false,
      thirdParty: isLibrary(url),
    };
    if (!(url || position.mapUrl) || !page || lineNumber < 0) return raw;
    if (seenIn.skipsLibraries && ONLY_LIBRARIES.test(url)) return raw;
    let best = raw;
    const refine = async (): Promise<void> => {
      const { lines: generated, hasInlineMaps, mapUrl } = await this.#file(position, page, seenIn.at).text;
      const isServer = SERVER_FRAME.test(url);
      if (!isServer) best = { ...raw, code: excerpt(generated[lineNumber], columnNumber) };
      const inScript = hasInlineMaps ? withinInlineScript(generated, position) : undefined;
      const wanted = isServer
        ? { ...position, url: url.replace(/\?\d+$/, ''), mapUrl }
        : (inScript?.position ?? position);
      const { text, mapped } = this.#file(wanted, page, seenIn.at);
      const [file] = await Promise.all([text, mapped]);
      // A hot update builds a whole chunk again, in which most lines only move.
      const at = {
        ...wanted,
        lineNumber: file.rebuilt ? (file.rebuilt.moveLine(lineNumber) ?? -1) : wanted.lineNumber,
      };
      if (file.rebuilt && file.rebuilt.lines[at.lineNumber] !== generated[lineNumber]) return;
      const original = file.mapping?.original(at.isFunction ? file.mapping.firstMapped(at) : at);
      if (!file.mapping || !original || (!at.mapUrl && !file.mapping.fitsScript(at, file.rebuilt?.lines ?? generated)))
        return;
      const { source, line, column, ignored } = original;
      best = { ...raw, ...this.fileOf(source, file.mapping.url, ignored), line, column, mapped: true };
      const lines = await this.#sourceLines(file, original, page);
      // A source that is not in the map comes from the server, and may have been edited since the build.
      if (original.content === undefined && !file.mapping.fitsSource(at, lines)) return;
      const lineAt = (place: Original): string => (place.source === source && lines[place.line - 1]) || '';
      best.code = excerpt(lines[line - 1], column - 1);
      this.#sources.set(best, lines);
      best.functionName =
        file.mapping.functionName(at, inScript?.line ?? generated[lineNumber] ?? '', lineAt) ?? raw.functionName;
    };
    await task.within(Math.min(LOAD_WAIT_MS, task.remaining / 2), refine().catch(ignore));
    return best;
  }

  /** The source from the line of a position on, if that came through a map. */
  sourceFrom(position: SourcePosition): string {
    return (
      this.#sources
        .get(position)
        ?.slice(position.line - 1, position.line + MAX_REST_LINES)
        .join('\n') ?? ''
    );
  }

  /** What a source of the map at `mapUrl` is called, and whether it is a library's. */
  fileOf(source: string, mapUrl: string, ignored: boolean): Pick<SourcePosition, 'file' | 'thirdParty'> {
    const file = this.project.of(source, mapUrl);
    return { file, thirdParty: ignored || [source, file, URL.parse(source, mapUrl)?.href ?? ''].some(isLibrary) };
  }

  /**
   * The same place in the project's file after the page's hot updates. Nothing if an edit has removed it. A map may
   * name any file, so the text on disk is shown only for a page that this machine serves.
   */
  async afterEdits(position: SourcePosition, tab: Tab): Promise<SourcePosition | undefined> {
    const { updates, url } = this.host.use(Pages).of(tab);
    const before = updates && this.#sources.get(position);
    const text = before && (await this.project.read(position.file));
    const after = linesOf(text);
    if (!before || text === undefined || Bun.deepEquals(before, after)) return position;
    const line = (await import('./moved-lines.ts')).lineMover(before, after)(position.line - 1);
    if (line === undefined) return undefined;
    const mayShow = isLoopback(new URL(url)) || after[line] === before[position.line - 1];
    return { ...position, line: line + 1, code: mayShow ? excerpt(after[line], position.column - 1) : undefined };
  }

  get project(): ProjectPaths {
    const { cwd, env } = this.host;
    if (this.#project?.cwd !== cwd) this.#project = { cwd, paths: new ProjectPaths({ cwd, env }) };
    return this.#project.paths;
  }

  /** The innermost frame that is the page's own code, or else the innermost. */
  async origin(stack: Stack, seenIn: PositionOrigin, task: Task): Promise<SourcePosition | undefined> {
    const frames = stack.filter(({ url }) => url !== '');
    const search = { tab: seenIn.tab, page: seenIn.page, at: seenIn.at, skipsLibraries: true };
    const positions = frames.slice(0, 1).map((frame) => this.resolve(frame, search, task));
    if ((await positions[0])?.thirdParty)
      positions.push(...frames.slice(1).map((at) => this.resolve(at, search, task)));
    const own = (await Promise.all(positions)).find(({ thirdParty }) => !thirdParty);
    return own ?? (frames[0] && this.resolve(frames[0], seenIn, task));
  }

  #file({ url, mapUrl }: RawPosition, page: PageLoad, seenAt = Infinity) {
    const version = ONLY_LIBRARIES.test(url) ? -1 : (page.updates?.findLastIndex((at) => at < seenAt) ?? -1);
    const key = `${page.tab.id} ${page.number} ${version} ${url} ${mapUrl && Bun.hash(mapUrl)}`;
    const file = this.#files.get(key) ?? this.#load(url || page.url, mapUrl, page);
    this.#files.delete(key);
    this.#files.set(key, file);
    if (this.#files.size > MAX_FILES) this.#files.delete(this.#files.keys().next().value as string);
    return file;
  }

  #load(url: string, knownMap: string | undefined, page: PageLoad) {
    const script = withinLoadWait<Script | undefined>(async (task) =>
      knownMap ? { text: '', mapUrl: knownMap } : this.#loader.script(url, page, task),
    );
    const text = script.then((found): SourceFile => ({
      lines: linesOf(found?.text),
      hasInlineMaps: found?.hasInlineMaps,
      mapUrl: found?.mapUrl,
      sources: new Map(),
    }));
    const mapped = withinLoadWait(async (task) => {
      const mapUrl = (await script)?.mapUrl;
      if (!mapUrl || (!knownMap && SERVER_FRAME.test(url))) return;
      const [json, rebuilt, { Mapping }] = await Promise.all([
        this.#loader.fetch(mapUrl, url, page, task),
        mapUrl.startsWith('data:') ? undefined : this.#loader.rebuilt(url, page, task),
        import('./mapping.ts'),
      ]);
      if (!json) return;
      const mapping = new Mapping(json, mapUrl.startsWith('data:') ? url : mapUrl);
      const file = await text;
      if (rebuilt !== undefined) {
        const lines = linesOf(rebuilt);
        file.rebuilt = { lines, moveLine: (await import('./moved-lines.ts')).lineMover(file.lines, lines) };
      }
      file.mapping = mapping;
    });
    return { text, mapped };
  }

  #sourceLines(file: SourceFile, { url, content }: Original, page: PageLoad): Promise<string[]> {
    return file.sources.getOrInsertComputed(url, async () => {
      if (content !== undefined || !/^https?:/.test(url)) return linesOf(content);
      const text = await withinLoadWait((task) => this.#loader.fetch(url, page.url, page, task));
      // Many servers answer an unknown path with their front page.
      return /^\s*<!doctype/i.test(text ?? '') ? [] : linesOf(text);
    });
  }
}

/** With a deadline of its own, since the result outlives the command that first asked. */
async function withinLoadWait<T>(load: (task: Task) => Promise<T>): Promise<T | undefined> {
  using task = new Task(LOAD_TIMEOUT_MS);
  return await task.race(load(task)).catch(ignore);
}

export function linesOf(text: string | undefined): string[] {
  return text?.split(/\r\n?|\n/) ?? [];
}

export function excerpt(line: string | undefined, at: number): string | undefined {
  if (!line?.trim()) return undefined;
  if (line.trim().length <= MAX_CODE_LENGTH) return oneLine(line);
  let start = Math.max(0, at - MAX_CODE_LENGTH / 2);
  // A secret that the cut would part from its key could not be known for one, so the excerpt starts after it.
  const from = Math.max(0, start - SECRET_REACH);
  for (const span of new Redactor().spans(line.slice(from, start + SECRET_REACH)))
    if (from + span.start - (span.key?.length ?? 0) - KEY_GAP < start) start = Math.max(start, from + span.end);
  const end = start + MAX_CODE_LENGTH;
  return `${start > 0 ? '…' : ''}${oneLine(line.slice(start, end)).toWellFormed()}${end < line.length ? '…' : ''}`;
}
