/** Makes a flow's steps of the journal's entries: elements in place of refs, tabs by number, no secrets. */
import type { DescribedIn } from '../../browser/frames/document.ts';
import { isSetting, isWait } from '../../command/step-traits.ts';
import { isCallerStream } from '../../store/command-files.ts';
import type { Redactor } from '../../security/redactor.ts';
import { relative, sep } from 'node:path';

import { descriptionText, type Description } from '../../protocol/flow-api.ts';
import { parseTarget, refIn } from '../../protocol/target.ts';

import { isIdSegment } from '../network/api/paths.ts';
import type { FlagValue, Step, Value } from './flow.ts';
import { inForce, isForOneTab, rootOf, type Entry, type Journal, type Word } from './journal.ts';
import type { Variables } from './variables.ts';

/** A step with the entry that it came from, if it is not one that only sets the scene. */
export interface Drafted {
  step: Step;
  entry?: Entry;
  /** Why it may not do the same again. */
  doubts: string[];
}

interface Drafting {
  variables: Variables;
  /** Where the flow's file is. */
  folder: string;
  opened: Journal['opened'];
  /** Where headers or credentials went that were given no origin. */
  originOf?(entry: Entry): string | undefined;
}

/** `settings` were in force before the first of `entries`. */
export function draftSteps(settings: Entry[], entries: Entry[], drafting: Drafting): Drafted[] {
  const scene = (entry: Entry): Drafted => ({ ...draft(entry, drafting), entry: undefined });
  const drafted = settings.filter((entry) => !isForOneTab(entry)).map(scene);
  const tabs: (string | undefined)[] = [];
  const start = entries[0]?.startedAt ?? 0;
  const popups = drafting.opened.filter(({ tab, at }) => at > start && tab.deref()?.requested !== true);

  const byRef = new Map<string | undefined, DescribedIn>();
  for (const [index, entry] of entries.entries()) {
    for (const [typed, described] of entry.described) if (refIn(typed)) byRef.set(refIn(typed), described);
    const one = draft(withKnownRef(entry, byRef), drafting);
    one.entry = entry;
    const { command, traits, tab, from } = entry;
    if (isSetting(entry) && !isForOneTab(entry)) {
      drafted.push(one);
      continue;
    }
    while (tabs.length > 0 && popups[0] && popups[0].at < entry.startedAt) {
      const { id } = popups.shift() as Drafting['opened'][number];
      if (!tabs.includes(id)) tabs.push(id);
    }
    if (!tabs.includes(tab)) {
      const first = tabs.push(tab) === 1;
      const loads = command === 'open' || traits.opensTab || from === 'about:blank';
      const args = loads ? undefined : [drafting.variables.valueOf({ kind: 'text', value: from })];
      const earlier = inForce([...settings, ...entries.slice(0, index)]);
      const own = earlier.filter((each) => isForOneTab(each) && each.tab === tab).map(scene);
      // A replay starts with one blank tab, and a tab's own settings come before its page.
      if (!first && !traits.opensTab)
        drafted.push({
          step: {
            command: 'tab new',
            traits: { kind: 'action', opensTab: true },
            args: own.length > 0 ? undefined : args,
          },
          doubts: [],
        });
      if (args && (first || own.length > 0))
        own.push({ step: { command: 'open', traits: { kind: 'action' }, args }, doubts: [] });
      drafted.push(...own.map((each) => inTab(each, tabs.length)));
      if (first && traits.opensTab) {
        Object.assign(one.step, {
          command: 'open',
          traits: { kind: 'action' },
          args: one.step.args ?? ['about:blank'],
          flags: undefined,
        });
      }
    }
    drafted.push(traits.opensTab ? one : inTab(one, tabs.indexOf(tab) + 1));
  }
  return drafted;
}

function inTab(drafted: Drafted, number: number): Drafted {
  return { ...drafted, step: { ...drafted.step, tab: number > 1 ? number : undefined } };
}

/** A wait for a ref that has gone already finds nothing to describe, but the action that took it away did. */
function withKnownRef(entry: Entry, byRef: Map<string | undefined, DescribedIn>): Entry {
  const typed = String(entry.words[0]?.value);
  if (entry.command !== 'wait element') return entry;
  const root = rootOf(typed);
  const known = (root && entry.roots?.get(root)) || byRef.get(root ?? refIn(typed));
  if (!known) return entry;
  return root ? { ...entry, roots: new Map([[root, known]]) } : { ...entry, described: new Map([[typed, known]]) };
}

export function draft(entry: Entry, drafting: Drafting): Drafted {
  const { command, traits, words, described } = entry;
  const doubts: string[] = [];
  const valueOf = (word: Word): Value => {
    if (word.kind === 'file' && isCallerStream(String(word.value))) {
      doubts.push('it read a stream, which a replay must be given on standard input');
      return '-';
    }
    if (word.kind === 'file') return { file: relative(drafting.folder, String(word.value)).replaceAll(sep, '/') };
    const element = word.kind === 'target' && elementOf(word, entry, doubts);
    return typeof element === 'object'
      ? drafting.variables.redactor.data(element)
      : drafting.variables.valueOf(element ? { ...word, value: element } : word);
  };

  const args = words.filter(({ flag }) => !flag).map(valueOf);
  const flags: Record<string, FlagValue> = {};
  const isDescribed = words.some(({ flag, value }) => flag !== 'in' && described.has(String(value)));
  for (const [flag, given] of Map.groupBy(words, (word) => word.flag)) {
    const [first] = given as [Word];
    if (flag === undefined || first.value === false) continue;
    // The description has taken their place.
    if (isDescribed && (flag === 'in' || flag === 'nth' || flag === 'frame')) continue;
    flags[flag] = first.value === true || (first.list ? { each: given.map(valueOf) } : valueOf(first));
  }
  // In a replay another page may be the current one, or the next.
  const isOff = typeof args[0] === 'string' && args.length === 1 && /^\s*(off|\{\s*\})?\s*$/i.test(args[0]);
  const origin = traits.perOrigin && !isOff && !flags.origin && drafting.originOf?.(entry);
  if (origin) flags.origin = origin;
  const placed = [...described.values(), ...((isWait(entry) && entry.roots?.values()) || [])];
  const frames = new Set(placed.map((each) => frameOf(each, drafting.variables.redactor, doubts)));
  const [frame] = frames;
  if (frames.size === 1 && frame) flags.frame = frame;
  if (/^mouse (move|down|up)$/.test(command)) doubts.push('it goes by the position of the pointer');
  if (entry.unmetUntil) doubts.push('it was done, but its --until did not come, so it is saved without that check');
  if (entry.overflowed) doubts.push('it made more requests than the journal keeps, so they are not compared');
  const step = {
    command,
    traits,
    args: args.length > 0 ? args : undefined,
    flags: Object.keys(flags).length > 0 ? flags : undefined,
  };
  return { step, entry, doubts };
}

/** Nothing for a selector that only waits, which stays as it was typed. */
function elementOf({ value, was, flag }: Word, { described, roots }: Entry, doubts: string[]): Value | undefined {
  const typed = String(value);
  const found = flag === 'until' ? undefined : described.get(typed);
  if (found) return descriptionOf(found, doubts);
  const ref = rootOf(typed);
  const root = ref && roots?.get(ref);
  if (root) return { from: descriptionOf(root, doubts), chain: typed.slice(typed.indexOf('>>') + 2).trim() };
  if (ref) doubts.push(`${ref} will mean nothing in a replay`);
  if (typeof was === 'object') {
    const { role, name } = was;
    // Any duplicate will do for a wait to see it, and none may be left for a wait to see it go.
    if (flag !== 'until') doubts.push(`${typed} had gone, so only its role and name are known`);
    if (!/^[a-z]+$/.test(role) || role === 'clickable') return name ? `text=${name}` : role;
    return `role=${role}${name && `:"${name}"`}`;
  }
  const target = flag === 'until' ? undefined : parseTarget(typed);
  if (target?.by === 'point') doubts.push(`it goes by the position ${typed}`);

  return undefined;
}

function descriptionOf({ description }: DescribedIn, doubts: string[]): Description {
  const { nth, of = 1, ...rest } = description;
  if (nth !== undefined)
    doubts.push(
      `nothing tells ${descriptionText(rest)} from ${of - 1} more like it, so it is saved as number ${nth + 1}`,
    );
  return description;
}

/** The shortest lasting word for `--frame` that means this frame alone. */
function frameOf({ frames: [own, ...others] }: DescribedIn, redactor: Redactor, doubts: string[]): string | undefined {
  if (!own) return undefined;
  const url = URL.parse(redactor.text(own.url));
  const segments = url?.pathname.split('/') ?? [];
  const firstId = segments.findIndex((segment) => isIdSegment(segment) || segment.includes('['));
  const path = firstId < 0 ? segments.join('/') : `${segments.slice(0, firstId).join('/')}/`;
  const whole = url && own.url === redactor.text(own.url) && firstId < 0 ? path + url.search + url.hash : '';
  const name = /\d{3}/.test(own.name) || isIdSegment(own.name) ? '' : own.name;
  const part = [name, path.length > 1 ? path : '', url?.hostname, whole].find(
    (each) => each && !others.some((other) => other.name === each || (each !== name && other.url.includes(each))),
  );
  if (!part) doubts.push('nothing lasting tells its frame from the others');
  return part;
}
