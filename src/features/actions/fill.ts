/** Putting text into fields, and reading it back. */
import { Keyboard } from '../../browser/input/keyboard.ts';
import { parseSwitch } from '../../config/flag-values.ts';
import { secrets } from '../../security/secrets.ts';
import { hasCode, PagehandError } from '../../base/errors.ts';
import { BLANKS, type Field, type FillEnd } from '../../protocol/field-api.ts';
import type { Target } from '../../protocol/target.ts';
import { MASK, truncate } from '../../base/text.ts';
import { select } from './select.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { elementText, pin, pointInTab, type Pinned } from '../../browser/frames/element.ts';
import { enterForSuggestions, eventsHeardAtFocus } from './focus.ts';
import { tryCall, watchRequests, whyUnread, type Acted, type ReadBack } from './outcome.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { firstDifference, holdsLines, tagsOf } from './read-back.ts';
import { copyAll, pasteOver } from './editors.ts';
import { isSameName, isSameNumber, stepTo, stepToName } from './steppers.ts';
import { Mouse } from '../../browser/input/mouse.ts';
import { setChecked } from './check.ts';

export interface Filled extends Acted {
  /** What the field holds, when that is not just the text. Secrets are masked. */
  value?: string;
  /** How many fields the page spread the text over. */
  boxes?: number;
  /** The field listens only for `change`, which comes when it loses the focus. */
  uncommitted?: boolean;
  secret: boolean;
}

/** A field that has been given its text. */
export interface Entry extends Acted {
  readBack: ReadBack<Filled>;
  /** The page has work in hand for it, such as a debounce, which must end before Enter is pressed. */
  busy?: boolean;
  refocus?: () => Promise<void>;
}

export const ONE_TIME_CODE = /^\d{4,8}$/;
export const CODE_TAKEN = 'the page emptied the field, as it may to check a code';
export const INPUT_PROXY = 'the field only passes input on to a terminal or editor, whose text cannot be read back';
/** Longer text is not tried again key by key. */
const MAX_RETYPED_LENGTH = 200;

/** `secret` says that the text is one, whatever the field is, and `keepsFocus` that no input follows. */
export async function fill(
  page: TabScope,
  target: Target,
  given: string,
  options: { secret?: boolean; keepsFocus?: boolean } = {},
): Promise<Entry> {
  const { tab, task } = page;
  const text = given.replace(/\r\n?/g, '\n');
  const begin = (at: Target | Pinned): Promise<[PageDocument, Field]> =>
    page
      .for('fill')
      .actOnField(at, async (document, locator) => [document, await document.call('beginFill', [locator, text], task)]);
  const [document, field] = await begin(target);
  const { element, kind, id, around } = field;
  const secret = field.secret || options.secret === true;
  if (secret) secrets.addPassword(text);
  const pinned = pin(document, field);
  const refocus = async (): Promise<void> => void (await tryCall(page, document, 'refocus', id));
  if (kind === 'list' || kind === 'toggle') {
    const readChoice = await (kind === 'list'
      ? select(page, pinned, [text])
      : setChecked(page, pinned, parseSwitch(text, `the value for ${elementText(element)}`)));
    const readBack = async (): Promise<Filled> => {
      const { unverified, ...choice } = await readChoice();
      return {
        element,
        secret,
        unverified,
        value: 'chosen' in choice && !unverified ? choice.chosen.join(', ') : undefined,
      };
    };
    return { element, readBack, busy: true };
  }

  const shown = (value: string): string => (secret && !page.settings.reveal ? MASK : value);
  if (kind === 'code' || kind === 'terminal' || kind === 'stepper') {
    const fillKind = { code: fillCode, terminal: fillTerminal, stepper: fillStepper }[kind];
    const read = await fillKind(page, document, field, text, shown);
    return { element, readBack: async () => ({ element, secret, ...(await read()) }), busy: true, refocus };
  }

  const wanted = field.value ?? text;
  const requested = watchRequests(page);
  /** The first suggestion may be written out in the field. */
  const isCompleted = (value: string): boolean =>
    field.completes === true && wanted !== '' && value.toLowerCase().startsWith(wanted.toLowerCase());
  /** Gives nothing if the field has not kept the text. */
  const judge = async (value: string | undefined): Promise<Filled | undefined> => {
    const filled = { element, secret };
    if (value === undefined) return { ...filled, unverified: whyUnread(page) };
    if (value === wanted || (around && value === wanted.replace(BLANKS, ''))) return filled;
    if (value === '' && ONE_TIME_CODE.test(text) && requested()) return { ...filled, unverified: CODE_TAKEN };
    const kept = field.secret
      ? value.replace(/[ -]/g, '') === wanted.replace(/[ -]/g, '')
      : holdsLines(value, wanted) || isCompleted(value) || (await becameTags(page, document, wanted, value));
    return kept ? { ...filled, value: shown(value) } : undefined;
  };
  const refuse = (value = ''): never => {
    if (text.includes('\n')) throw linesMismatch(field, shown(value), text);
    const next = `pagehand type ${element.ref} <text> sends it key by key`;
    throw mismatch(`${elementText(element)} did not keep the text`, shown(value), next);
  };

  /** A picker shows in its field what the pointer happens to rest on. */
  const withoutPreview = async (value: string | undefined): Promise<string | undefined> => {
    const refuge = !(await judge(value)) && (await tryCall(page, document, 'pointerRefuge', id));
    if (!refuge) return value;
    await tab.use(Mouse).move(await pointInTab(document, refuge, elementText(element), task), task);
    await tryCall(page, document, 'nextFrame');
    return (await tryCall(page, document, 'fieldValue', id, around))?.value;
  };

  const changeOnly = kind === 'text' && options.keepsFocus && hearsOnlyChange(document);
  const typable = kind !== 'picker' && !around && text.length <= MAX_RETYPED_LENGTH && !text.includes('\n');
  const byKeys = typable && field.masked;
  // An editor hears of a new selection a task later.
  if (around) await document.call('nextFrame', [], task);
  if (kind !== 'picker') await replaceSelection(page, document, field, byKeys ? '' : text);
  if (byKeys) await tab.use(Keyboard).type(text, task);
  if (field.isShort) {
    await stepTo(page, document, field, Number(wanted));
    // The page may have other uses for the keys.
    await tryCall(page, document, 'setPicker', id, wanted);
  }
  let end = await endFill(page, document, field);
  end.value = await withoutPreview(end.value);
  // Some masks and editors listen to keys alone, and some indent all lines but those that are pasted.
  const pastable = !around && text.includes('\n');
  if ((typable || pastable) && end.focused && !(await judge(end.value))) {
    const [, again] = await begin(pinned).catch((error: unknown) =>
      hasCode(error, 'stale') ? refuse(end.value) : Promise.reject(error),
    );
    if (pastable) await pasteOver(page, document, id, text);
    else {
      await replaceSelection(page, document, again, '');
      await tab.use(Keyboard).type(text, task);
    }
    end = await endFill(page, document, field);
  }
  const atOnce = (await judge(end.value)) ?? refuse(end.value);
  const readBack = async (): Promise<Filled> => {
    const value = await withoutPreview((await tryCall(page, document, 'fieldValue', id, around))?.value);
    if (value === undefined) return atOnce;
    const filled = (await judge(value)) ?? refuse(value);
    if (!changeOnly || !end.focused || requested() || !(await task.race(changeOnly))) return filled;
    // A listener further up may have taken the text all the same.
    const settled = await tryCall(page, document, 'settle', 0, 'diff', true);
    const uncommitted = typeof settled === 'object' && !settled.hadEffect;
    return { ...filled, uncommitted: uncommitted || undefined };
  };

  return { element, readBack, busy: end.busy, refocus: end.busy || end.focused === false ? refocus : undefined };
}

type FillKind = (
  page: TabScope,
  document: PageDocument,
  field: Field,
  text: string,
  shown: (value: string) => string,
) => Promise<ReadBack<Pick<Filled, 'value' | 'unverified'>>>;

/** Code must be exact: no difference counts as formatting. */
const fillCode: FillKind = async (page, document, field, text, shown) => {
  await pasteOver(page, document, field.id, text);
  await endFill(page, document, field);
  const check = async (): Promise<boolean> => {
    const value = await copyAll(page, document, field.id);
    // With nothing to select, an editor copies the caret's line and its end.
    if (value === undefined || value === text || (!text && value === '\n')) return value !== undefined;
    throw linesMismatch(field, shown(value), text);
  };
  const wasRead = await check();
  return async () => ((await check()) || wasRead ? {} : { unverified: INPUT_PROXY });
};

const fillTerminal: FillKind = async (page, document, field, text) => {
  await page.tab.use(Keyboard).type(text, page.task);
  await endFill(page, document, field);
  return async () => ({ unverified: INPUT_PROXY });
};

const fillStepper: FillKind = async (page, document, field, text) => {
  const isNamed = Number.isNaN(Number(text));
  await (isNamed ? stepToName(page, document, field, text) : stepTo(page, document, field, Number(text)));
  await endFill(page, document, field);
  return async () => {
    const { number, value = '' } = (await tryCall(page, document, 'fieldValue', field.id)) ?? {};
    if (number === undefined) return { unverified: whyUnread(page) };
    if (isNamed ? isSameName(value, text) : isSameNumber(number, Number(text)))
      return { value: value === text ? undefined : value };
    throw mismatch(
      `the arrow keys do not bring ${elementText(field.element)} to ${text}`,
      isNamed ? value : String(number),
    );
  };
};

function linesMismatch({ element }: Field, value: string, text: string): PagehandError {
  const cause = `${elementText(element)} did not keep the text`;
  if (value === MASK || !text.includes('\n')) return mismatch(cause, value);
  const { line, held } = firstDifference(value, text);
  const where = held === undefined ? 'is missing' : `is ${JSON.stringify(truncate(held, 100))}`;
  return mismatch(`${cause}, of which line ${line} ${where}`, value);
}

async function endFill(
  page: TabScope,
  document: PageDocument,
  { id, element, around }: Field,
): Promise<Partial<FillEnd>> {
  const end = await tryCall(page, document, 'endFill', id, around);
  if (!end?.focusStolenBy) return end ?? {};
  throw new PagehandError(
    'not-focusable',
    `${elementText(element)} lost the focus to ${end.focusStolenBy}, which was kept from getting the text`,
    'fill that field, if it is the one you mean',
  );
}

/** The answer comes while the text is on its way. */
async function hearsOnlyChange(document: PageDocument): Promise<boolean> {
  const heard = (await eventsHeardAtFocus(document, 'own')) ?? [];
  return heard.includes('change') && !heard.includes('input') && !heard.includes('keyup');
}

async function replaceSelection(
  page: TabScope,
  document: PageDocument,
  { kind, empty, around, suggests }: Field,
  text: string,
): Promise<void> {
  const { tab, task } = page;
  // An editor keeps a selection of its own, and may have drawn only a part of its text.
  const selectsAll = kind === 'editor' && !around;
  const keyboard = tab.use(Keyboard);
  if (selectsAll && !empty) await keyboard.press('mod+a', task);
  if (!empty && (!text || selectsAll)) await keyboard.press('Backspace', task);
  if (text) await (suggests ? enterForSuggestions(page, document, text) : keyboard.insert(text, task));
}

/** Whether the page took what the field no longer holds, and shows it elsewhere. */
export async function becameTags(
  page: TabScope,
  document: PageDocument,
  text: string,
  value: string,
): Promise<boolean> {
  const tags = tagsOf(text, value);
  return tags.length > 0 && (await tryCall(page, document, 'showsAnew', tags)) === true;
}

export function mismatch(cause: string, value: string, next?: string): PagehandError {
  const shown = value === MASK ? 'something else' : JSON.stringify(truncate(value, 200));
  return new PagehandError('value-mismatch', `${cause}: it holds ${shown}`, next);
}
