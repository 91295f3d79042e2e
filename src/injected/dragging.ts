/** What the page made of a drag. */
import type { Implementation } from '../core/page-api.ts';
import type { DragApi, DragOutcome } from '../core/pointer-api.ts';
import { canvasesAt, fingerprint, hasSolidBackground } from './canvases.ts';
import { fileDropping } from './file-drop.ts';
import { Heed, isPart } from './heed.ts';
import { isModal, receives } from './reach.ts';
import { idOf, peek } from './refs.ts';
import { Traces } from './traces.ts';
import { closest, contains, elementAt, matches, parentOf, shadowOf } from './tree.ts';
import { nextTask, work } from './work.ts';

/** A longer timer is no wait before a drag may begin. */
const LONGEST_HOLD = 1500;
const MOST_FIELDS = 200;
/** A drop zone is no more levels than this above what the drop lands on. */
const ZONE_DEPTH = 8;

interface Watch {
  stop: AbortController;
  traces: Traces;
  heed: Heed;
  selection: string;
  /** A script may set a field, which leaves no trace in the DOM. */
  fields: [HTMLInputElement, string][];
  /** `work.scheduled` as the drag began. */
  scheduled: number;
  pressed?: Element;
  /** The path of the browser's own drop, from the inside out. */
  dropPath: Element[];
  /** A listener on an element claimed that drop. */
  claimed: boolean;
  entered: boolean;
  scrolled: boolean;
  /** Those under the press and the release, as they were then. */
  canvases: Map<HTMLCanvasElement, number | undefined>;
  /** The browser starts the drag, however short the press. */
  draggable: boolean;
}

let watching: Watch | undefined;

export const dragging: Implementation<DragApi> = {
  ...fileDropping,

  watchDrag(ids) {
    watching?.stop.abort();
    const stop = new AbortController();
    const heed = new Heed(stop.signal);
    const state: Watch = {
      stop,
      heed,
      traces: new Traces(heed),
      selection: String(getSelection()),
      fields: Iterator.from(document.getElementsByTagName('input'))
        .take(MOST_FIELDS)
        .map((field): [HTMLInputElement, string] => [field, field.value])
        .toArray(),
      scheduled: work.scheduled,
      dropPath: [],
      claimed: false,
      entered: false,
      scrolled: false,
      canvases: new Map(),
      draggable: false,
    };
    state.traces.observe(document);
    for (const id of ids) addEnd(state, peek(id));
    listen(state);
    stop.signal.addEventListener('abort', () => state.traces.stop());
    watching = state;
  },

  async holdPress() {
    if (watching?.draggable || !(await work.inputTimersEnded(LONGEST_HOLD))) return;
    // A framework draws the lifted item a task later.
    await nextTask();
  },

  needsLingering: (rounds) =>
    watching !== undefined && (work.scheduled > watching.scheduled || (rounds === 0 && watching.traces.stirred)),

  dragOutcome(target, polled) {
    const state = watching;
    watching = undefined;
    if (!state) return undefined;
    const { stop, traces, heed, pressed, dropPath, selection, fields } = state;
    stop.abort();
    const element = peek(target);
    const selected = String(getSelection());
    const [landing] = dropPath;
    const dropped = Boolean(landing && element && (receives(element, landing) || landing.contains(element)));
    const canvas = canvasOutcome(state);
    return {
      dropped,
      handled: dropped && (state.claimed || heed.readData),
      zones: dropped ? dropPath.slice(0, ZONE_DEPTH).map((zone) => idOf(zone)) : [],
      followed: heed.followed,
      heeded: dropped || canvas !== undefined || heed.mayHaveActed || traces.stirred,
      canvas,
      rearranged: traces.lasts((trace) => trace.aspect === 'place' && (trace.direct || trace.near)),
      changed:
        state.entered || traces.lasts((trace) => trace.direct) || (pressed !== undefined && traces.restyled(pressed)),
      changedLater:
        // The answer to a poll brings text and rows, and not the styles that move things.
        traces.lasts((trace) => trace.near || !polled || trace.aspect.startsWith('@')) ||
        fields.some(([field, value]) => field.value !== value),
      scrolled: state.scrolled,
      stirred: traces.stirred,
      returned: pressed !== undefined && traces.putBack(pressed),
      selected: selected !== '' && selected !== selection,
    };
  },
};

/**
 * Whether a drop on this cover is plainly not one on the element. What is dragged, what the drag brought up, and a
 * clear layer of a grid are no obstacle.
 */
export function blocksDrop(cover: Element, element: Element): boolean {
  if (!watching) return false;
  const { traces, pressed } = watching;
  const layers: Element[] = [];
  for (let each: Element | null = cover; each && !contains(each, element); each = parentOf(each)) layers.push(each);
  if (layers.some((each) => traces.touched(each) || contains(each, pressed ?? null))) return false;
  return layers.some((each) => isModal(each) || hasSolidBackground(each));
}

function addEnd({ traces }: Watch, element: Element | null | undefined): void {
  if (!element) return;
  traces.ends.push(element);
  closest(element, (each) => void traces.observe(shadowOf(each) ?? document));
}

function listen(state: Watch): void {
  const { signal } = state.stop;
  const options = { capture: true, signal };
  const noteCanvases = (event: PointerEvent): void => {
    for (const canvas of canvasesAt(event, (each) => state.traces.touched(each)))
      if (!state.canvases.has(canvas)) state.canvases.set(canvas, fingerprint(canvas));
  };
  const onPress = (event: PointerEvent): void => {
    state.pressed = elementAt(event.x, event.y) ?? undefined;
    addEnd(state, state.pressed);
    noteCanvases(event);
    state.draggable = closest(state.pressed ?? null, (each) => matches(each, '[draggable=true]')) !== undefined;
  };
  const onDrop = (event: DragEvent): void => {
    state.dropPath = event.composedPath().filter((each) => each instanceof Element);
    // After the page's own listeners. One on the whole page may only be keeping files from opening.
    for (const part of state.dropPath.filter(isPart))
      part.addEventListener('drop', () => (state.claimed ||= event.defaultPrevented), { signal });
  };
  const onScroll = ({ target }: Event): void => {
    const around = !(target instanceof Element) || contains(target, state.pressed ?? null);
    state.scrolled ||= state.heed.isMoving && (around || state.heed.followed);
  };
  addEventListener('pointerdown', onPress, options);
  addEventListener('pointerup', noteCanvases, options);
  addEventListener('drop', onDrop, options);
  addEventListener('scroll', onScroll, options);
  // A press on a slider's track moves its thumb there at once.
  addEventListener('input', (event) => (state.entered ||= event.isTrusted || state.heed.isInListener), options);
}

function canvasOutcome({ canvases, heed }: Watch): DragOutcome['canvas'] {
  if (canvases.size === 0 || !heed.sawPointer) return undefined;
  if (canvases.entries().some(([canvas, before]) => fingerprint(canvas) !== before)) return 'redrawn';
  return heed.followed || heed.watchedNearby ? 'same' : undefined;
}
