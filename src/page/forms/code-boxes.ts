/** Fields that share one code or number between them. */
import { isLarge } from '../aria/identify.ts';
import { isFull, isTextField, type TextField } from '../aria/state.ts';
import { contains, parentOf, rootsIn } from '../dom/tree.ts';

/** A field so narrow is for a part of something. */
const MAX_BOX_WIDTH_EM = 7;
/** Fewer digits in a wide field are only the start of a number. */
const MIN_NUMBER_LENGTH = 4;
const MIN_BOXES = 3;

/** Whether the page passed the focus on because the box has all that it takes. `code` says the text is digits. */
export function goesOnIn(box: Element, next: Element, code = false): boolean {
  if (!isTextField(box) || !isTextField(next) || !box.value) return false;
  if (isFull(box)) return true;
  const row = fieldsAround(box, next);
  if (row[row.indexOf(box) + 1] !== next) return false;
  if ((isNarrow(box) && isNarrow(next)) || (code && box.value.length >= MIN_NUMBER_LENGTH)) return true;
  const alike = row.filter((each) => each.clientWidth === box.clientWidth && topOf(each) === topOf(box));
  return (code || box.value.length === 1) && alike.length >= MIN_BOXES;
}

/** Whether the page might pass the focus on now. */
export function mayBeDone(box: TextField): boolean {
  return box.value.length === 1 || isFull(box) || isNarrow(box);
}

const isNarrow = (box: Element): boolean =>
  box.clientWidth <= MAX_BOX_WIDTH_EM * parseFloat(getComputedStyle(box).fontSize);
const topOf = (box: Element): number => box.getBoundingClientRect().top;

function fieldsAround(box: Element, next: Element): Element[] {
  let group = parentOf(box);
  while (group && !contains(group, next)) group = parentOf(group);
  if (!group || (isLarge(group) && group !== parentOf(box))) return [];
  return rootsIn(group).flatMap((root) => [...root.querySelectorAll('input:not([type=hidden])')].filter(isTextField));
}
