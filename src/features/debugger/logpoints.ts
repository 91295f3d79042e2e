/**
 * A tab's logpoints. Each is a breakpoint whose condition sends the values and is false: a pause would take fifty times
 * as long. They go by a script's hash, so they outlast a reload, and never land on another version of the code.
 */
import { basename } from 'node:path/posix';
import { distance } from 'fastest-levenshtein';
import { ignore, ignoring, PagehandError } from '../../base/errors.ts';
import { Task } from '../../base/task.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { ParsedScript } from '../../cdp/debugger.ts';
import { GONE } from '../../cdp/errors.ts';
import type { Protocol } from '../../cdp/session.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { readerSource } from './locals.ts';
import type { Logpoint, Site } from './logpoint.ts';
import { namesFile } from './place.ts';
import { mayBeApp, type ScriptFile, type Source } from './script-files.ts';
import { nearestStatements, statementsAt } from './statements.ts';
import { type DebugTarget, type Probe, TabDebugger } from './tab-debugger.ts';

const BIND_TIMEOUT_MS = 20_000;
const MAX_SUGGESTED = 3;

interface Armed {
  /** By place in a script. */
  breakpoints: Map<string, { condition: string; id?: string }>;
  /** Changes of the breakpoints, one after the other. */
  queue: Promise<unknown>;
  /** New scripts that are being read, by id. */
  binding: Map<string, Promise<unknown>>;
  undo(): void;
}

export class Logpoints implements Probe {
  readonly #points = new Set<Logpoint>();
  readonly #armed = new WeakMap<DebugTarget, Armed>();
  #debugger?: TabDebugger;
  /** Of the page's function that sends a hit. A page cannot count on it. */
  #name = '';
  #reader = '';
  #lastSite = 0;

  constructor(
    private readonly host: FeatureHost,
    private readonly tab: Tab,
  ) {}

  /** One whose file is not loaded has no sites, and gets them when that comes. */
  async add(points: Logpoint[], task: Task): Promise<void> {
    this.#reader = await readerSource();
    if (!this.#debugger) this.#name = `__pagehand${crypto.randomUUID().slice(0, 8)}`;
    const tabDebugger = (this.#debugger ??= new TabDebugger(this.host, this.tab, this));
    for (const point of points) this.#points.add(point);
    const targets = await tabDebugger.ready(task);
    task.waitingFor = "the page's source maps";
    for (const point of points) {
      const all = targets.flatMap((target) => [...target.hold.scripts.values()].map((script) => ({ target, script })));
      const named = all.filter(({ script }) => isNamedAfter(script, point));
      for (const scripts of [named, all.filter(({ script }) => mayBeApp(script))]) {
        if (point.versions.size > 0) break;
        const files = await Promise.all(
          scripts.map(async (each) => ({ ...each, file: await each.target.files.load(each.script, task) })),
        );
        files.sort((a, b) => Number(b.script.scriptId) - Number(a.script.scriptId));
        requireOneFile(
          point,
          files.flatMap(({ file }) => file?.sources ?? []),
        );
        for (const { target, file } of files) if (file) await this.#bind(point, target, file, false, task);
      }
      if (point.fault && point.sites.length === 0) throw point.fault;
    }
    await task.race(this.sync());
  }

  remove(points: Logpoint[]): void {
    for (const point of points) this.#points.delete(point);
    if (this.#points.size > 0) return void this.sync().catch(ignore);
    this.#debugger?.[Symbol.dispose]();
    this.#debugger = undefined;
  }

  /** For a place that no script has. */
  async missError({ place }: Logpoint, task: Task): Promise<PagehandError> {
    const files = await Promise.all(
      [...(this.#debugger?.targets ?? [])].flatMap(({ hold, files: own }) =>
        [...hold.scripts.keys()].map((id) => own.ofApp(id, task)),
      ),
    );
    const known = new Set(
      files.flatMap((file) => file?.sources ?? []).flatMap((each) => (each.thirdParty ? [] : each.file)),
    );
    const farness = (file: string): number =>
      3 * distance(basename(file), basename(place.file)) + distance(file, place.file);
    const nearest = [...known].sort((a, b) => farness(a) - farness(b)).slice(0, MAX_SUGGESTED);
    const rest = nearest.length > 0 ? `; the nearest are:\n  ${nearest.join('\n  ')}` : '';
    return new PagehandError(
      'no-script',
      `no script of the page comes from ${place.file}${rest}`,
      'name one of its files; a build needs its source maps',
    );
  }

  /** Brings the breakpoints in line with the sites. */
  sync(): Promise<unknown> {
    return Promise.all(
      [...(this.#debugger?.targets ?? [])].map((target) => {
        const armed = this.#armed.get(target) as Armed;
        const done = armed.queue.then(() => this.#syncTarget(target, armed)).catch(ignoring(...GONE));
        armed.queue = done.catch(ignore);
        return done;
      }),
    );
  }

  async #syncTarget(target: DebugTarget, { breakpoints }: Armed): Promise<void> {
    const { cdp } = target;
    const sites = [...this.#points]
      .flatMap((point) => (point.isOff ? [] : point.sites))
      .filter((site) => site.target === target);
    const wanted = Map.groupBy(
      sites,
      ({ scriptHash, lineNumber, columnNumber }) => `${scriptHash} ${lineNumber} ${columnNumber}`,
    );
    const conditionOf = (alike: Site[] = []): string =>
      `${alike.map(({ id, reading }) => `${this.#name}Hit(${id},${reading.getters})`).join()},false`;
    for (const [key, { condition, id = '' }] of breakpoints) {
      if (condition === conditionOf(wanted.get(key))) continue;
      breakpoints.delete(key);
      cdp.post('Debugger.removeBreakpoint', { breakpointId: id });
    }
    for (const [key, alike] of wanted) {
      if (breakpoints.has(key) || !this.#debugger?.targets.has(target)) continue;
      const { scriptHash, lineNumber, columnNumber } = alike[0] as Site;
      const params = { scriptHash, lineNumber, columnNumber, condition: conditionOf(alike) };
      const { breakpointId } = await cdp.request('Debugger.setBreakpointByUrl', params);
      if (this.#debugger?.targets.has(target)) breakpoints.set(key, { condition: params.condition, id: breakpointId });
      else cdp.post('Debugger.removeBreakpoint', { breakpointId });
    }
  }

  /** A script that `isNew` replaces the other versions of its file. Else they are the newer ones. */
  async #bind(point: Logpoint, target: DebugTarget, file: ScriptFile, isNew: boolean, task: Task): Promise<void> {
    const { place, versions } = point;
    const { hash: scriptHash, startLine } = file.script;
    const matches = file.sources.filter((source) => namesFile(place, source.file));
    const exact = matches.filter((source) => source.file === place.file);
    for (const source of exact.length > 0 ? exact : matches) {
      // The scripts in a page's markup are parts of one file.
      const isPart = source.spelled === undefined && startLine > 0;
      const [slot, version] = [
        isPart ? `${source.file} ${startLine}` : source.file,
        Bun.hash(source.content ?? file.text),
      ];
      if ((versions.get(slot) ?? version) !== version) {
        if (!isNew) continue;
        point.sites = [];
        versions.clear();
      }
      versions.set(slot, version);
      point.isInOwnScript = isNamedAfter(file.script, point);
      const isBound = (): boolean =>
        point.sites.some((site) => site.target === target && site.scriptHash === scriptHash);
      if (isBound()) continue;
      const statements = await statementsAt(target.cdp, file, source, place, task);
      if (versions.get(slot) !== version || isBound()) continue;
      for (const { offset, functionName, reading } of statements) {
        const position = { ...(file.position(offset) as Site['position']), functionName };
        point.sites.push({
          ...file.locationOf(offset),
          id: ++this.#lastSite,
          point,
          target,
          scriptHash,
          position,
          reading,
        });
      }
      if (point.sites.length > 0) continue;
      const near = await nearestStatements(target.cdp, file, source, place.line, task);
      const lines = near
        .flatMap((offset) => file.position(offset) ?? [])
        .map((at) => `\n  ${at.file}:${at.line} │ ${at.code ?? ''}`);
      const cause = `no statement starts at ${source.file}:${place.line}${lines.length > 0 ? `; the nearest are:${lines.join('')}` : ''}`;
      if (lines.length > 0 || !point.fault || isNew)
        point.fault = new PagehandError(
          'no-statement',
          cause,
          `name a line that has one${file.isMinified ? '; a minifier merges and removes statements' : ''}`,
        );
      if (isNew && !isPart) point.lost.emit(point.fault);
    }
  }

  onScript(target: DebugTarget, script: ParsedScript): void {
    const points = [...this.#points].filter(
      (point) => isNamedAfter(script, point) || (!point.isInOwnScript && mayBeApp(script) && script.sourceMapURL),
    );
    if (points.length === 0) return;
    const bind = async (): Promise<void> => {
      using task = new Task(BIND_TIMEOUT_MS);
      const file = await target.files.load(script, task);
      if (file) await Promise.all(points.map((point) => this.#bind(point, target, file, true, task)));
      await this.sync();
    };
    const { binding } = this.#armed.get(target) as Armed;
    // An action that has loaded the script waits, so that the next one finds the logpoint there.
    const end = this.host.browser.activity.begin(this.tab, () => 'a logpoint to be set');
    binding.set(
      script.scriptId,
      bind()
        .catch(ignore)
        .finally(() => (binding.delete(script.scriptId), end())),
    );
  }

  /** A new script waits for its logpoints, since it may run them at once. */
  onPause(target: DebugTarget, { reason, data }: Protocol.Debugger.PausedEvent): unknown {
    return (
      reason === 'instrumentation' && this.#armed.get(target)?.binding.get((data as { scriptId: string }).scriptId)
    );
  }

  arm(target: DebugTarget): void {
    const { cdp } = target;
    const name = this.#name;
    const stopListening = cdp.on('Runtime.bindingCalled', (call) => call.name === name && this.#record(call.payload));
    cdp.post('Runtime.addBinding', { name });
    const send = `(id, getters) => ${name}(id + ' ' + (${this.#reader})(getters))`;
    const source = `Object.defineProperty(globalThis, '${name}Hit', { configurable: true, value: ${send} })`;
    const script = cdp.request('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }).catch(ignore);
    const instrumentation = 'beforeScriptWithSourceMapExecution';
    const stop = cdp.request('Debugger.setInstrumentationBreakpoint', { instrumentation }).catch(ignore);
    const undo = (): void => {
      stopListening();
      cdp.post('Runtime.removeBinding', { name });
      void script.then((added) => added && cdp.post('Page.removeScriptToEvaluateOnNewDocument', added));
      void stop.then((added) => added && cdp.post('Debugger.removeBreakpoint', added));
      for (const { cdp: own, context } of this.tab.frames.all) {
        const expression = `delete globalThis.${name}, delete globalThis.${name}Hit`;
        if (own === cdp && context) cdp.post('Runtime.evaluate', { expression, uniqueContextId: context.uniqueId });
      }
    };
    this.#armed.set(target, { breakpoints: new Map(), queue: Promise.resolve(), binding: new Map(), undo });
  }

  disarm(target: DebugTarget): void {
    const { breakpoints, undo } = this.#armed.get(target) as Armed;
    for (const { id = '' } of breakpoints.values()) target.cdp.post('Debugger.removeBreakpoint', { breakpointId: id });
    breakpoints.clear();
    undo();
  }

  #record(payload: string): void {
    const id = parseInt(payload);
    const site = this.#points
      .values()
      .flatMap(({ sites }) => sites)
      .find((each) => each.id === id);
    if (!site || site.point.isOff) return;
    site.point.record(site, payload.slice(payload.indexOf(' ') + 1));
    if (site.point.isOff) this.sync().catch(ignore);
  }
}

function isNamedAfter({ url }: ParsedScript, { place }: Logpoint): boolean {
  const path = url.replace(/[?#].*/s, '');
  return [basename(place.file), encodeURIComponent(basename(place.file))].some((name) => path.endsWith(`/${name}`));
}

/** `sources` come newest first. The same text under two addresses is one file. */
function requireOneFile({ place }: Logpoint, sources: Source[]): void {
  const texts = new Map<string, string>();
  for (const { file, content } of sources)
    if (namesFile(place, file)) texts.getOrInsert(file.replace(/\?.*/s, ''), content ?? file);
  const files = [...texts.keys()];
  if (new Set(texts.values()).size > 1 && !files.includes(place.file))
    throw new PagehandError(
      'ambiguous',
      `${files.length} files match ${place.file}:\n  ${files.slice(0, 10).join('\n  ')}`,
      'give more of the path',
    );
}
