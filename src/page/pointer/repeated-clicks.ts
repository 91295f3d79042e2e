/** The first of several clicks may put something else under the pointer, such as the next row's Delete. */
import type { Point } from '../../protocol/page-api.ts';
import { covers } from '../../protocol/rect.ts';
import { label } from '../aria/identify.ts';
import { disabledPart } from '../aria/disabled.ts';
import { wasInserted } from '../effects/settle.ts';
import { innerControl, receives } from './hit-test.ts';
import { redrawnAs } from '../refs/refs.ts';
import { controlAround } from '../aria/roles.ts';
import { isTextField } from '../aria/state.ts';
import { contains } from '../dom/tree.ts';

/** A marker of selection is about the size of what it marks, and a backdrop is not. */
const MARKER_GROWTH = 4;

/** Why a later press, which lands on `hit`, is not one on the element. */
export function whyNotRepeated(given: Element, hit: Element | null, at: Point, onInner: boolean): string | undefined {
  const element = redrawnAs(given) ?? given;
  if (!hit) return 'it left from under the pointer';
  const control = controlAround(hit);
  const instead = (): string => `${control ? `another ${label(control)}` : label(hit)} came under the pointer`;
  // A duplicate that is not the control drawn anew is another record's.
  const isDuplicate =
    control !== undefined && control.localName === element.localName && control.textContent === element.textContent;
  if (!element.isConnected) return wasInserted(hit) && !isDuplicate ? undefined : instead();
  if (disabledPart(element)) return 'it was disabled';
  // An editor that opens in place is what a double click is for.
  if (control && isTextField(control) && wasInserted(control)) return undefined;
  if (receives(element, hit)) return !onInner && innerControl(element, hit) ? instead() : undefined;
  if (control && contains(control, element)) return undefined;
  return !control && marks(hit, element, at) ? undefined : instead();
}

function marks(marker: Element, element: Element, at: Point): boolean {
  const [own, over] = [element.getBoundingClientRect(), marker.getBoundingClientRect()];
  const stayed = covers(own, { x: at.x, y: at.y, width: 0, height: 0 });
  return stayed && !contains(marker, element) && over.width * over.height <= own.width * own.height * MARKER_GROWTH;
}
