/**
 * Whether the DOM shows an effect of a drag. Clocks, polls and hover effects change it meanwhile, so a change counts only
 * if it lasts, and either happened to the dragged item or was made by the listeners of the release.
 */
import type { Implementation, Point } from '../../protocol/page-api.ts';
import type { DragApi } from '../../protocol/pointer-api.ts';
import { currentAction } from '../effects/action.ts';
import { arm } from '../effects/settle.ts';
import { activity, nextTask } from '../effects/work.ts';
import { fileDropApi } from '../features/file-drop.ts';
import { pointAt, sideOf } from './drop-place.ts';
import { isModal } from './hit-test.ts';
import { peek } from '../refs/refs.ts';
import { valueOf } from '../aria/state.ts';
import { isTicker } from '../effects/tickers.ts';
import { HOOK_EVENT } from '../main-world/events.ts';
import { attributeOf, builtIn, closest, contains, elementAt, parentOf, shadowOf } from '../dom/tree.ts';

/** A longer timer is no wait before a drag may begin. */
const MAX_HOLD_MS = 1500;
const OBSERVED = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
const GEOMETRY = /^(style|transform|c?[xy]|width|height|d)$/;
const EVENTS = {
  press: ['pointerdown', 'mousedown'],
  move: ['pointermove', 'mousemove', 'dragstart', 'drag', 'dragenter', 'dragover', 'dragleave'],
  release: ['pointerup', 'mouseup', 'drop', 'dragend'],
};

type Phase = keyof typeof EVENTS;
/** `phase` is absent when no listener of the drag made it. */
type Mutation = { record: MutationRecord; phase?: Phase };

export class DragObserver {
  readonly scheduledBefore = activity.scheduled;
  readonly mutations = new Map<Node, Mutation[]>();
  /** The pressed element and its ancestors, as they were at the press. */
  path: Element[] = [];
  dropped = false;

  readonly #observer = new MutationObserver((records) => {
    const phase = this.#deferred ? 'release' : this.#input?.event.eventPhase ? this.#input.phase : undefined;
    for (const record of records) this.mutations.getOrInsert(record.target, []).push({ record, phase });
  });
  #input?: { event: MouseEvent; phase: Phase };
  /** Above 0 while a task or frame is running to which the release put off its work. */
  #deferred = 0;
  #edited = false;
  #press?: { at: Point; order?: number; value?: string; texts: (string | null)[]; boxes: Map<Element, number[]> };

  constructor(
    private readonly signal: AbortSignal,
    private readonly target?: Element,
  ) {
    const options = { capture: true, signal };
    for (const [phase, types] of Object.entries(EVENTS))
      for (const type of types)
        addEventListener(type, (event) => this.#on(event as MouseEvent, phase as Phase), options);
    addEventListener('input', ({ isTrusted }) => (this.#edited ||= isTrusted), options);
    signal.addEventListener('abort', () => this.#observer.disconnect());
    this.#observe(target ?? document.documentElement);
  }

  /** The page's listeners have taken part, so what happens to the item later is no coincidence. */
  get handled(): boolean {
    return this.dropped || this.mutations.values().some((all) => all.some(({ phase }) => phase));
  }

  get changed(): boolean {
    const edited = this.#edited && (!this.path[0] || this.dropped || valueOf(this.path[0]) !== this.#press?.value);
    return edited || this.#shifted() || (this.handled && this.#moved()) || this.mutations.entries().some(isRewritten);
  }

  #observe(element: Element): void {
    closest(element, (each) => void this.#observer.observe(shadowOf(each) ?? document, OBSERVED));
  }

  #on(event: MouseEvent, phase: Phase): void {
    if (!event.isTrusted || (event.type.endsWith('move') && event.buttons === 0)) return;
    this.#input = { event, phase };
    this.dropped ||= event.type === 'drop';
    if (event.type === 'pointerdown') this.#onPress(event);
    if (phase !== 'release') return;
    let isScheduled = false;
    addEventListener(HOOK_EVENT, () => (isScheduled ||= event.eventPhase > 0), { signal: this.signal });
    // Set before the page's own, so it runs just before them.
    const open = (): void => {
      if (!isScheduled) return;
      this.#deferred++;
      setTimeout(() => this.#deferred--);
    };
    setTimeout(open);
    requestAnimationFrame(open);
  }

  #onPress(at: MouseEvent): void {
    const item = elementAt(at.x, at.y) ?? document.documentElement;
    closest(item, (each) => void this.path.push(each));
    this.#observe(item);
    // A slider's thumb lies in or beside its track, and a splitter's panes beside it.
    const beside = this.path.slice(0, 2).flatMap((each) => [each.previousElementSibling, each.nextElementSibling]);
    const measured = [...this.path, ...beside, item.firstElementChild, item.lastElementChild].filter((each) => !!each);
    this.#press = {
      at,
      order: this.target?.compareDocumentPosition(item),
      value: valueOf(item),
      texts: this.path.map(builtIn.textContent),
      boxes: new Map(measured.map((each) => [each, edgesOf(each)])),
    };
  }

  /** The item has another parent, has changed places with the target, or is drawn anew at the target. */
  #moved(): boolean {
    const { path, target } = this;
    const [item] = path;
    if (item?.isConnected && path.some((each, index) => parentOf(each) !== (path[index + 1] ?? null))) return true;
    if (!item || !target?.isConnected) return false;
    // A live list sorts itself.
    const isLive = path.some((each) => contains(each, target) && isTicker(each));
    if (!isLive && item.isConnected && target.compareDocumentPosition(item) !== this.#press?.order) return true;
    const isCopy = (node: Node): boolean => {
      const [parent, text] = [parentOf(node), builtIn.textContent(node)];
      if (!parent || path.includes(parent) || !text?.trim() || !this.#press?.texts.includes(text)) return false;
      return contains(parent, target) || contains(target, parent);
    };
    return this.mutations.values().some((all) => all.some(({ record }) => [...record.addedNodes].some(isCopy)));
  }

  /** The page wrote a new position or size: in the drag's listeners, or later and as far as the pointer went. */
  #shifted(): boolean {
    if (!this.#press || !this.#input) return false;
    const { at, boxes } = this.#press;
    const way = [this.#input.event.x - at.x, this.#input.event.y - at.y];
    return boxes.entries().some(([element, before]) => {
      const writes = this.mutations.get(element)?.filter(({ record }) => GEOMETRY.test(record.attributeName ?? ''));
      if (!writes?.some(({ phase }) => phase !== 'press') || !element.isConnected) return false;
      const { attributeName, oldValue } = writes[0]!.record;
      if ((attributeOf(element, attributeName!) ?? '') === (oldValue ?? '')) return false;
      const shifts = edgesOf(element).map((edge, index) => edge - (before[index] ?? 0));
      if (writes.every(({ phase }) => phase)) return shifts.some((shift) => Math.abs(shift) >= 1);
      return this.path.includes(element) && shifts.some((shift, index) => Math.abs(shift / way[index % 2]! - 1) < 0.5);
    });
  }
}

/** Left, top, right and bottom within the parent, so that scrolling does not change them. */
function edgesOf(element: Element): number[] {
  const parent = parentOf(element) ?? element;
  const [own, outer] = [element.getBoundingClientRect(), parent.getBoundingClientRect()];
  const [x, y] = [parent.scrollLeft - outer.x, parent.scrollTop - outer.y];
  return [own.left + x, own.top + y, own.right + x, own.bottom + y];
}

/** Nothing but the drag changed the node's content, the release did, and it is left different. */
function isRewritten([node, all]: [Node, Mutation[]]): boolean {
  const edits = all.filter(({ record }) => record.type !== 'attributes');
  if (isTicker(node) || !edits.every(({ phase }) => phase) || !edits.some(({ phase }) => phase === 'release'))
    return false;
  // A library tells screen readers of a refused drag too, in an element of one pixel.
  if (((node instanceof Element ? node : parentOf(node))?.getBoundingClientRect().width ?? 0) <= 1) return false;
  // What the press alone did, such as selecting the item, is no effect of the drag.
  return [edits, edits.filter(({ phase }) => phase !== 'press')].every((some) => {
    if (node instanceof CharacterData) return node.data !== some[0]?.record.oldValue;
    let before: Node[] = [...node.childNodes];
    for (const { addedNodes, removedNodes, previousSibling } of some.map(({ record }) => record).toReversed()) {
      before = before.filter((child) => ![...addedNodes].includes(child));
      before.splice(before.indexOf(previousSibling as Node) + 1, 0, ...removedNodes);
    }
    return contentOf(before) !== contentOf([...node.childNodes]);
  });
}

const contentOf = (nodes: Node[]): string =>
  nodes.map((node) => (node instanceof Element ? `<${builtIn.textContent(node)}>` : node.nodeValue?.trim())).join('');

export const dragApi: Implementation<DragApi> = {
  ...fileDropApi,
  pointAt,
  sideOf,

  watchDrag(target) {
    const action = arm();
    action.drag = new DragObserver(action.ended.signal, target === undefined ? undefined : peek(target));
  },

  async holdPress() {
    // The browser starts its own kind of drag however short the press.
    if (currentAction()?.drag?.path.some((each) => each.getAttribute('draggable') === 'true')) return;
    // A framework draws the lifted item a task later.
    if (await currentAction()?.work.inputTimersEnded(MAX_HOLD_MS)) await nextTask();
  },

  needsLingering(rounds) {
    const drag = currentAction()?.drag;
    return !!drag && (activity.scheduled > drag.scheduledBefore || (rounds === 0 && drag.handled));
  },

  endDrag() {
    const drag = currentAction()?.drag;
    return { dropped: drag?.dropped === true, changed: drag?.changed === true };
  },
};

/** What is dragged, what the drag brought up, and a clear layer of a grid are no obstacle to a drop. */
export function blocksDrop(cover: Element, element: Element): boolean {
  const drag = currentAction()?.drag;
  if (!drag) return false;
  const { path, mutations } = drag;
  const layers: Node[] = [];
  closest(cover, (each) => contains(each, element) || void layers.push(each));
  const isAdded = ({ record }: Mutation): boolean => [...record.addedNodes].some((node) => layers.includes(node));
  if (layers.some((each) => path.includes(each as Element) || mutations.has(each))) return false;
  if (mutations.values().some((all) => all.some(isAdded))) return false;
  return (layers as Element[]).some(
    (each) => isModal(each) || getComputedStyle(each).backgroundColor.startsWith('rgb('),
  );
}
