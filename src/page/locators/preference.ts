/** Which of several matches a person would mean. */
import { textWithin } from './ranking.ts';
import { asDrawn } from './text-match.ts';
import { guessedModals } from '../aria/backdrops.ts';
import type { Purpose } from '../../protocol/target.ts';
import { clickables } from '../aria/identify.ts';
import { labelsOf } from '../aria/names.ts';
import { controlAround, DIALOG_ROLES } from '../aria/roles.ts';
import { attributeOf, closest, contains, elementAt, enclosing, queryAll } from '../dom/tree.ts';
import { contextOf } from '../refs/fingerprint.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { topModal } from '../snapshot/snapshot.ts';
import { hiddenState, isRendered } from '../visibility/visibility.ts';
import { recordAround } from './within.ts';

const MAX_COMPARED = 10;
/** These say how a control looks or is announced, and not what it does. */
const COSMETIC = /^(class|style|title|rel|role|tabindex|aria-.*)$/;

export function openModal(roots: ParentNode[]): Element | undefined {
  const dialogs = [...queryAll(roots, 'dialog[open],[role=dialog],[role=alertdialog]'), ...guessedModals].filter(
    isRendered,
  );
  if (dialogs.length === 0) return undefined;
  pageTree.update();
  return topModal(dialogs.flatMap((each) => pageTree.nodeOf(each) ?? []).filter(({ role }) => DIALOG_ROLES.has(role)))
    ?.element;
}

/** A modal's dropdown may be drawn outside it, and over it. */
export function isInFront(element: Element, modal: Element): boolean {
  if (contains(modal, element)) return true;
  const { x, y, width, height } = element.getBoundingClientRect();
  const hit = elementAt(x + width / 2, y + height / 2);
  return contains(element, hit) && !contains(element, modal);
}

/** As a link in a shut drawer is, or a field that is a trap for robots. */
export function isOffThePage(element: Element): boolean {
  return [element, ...labelsOf(element)].every((each) => hiddenState(each)?.reason === 'off-page');
}

/** As the "Sign in" over a form with a "Sign in" button is. */
export function isPlainHeading(element: Element): boolean {
  if (!enclosing(element, 'h1,h2,h3,h4,h5,h6,legend') || controlAround(element)) return false;
  return !closest(element, (each) => clickables.has(each)) && getComputedStyle(element).cursor !== 'pointer';
}

/** As a label's own row in a sidebar is, where other rows only carry that label. */
export function namesItsRecord(element: Element): boolean {
  const record = recordAround(element);
  if (!record?.node.target || controlAround(element)) return false;
  const [first] = record.content.inOrder;
  return (
    first !== undefined && record.list.countOf(first) === 1 && asDrawn(textWithin(element)).startsWith(asDrawn(first))
  );
}

/** Whether acting on any of them does the same: they are one control, links to one place, or submit one form alike. */
export function doTheSame(matches: Element[], purpose: Purpose): boolean {
  if (purpose === 'read' || matches.length > MAX_COMPARED) return false;
  const controlOf = (match: Element): Element =>
    controlAround(match) ?? enclosing<HTMLLabelElement>(match, 'label')?.control ?? match;
  const [first, ...others] = new Set(matches.map(controlOf));
  if (!first) return false;
  // The parts of an editor or of a list are not alike.
  if (others.length === 0)
    return !matches.some((each) => enclosing(each, '[contenteditable],[role=listbox],[role=combobox]'));
  const effect = effectOf(first);
  if (purpose !== 'click' || !effect || others.some((other) => effectOf(other) !== effect)) return false;
  // An address with a query or a number says all that the link does.
  if (/[?\d]/.test(attributeOf(first, 'href') ?? '')) return true;
  // A script may tell them apart by their records.
  pageTree.update();
  const records = [first, ...others]
    .filter((each) => !enclosing(each, 'nav,[role=navigation]') && contextOf(each))
    .flatMap((each) => recordAround(each) ?? []);
  return Map.groupBy(new Set(records), ({ list }) => list)
    .values()
    .every((siblings) => siblings.length === 1);
}

function effectOf(control: Element): string | undefined {
  const attributes = control
    .getAttributeNames()
    .filter((name) => !COSMETIC.test(name) && name !== 'href')
    .toSorted()
    .map((name) => [name, attributeOf(control, name)]);
  if (control instanceof HTMLAnchorElement) {
    const href = attributeOf(control, 'href')?.trim() ?? '';
    // A fragment that is neither a route nor a place is there for a script.
    const leads = /^#(?!!?\/)/.test(href) ? document.getElementById(href.slice(1)) : !/^(javascript:|$)/i.test(href);
    return leads ? JSON.stringify([control.href, attributes.filter(([name]) => name !== 'id')]) : undefined;
  }
  const { form, textContent } = control as HTMLButtonElement;
  if (!form || attributeOf(control, 'type') !== 'submit') return undefined;
  return JSON.stringify([[...document.forms].indexOf(form), textContent.trim(), attributes]);
}
