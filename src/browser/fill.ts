/** Putting text into fields, and reading it back. */
import { parseSwitch } from '../core/flag-values.ts';
import { secrets } from '../security/secrets.ts';
import { GONE } from '../cdp/errors.ts';
import { hasCode, ignoring, PagehandError } from '../core/errors.ts';
import type { ElementInfo } from '../core/page-api.ts';
import { LONGEST_DEBOUNCE, type Field, type FillEnd } from '../core/field-api.ts';
import type { Target } from '../core/target.ts';
import { MASK, truncate } from '../core/text.ts';
import { select } from './choose.ts';
import type { PageDocument } from './document.ts';
import { elementText, pin } from './element.ts';
import { eventsHeardAtFocus } from './focus.ts';
import type { Page, Pinned } from './page.ts';
import { holds, isDrawnEnd, tagsOf } from './read-back.ts';
import { watchRequests } from './requested.ts';
import { onceSettled, valueNow } from './settled-fields.ts';
import { setChecked } from './toggle.ts';

export interface Filled {
  element: ElementInfo;
  /** What the field holds, when that is not just the text. Secrets are masked. */
  value?: string;
  /** The editor draws only the lines in sight, so only those could be read back. */
  partlyRead?: boolean;
  /** How many fields the page spread the text over. */
  boxes?: number;
  /** The field listens only for `change`, which comes when it loses the focus. */
  uncommitted?: boolean;
  /** It is no field, so there is nothing to read back. */
  onlyKeys?: boolean;
  /** The field then left the page, so it could not be read back. */
  unconfirmed?: boolean;
  secret: boolean;
}

export const ONE_TIME_CODE = /^\d{4,8}$/;
/** Longer text is not tried again key by key. */
const LONGEST_RETYPED = 200;
/** Timers fire a little after their time. */
const LATENESS = 100;

export interface FillOptions {
  /** Nothing follows that may rightly change the value, so it is checked again once the page settles. */
  final: boolean;
  /** The text is a secret, whatever the field is. */
  secret?: boolean;
  /** No other field follows, so the focus belongs in this one. */
  last?: boolean;
  /** Gets a check that the field still has its text, for after the fields that follow. */
  rechecks?: (() => Promise<void>)[];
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
  const { element, kind, id } = field;
  const secret = field.secret || options.secret === true;
  if (secret) secrets.addPassword(text);
  const pinned = pin(document, field);
  const filled: Filled = { element, secret };
  if (kind === 'list' || kind === 'toggle') {
    const done =
      kind === 'list'
        ? await select(page, pinned, [text])
        : await setChecked(page, pinned, parseSwitch(text, `the value for ${elementText(element)}`));
    page.afterSettling.push(async () => {
      if (done.unconfirmed) filled.unconfirmed = true;
      else if ('chosen' in done) filled.value = done.chosen.join(', ');
    });
    return filled;
  }

  const wanted = field.value ?? text;
  const requested = watchRequests(page);
  /** A page takes a whole code out to check it. */
  const sentOff = (value?: string): boolean => value === '' && ONE_TIME_CODE.test(text) && requested();
  /** Whether the field has the text. One that has left the page took it with it. */
  const took = async (value = wanted): Promise<boolean> => {
    if (kind === 'editor' && isDrawnEnd(value, wanted)) return (filled.partlyRead = true);
    filled.value = value === wanted ? undefined : secret && !page.settings.reveal ? MASK : value;
    if (field.oneTime && sentOff(value)) return true;
    if (field.secret) return value.replace(/[ -]/g, '') === wanted.replace(/[ -]/g, '');
    return holds(value, wanted) || becameTags(page, document, wanted, value);
  };
  const refused = (): PagehandError =>
    mismatch(
      `${elementText(element)} did not keep the text`,
      filled.value ?? '',
      `pagehand type ${element.ref} <text> sends it key by key`,
    );

  const lazy = kind === 'text' && options.final && options.last ? hearsOnlyChange(document) : undefined;
  const typable = kind !== 'picker' && text.length <= LONGEST_RETYPED && !text.includes('\n');
  const byKeys = typable && field.masked;
  if (kind !== 'picker') await replaceSelection(page, field, byKeys ? '' : text);
  if (byKeys) await tab.keyboard.type(text, task);
  let end = await endFill(page, document, field);
  if (!(await took(end.value))) {
    // Some masks and editors listen to keys alone.
    if (!typable || sentOff(end.value)) throw refused();
    const [, again] = await begin(pinned).catch((error: unknown) =>
      Promise.reject(hasCode(error, 'stale') ? refused() : error),
    );
    await replaceSelection(page, again, '');
    await tab.keyboard.type(text, task);
    end = await endFill(page, document, field);
    if (!(await took(end.value))) throw refused();
  }
  if (options.final) {
    const { finished } = tab.browser.activity;
    onceSettled(page, document, id, async ({ value, alone }) => {
      if (!(await took(value))) throw refused();
      const idle = alone && tab.isResponsive && tab.browser.activity.finished === finished;
      if (idle && end.focused && lazy && (await task.race(lazy))) filled.uncommitted = true;
    });
    return filled;
  }
  const recheck = async (): Promise<void> => {
    if (!(await took(await valueNow(document, id, task)))) throw refused();
  };
  if (!options.last) options.rechecks?.push(recheck);
  if (end.busy) {
    // What follows must find the page's own state up to date.
    await document.call('settle', [LONGEST_DEBOUNCE + LATENESS], task).catch(ignoring('dialog', ...GONE));
    await recheck();
  }
  if (options.last && (end.busy || end.focused === false) && !document.frame.navigation.pending)
    await document.call('refocus', [id], task).catch(ignoring(...GONE));
  return filled;
}

async function endFill({ task }: Page, document: PageDocument, { id, element }: Field): Promise<Partial<FillEnd>> {
  if (document.frame.navigation.pending) return {};
  const end = await document.call('endFill', [id], task).catch(ignoring('dialog', ...GONE));
  if (!end?.thief) return end ?? {};
  throw new PagehandError(
    'not-focusable',
    `${elementText(element)} lost the focus to ${end.thief}, which was kept from getting the text`,
    'fill that field, if it is the one you mean',
  );
}

/** The answer comes while the text is on its way. */
async function hearsOnlyChange(document: PageDocument): Promise<boolean> {
  const heard = (await eventsHeardAtFocus(document, 'own')) ?? [];
  return heard.includes('change') && !heard.includes('input') && !heard.includes('keyup');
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

/** Whether the page took what the field no longer holds, and shows it elsewhere. */
export async function becameTags(page: Page, document: PageDocument, text: string, value: string): Promise<boolean> {
  const tags = tagsOf(text, value);
  if (tags.length === 0 || document.frame.navigation.pending) return false;
  return (await document.call('showsAnew', [tags], page.task).catch(ignoring('dialog', ...GONE))) ?? false;
}

export function mismatch(cause: string, value: string, next?: string): PagehandError {
  const shown = value === MASK ? 'something else' : JSON.stringify(truncate(value, 200));
  return new PagehandError('value-mismatch', `${cause}: it holds ${shown}`, next);
}
