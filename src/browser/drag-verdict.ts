/** Whether the page took a drag, going by what it was seen to do. */
import { GONE } from '../cdp/errors.ts';
import { ignoring } from '../core/errors.ts';
import type { DragOutcome } from '../core/pointer-api.ts';
import type { Task } from '../core/task.ts';
import type { PageDocument } from './document.ts';

/** A framework's root listens for every kind of event, whatever the app does with it. */
const MOST_KINDS_HEARD = 30;

export type Refusal = 'untaken' | 'unhandled' | 'undone' | 'unfollowed';
/** `drawn` is the plain case: the page is left changed. The others are all that there was to see. */
export type Evidence = 'drawn' | 'canvas' | 'requested' | 'handled' | 'followed';
export type DragVerdict = { refusal: Refusal } | { evidence: Evidence };

export interface DragFacts {
  /** From the document at each end. */
  outcomes: DragOutcome[];
  /** The browser's own kind of drag. */
  native: boolean;
  /** The drag made the page send a request. */
  requested: boolean;
  /** We scrolled to the far end ourselves. */
  steered: boolean;
  /** It began at a point, so selecting text may be what it was for. */
  fromPoint: boolean;
  zoneListens(): Promise<boolean>;
}

export async function judgeDrag(facts: DragFacts): Promise<DragVerdict> {
  const { outcomes, native, requested, steered, fromPoint } = facts;
  const seen = (fact: keyof DragOutcome): boolean => outcomes.some((outcome) => outcome[fact]);
  // Sortable lists move their rows as the drag passes over, and may never take the drop.
  if (native && !seen('dropped')) return seen('rearranged') ? { evidence: 'drawn' } : { refusal: 'untaken' };
  if (seen('changed') || (seen('changedLater') && (seen('heeded') || requested))) return { evidence: 'drawn' };
  if (!native && ((seen('scrolled') && !steered) || (fromPoint && seen('selected')))) return { evidence: 'drawn' };
  if (outcomes.some(({ canvas }) => canvas === 'redrawn')) return { evidence: 'canvas' };
  if (seen('returned')) return { refusal: 'undone' };
  if (requested) return { evidence: 'requested' };
  if (native) {
    if (seen('handled') || (await facts.zoneListens())) return { evidence: 'handled' };
    return { refusal: seen('stirred') ? 'undone' : 'unhandled' };
  }
  // A page that drew the drag as it went would have drawn its result too, except on a canvas that cannot be read.
  if (seen('canvas') || (seen('followed') && !seen('stirred'))) return { evidence: 'followed' };
  return { refusal: seen('stirred') ? 'undone' : 'unfollowed' };
}

/** Whether one of these elements has a listener of its own for drops. */
export async function listensForDrops(document: PageDocument, ids: number[], task: Task): Promise<boolean> {
  const { cdp, frame } = document;
  const listens = async (id: number): Promise<boolean> => {
    using ours = await document.element(id, task);
    const { node } = await frame.tab.send(cdp, 'DOM.describeNode', { objectId: ours.objectId }, task);
    if (/^(body|html)$/.test(node.localName)) return false;
    // Listeners must be asked for with a handle from the page's own world.
    const { object } = await frame.tab.send(cdp, 'DOM.resolveNode', { backendNodeId: node.backendNodeId }, task);
    const handle = { objectId: object.objectId ?? '' };
    const { listeners } = await frame.tab.send(cdp, 'DOMDebugger.getEventListeners', handle, task);
    cdp.post('Runtime.releaseObject', handle);
    const kinds = new Set(listeners.map(({ type }) => type));
    return kinds.has('drop') && kinds.size <= MOST_KINDS_HEARD;
  };
  return (await Promise.all(ids.map((id) => listens(id).catch(ignoring('stale', ...GONE))))).includes(true);
}
