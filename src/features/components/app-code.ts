/** Runs our readers in a document's own world, and finds the source of the functions that they point to. */
import { PagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { holdDebugger, type DebuggerHold } from '../../cdp/debugger.ts';
import type { Method, Params, Protocol, Result } from '../../cdp/session.ts';
import type { Definition, Handle, Written } from '../../protocol/features/component-api.ts';
import type { FeatureHost } from '../../session/feature.ts';

import { parseStack, placeText, type RawPosition, type SourcePosition } from '../source-maps/position.ts';
import { isLibrary, SourceMaps } from '../source-maps/source-maps.ts';

type Remote = Protocol.Runtime.RemoteObject;
type Location = Protocol.Debugger.Location;

/** A component as its author knows it. */
export interface Defined {
  name: string;
  /** `src/Cart.tsx:12` */
  source?: string;
  isLibrary: boolean;
  /** The source's name for a state that the page knows only as `#1`. */
  stateName(key: string): string;
}

const DECLARATION = /\b(?:function\s+|class\s+|(?:const|let|var)\s+)([A-Z][\w$]*)/;
const STATE_VARIABLE = /(?:\[\s*([\w$]+)[^\]=;]*\]\s*=\s*)?(?:React\.)?\buse(?:State|Reducer)\s*[<(]/g;

/** The addresses of a document's scripts, by id. Listing them takes the debugger, so they are kept. */
const scriptUrls = new WeakMap<PageDocument, Map<string, string>>();
let lastGroup = 0;

export class AppCode implements Disposable {
  readonly #objectGroup = `pagehand-components-${++lastGroup}`;

  readonly #maps: SourceMaps;
  #objects: Remote[] = [];
  #debugger?: DebuggerHold;

  constructor(
    host: FeatureHost,
    private readonly document: PageDocument,
    private readonly task: Task,
  ) {
    this.#maps = host.use(SourceMaps);
  }

  /** The element with this id, as the page's own world knows it. */
  async element(id: number): Promise<Remote> {
    const [backendNodeId] = await this.document.backendNodeIds([id], this.task);
    const params = { backendNodeId, executionContextId: this.document.frame.context?.id };
    return (await this.#send('DOM.resolveNode', { ...params, objectGroup: this.#objectGroup })).object;
  }

  async call(functionDeclaration: string, ...args: Remote[]): Promise<Remote> {
    const { result, exceptionDetails } = await this.#send('Runtime.callFunctionOn', {
      functionDeclaration,
      arguments: args.map(({ objectId }) => ({ objectId })),
      ...(args[0] ? { objectId: args[0].objectId } : { uniqueContextId: this.document.frame.context?.uniqueId }),
      objectGroup: this.#objectGroup,
      silent: true,
    });
    if (!exceptionDetails) return result;
    const cause = exceptionDetails.exception?.description?.split('\n')[0] ?? exceptionDetails.text;
    throw new PagehandError('script-error', `the page's components could not be read: ${cause}`);
  }

  /** From now on, handles are those of this answer. */
  async unpack<Answer>({ objectId = '' }: Remote): Promise<Answer> {
    const { result } = await this.#send('Runtime.getProperties', { objectId, ownProperties: true });
    const [json, ...objects] = result.flatMap(({ name, value }) => (/^\d+$/.test(name) && value ? value : []));
    this.#objects = objects;
    return JSON.parse(json?.value as string) as Answer;
  }

  async listeners(node: Handle): Promise<Protocol.DOMDebugger.EventListener[]> {
    return (await this.#send('DOMDebugger.getEventListeners', { objectId: this.#objects[node]?.objectId ?? '' }))
      .listeners;
  }

  /** Where a function is written. Of a library's, only its script. */
  async functionSource(code: Handle, functionName?: string): Promise<SourcePosition | undefined> {
    return this.source(await this.#locationOf(this.#objects[code]), functionName);
  }

  async source(location: Location | undefined, functionName?: string): Promise<SourcePosition | undefined> {
    const position = location && (await this.#positionOf(location));
    if (!position) return undefined;
    const { tab } = this.document.frame;
    return this.#maps.resolve(
      { ...position, functionName, isFunction: true },
      { tab, skipsLibraries: true },
      this.task,
    );
  }

  /** The first of these places that is in the app's own code. */
  async writtenAt(places: Written[]): Promise<{ source: string; code?: string } | undefined> {
    for (const { stack, file, line } of places) {
      const path = file && this.#maps.project.of(file, 'file:///');
      if (path && !isLibrary(path)) return { source: `${path}:${Number(line)}` };
      // The first frame is React's own function that makes an element.
      const frames = parseStack(stack ?? '').slice(1);
      const seenIn = { tab: this.document.frame.tab, skipsLibraries: true };
      const origin = await this.#maps.origin(frames, seenIn, this.task);
      if (!origin || origin.thirdParty) continue;
      // A fiber keeps the stack of its first render through every hot update.
      const now = await this.#maps.afterEdits(origin, seenIn.tab);
      return now && { source: placeText(now), code: now.code };
    }
    return undefined;
  }

  async define({ name, code, file, isMinified, hasOwnStateOnly }: Definition): Promise<Defined> {
    const found = await Promise.all(code.map((each) => this.functionSource(each, isMinified ? name : undefined)));
    const place = found.find((each) => each?.mapped) ?? found.find(Boolean);
    const path = file && this.#maps.project.of(file, 'file:///');
    // A single-file component is its file, and its functions are the compiler's.
    const wholeFile = path ?? (place?.file.endsWith('.vue') ? place.file : undefined);
    const declared = isMinified && place?.mapped ? DECLARATION.exec(place.code ?? '')?.[1] : undefined;
    const rest = isMinified && hasOwnStateOnly && place ? this.#maps.sourceFrom(place) : '';
    const variables = [...rest.matchAll(STATE_VARIABLE)].map(([, variable]) => variable);
    return {
      name: declared ?? (nameOfFile(name, wholeFile) || place?.functionName || 'Anonymous'),
      source: wholeFile ?? (place && placeText(place)),
      isLibrary: path ? isLibrary(path) : (place?.thirdParty ?? false),
      stateName: (key) => (key.startsWith('#') && variables[Number(key.slice(1)) - 1]) || key,
    };
  }

  async #locationOf(code: Remote | undefined): Promise<Location | undefined> {
    if (!code?.objectId) return undefined;
    const params = { objectId: code.objectId, ownProperties: true };
    const { internalProperties = [] } = await this.#send('Runtime.getProperties', params);
    const internal = (name: string) => internalProperties.find((each) => each.name === name)?.value;
    const inner = internal('[[TargetFunction]]') ?? internal('[[Target]]');
    return inner ? this.#locationOf(inner) : (internal('[[FunctionLocation]]')?.value as Location | undefined);
  }

  async #positionOf({ scriptId, lineNumber, columnNumber = 0 }: Location): Promise<RawPosition | undefined> {
    const urls = scriptUrls.getOrInsertComputed(this.document, () => new Map());
    if (!urls.has(scriptId)) {
      const { ready, scripts } = (this.#debugger ??= holdDebugger(this.document.cdp));
      await this.task.race(ready);
      // Our own scripts, and those without an address, are not listed.
      if (!urls.has(scriptId))
        for (const [id, { url }] of [[scriptId, { url: '' }] as const, ...scripts]) urls.set(id, url);
    }
    const url = urls.get(scriptId);
    return url ? { url, lineNumber, columnNumber } : undefined;
  }

  #send<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return this.document.frame.tab.send(this.document.cdp, method, params, this.task);
  }

  [Symbol.dispose](): void {
    this.#debugger?.[Symbol.dispose]();
    this.document.cdp.post('Runtime.releaseObjectGroup', { objectGroup: this.#objectGroup });
  }
}

/** Vue names a component after its file, which says nothing for an `index.vue`. */
function nameOfFile(name: string, file: string | undefined): string {
  if (!file || (name && name !== 'index')) return name;
  return (/([^/]+?)(\/index)?\.\w+$/.exec(file)?.[1] ?? name).replace(/^./, (first) => first.toUpperCase());
}
