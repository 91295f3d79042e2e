/** Checkboxes, radio buttons, switches, and the options of a multiple choice. */
import { allIn, isChosen, onlyOne } from './options.ts';
import { type ChooseApi } from '../../protocol/field-api.ts';
import type { Implementation } from '../../protocol/page-api.ts';
import { truncate } from '../../base/text.ts';
import { identify, label } from '../aria/identify.ts';
import { fail } from '../rpc/problem.ts';
import { locate } from '../locators/query.ts';
import { follow, found, idOf, infoOf, isStillTarget, peek } from '../refs/refs.ts';
import { isOptionOfMany } from '../aria/state.ts';
import { roleOf } from '../aria/roles.ts';
import { checkedState, valueOf } from '../aria/state.ts';
import { closest, enclosing, matches } from '../dom/tree.ts';

const TOGGLES = 'input:is([type=checkbox],[type=radio]),[aria-checked]';

export const tickOf = (element: Element): ReturnType<typeof checkedState> =>
  checkedState(element) ?? (isOptionOfMany(element) ? isChosen(element) : undefined);

/** The checkbox, radio button or switch that the element is, labels, holds or is in. */
export function toggleFor(given: Element): Element {
  const control = enclosing<HTMLLabelElement>(given, 'label')?.control;
  const around = closest(given, (each) => matches(each, '[aria-checked]'));
  const toggle = [given, control, onlyOne(given, TOGGLES), around].find((each) => each && tickOf(each) !== undefined);
  return toggle ?? fail('not-checkable', `${label(given)} is not a checkbox, a radio button or a switch`);
}

export const toggleApi: Implementation<Pick<ChooseApi, 'undeclared' | 'toggleState' | 'checkedNow' | 'stateOfLike'>> = {
  undeclared(locator) {
    const given = locate(locator);
    const element = enclosing<HTMLLabelElement>(given, 'label')?.control ?? given;
    return element.localName.includes('-') && !matches(element, '[aria-checked],[aria-pressed]')
      ? idOf(element)
      : undefined;
  },

  toggleState(locator) {
    const toggle = toggleFor(locate(locator));
    return { ...found(toggle), checked: tickOf(toggle) ?? false, radio: /radio/.test(roleOf(toggle)) };
  },

  checkedNow(id) {
    const given = peek(id);
    // A switch may be named after its state. In a list, another name may be another record's.
    const toggle = follow(id) ?? (given && isStillTarget(id, given) ? given : undefined);
    return toggle && tickOf(toggle);
  },

  stateOfLike({ role, name, context }) {
    const [control, ...others] = allIn(document, `select,${TOGGLES}`).filter((each) => {
      const own = identify(each);
      return own.role === role && truncate(own.name, 100) === name && infoOf(each).context === context;
    });
    if (!control || others.length > 0) return undefined;
    if (control instanceof HTMLSelectElement) return { value: control.value ? valueOf(control) : undefined };
    return { checked: tickOf(control) };
  },
};
