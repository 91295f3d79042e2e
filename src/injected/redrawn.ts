/** Follows a control that the page draws anew during an action, so that the result can still be checked. Never for aiming. */
import { lastNamed, lastNameOf } from './identity.ts';
import { model } from './model.ts';
import { rowOf, rowText } from './rows.ts';

interface Likeness {
  name: string;
  row: string;
  /** How many controls had that name. With fewer or more, a row has left or come. */
  namesakes: number;
}

const likenesses = new WeakMap<Element, Likeness>();
const namesakesOf = (name: string): Element[] => lastNamed(name).filter((each) => each.isConnected);

export function noteLikeness(control: Element): void {
  const name = lastNameOf(control);
  if (name !== undefined)
    likenesses.set(control, { name, row: rowText(rowOf(control)), namesakes: namesakesOf(name).length });
}

/** The control that has taken the place of one that is gone, where there can be no doubt. */
export function redrawnAs(control: Element): Element | undefined {
  const likeness = likenesses.get(control);
  if (control.isConnected || !likeness) return undefined;
  model.update();
  const namesakes = namesakesOf(likeness.name);
  if (namesakes.length !== likeness.namesakes) return undefined;
  const alike = namesakes.filter(
    (each) => each.localName === control.localName && rowText(rowOf(each)) === likeness.row,
  );
  return alike.length === 1 ? alike[0] : undefined;
}

/** Whether `other` is the same control of another row, which moved up when this one's row left. */
export function movedUp(other: Element, control: Element): boolean {
  const likeness = likenesses.get(control);
  if (!likeness) return false;
  model.update();
  const namesakes = namesakesOf(likeness.name);
  return namesakes.length < likeness.namesakes && namesakes.includes(other);
}
