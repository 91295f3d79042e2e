/** Putting text into fields, and reading it back. */
import { GONE } from '../cdp/errors.ts';
import { hasCode, ignoring, PagehandError } from '../core/errors.ts';
import type { ElementInfo, Locator } from '../core/page-api.ts';
import type { Field } from '../core/field-api.ts';
import { rememberPassword } from '../core/secrets.ts';
import { parseSwitch } from '../core/settings.ts';
import { FOCUSED, type Target } from '../core/target.ts';
import { MASK, truncate } from '../core/text.ts';
import { select, setChecked } from './choose.ts';
import type { PageDocument } from './document.ts';
import { elementText, pin } from './element.ts';
import { onFocused } from './focus.ts';
import type { Page, Pinned } from './page.ts';
import { holds, isDrawnEnd } from './read-back.ts';

export interface Filled {
  element: ElementInfo;
  /** What the field holds, when that is not just the text. Secrets are masked. */
  value?: string;
  /** The editor draws only the lines in sight, so only those could be read back. */
  partlyRead?: boolean;
  secret: boolean;
}

/** Longer text is not tried again key by key. */
const LONGEST_RETYPED = 200;
/** A code or a number, which a page may spread over several fields. */
const CODE = /^[\d\s\p{P}]+$/u;

export interface FillOptions {
  /** Nothing follows that may rightly change the value, so it is checked again once the page settles. */
  final: boolean;
  /** The text is a secret, whatever the field is. */
  secret?: boolean;
}

export async function fill(page: Page, target: Target, given: string, options: FillOptions): Promise<Filled> {
  const { tab, task } = page;
  const text = given.replace(/\r\n?/g, '\n');
  const begin = (at: Target | Pinned): Promise<[PageDocument, Field]> =>
    page.actOnField(at, async (document, locator) => [
      document,
      await document.call('beginFill', [locator, text], task),
    ]);
  const [document, field] = await begin(target);
  const { element, kind } = field;
  const secret = field.secret || options.secret === true;
  if (secret) rememberPassword(text);
  const pinned = pin(document, field);
  if (kind === 'list') return { element, secret, value: (await select(page, pinned, [text])).chosen.join(', ') };
  if (kind === 'toggle') {
    await setChecked(page, pinned, parseSwitch(text, `the value for ${elementText(element)}`));
    return { element, secret };
  }

  const wanted = field.value ?? text;
  const filled: Filled = { element, secret };
  /** Whether the field has the text. One that has left the page took it with it. */
  const readBack = async (method: 'endFill' | 'fieldValue'): Promise<boolean> => {
    if (document.frame.navigation.pending) return true;
    const { value = wanted, thief }: { value?: string; thief?: string } =
      (await document.call(method, [field.id], task).catch(ignoring('dialog', ...GONE))) ?? {};
    if (thief) {
      throw new PagehandError(
        'not-focusable',
        `${elementText(element)} lost the focus to ${thief}, which was kept from getting the text`,
        'fill that field, if it is the one you mean',
      );
    }
    if (kind === 'editor' && isDrawnEnd(value, wanted)) return (filled.partlyRead = true);
    filled.value = value === wanted ? undefined : secret && !page.settings.reveal ? MASK : value;
    return field.secret ? value.replace(/[ -]/g, '') === wanted.replace(/[ -]/g, '') : holds(value, wanted);
  };
  const refused = (): PagehandError =>
    mismatch(
      `${elementText(element)} did not keep the text`,
      filled.value ?? '',
      `pagehand type ${element.ref} <text> sends it key by key`,
    );

  const typable = kind !== 'picker' && text.length <= LONGEST_RETYPED && !text.includes('\n');
  const byKeys = typable && field.masked;
  if (kind !== 'picker') await replaceSelection(page, field, byKeys ? '' : text);
  if (byKeys) await tab.keyboard.type(text, task);
  if (!(await readBack('endFill'))) {
    // Some masks and editors listen to keys alone.
    if (!typable) throw refused();
    const [, again] = await begin(pinned).catch((error: unknown) =>
      Promise.reject(hasCode(error, 'stale') ? refused() : error),
    );
    await replaceSelection(page, again, '');
    await tab.keyboard.type(text, task);
    if (!(await readBack('endFill'))) throw refused();
  }
  if (options.final) {
    page.afterSettling.push(async () => {
      if (!(await readBack('fieldValue'))) throw refused();
    });
  }
  return filled;
}

async function replaceSelection(
  { tab: { keyboard }, task }: Page,
  { kind, empty }: Field,
  text: string,
): Promise<void> {
  // An editor keeps a selection of its own, and may have drawn only a part of its text.
  if (kind === 'editor' && !empty) await keyboard.press(keyboard.chord('mod+a'), task);
  if (!empty && (!text || kind === 'editor')) await keyboard.press(keyboard.chord('Backspace'), task);
  if (text) await keyboard.insert(text, task);
}

/** Key by key, after what the field holds. */
export async function type(page: Page, target: Target | undefined, text: string): Promise<Filled> {
  const { tab, task } = page;
  const focus = async (document: PageDocument, locator: Locator) => {
    const field = await document.call('focus', [locator, 'end'], task);
    return { document, field, before: (await document.call('fieldValue', [field.id], task)).value };
  };
  const { document, field, before } = await (target ? page.actOnField(target, focus) : onFocused(page, focus));
  const { element, secret, editable } = field;
  if (!editable && /^(body|html)\b/.test(element.role)) {
    throw new PagehandError(
      'not-editable',
      `${target?.typed ?? FOCUSED.typed} is not a field`,
      'name the field: pagehand type <target> <text>; for shortcuts use pagehand press',
    );
  }
  if (secret) rememberPassword(`${before ?? ''}${text}`);
  await tab.keyboard.type(text, task);
  if (!editable || /[\n\t]/.test(text) || document.frame.navigation.pending) return { element, secret };

  const read = () => document.call('fieldValue', [field.id], task).catch(ignoring('dialog', ...GONE));
  const shown = (value: string): string => (secret && !page.settings.reveal ? MASK : value);
  const refused = (what: string, value: string): PagehandError =>
    mismatch(`${elementText(element)} did not ${what} the text`, shown(value));
  const { value, full } = (await read()) ?? {};
  if (value === undefined || !text) return { element, secret, value: value && shown(value) };

  // The caret may have been anywhere.
  const arrived = value !== before && (value.includes(text) || holds(value, `${before}${text}`));
  const passedOn = async (): Promise<boolean> =>
    value !== before &&
    (full || value.length === 1 || CODE.test(text)) &&
    (await document.call('locate', [{ by: 'focus' }], task)).id !== field.id;
  if (!arrived && !(await passedOn())) throw refused('take all of', value);
  page.afterSettling.push(async () => {
    const now = document.frame.navigation.pending ? undefined : (await read())?.value;
    if (arrived && now !== undefined && now === before) throw refused('keep', now);
  });
  return { element, secret, value: shown(value) };
}

function mismatch(cause: string, value: string, next?: string): PagehandError {
  const shown = value === MASK ? 'something else' : JSON.stringify(truncate(value, 200));
  return new PagehandError('value-mismatch', `${cause}: it holds ${shown}`, next);
}
