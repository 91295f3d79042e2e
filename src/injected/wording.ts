/** What the words of a control, and those around it, say about a change. */
import { withoutNumbers } from './drift.ts';

/**
 * `moves` goes from record to record, or has nothing to do with one. `decides` settles a record's fate, and `commits`
 * sends what a form holds.
 */
export type Purpose = 'moves' | 'decides' | 'commits' | 'other';

const anyOf = (words: string, others: string): RegExp =>
  new RegExp(`(?<!\\p{L})(?:${words.replaceAll(' ', '|').replaceAll('_', ' ')})(?!\\p{L})|${others}`, 'iu');

const DECIDES = anyOf(
  'delete remove trash discard destroy erase archive approve reject accept decline deny ban block suspend revoke disable deactivate refund merge publish assign resolve dislike like follow unfollow star flag report mark keep hire invite reply forward edit rename cancel_\\p{L}+ close_(?:account|issue|ticket) löschen entfernen supprimer eliminar borrar elimina excluir verwijderen удалить',
  '削除|删除|삭제|🗑',
);
const COMMITS = anyOf('save send submit confirm update apply pay ok yes speichern enregistrer guardar', '保存');
const MOVES = anyOf(
  'next prev previous back continue newer older first last more another new random shuffle refresh reload search filters? sort menu help undo redo today zoom log_?out sign_out left right weiter zurück suivant précédent siguiente anterior avanti próximo volgende далее назад',
  '^[<>‹›«»←→◀▶⏭⏮❮❯×✕+−-]+$|次へ|前へ|下一|上一|다음|이전',
);
/** With another object, as in "Pause subscription", these act on a record. */
const WORKS_THE_VIEW =
  /^\P{L}*(?:skip|retry|close|dismiss|cancel|play|pause|mute|unmute)(?:\P{L}*$|.*\b(?:dialog|modal|window|panel|drawer|sidebar|popup|preview|details|banner|video|audio|slideshow|pause|question|step|to)\b)/iu;
const NO_ONE_RECORD =
  /^go forward$|fast.forward|^\p{L}+ (?:all|selected|filters?|search)\b|^\p{L}+ (?:first|last)(?: row| item)?$|^(?!mark|set)\p{L}+ completed\b/iu;
const AND = / (?:and|then|&|\+) |, /i;

export function purposeOf(role: string, name: string): Purpose {
  if (role === 'tab' || role === 'searchbox') return 'moves';
  if (!/^(button|link|clickable|menuitem)$/.test(role)) return steersTheView(role, name) ? 'moves' : 'other';
  if (NO_ONE_RECORD.test(name)) return 'moves';
  if (DECIDES.test(name)) return 'decides';
  if (COMMITS.test(name)) return 'commits';
  return name.split(AND).every((part) => MOVES.test(part) || WORKS_THE_VIEW.test(part)) ? 'moves' : 'other';
}

/** A "Sort code" or a "Volume" that is typed in is a record's data. */
function steersTheView(role: string, name: string): boolean {
  if (role === 'slider') return /\bvolume\b/i.test(name);
  return (
    /^\P{L}*filter\b|\bsearch\b/iu.test(name) ||
    (role !== 'textbox' && role !== 'spinbutton' && /\b(?:sort|filter)\b/i.test(name))
  );
}

/** One of these makes a short text a message. */
const NEWS =
  /^(?:(?:un)?(?:sav|load|send|sync|updat|process|upload|connect|delet|remov|submitt|click|press|select|approv|reject|archiv|copi|add|chang|start|stopp|paus|finish|complet|fail|wait|work|runn|edit|publish|confirm|cancell?|lik|follow|enabl|disabl|typ)(?:ed|ing)|sent|done|idle|pending|error|success|successfully|invalid|required|please|select|choose|no|not|none|nothing|empty|yet|ago|thanks|thank)$/;
const STATUS =
  /^(?:ready|ok|on|off|online|offline|away|busy|active|inactive|open|closed|valid|just|now|draft|unread|new|changes|true|false)$/;
/** These tell of a state only when they stand alone. */
const STATE =
  /^(?:(?:shipp|deliver|refund|resolv|verifi|assign|block|suspend|expir|schedul|accept|declin|queu)ed|(?:un)?paid|overdue|held|on hold|to ?do|in progress|in review|read)$/;
const LONGEST_STATE = 20;
const COUNTDOWN = / (?:in )?\(?[\d:]+ ?(?:s|secs?|seconds?)?\)?$/i;
const WAITING = /^(?:loading|please wait|\p{L}+ing(?: \p{L}+)?(?=…|\.{3}))\P{L}*$/iu;
/** As an avatar shows. */
export const INITIALS = /^\p{Lu}{1,2}$/u;
const RESULT_LINE = /^(?:last action|status|result|output):/i;
const NAMING_NUMBER =
  /(?:#|№|\bno\. ?|\b\p{L}{2,}-|\b(?:id|order|invoice|ticket|issue|case|user|record|customer|account|item|task|photo|card|question):? |\p{L}_|\d+\.\d+\.)\d+/giu;
const TITLE_NUMBER =
  /(?<!\p{L})(?!(?:\p{L}+s|count|counter|total|score|level|quantity|qty|number|like|vote|clicked|value|cart|inbox|page|step|of|in) )\p{L}+ \d+(?![\d.,:%]|-\d\d-| (?!of )\p{Ll})|\d{4}-\d\d-\d\d|^\d{5,}$/giu;

/** The words that say which thing a text is about. A number that only counts is none. */
export function namingWords(text: string, isTitle: boolean): string[] {
  if (RESULT_LINE.test(text)) return [];
  const numbers =
    text.match(NAMING_NUMBER) ?? (isTitle || /^\p{L}+ \d+$/u.test(text) ? text.match(TITLE_NUMBER) : null) ?? [];
  const words = text.toLowerCase().match(/\p{L}[\p{L}\d]*/gu) ?? [];
  const counts = /\d/.test(text);
  return [
    ...words.map((word) => (counts ? word.replace(/s$/, '') : word)),
    ...numbers.map((number) => number.replace(/\D/g, '')),
  ];
}

export function isStatusWord(word: string): boolean {
  return STATUS.test(word) || isNews(word);
}

export function isNews(word: string): boolean {
  return NEWS.test(word);
}

/** A text that is all status, as "Shipped" and "On hold" are. */
export function isState(text: string): boolean {
  if (text.length > LONGEST_STATE) return false;
  const words = text.toLowerCase();
  return STATE.test(words) || words.split(' ').every(isStatusWord);
}

/** What is left of a text without its counts and states: "Mug" of "2 × Mug (pending)". */
export function stemOf(text: string): string {
  if (/^#?\d{3,}$/.test(text)) return text;
  if (INITIALS.test(text)) return '';
  const parts = text.split(/ [-–—·|] |: |[()[\]]/).filter((part) => !isState(part.trim()));
  return namingWords(parts.join(' · '), true).join(' ');
}

/** A button is still the same when its count changes, or when its countdown or its "Saving…" ends. */
export function isSameLabel(was: string, now: string): boolean {
  const lasting = (label: string): string =>
    `${withoutNumbers(label.replace(COUNTDOWN, ''))} ${label.match(NAMING_NUMBER)?.join()}`;
  return lasting(was) === lasting(now) || WAITING.test(was);
}

/** "Delete Ann" has become "Delete Bob". */
export function decidesOnOther(was: string, now: string): boolean {
  if (was === now || !DECIDES.test(was)) return false;
  const [[verb, ...before] = [], [other, ...after] = []] = [was, now].map((label) => namingWords(label, false));
  const lacks = (words: string[], others: string[]): boolean =>
    words.some((word) => !others.includes(word) && !isState(word));
  return verb === other && lacks(before, after) && lacks(after, before);
}

/** Whether two addresses are one page's for two records, as `/users/1` and `/users/2` are. */
export function namesOtherRecord(was: string, now: string): boolean {
  if (was === now) return false;
  const [before = [], after = []] = [was, now].map((address) => address.split(/[/?&=#]/));
  const at = before.findIndex((part, index) => part !== after[index]);
  const [label = '', old = '', part = ''] = [before[at - 1], before[at], after[at]];
  if (!old || !part || /^(page|p|step)$/.test(label)) return false;
  return was.includes(`${label}=${old}`) ? /(^|_)id$|Id$/.test(label) : /\d/.test(old) && /\d/.test(part);
}
