/** Typing key by key, and seeing that the keys went where they were meant to. */
import { secrets } from '../../security/secrets.ts';
import { GONE } from '../../cdp/errors.ts';
import { ignoring, PagehandError } from '../../base/errors.ts';
import { beforeBlanks } from '../../protocol/input-masks.ts';
import { type TextPlan, type Typed, type Typing } from '../../protocol/field-api.ts';
import type { Locator } from '../../protocol/page-api.ts';
import type { Target } from '../../protocol/target.ts';
import { MASK, plural } from '../../base/text.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { elementText } from '../../browser/frames/element.ts';
import { becameTags, CODE_TAKEN, INPUT_PROXY, mismatch, ONE_TIME_CODE, type Filled } from './fill.ts';
import { eventsHeardAtFocus, onFocused } from './focus.ts';
import { charactersOf, Keyboard } from '../../browser/input/keyboard.ts';
import { tryCall, watchRequests, whyUnread, type ReadBack } from './outcome.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { holds, tagsOf, withoutMarkup } from './read-back.ts';

/** A code or a number, which a page may spread over several fields. */
const CODE = /^[\d\s\p{P}]+$/u;
/** Each has a key, and none of them moves the focus or sends a form. */
const PLAIN = /^[ -~]*$/;
const ISO_DATE = /^\d{4}-\d\d(-\d\d(T[\d:]+)?)?$/;
const MOVES_FOCUS = /[\n\r\t]/;
const KEY_EVENT = /^(key(down|press|up)|beforeinput|input)$/;
const FIND_FIELD = 'pagehand snapshot -i, to find the textbox';
/** The page is asked how they fared after so many. */
const MAX_KEYS_PER_BATCH = 40;
/** A busy frame must not hold up the keys. */
const GUARD_TIMEOUT_MS = 50;
const UNLOAD_TIMEOUT_MS = 1000;

/** After what the field holds. */
export async function type(page: TabScope, target: Target | undefined, text: string): Promise<ReadBack<Filled>> {
  const { task } = page;
  const plan: TextPlan = { spreads: true, code: CODE.test(text), batched: PLAIN.test(text) };
  const begin = async (document: PageDocument, locator: Locator) => ({
    document,
    field: await document.call('beginTyping', [locator, plan], task),
  });
  const { document, field } = await (target ? page.for('fill').actOnField(target, begin) : onFocused(page, begin));
  const { element, id, secret, kind, before } = field;
  const name = elementText(element);
  if (secret) secrets.addPassword(`${before}${text}`);
  if (!kind) return sendToOther(page, document, field, text);

  if (!plan.code && !MOVES_FOCUS.test(text)) await guardOtherFrames(page, document);
  const requested = watchRequests(page);
  const characters = charactersOf(text);
  const typed = await sendKeys(page, document, characters, field.batched);
  const unread =
    (unverified: string): ReadBack<Filled> =>
    async () => ({ element, secret, unverified });
  if (!typed) return unread(whyUnread(page));
  const shown = (value: string): string => (secret && !page.settings.reveal ? MASK : value);
  const { values, focusStolenBy, taken, formatted, inFrame } = typed;
  const value = values.join('');
  if (focusStolenBy && taken < characters.length) {
    const cause = `${name} lost the focus to ${focusStolenBy} after ${plural(taken, 'key')}, and the rest were kept from it`;
    throw mismatch(cause, shown(value), `pagehand fill ${element.ref} <text> enters it in one go`);
  }
  if (field.proxy) return unread(INPUT_PROXY);
  if (MOVES_FOCUS.test(text)) {
    const lines = text.split(/\r\n|[\n\r\t]/).map((line) => line.trim());
    const held = lines.length === typed.lines.length ? typed.lines : [];
    const left = lineNotTaken(lines, before, held);
    if (left !== undefined)
      throw mismatch(`${name} did not take all of the text`, secret || text.includes('\t') ? MASK : left);
    const isRead = lines.every(
      (line, at) => typeof held[at] === 'string' || (value !== before && value.includes(line)) || !line,
    );
    return isRead ? async () => ({ element, secret }) : unread('only a part of the text could be read back');
  }
  if (values.length === 0) return unread(whyUnread(page));

  const boxes = values.length > 1 ? values.length : undefined;
  const has = (words: string): boolean =>
    // The caret may have been anywhere.
    value.includes(words) || holds(beforeBlanks(value), `${beforeBlanks(before)}${words}`);
  const arrived = !text || (value !== before && has(text)) || (formatted && has(withoutMarkup(text)));
  return async () => {
    const now = (await tryCall(page, document, 'fieldValue', id))?.value;
    const held = shown(boxes ? value : (now ?? value));
    const filled: Filled = { element, secret, boxes, value: field.partlyDrawn ? undefined : held };
    const isCode = boxes ? boxes === characters.length : ONE_TIME_CODE.test(text) && requested();
    if (isCode && now === '') return { element, secret, boxes, unverified: CODE_TAKEN };
    if (!arrived) {
      if (value !== before && inFrame && plan.code)
        return { ...filled, unverified: 'the rest went into another frame' };
      if (await becameTags(page, document, `${before}${text}`, now ?? value)) return filled;
      throw mismatch(`${name} did not take all of the text`, held);
    }
    if (now === undefined || now === (boxes ? values[0] : value)) return filled;
    if (field.partlyDrawn && !now.includes(text))
      return { ...filled, unverified: 'the editor no longer draws that line' };
    const isCut = now === before || (value.startsWith(now) && !holds(now, value));
    if (!isCut || (await becameTags(page, document, value, now))) return filled;
    throw mismatch(`${name} did not keep the text`, shown(now));
  };
}

/** Keys for what holds no text: a date or a list that they steer, or a grid, a terminal or a game that listens for them. */
async function sendToOther(
  page: TabScope,
  document: PageDocument,
  field: Typing,
  text: string,
): Promise<ReadBack<Filled>> {
  const { element, id, secret, steered, opaque } = field;
  const name = elementText(element);
  const heard = steered || opaque ? undefined : await page.task.race(eventsHeardAtFocus(document, 'around'));
  if (heard && !heard.some((type) => KEY_EVENT.test(type)))
    throw new PagehandError('not-editable', `${name} is not a field, and nothing listens for keys there`, FIND_FIELD);
  await page.tab.use(Keyboard).type(text, page.task);
  return async () => {
    if (!steered || MOVES_FOCUS.test(text)) return { element, secret, unverified: 'it has no text to read back' };
    const value = (await tryCall(page, document, 'fieldValue', id))?.value;
    if (value === undefined) return { element, secret, unverified: whyUnread(page) };
    if (!ISO_DATE.test(text) || value === text) return { element, secret, value };
    throw mismatch(`${name} takes keys in the order that it shows`, value, `pagehand fill ${element.ref} ${text}`);
  };
}

/** What a field held where a line of the text was not in it. */
function lineNotTaken(lines: string[], before: string, held: Typed['lines']): string | undefined {
  const isMissing = (value: string | null, at: number): boolean => {
    const line = lines[at] ?? '';
    if (value === null || value.includes(line) || tagsOf(line, value).length > 0) return false;
    const last = beforeBlanks(value.split('\n').at(-1) ?? '');
    return !holds(last, line) && !holds(last, `${beforeBlanks(before)}${line}`);
  };
  return held.find(isMissing) ?? undefined;
}

async function guardOtherFrames({ tab, task }: TabScope, document: PageDocument): Promise<void> {
  const others = [...tab.action.armed].filter((other) => other !== document);
  if (others.length > 0)
    await task.within(GUARD_TIMEOUT_MS, Promise.allSettled(others.map((other) => other.call('refuseText', [], task))));
}

const keptBack = ({ verdict }: PageDocument): boolean => verdict?.outcome === 'missed';

/** Says how they fared, unless the page can no longer be asked. */
async function sendKeys(
  { tab, task }: TabScope,
  document: PageDocument,
  characters: string[],
  batched: boolean,
): Promise<Typed | undefined> {
  let together = batched;
  let batchSize = MAX_KEYS_PER_BATCH;
  for (let sent = 0; ;) {
    const keys = characters.slice(sent, sent + batchSize);
    document.verdict = undefined;
    if (together) sent += await tab.use(Keyboard).typeTogether(keys, task);
    else
      sent += await tab
        .use(Keyboard)
        .type(keys.join(''), task)
        .then(() => keys.length);
    if (sent < characters.length) tab.requireResponsive();
    // A page that is being left answers only if it stays after all.
    const asked = document.call('typed', [], task).catch(ignoring('dialog', ...GONE));
    const typed = await (document.frame.navigation.pending ? task.within(UNLOAD_TIMEOUT_MS, asked) : asked);
    // The browser drops the keys that come behind a popup's dialog, and answers as if it had not.
    if (!typed && keys.length > 1 && !tab.closed && !tab.dialogs.open) tab.requireResponsive();
    if (!typed && (keptBack(document) || (document.gone && sent < characters.length))) {
      tab.requireResponsive();
      throw new PagehandError(
        'navigated',
        'the page was left before all of the text was typed',
        'pagehand snapshot -i',
      );
    }
    // A page that held keys back is likely to do so again.
    batchSize = typed?.held ? 2 : Math.min(batchSize * 2, MAX_KEYS_PER_BATCH);
    if (typed?.held) [sent, together] = [typed.taken, false];
    else if (typed?.focusStolenBy || sent === characters.length) return typed;
  }
}
