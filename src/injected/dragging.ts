/** What the page made of a drag. */
import type { Implementation, Point } from '../core/page-api.ts';
import type { DragApi } from '../core/pointer-api.ts';
import { fileDropping } from './file-drop.ts';
import { receives } from './reach.ts';
import { peek } from './refs.ts';
import { Traces } from './traces.ts';
import { closest, elementAt, matches, shadowOf } from './tree.ts';
import { nextTask, work } from './work.ts';

/** A page that follows the pointer without touching its DOM shows it by one of these. */
const REACTIONS = ['scroll', 'input'];
/** A longer timer is no wait before a drag may begin. */
const LONGEST_HOLD = 1500;
const MOST_FIELDS = 200;

interface Watch {
  stop: AbortController;
  traces: Traces;
  selection: string;
  /** A script may set a field, which leaves no trace in the DOM. */
  fields: [HTMLInputElement, string][];
  /** `work.scheduled` as the drag began. */
  scheduled: number;
  dropped?: Element;
  reacted: boolean;
  onCanvas: boolean;
  /** The browser starts the drag, however short the press. */
  draggable: boolean;
}

let watching: Watch | undefined;

export const dragging: Implementation<DragApi> = {
  ...fileDropping,

  watchDrag(ids) {
    watching?.stop.abort();
    const traces = new Traces();
    const state: Watch = {
      stop: new AbortController(),
      traces,
      selection: String(getSelection()),
      fields: Iterator.from(document.getElementsByTagName('input'))
        .take(MOST_FIELDS)
        .map((field): [HTMLInputElement, string] => [field, field.value])
        .toArray(),
      scheduled: work.scheduled,
      reacted: false,
      onCanvas: false,
      draggable: false,
    };
    const options = { capture: true, signal: state.stop.signal };
    const observeAround = (element: Element | null): void =>
      void closest(element, (each) => void traces.observe(shadowOf(each) ?? document));
    const onPress = (event: PointerEvent): void => {
      const pressed = elementAt(event.x, event.y);
      observeAround(pressed);
      if (pressed) traces.ends.push(pressed);
      state.onCanvas ||= isOverCanvas(event);
      state.draggable = closest(pressed, (each) => matches(each, '[draggable=true]')) !== undefined;
    };
    const onMove = ({ buttons }: PointerEvent): void => {
      if (buttons === 0) return;
      traces.beginMoving();
      for (const type of REACTIONS) addEventListener(type, onReaction, options);
    };
    const onReaction = (): void => void (state.reacted = true);
    addEventListener('pointerdown', onPress, options);
    addEventListener('pointermove', onMove, options);
    addEventListener('dragenter', () => traces.beginMoving(), options);
    addEventListener('pointerup', (event) => (state.onCanvas ||= isOverCanvas(event)), options);
    addEventListener('drop', (event) => (state.dropped = event.composedPath()[0] as Element), options);
    // A press on a slider's track moves its thumb there at once.
    addEventListener('input', onReaction, options);
    traces.observe(document);
    traces.ends.push(...ids.flatMap((id) => peek(id) ?? []));
    traces.ends.forEach(observeAround);
    options.signal.addEventListener('abort', () => traces.stop());
    watching = state;
  },

  async holdPress() {
    if (watching?.draggable || !(await work.inputTimersEnded(LONGEST_HOLD))) return;
    // A framework draws the lifted item a task later.
    await nextTask();
  },

  needsLingering: (rounds) =>
    watching !== undefined && (work.scheduled > watching.scheduled || (rounds === 0 && watching.traces.stirred)),

  dragOutcome(target) {
    const state = watching;
    watching = undefined;
    if (!state) return undefined;
    const { stop, traces, dropped, reacted, onCanvas, selection, fields } = state;
    stop.abort();
    const element = peek(target);
    const selected = String(getSelection());
    return {
      dropped: Boolean(dropped && element && (receives(element, dropped) || dropped.contains(element))),
      rearranged: traces.lasts('place'),
      changed: reacted || onCanvas || traces.lasts() || fields.some(([field, value]) => field.value !== value),
      stirred: traces.stirred,
      selected: selected !== '' && selected !== selection,
    };
  },
};

/** What a drag draws there leaves no trace to check. */
function isOverCanvas({ x, y }: Point): boolean {
  return [elementAt(x, y), ...document.elementsFromPoint(x, y)].some((each) => each instanceof HTMLCanvasElement);
}
