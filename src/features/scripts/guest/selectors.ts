/** Playwright's own selector strings, which every command takes as a target. */
import { refIn } from '../../../protocol/target.ts';
import { isStrict, splitChain } from '../../../protocol/selector.ts';
import { STRICT_MARK } from '../messages.ts';
import { requireOptions, textOf } from './api.ts';

export type Pattern = string | RegExp;

const ROLE_STATES = ['checked', 'disabled', 'selected', 'expanded', 'includeHidden', 'level', 'pressed'] as const;

export type RoleOptions = { name?: Pattern; exact?: boolean } & {
  [State in (typeof ROLE_STATES)[number]]?: boolean | number;
};

/** Quotes and `>>` would end the selector's part. */
function regExpText(pattern: RegExp): string {
  if (pattern.unicode || pattern.unicodeSets) return String(pattern);
  return String(pattern)
    .replace(/(^|[^\\])(\\\\)*(["'`])/g, '$1$2\\$3')
    .replaceAll('>>', '\\>\\>');
}

export function textValue(text: Pattern, exact?: boolean): string {
  return text instanceof RegExp ? regExpText(text) : JSON.stringify(textOf(text, 'the text')) + (exact ? 's' : 'i');
}

function attributeValue(text: Pattern, exact?: boolean): string {
  if (text instanceof RegExp) return regExpText(text);
  return `"${textOf(text, 'the text').replace(/["\\]/g, '\\$&')}"${exact ? 's' : 'i'}`;
}

export function byAttribute(name: string, text: Pattern, exact?: boolean): string {
  return `internal:attr=[${name}=${attributeValue(text, exact)}]`;
}

export function byTestId(id: Pattern): string {
  return `internal:testid=[data-testid=${attributeValue(id, true)}]`;
}

export function byRole(role: string, options: RoleOptions): string {
  requireOptions(options, 'name', 'exact', ...ROLE_STATES);
  const states = ROLE_STATES.flatMap((name) =>
    options[name] === undefined ? [] : `[${name === 'includeHidden' ? 'include-hidden' : name}=${options[name]}]`,
  );
  const name = options.name === undefined ? '' : `[name=${attributeValue(options.name, options.exact)}]`;
  return `internal:role=${textOf(role, 'the role')}${states.join('')}${name}`;
}

/** To a command a bare word may be a name too. To Playwright it is CSS. A ref stays one. */
export function bySelector(given: unknown): string {
  const selector = textOf(given, 'the selector').trim();
  const ref = refIn(selector.replace(/^aria-ref=/, ''));
  if (ref) return ref;
  if (/^\(*(\/\/|\.\.)/.test(selector)) return `xpath=${selector}`;
  if (/^["']/.test(selector)) return `text=${selector}`;
  return /^[\w:-]+=/.test(selector) ? selector : `css=${selector}`;
}

/** The selector as a command's target. Without the mark, other frames would be searched and some matches preferred. */
export function targetOf(selector: string): string {
  return refIn(selector) || isStrict(splitChain(selector)) ? selector : selector + STRICT_MARK;
}
