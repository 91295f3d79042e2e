import { isUndefinedName } from '../../cdp/errors.ts';
import type { Described } from '../../protocol/flow-api.ts';
import type { CdpSession, Protocol } from '../../cdp/session.ts';
import { ignore, PagehandError } from '../../base/errors.ts';
import {
  WORLD,
  type Discovery,
  type PageApi,
  type PageReply,
  type Problem,
  type RefText,
  type Segment,
} from '../../protocol/page-api.ts';
import type { PointerVerdict } from '../../protocol/pointer-api.ts';
import type { Task } from '../../base/task.ts';
import type { Frame } from './frame.ts';

const CALL = `function (method, args) { return ${WORLD}.call(method, args) }`;
const ADOPT = `function (kind, ...nodes) { return ${WORLD}.adopt(kind, nodes) }`;
const PEEK_ALL = `function (ids) { return ids.map((id) => ${WORLD}.peek(id)) }`;
const PEEK = `function (id) { return ${WORLD}.peek(id) }`;

/** A problem that the page raised. */
export class PageError extends PagehandError {
  readonly retryable: boolean;

  constructor({ code, cause, next, retryable = false }: Problem) {
    super(code, cause, next);
    this.retryable = retryable;
  }
}

/** One document's isolated world, where the code of `src/page` runs. */
export class PageDocument {
  /** Refs by the document's own ids. */
  readonly refs = new Map<number, string>();
  /** The id of each child frame's element, by frame id. */
  readonly frameElements = new Map<string, number>();
  /** The nodes that the page has been handed already, by backend id. */
  readonly adopted = new Set<number>();
  /** It has been in a snapshot or acted on, so its changes are of interest. */
  seen = false;
  /** It has changes that no reply has reported. */
  dirty = false;
  /** It holds back the changes of brief actions. */
  deferred = false;
  /** A person has typed a secret into it, during `ask`. */
  hasPersonsSecret = false;
  verdict?: PointerVerdict;
  gone = false;

  constructor(
    readonly frame: Frame,
    readonly cdp: CdpSession,
    readonly context: Protocol.Runtime.ExecutionContextDescription,
  ) {}

  async call<M extends keyof PageApi>(
    method: M,
    args: Parameters<PageApi[M]>,
    task: Task,
  ): Promise<ReturnType<PageApi[M]>> {
    const { value: json } = await this.#invoke(CALL, [{ value: method }, { value: JSON.stringify(args) }], true, task);
    if (typeof json !== 'string') this.frame.tab.requireResponsive();
    const { refs, ...reply } = JSON.parse(json as string) as PageReply<unknown>;
    for (const [id, role, name] of refs) this.frame.tab.browser.refs.assign(this, id, role, name);
    const { value, problem, described } = this.#withRefs(reply) as typeof reply;
    if (described) describedFor.get(task)?.set(described.typed, describedIn(described, this.frame));
    if (problem) throw new PageError(problem);
    return value as ReturnType<PageApi[M]>;
  }

  /** Runs our script in the world, unless it has run there. */
  install(): void {
    this.cdp.post('Runtime.evaluate', {
      expression: this.frame.tab.browser.scripts.api,
      uniqueContextId: this.context.uniqueId,
    });
  }

  /** With a ref in place of each id. */
  textOf(segments: Segment[]): string {
    let text = '';
    for (const segment of segments) text += typeof segment === 'string' ? segment : this.refs.get(segment);
    return text;
  }

  /** A call whose answer does not matter, and which gives out no refs. */
  post<M extends 'arm' | 'disarm' | 'releaseClipboard' | 'dropDeferred' | 'endFocusWalk' | 'reportSecrets'>(
    method: M,
    args: Parameters<PageApi[M]>,
  ): void {
    this.request(method, args).catch(ignore);
  }

  /** A call outside any command. It waits out a dialog, and gives out no refs. */
  request<M extends keyof PageApi>(method: M, args: Parameters<PageApi[M]>): Promise<unknown> {
    return this.cdp.request('Runtime.callFunctionOn', {
      functionDeclaration: CALL,
      arguments: [{ value: method }, { value: JSON.stringify(args) }],
      uniqueContextId: this.context.uniqueId,
    });
  }

  /** A handle on an element, for protocol calls that take an `objectId`. */
  async element(id: number, task: Task): Promise<{ objectId: string } & Disposable> {
    const { objectId } = await this.#invoke(PEEK, [{ value: id }], false, task);
    if (!objectId) throw elementGone();
    return { objectId, [Symbol.dispose]: () => this.cdp.post('Runtime.releaseObject', { objectId }) };
  }

  /** The browser's own ids for elements, in one call however many there are. */
  async backendNodeIds(ids: number[], task: Task): Promise<number[]> {
    // An element that came twice would be serialized once.
    const distinct = [...new Set(ids)];
    const { objectId, deepSerializedValue } = await this.#invoke(PEEK_ALL, [{ value: distinct }], false, task, {
      serialization: 'deep',
    });
    if (objectId) this.cdp.post('Runtime.releaseObject', { objectId });
    const nodes = deepSerializedValue?.value as { value?: { backendNodeId: number } }[];
    const byId = new Map(distinct.map((id, index) => [id, nodes[index]?.value]));
    return ids.map((id) => {
      const node = byId.get(id);
      if (!node) throw elementGone();
      return node.backendNodeId;
    });
  }

  /** Hands nodes that the browser found to the page. */
  async adopt(kind: Discovery, objectIds: (string | undefined)[], task: Task): Promise<(number | null)[]> {
    const args = [{ value: kind }, ...objectIds.map((objectId) => ({ objectId }))];
    return (await this.#invoke(ADOPT, args, true, task)).value as (number | null)[];
  }

  async #invoke(
    functionDeclaration: string,
    args: Protocol.Runtime.CallArgument[],
    returnByValue: boolean,
    task: Task,
    serializationOptions?: Protocol.Runtime.SerializationOptions,
  ): Promise<Protocol.Runtime.RemoteObject> {
    const params = {
      serializationOptions,
      functionDeclaration,
      arguments: args,
      returnByValue,
      awaitPromise: returnByValue && !this.frame.tab.paused,
      uniqueContextId: this.context.uniqueId,
    };
    const send = () => this.frame.tab.send(this.cdp, 'Runtime.callFunctionOn', params, task);
    let { result, exceptionDetails } = await send();
    // After a change of process, an older Chrome may make our world and not run our script in it.
    if (isUndefinedName(exceptionDetails?.exception?.description, WORLD)) {
      this.install();
      ({ result, exceptionDetails } = await send());
    }
    if (!exceptionDetails) return result;
    throw new PagehandError(
      'internal',
      `our code failed in the page: ${exceptionDetails.exception?.description ?? exceptionDetails.text}`,
    );
  }

  /** Turns each `RefText` in a reply into a string. */
  #withRefs(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if ('segments' in value && Array.isArray(value.segments)) return this.textOf((value as RefText).segments);
    const holder = value as Record<string, unknown>;
    for (const key in holder) if (typeof holder[key] === 'object') holder[key] = this.#withRefs(holder[key]);
    return value;
  }
}

const elementGone = (): PagehandError =>
  new PagehandError('stale', 'the element is no longer in the page', 'pagehand snapshot -i');

export interface DescribedIn extends Described {
  /** Its frame and the tab's other child frames, as they were then. Empty in the main frame. */
  frames: { url: string; name: string }[];
}

const describedFor = new WeakMap<Task, Map<string, DescribedIn>>();

/** Has the page describe each target that the task finds. The map fills as it does, by the targets as typed. */
export function describeTargets(task: Task): Map<string, DescribedIn> {
  const described = new Map<string, DescribedIn>();
  describedFor.set(task, described);
  return described;
}

export const wantsDescriptions = (task: Task): boolean => describedFor.has(task);

export function describedIn(described: Described, frame: Frame): DescribedIn {
  const all = frame.parent ? new Set([frame, ...frame.tab.frames.all.filter(({ parent }) => parent)]) : [];
  const frames = [...all].map(({ url, name }) => ({ url, name }));
  return { ...described, frames };
}
