/** Sliders and spinbuttons that have no field: arrow keys step them to the value. */
import type { PageDocument } from '../../browser/frames/document.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { Keyboard } from '../../browser/input/keyboard.ts';
import type { Field, FieldValue } from '../../protocol/field-api.ts';
import { tryCall } from './outcome.ts';

type Keys = [less: string, more: string];

const SIDEWAYS: Keys = ['ArrowLeft', 'ArrowRight'];
const UPRIGHT: Keys = ['ArrowDown', 'ArrowUp'];
const PAGES: Keys = ['PageDown', 'PageUp'];
/** Steps need not be even, so the value is read again after so many. */
const MAX_PRESSES = 40;
const MAX_NAMED_STOPS = 60;
/** A page may draw the new value a little after the key. */
const PATIENT_FRAMES = 6;

export const isSameNumber = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b));

export const isSameName = (a: string, b: string): boolean => a.trim().toLowerCase() === b.trim().toLowerCase();

/** For one whose stops have names, as months do: it tries each, and goes back if none has this name. */
export async function stepToName(page: TabScope, document: PageDocument, field: Field, wanted: string): Promise<void> {
  const read = () => tryCall(page, document, 'fieldValue', field.id);
  const start = await read();
  if (start?.number === undefined) return;
  let now: FieldValue | undefined = start;
  const isOver = (): boolean => !now?.focused || isSameName(now.value ?? '', wanted);
  const seen = new Set([start.number]);
  for (const key of (field.element.role === 'slider' ? SIDEWAYS : UPRIGHT).toReversed()) {
    for (let presses = 0; presses < MAX_NAMED_STOPS && !isOver(); presses++) {
      const from: number | undefined = now?.number;
      await page.tab.use(Keyboard).press(key, page.task);
      now = await readMoved(page, document, field, from);
      // At its end it stays, or goes round.
      if (now?.number === undefined || seen.has(now.number)) break;
      seen.add(now.number);
    }
    if (isOver()) return;
    await stepTo(page, document, field, start.number);
    now = await read();
  }
}

async function readMoved(
  page: TabScope,
  document: PageDocument,
  { id }: Field,
  from?: number,
): Promise<FieldValue | undefined> {
  for (let frames = 1; ; frames++) {
    await tryCall(page, document, 'nextFrame');
    const held = await tryCall(page, document, 'fieldValue', id);
    if (held?.number !== from || frames === PATIENT_FRAMES) return held;
  }
}

/** Ends at the value, or as near to it as the keys lead. */
export async function stepTo(page: TabScope, document: PageDocument, field: Field, wanted: number): Promise<void> {
  const numberIn = (held?: FieldValue): number => (held?.focused ? (held.number ?? NaN) : NaN);
  let now = numberIn(await tryCall(page, document, 'fieldValue', field.id));
  /** Returns how far it moved. */
  const press = async (key: string, times = 1): Promise<number> => {
    const from = now;
    for (let count = 0; count < times; count++) await page.tab.use(Keyboard).press(key, page.task);
    now = numberIn(await readMoved(page, document, field, from));
    return now - from;
  };
  const isOver = (): boolean => Number.isNaN(now) || isSameNumber(now, wanted);
  /** Returns whether these keys move it at all. */
  const approach = async (keys: Keys, mayPage: boolean): Promise<boolean> => {
    const towards = (): string => keys[Number(wanted > now)] as string;
    const way = Math.sign(wanted - now);
    const first = await press(towards());
    if (first === 0) return false;
    // As in a right-to-left page.
    if (Math.sign(first) === -way) keys = [keys[1], keys[0]];
    let step = Math.abs(first);
    if (mayPage && Math.abs(wanted - now) / step > MAX_PRESSES) await approach(PAGES, false);
    while (!isOver()) {
      const gap = Math.abs(wanted - now);
      const times = Math.min(Math.round(gap / step), MAX_PRESSES);
      if (times === 0) break;
      step = Math.abs(await press(towards(), times)) / times;
      if (step === 0 || (times === 1 && Math.abs(wanted - now) >= gap)) break;
    }
    return true;
  };
  for (const keys of field.element.role === 'slider' ? [SIDEWAYS, UPRIGHT] : [UPRIGHT])
    if (isOver() || (await approach(keys, true))) return;
}
