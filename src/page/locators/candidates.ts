/** What an error offers in place of the target: the matches, the nearest names, a cover's controls. */
import type { Locator, RefText } from '../../protocol/page-api.ts';
import type { Part } from '../../protocol/selector.ts';
import { suggest } from '../../base/suggest.ts';
import { label, quote } from '../aria/identify.ts';
import { isControl, roleOf } from '../aria/roles.ts';
import { allRoots } from '../dom/roots.ts';
import { contains, parentOf } from '../dom/tree.ts';
import { isShown } from '../refs/find-described.ts';
import { contextOf } from '../refs/fingerprint.ts';
import { labelWithRef, refOf } from '../refs/refs.ts';
import { recordLineOf } from '../snapshot/snapshot.ts';
import { message, type Message } from '../rpc/problem.ts';
import { isInFront, openModal } from './preference.ts';
import { locateAll } from './query.ts';
import { asDrawn } from './text-match.ts';
import { controlsIn, isForFields, isUsable, shownName } from './usable.ts';
import { placesOf, recordAround } from './within.ts';

const MAX_LISTED = 10;
const MAX_NEAREST = 5;
const MAX_OPTIONS = 20;

/** Returns what gives ` in | Ada | button "Edit" [ref=e6]` for each element of a list. A record is given once. */
export function recordsOnce(): (element: Element) => RefText | undefined {
  const given = new Set<string>();
  return (element) => {
    const isAllOfIt = isControl(element) && !contextOf(element);
    const line = isAllOfIt ? undefined : recordLineOf(element);
    const key = JSON.stringify(line);
    if (!line || given.has(key)) return undefined;
    given.add(key);
    return message` in ${line}`;
  };
}

/** A line for each. With `all`, a line begins with the number that `--nth` takes for it. */
export function listed(elements: Element[], most = MAX_LISTED, all?: Element[]): RefText {
  const recordOf = recordsOnce();
  const lines = elements.slice(0, most).map((each) => {
    const number = all ? `${all.indexOf(each)}: ` : '';
    const ref = refOf(each);
    const record = recordOf(each);
    const text = record ? message`${label(each)} [ref=${ref}]${record}` : labelWithRef(each);
    return message`\n  ${number}${text}${isShown(each) ? '' : ' (hidden)'}`;
  });
  return message`${lines}${elements.length > most ? `\n  and ${elements.length - most} more` : ''}`;
}

export function titled(title: string, elements: Element[], most?: number): Message[] {
  return elements.length > 0 ? [message`\n${title}:${listed(elements, most)}`] : [];
}

/** For a locator that matches nothing. */
export function alternatives(locator: Locator): RefText {
  const roots = allRoots();
  const shown = controlsIn(document.documentElement);
  const options = shown.filter((each) => /^(option|menuitem)/.test(roleOf(each)));
  const { within, purpose } = locator;
  const parts: Message[] = [];
  const elsewhere = within ? locateAll({ ...locator, within: undefined, nth: undefined }) : [];
  const scopes = within ? scopesFor(within, roots) : [];
  if (within?.by === 'bare' && scopes.length === 0)
    parts.push(`\nno record or section has the text ${quote(within.value)}`);
  const inside = shown.filter((each) => scopes.some((scope) => contains(scope, each)));
  parts.push(...titled('the controls there', inside), ...titled('it matches elsewhere', elsewhere));
  if (parts.length === 0) {
    const modal = openModal(roots);
    const inReach = shown.filter((each) => !options.includes(each) && (!modal || isInFront(each, modal)));
    const last = locator.by === 'chain' ? locator.parts.findLast((part) => wordsIn(part)) : locator;
    const nearest = nearestTo(last ? wordsIn(last) : '', inReach);
    const role = last?.by === 'role' && last.value;
    const ofKind = inReach.filter((each) => (role ? roleOf(each) === role : isUsable(each, purpose)));
    // With no name that comes near, those of the kind are the way on, if they are few or all that is in reach.
    const offersKind = role || isForFields(purpose) || modal || ofKind.length <= MAX_LISTED;
    const hasNear = nearest.some((each) => ofKind.includes(each));
    const others = offersKind && !hasNear ? ofKind : [];
    parts.push(...titled('nearest', nearest), ...titled(modal ? 'the open dialog has' : 'the page has', others));
  }
  return message`${parts}${titled('an open list has', options, MAX_OPTIONS)}`;
}

function scopesFor(within: Locator, roots: ParentNode[]): Element[] {
  if (within.by !== 'bare') return locateAll(within);
  const places = placesOf(within.value, roots).find((tier) => tier.length > 0);
  return places?.map((place) => recordAround(place)?.holder ?? parentOf(place) ?? place) ?? locateAll(within);
}

function wordsIn(part: Part | Locator): string {
  const match =
    part.by === 'role' ? (part.name ?? '') : 'match' in part ? part.match : 'value' in part ? part.value : '';
  const words = typeof match === 'string' ? match : 'text' in match ? match.text : match.pattern;
  // Of a selector, what it quotes.
  return /["'](.+)["'][\])]/.exec(words)?.[1] ?? words;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];

/** Those whose name is spelt nearly so, then those that share most words with it. */
function nearestTo(wanted: string, controls: Element[]): Element[] {
  if (!wanted) return [];
  const byName = Map.groupBy(controls, (each) => asDrawn(shownName(each)));
  byName.delete('');
  const words = wordsOf(wanted);
  const sharing = [...byName.keys()]
    .map((name) => ({
      name,
      shared: words.filter((word) => suggest(word, wordsOf(name)).some((near) => near[0] === word[0])).length,
    }))
    .filter(({ shared }) => shared > 0)
    .toSorted((a, b) => b.shared - a.shared || a.name.length - b.name.length);
  const names = new Set([...suggest(wanted, byName.keys(), MAX_NEAREST), ...sharing.map(({ name }) => name)]);
  const groups = [...names].slice(0, MAX_NEAREST).map((name) => byName.get(name) ?? []);
  return groups.flatMap((group, rank) => group.slice(0, rank === 0 ? MAX_NEAREST : 1));
}
