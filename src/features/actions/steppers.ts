/** Sliders and spinbuttons that have no field: arrow keys step them to the value. */
import type { PageDocument } from '../../browser/frames/document.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { Keyboard } from '../../browser/input/keyboard.ts';
import type { Field } from '../../protocol/field-api.ts';
import { tryCall } from './outcome.ts';

type Keys = [less: string, more: string];

const SIDEWAYS: Keys = ['ArrowLeft', 'ArrowRight'];
const UPRIGHT: Keys = ['ArrowDown', 'ArrowUp'];
const PAGES: Keys = ['PageDown', 'PageUp'];
/** Steps need not be even, so the value is read again after so many. */
const MAX_PRESSES = 40;
/** A page may draw the new value a little after the key. */
const PATIENT_FRAMES = 6;

export const isSameNumber = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b));

/** Ends at the value, or as near to it as the keys lead. */
export async function stepTo(page: TabScope, document: PageDocument, field: Field, wanted: number): Promise<void> {
  const read = async (): Promise<number> => {
    const held = await tryCall(page, document, 'fieldValue', field.id);
    return held?.focused ? (held.number ?? NaN) : NaN;
  };
  let now = await read();
  /** Returns how far it moved. */
  const press = async (key: string, times = 1): Promise<number> => {
    const from = now;
    for (let count = 0; count < times; count++) await page.tab.use(Keyboard).press(key, page.task);
    for (let frames = 0; frames < PATIENT_FRAMES && now === from; frames++) {
      await tryCall(page, document, 'nextFrame');
      now = await read();
    }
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
