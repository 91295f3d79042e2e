/**
 * Sees each key and each insertion before the page does. It keeps them out of whatever steals the focus, and holds
 * back those that come faster than the page can take them.
 */
import { BATCH_WINDOW_MS, type TextPlan } from '../../protocol/field-api.ts';
import { label } from '../aria/identify.ts';
import { goesOnIn, mayBeDone } from './code-boxes.ts';
import { currentAction, type Action } from '../effects/action.ts';
import { nextFrame } from '../effects/work.ts';
import { notify } from '../rpc/notify.ts';
import { isEditorRoot } from '../aria/roles.ts';
import { isFull, isTextField, valueOf } from '../aria/state.ts';
import { contains, focusedElement, isFrame } from '../dom/tree.ts';

const EVENTS = ['keydown', 'keypress', 'beforeinput', 'keyup'];
/** A timer this short is part of the page's answer to a key, and no debounce. */
const PROMPT_TIMER_MS = 20;

export interface Entry extends TextPlan {
  /** The field, then those that a code went on in. None in a document that is to get nothing. */
  boxes: Element[];
  /** Where in `boxes` the text since the last Enter or Tab began. */
  lineStart: number;
  lines: (string | null)[];
  /** How many characters have been let through. */
  taken: number;
  /** The keys from here on were held back, to be sent again. */
  held?: boolean;
  /** What would have got them instead. */
  focusStolenBy?: string;
}

export interface TextExpectation extends Entry {
  /** Keys that are down. */
  down: number;
  /** The last key was one that moves the focus. */
  moving?: boolean;
  /** The page has been waited for, so the next key is not held again. */
  rested?: boolean;
  batch?: { since: number; before: number };
}

/** Called as the document starts, so that these come before any listener of the page's. */
export function listen(): void {
  for (const type of EVENTS) addEventListener(type, onEvent, true);
  addEventListener('pointerdown', onPointer, true);
}

export function expectText(action: Action, field: Element | undefined, plan: TextPlan = {}): void {
  listen();
  action.text = { ...plan, boxes: field ? [field] : [], lineStart: 0, lines: [], taken: 0, down: 0 };
}

/** How the text has fared so far. Keys that were held back may come again once this resolves. */
export async function resumeText(): Promise<Entry | undefined> {
  const state = currentAction()?.text;
  if (!state) return undefined;
  const [box, focused] = [state.boxes.at(-1), focusedElement()];
  if (box && focused && !box.isConnected && standsIn(focused, box)) state.boxes.splice(-1, 1, focused);
  const progress = { ...state };
  if (state.held) {
    const { frames, timers } = (currentAction() as Action).work;
    const delay = Math.max(0, ...timers.values().filter((each) => each <= PROMPT_TIMER_MS));
    await Promise.all([frames > 0 && nextFrame(), new Promise((resolve) => setTimeout(resolve, delay))]);
    Object.assign(state, { held: false, batched: false, rested: true, down: 0 });
  }
  state.batch = undefined;
  // Keys that went to another frame were not seen here.
  if (focused && isFrame(focused) && !state.code) progress.focusStolenBy ??= label(focused);
  return progress;
}

export function lineOf({ boxes, lineStart }: Entry): string | null {
  const fields = boxes.slice(lineStart);
  return fields.every((box) => box.isConnected && isTextField(box)) ? fields.map(valueOf).join('') : null;
}

export function releaseText(): Entry | undefined {
  const action = currentAction();
  const ended = action?.text;
  if (action) action.text = undefined;
  return ended;
}

/** A dialog may have cut the text short, and a person taken over. */
function onPointer({ isTrusted }: Event): void {
  if (isTrusted) releaseText();
}

function onEvent(event: Event): void {
  const state = currentAction()?.text;
  if (!state || !event.isTrusted) return;
  if (!state.held && !state.focusStolenBy) {
    admit(state, event);
    if (!state.held && !state.focusStolenBy) return;
    // A dialog or a navigation may keep the daemon from asking.
    notify({ news: 'input', verdict: { outcome: 'missed', cause: 'keys were kept back' } });
  }
  event.preventDefault();
  event.stopImmediatePropagation();
}

function admit(state: TextExpectation, event: Event): void {
  const { type, key } = event as KeyboardEvent;
  if (type === 'keyup') return void state.down--;
  const begins = state.down <= 0;
  const focusStolenBy = begins || !state.moving ? focusStealer(state) : undefined;
  if (focusStolenBy) {
    // The page may be about to give the focus back.
    if (begins && type === 'keydown' && state.spreads && !state.rested && isAnswering()) state.held = true;
    else state.focusStolenBy = focusStolenBy;
    return;
  }
  if (type !== 'keydown') return void (begins && state.taken++);
  state.held = begins && comesTooSoon(state);
  if (state.held) return;
  state.down = Math.max(state.down, 0) + 1;
  state.rested = false;
  state.moving = key === 'Tab' || key === 'Enter';
  if (state.moving) {
    state.lines.push(lineOf(state));
    state.lineStart = state.boxes.length - 1;
  }
  if (key !== 'Shift') state.taken++;
}

function focusStealer(state: TextExpectation): string | undefined {
  const { boxes, code, moving } = state;
  const box = boxes.at(-1);
  const focused = focusedElement();
  if (!box || !focused) return 'the page';
  if (contains(box, focused)) return undefined;
  if (moving) state.lineStart = boxes.length;
  if (moving || (state.spreads && box.isConnected && goesOnIn(box, focused, code))) boxes.push(focused);
  else if (standsIn(focused, box)) boxes[boxes.length - 1] = focused;
  else return focused === document.body ? 'the page' : label(focused);
  state.moving = false;
  return undefined;
}

/** A field may be drawn anew, or hand its text to a larger one, as a search box does. */
function standsIn(other: Element, field: Element): boolean {
  if (!isTextField(other) && !isEditorRoot(other)) return false;
  return !field.isConnected || (valueOf(field) !== '' && valueOf(field) === valueOf(other));
}

const isAnswering = (): boolean => currentAction()?.work.isDueWithin(PROMPT_TIMER_MS) === true;

/**
 * Keys that come in one batch leave the page no task between them, so a batch goes on only while it needs none. Single
 * keys overtake timers too, which matters where the page may be about to move the focus or the caret.
 */
function comesTooSoon(state: TextExpectation): boolean {
  const box = state.boxes.at(-1);
  if (state.rested || !state.spreads || !box || !isTextField(box)) return false;
  const answering = isAnswering();
  const { length } = box.value;
  if (!state.batched) return answering && (mayBeDone(box) || (box.selectionEnd ?? length) < length);
  const now = performance.now();
  const { since, before } = (state.batch ??= { since: now, before: length - state.taken });
  return answering || length !== before + state.taken || isFull(box) || now - since > BATCH_WINDOW_MS;
}
