/** The options of a list of any kind, and the one that a text names. */
import { oneLine, truncate } from '../../base/text.ts';
import { identify, label, quote } from '../aria/identify.ts';
import { wordsOf } from '../aria/names.ts';
import { fail, failForNow } from '../rpc/problem.ts';
import { asDrawn } from '../locators/text-match.ts';
import { roleOf } from '../aria/roles.ts';
import { isDisabled } from '../aria/state.ts';
import { closest, matches, rootsIn } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';

const MAX_LISTED = 20;
export const OPTIONS =
  '[role=option],[role=menuitemradio],[role=menuitemcheckbox],[role=menuitem],[role=treeitem],[role=radio]';
const MULTIPLE = '[aria-multiselectable=true]';

type TextsOf<Option> = (option: Option) => (string | null | undefined)[];

export const nameOf = (option: Element): string =>
  (roleOf(option) && identify(option).name) || wordsOf(option) || identify(option).name;
export const labelOf = (option: Element): string => truncate(nameOf(option), 100);
export const isMultiple = (option: Element): boolean =>
  closest(option, (each) => matches(each, MULTIPLE)) !== undefined;

export function isChosen(option: Element): boolean {
  return option.getAttribute('aria-selected') === 'true' || option.getAttribute('aria-checked') === 'true';
}

export function allIn(scope: ParentNode, selector: string): Element[] {
  return rootsIn(scope).flatMap((root) => [...root.querySelectorAll(selector)]);
}

export function onlyOne(scope: Element, selector: string): Element | undefined {
  const inner = allIn(scope, selector);
  return inner.length === 1 ? inner[0] : undefined;
}

export function optionsIn(scope: ParentNode): Element[] {
  if (scope instanceof Element && roleOf(scope) === 'tablist') return allIn(scope, '[role=tab]').filter(isRendered);
  const slotted =
    scope instanceof Element ? [...scope.querySelectorAll('slot')].flatMap((slot) => slot.assignedElements()) : [];
  const candidates = [
    ...allIn(scope, OPTIONS),
    ...slotted.flatMap((each) => (matches(each, OPTIONS) ? each : allIn(each, OPTIONS))),
  ];
  return candidates.filter(isRendered);
}

/**
 * The option with that label or value: as typed, else in any case. Never one that only resembles it.
 * The label comes first, since that is what a snapshot shows.
 */
export function optionFor<Option extends Element>(
  list: Element,
  options: Option[],
  wanted: string,
  textsOf: TextsOf<Option>,
): Option | undefined {
  const texts = options.map(textsOf);
  for (const tidy of [oneLine, asDrawn, (text: string) => asDrawn(text).toLowerCase()]) {
    for (const place of texts[0]?.keys() ?? []) {
      const index = texts.findIndex((each) => typeof each[place] === 'string' && tidy(each[place]) === tidy(wanted));
      if (index < 0) continue;
      requireOneGroup(
        list,
        options.filter((_, at) => texts[at]?.[place] === texts[index]?.[place]),
      );
      return options[index] as Option;
    }
  }
  return undefined;
}

export function pick<Option extends Element>(
  list: Element,
  options: Option[],
  wanted: string,
  textsOf: TextsOf<Option>,
): Option {
  return (
    optionFor(list, options, wanted, textsOf) ??
    failWithOptions(
      list,
      wanted,
      options.map((each) => textsOf(each)[0] ?? ''),
    )
  );
}

export function failWithOptions(list: Element, wanted: string, all: string[], isWhole = true): never {
  const names = all.map((name) => truncate(oneLine(name), 60));
  const where = isWhole ? '' : ` among its first ${names.length}`;
  const near = names.filter((name) => name.toLowerCase().includes(wanted.toLowerCase()));
  const listed = [...new Set([...near, ...names])].slice(0, MAX_LISTED).map(quote).join(', ');
  const rest = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return failForNow(
    'no-option',
    `${label(list)} has no option ${quote(wanted)}${where}; it has ${listed || 'none'}${rest}`,
  );
}

/** Paris in Texas is not Paris in France. A list may also repeat one option at its top. */
function requireOneGroup(list: Element, duplicates: Element[]): void {
  const native = duplicates.filter((each) => each instanceof HTMLOptionElement).filter((each) => !isDisabled(each));
  const groups = new Map(native.map((each) => [each.value, each.closest('optgroup')?.label ?? '']));
  if (new Set(groups.values()).size < 2) return;
  const listed = [...groups].map(([value, group]) => `${quote(value)} under ${quote(group)}`).join(', ');
  fail(
    'ambiguous',
    `${label(list)} has several options of that name, with the values ${listed}`,
    'select by the value',
  );
}
