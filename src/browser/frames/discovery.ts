/** What only the browser can see: closed shadow roots, click listeners, declared roles, and which element holds a frame. */
import { GONE } from '../../cdp/errors.ts';
import type { Method, Params, Result } from '../../cdp/session.ts';
import { ignore, ignoring, PagehandError } from '../../base/errors.ts';
import { CLICK_EVENTS, type Discovery } from '../../protocol/page-api.ts';
import type { Task } from '../../base/task.ts';
import type { PageDocument } from './document.ts';
import type { Frame } from './frame.ts';

const CLICKS = new Set<string>(CLICK_EVENTS);
/** Each costs a call, and a page with more marks its clickable elements with a cursor as well. */
const MAX_NODES = 5000;
const FIRST_IN_SHADOW = ':host > :first-child';
const DECLARED_STATES = /^(checked|selected|pressed|expanded|disabled|required)$/;

type NodeId = { backendNodeId: number } | { nodeId: number };

/** Brings the page up to date. The last step is left in flight: calls run in order, so the next one comes after it. */
export async function discover(document: PageDocument, task: Task): Promise<void> {
  using search = new Search(document, task);
  const children = document.frame.children.filter((child) => !document.frameElements.has(child.id));
  const [listeners, shadows, owners] = await Promise.all([
    search.listeners(),
    search.shadowRoots(),
    search.owners(children),
  ]);
  Promise.all([
    search.hand('shadow', shadows),
    search.hand('listener', listeners),
    search.place(children, owners),
  ]).catch(ignore);
}

const lastSearched = new WeakMap<PageDocument, { at: number; growth: number }>();

/** Returns whether there may have been roots that the page did not know. */
export async function discoverShadowRoots(document: PageDocument, task: Task): Promise<boolean> {
  const [at, last] = [performance.now(), lastSearched.get(document)];
  const asked = document.call('growth', [], task);
  // An action is likely to have added something, so the search does not wait a round trip for the answer then.
  if (last && last.at > document.frame.tab.action.lastBeganAt && (await asked) === last.growth) return false;
  using search = new Search(document, task);
  const [growth, roots] = await Promise.all([asked, search.shadowRoots()]);
  const handed = await search.hand('shadow', roots);
  lastSearched.set(document, { at, growth });
  return handed.length > 0;
}

/** The id, in `document`, of the element that holds its child frame. */
export async function frameElement(document: PageDocument, child: Frame, task: Task): Promise<number> {
  if (!document.frameElements.has(child.id)) {
    using search = new Search(document, task);
    await search.place([child], await search.owners([child]));
  }
  const id = document.frameElements.get(child.id);
  if (id === undefined) throw new PagehandError('document-gone', 'the frame has left the page', 'pagehand frames');
  return id;
}

/** Reads the roles that custom elements declare through `ElementInternals` from the accessibility tree. */
export async function discoverRoles(document: PageDocument, ids: number[], task: Task): Promise<boolean> {
  const roles = await Promise.all(
    ids.map(async (id): Promise<[number, string, string, string[]]> => {
      using element = await document.element(id, task);
      const params = { objectId: element.objectId, fetchRelatives: false };
      const { nodes } = await document.frame.tab.send(document.cdp, 'Accessibility.getPartialAXTree', params, task);
      const { role, name, properties = [], ignored } = nodes[0] ?? {};
      const states = properties.filter(
        (each) => DECLARED_STATES.test(each.name) && String(each.value.value) === 'true',
      );
      const declared = !ignored && role?.type === 'role' && role.value !== 'generic' ? String(role.value) : '';
      return [id, declared, declared && String(name?.value ?? ''), states.map((each) => each.name)];
    }),
  );
  await document.call('setRoles', [roles], task);
  return roles.some(([, role]) => role);
}

/** Asking for the DOM again would void the node ids of a search that is under way in a neighbouring frame. */
const domRequested = new WeakSet<PageDocument>();
let lastSearch = 0;

/** One look into one document. It holds handles on the nodes that it finds until it is disposed of. */
class Search implements Disposable {
  readonly #objectGroup = `pagehand-search-${++lastSearch}`;
  #holdsObjects = false;

  constructor(
    private readonly document: PageDocument,
    private readonly task: Task,
  ) {}

  async listeners(): Promise<string[]> {
    const { adopted, frame } = this.document;
    if (await this.document.call('knowsListeners', [], this.task)) return [];
    // Asked through an isolated world, Chrome wraps the nodes for the wrong one, and the renderer later crashes.
    const objectId = await this.task.race(Promise.resolve(frame.documentHandle));
    if (!objectId) return [];
    const { listeners } = await this.#ask('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true });
    const nodes: NodeId[] = [];
    for (const { type, backendNodeId } of listeners) {
      if (!backendNodeId || !CLICKS.has(type) || adopted.has(backendNodeId) || nodes.length >= MAX_NODES) continue;
      adopted.add(backendNodeId);
      nodes.push({ backendNodeId });
    }
    return this.#resolveOwn(nodes);
  }

  /** The browser's search enters every shadow root. When it finds no more than the pages know, none is closed. */
  async shadowRoots(retried = false): Promise<string[]> {
    const { cdp } = this.document;
    const neighbours = this.#neighbours;
    const top = neighbours[0] ?? this.document;
    const isFirst = !domRequested.has(top);
    if (isFirst) cdp.post('DOM.getDocument', { depth: 0 });
    domRequested.add(top);
    const { searchId, resultCount } = await this.#ask('DOM.performSearch', { query: FIRST_IN_SHADOW });
    try {
      if (resultCount === 0) return [];
      const counts = await Promise.all(
        neighbours.map((each) => each.call('countShadowRoots', [], this.task).catch(ignoring(...GONE))),
      );
      if (counts.reduce((sum: number, count) => sum + (count ?? 0), 0) === resultCount) return [];
      const asked = this.#ask('DOM.getSearchResults', {
        searchId,
        fromIndex: 0,
        toIndex: Math.min(resultCount, MAX_NODES),
      });
      // A frame that asks for the DOM meanwhile ends every search in its process.
      const { nodeIds } = (await (retried ? asked : asked.catch(ignoring('protocol')))) ?? {};
      if (!nodeIds) return await this.shadowRoots(true);
      // The browser forgets the request when a document has been parsed, or written anew.
      if (nodeIds.includes(0) && !isFirst) {
        domRequested.delete(top);
        return await this.shadowRoots();
      }
      return await this.#resolveOwn(nodeIds.map((nodeId) => ({ nodeId })));
    } finally {
      cdp.post('DOM.discardSearchResults', { searchId });
    }
  }

  owners(children: Frame[]): Promise<(string | undefined)[]> {
    const owners = children.map(async (child) => {
      const owner = await this.#ask('DOM.getFrameOwner', { frameId: child.id }).catch(ignoring('protocol', ...GONE));
      return owner && this.#resolve({ backendNodeId: owner.backendNodeId }, this.document.context.id);
    });
    return Promise.all(owners);
  }

  async place(children: Frame[], owners: (string | undefined)[]): Promise<void> {
    const ids = await this.hand('element', owners);
    for (const [index, child] of children.entries())
      if (ids[index]) this.document.frameElements.set(child.id, ids[index]);
  }

  async hand(kind: Discovery, objectIds: (string | undefined)[]): Promise<(number | null)[]> {
    return objectIds.length > 0 ? this.document.adopt(kind, objectIds, this.task) : [];
  }

  [Symbol.dispose](): void {
    if (this.#holdsObjects) this.document.cdp.post('Runtime.releaseObjectGroup', { objectGroup: this.#objectGroup });
  }

  /** The documents in this one's process, the outermost first. */
  get #neighbours(): PageDocument[] {
    const { cdp, frame } = this.document;
    return frame.tab.frames.all.flatMap((each) => (each.cdp === cdp && each.document) || []);
  }

  /** Of nodes from anywhere in the process, the document's own. One wrapped for another document would get its classes. */
  async #resolveOwn(nodes: NodeId[]): Promise<string[]> {
    const alone = this.#neighbours.length === 1;
    const resolving = nodes.map(
      async (node) => (alone || (await this.#owns(node))) && this.#resolve(node, this.document.context.id),
    );
    return (await Promise.all(resolving)).filter((objectId) => typeof objectId === 'string');
  }

  /** The protocol refuses to pass an object to a function of another document. */
  async #owns(node: NodeId): Promise<boolean> {
    const [objectId, argument] = await Promise.all([this.document.frame.documentHandle, this.#resolve(node)]);
    const params = { objectId, functionDeclaration: '() => {}', arguments: [{ objectId: argument }] };
    return Boolean(argument && (await this.#ask('Runtime.callFunctionOn', params).catch(ignoring('protocol'))));
  }

  async #resolve(node: NodeId, executionContextId?: number): Promise<string | undefined> {
    this.#holdsObjects = true;
    const params = { ...node, executionContextId, objectGroup: this.#objectGroup };
    return (await this.#ask('DOM.resolveNode', params).catch(ignoring('protocol', 'node-gone')))?.object.objectId;
  }

  #ask<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return this.document.frame.tab.send(this.document.cdp, method, params, this.task);
  }
}
