/** What only the browser can see: closed shadow roots, click listeners, declared roles, and which element holds a frame. */
import { GONE } from '../cdp/errors.ts';
import type { Method, Params, Result } from '../cdp/session.ts';
import { ignore, ignoring, PagehandError } from '../core/errors.ts';
import type { Discovery } from '../core/page-api.ts';
import type { Task } from '../core/task.ts';
import type { PageDocument } from './document.ts';
import type { Frame } from './frame.ts';

const CLICK_EVENT = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup)$/;
/** Each costs a call, and a page with more marks its clickable elements with a cursor as well. */
const MOST_NODES = 5000;
const FIRST_IN_SHADOW = ':host > :first-child';
const DECLARED_STATES = /^(checked|selected|pressed|expanded|disabled|required)$/;
const GROUP = 'pagehand-discovery';

type NodeId = { backendNodeId: number } | { nodeId: number };

function ask<M extends Method>(document: PageDocument, method: M, params: Params<M>, task: Task): Promise<Result<M>> {
  return document.frame.tab.send(document.cdp, method, params, task);
}

/** Brings the page up to date. The last step is left in flight: calls run in order, so the next one comes after it. */
export async function discover(document: PageDocument, task: Task): Promise<void> {
  const children = unplacedChildren(document);
  const [listeners, shadows, frames] = await Promise.all([
    findListeners(document, task).then((nodes) => resolveAll(document, nodes, task)),
    findShadowRoots(document, task).then((nodes) => resolveAll(document, nodes, task)),
    resolveOwners(document, children, task),
  ]);
  Promise.all([hand(document, 'shadow', shadows, task), hand(document, 'listener', listeners, task), placeFrames(document, children, frames, task)]).catch(ignore);
  document.cdp.post('Runtime.releaseObjectGroup', { objectGroup: GROUP });
}

/** Returns whether there were roots that the page did not know. */
export async function discoverShadowRoots(document: PageDocument, task: Task): Promise<boolean> {
  const nodes = await resolveAll(document, await findShadowRoots(document, task), task);
  await hand(document, 'shadow', nodes, task);
  document.cdp.post('Runtime.releaseObjectGroup', { objectGroup: GROUP });
  return nodes.length > 0;
}

/** The id, in `document`, of the element that holds its child frame. */
export async function frameElement(document: PageDocument, child: Frame, task: Task): Promise<number> {
  if (!document.frameElements.has(child.id)) await placeFrames(document, [child], await resolveOwners(document, [child], task), task);
  const id = document.frameElements.get(child.id);
  if (id === undefined) throw new PagehandError('document-gone', 'the frame has left the page', 'pagehand frames');
  return id;
}

/** Reads the roles that custom elements declare through `ElementInternals` from the accessibility tree. */
export async function discoverRoles(document: PageDocument, ids: number[], task: Task): Promise<boolean> {
  const roles = await Promise.all(
    ids.map(async (id): Promise<[number, string, string, string[]]> => {
      using element = await document.element(id, task);
      const { nodes } = await ask(document, 'Accessibility.getPartialAXTree', { objectId: element.objectId, fetchRelatives: false }, task);
      const { role, name, properties = [], ignored } = nodes[0] ?? {};
      const states = properties.filter((each) => DECLARED_STATES.test(each.name) && String(each.value.value) === 'true');
      const declared = !ignored && role?.type === 'role' && role.value !== 'generic' ? String(role.value) : '';
      return [id, declared, declared && String(name?.value ?? ''), states.map((each) => each.name)];
    }),
  );
  await document.call('setRoles', [roles], task);
  return roles.some(([, role]) => role);
}

async function findListeners(document: PageDocument, task: Task): Promise<NodeId[]> {
  const objectId = await task.race(document.handle());
  if (!objectId) return [];
  const { listeners } = await ask(document, 'DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true }, task);
  const nodes: NodeId[] = [];
  for (const { type, backendNodeId } of listeners) {
    if (!backendNodeId || !CLICK_EVENT.test(type) || document.adopted.has(backendNodeId) || nodes.length >= MOST_NODES) continue;
    document.adopted.add(backendNodeId);
    nodes.push({ backendNodeId });
  }
  return nodes;
}

/** The browser's search enters every shadow root. When it finds no more than the page knows, none is closed. */
async function findShadowRoots(document: PageDocument, task: Task): Promise<NodeId[]> {
  const { cdp, frame } = document;
  cdp.post('DOM.getDocument', { depth: 0 });
  const { searchId, resultCount } = await ask(document, 'DOM.performSearch', { query: FIRST_IN_SHADOW }, task);
  try {
    if (resultCount === 0) return [];
    const neighbours = frame.tab.frames.all.flatMap((each) => (each.cdp === cdp && each.document) || []);
    const counts = await Promise.all(neighbours.map((each) => each.call('countShadowRoots', [], task).catch(ignoring(...GONE))));
    if (counts.reduce((sum: number, count) => sum + (count ?? 0), 0) === resultCount) return [];
    const { nodeIds } = await ask(document, 'DOM.getSearchResults', { searchId, fromIndex: 0, toIndex: Math.min(resultCount, MOST_NODES) }, task);
    return nodeIds.map((nodeId) => ({ nodeId }));
  } finally {
    cdp.post('DOM.discardSearchResults', { searchId });
  }
}

function unplacedChildren(document: PageDocument): Frame[] {
  return document.frame.children.filter((child) => !document.frameElements.has(child.id));
}

function resolveOwners(document: PageDocument, children: Frame[], task: Task): Promise<(string | undefined)[]> {
  const owners = children.map(async (child) => {
    const owner = await ask(document, 'DOM.getFrameOwner', { frameId: child.id }, task).catch(ignoring('protocol', ...GONE));
    return owner && resolve(document, { backendNodeId: owner.backendNodeId }, task);
  });
  return Promise.all(owners);
}

async function placeFrames(document: PageDocument, children: Frame[], owners: (string | undefined)[], task: Task): Promise<void> {
  const ids = await hand(document, 'frame', owners, task);
  for (const [index, child] of children.entries()) if (ids[index]) document.frameElements.set(child.id, ids[index]);
}

function resolveAll(document: PageDocument, nodes: NodeId[], task: Task): Promise<(string | undefined)[]> {
  return Promise.all(nodes.map((node) => resolve(document, node, task)));
}

async function resolve(document: PageDocument, node: NodeId, task: Task): Promise<string | undefined> {
  const params = { ...node, executionContextId: document.context.id, objectGroup: GROUP };
  return (await ask(document, 'DOM.resolveNode', params, task).catch(ignoring('protocol', 'node-gone')))?.object.objectId;
}

async function hand(document: PageDocument, kind: Discovery, objectIds: (string | undefined)[], task: Task): Promise<(number | null)[]> {
  return objectIds.length > 0 ? document.adopt(kind, objectIds, task) : [];
}
