/** The journal as a flow, and the journal against a flow. */
import { diffArrays } from 'diff';
import { PagehandError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { plural } from '../core/text.ts';
import type { FeatureHost } from '../devtools/feature.ts';
import { Network } from '../devtools/network/network.ts';
import { Addresses } from './addresses.ts';
import { compare, type Difference, type Observation } from './compare.ts';
import { isDescription, stepText, type Flow, type Step } from './flow.ts';
import { inForce, Journal, type Entry } from './journal.ts';
import { observe, type Span } from './observe.ts';
import { isSetting, opensTab } from './replayable.ts';
import { draftSteps, finishDescriptions, type Drafted } from './steps.ts';
import { Variables } from './variables.ts';

export interface Doubt {
  step: number;
  text: string;
}

/** How long requests that are still under way may take before they are saved with no status. */
const ANSWER_WITHIN = 3000;

export async function record(
  session: FeatureHost,
  { folder, last }: { folder: string; last?: number },
  task: Task,
): Promise<{ flow: Flow; doubts: Doubt[]; forgotten: number }> {
  const journal = session.use(Journal);
  const done = journal.entries.filter(({ failed }) => !failed);
  const entries = done.slice(-(last ?? done.length));
  if (entries.every(({ command }) => isSetting(command))) throw nothingDone();
  const settings = inForce([...journal.forgottenSettings, ...done.slice(0, -entries.length)]);
  await finishDescriptions(entries, task);
  const variables = new Variables(journal.entries);
  const drafted = draftSteps(settings, entries, { variables, folder, opened: journal.opened });
  const baseUrl = baseOf(entries);

  const places = new Map(drafted.map(({ entry }, index) => [entry, index]));
  const spans = spansOf(session, journal.entries, (entry) => places.get(entry));
  const seen = await observeSession(session, spans, drafted.length, new Addresses(baseUrl, variables.secrets), task);
  const steps = drafted.map(({ step, entry }, index): Step => {
    const compared = entry && !entry.inPassing && !entry.overflowed;
    return { ...step, expect: compared ? seen.steps[index] : undefined };
  });
  const doubts = [
    ...drafted.flatMap((each, index) => each.doubts.map((text) => ({ step: index + 1, text }))),
    ...doubtsOfFailures(journal, drafted),
  ];
  return {
    flow: { baseUrl, steps, background: seen.background },
    doubts: doubts.toSorted((a, b) => a.step - b.step),
    forgotten: entries.length < (last ?? Infinity) ? journal.forgotten : 0,
  };
}

export function nothingDone(): PagehandError {
  return new PagehandError('no-steps', 'this session has done nothing that a flow could hold', 'pagehand open <url>');
}

/** The origin of the first page. */
function baseOf(entries: Entry[]): string | undefined {
  const addresses = entries.flatMap(({ command, words, from, url }) =>
    command === 'open' || opensTab(command) ? [String(words[0]?.value), url] : isSetting(command) ? [] : [from, url],
  );
  return URL.parse(addresses.find((address) => /^https?:/.test(address)) ?? '')?.origin;
}

/** The last step's address is the one that its tab has now, since a page may move on a moment later. */
function spansOf(session: FeatureHost, entries: Entry[], stepOf: (entry: Entry) => number | undefined): Span[] {
  const last = entries.at(-1);
  const now = session.browser.tabs.find(({ id }) => id === last?.tab)?.url;
  return entries.map((entry) => ({
    ...entry,
    url: isSetting(entry.command) || entry.command === 'tab close' ? '' : (entry === last && now) || entry.url,
    step: entry.inPassing ? undefined : stepOf(entry),
  }));
}

async function observeSession(
  session: FeatureHost,
  spans: Span[],
  stepCount: number,
  addresses: Addresses,
  task: Task,
): Promise<Observation> {
  const { trail } = session.use(Journal);
  await session.browser.activity.changed.until(() => trail.isAnswered, task, ANSWER_WITHIN);
  return observe(spans, stepCount, { trail, bodies: session.use(Network).bodies, addresses, task });
}

/** A command that failed half-way, as one does whose `--until` never comes, has still done something. */
function doubtsOfFailures({ entries, trail }: Journal, drafted: Drafted[]): Doubt[] {
  return entries.flatMap(({ failed, command, startedAt, endedAt, from, url }) => {
    const before = drafted.findLastIndex(({ entry }) => entry && entry.startedAt < startedAt);
    const asked = trail.requests.some(({ at, ambient }) => at >= startedAt && at <= endedAt && !ambient);
    const followed = before >= 0 && before + 1 < drafted.length && drafted[before + 1]?.step.command !== 'open';
    if (!failed || !followed || command.startsWith('wait') || (!asked && from === url)) return [];
    return { step: before + 2, text: `a ${command} before it failed and is left out, though the page had acted on it` };
  });
}

/** The session's latest run of the flow against the recording. */
export async function diffSession(
  session: FeatureHost,
  flow: Flow,
  folder: string,
  task: Task,
): Promise<{ differences: Difference[]; notes: string[] }> {
  const journal = session.use(Journal);
  const all = journal.entries.filter(({ inPassing }) => !inPassing);
  if (all.length === 0) throw nothingDone();
  const variables = new Variables(all);
  const wanted = flow.steps.map((step) => (step.expect ? keyOf(step, undefined) : ''));
  const keys = all.map((entry) => {
    const drafted = draftSteps([], [entry], { variables, folder, opened: [] }).at(-1) as Drafted;
    return keyOf(drafted.step, entry);
  });
  const start = startOfRun(wanted, keys, flow.steps);
  const entries = all.slice(start);
  const { places, missed } = align(wanted, keys.slice(start));

  const spans = spansOf(session, entries, (entry) => places[entries.indexOf(entry)]);
  const addresses = new Addresses(baseOf(entries), variables.secrets);
  const seen = await observeSession(session, spans, flow.steps.length, addresses, task);
  const differences = compare(expectedOf(flow), seen);
  const shown = missed.slice(0, 3).map((index) => `${index + 1} (${stepText(flow.steps[index] as Step)})`);
  const notes = missed.length > 0 ? [`this session has not done ${plural(missed.length, 'step')}: ${shown.join(', ')}`] : [];
  return { differences, notes };
}

export function expectedOf({ steps, background = [] }: Flow): Observation {
  return { steps: steps.map(({ expect }) => expect), background };
}

/** What makes two steps the same one: the command and what it aims at, on any host and with any text. */
function keyOf({ command, args = [] }: Step, entry: Entry | undefined): string {
  if (command === 'open' || (command === 'reload' && entry) || opensTab(command)) {
    const [address = entry?.from] = args.flat();
    return `open ${URL.parse(typeof address === 'string' ? address : '')?.pathname}`;
  }
  if (command === 'reload') return 'open';
  return [command, ...args.filter(isDescription).map(({ role, tag, name }) => `${role ?? tag} ${name}`)].join(' ');
}

const same = (a: string, b: string): boolean => a === b || (a === 'open' && b.startsWith('open '));

/** The session may hold the run that was recorded too, whose requests would hide those that have gone since. */
function startOfRun(wanted: string[], keys: string[], steps: Step[]): number {
  const first = wanted.find((key, index) => key && !isSetting((steps[index] as Step).command)) ?? '';
  const starts = keys.flatMap((key, index) => (same(first, key) ? index : []));
  const inOneRun = wanted.filter((key) => same(key, first)).length;
  return starts.at(-inOneRun) ?? starts[0] ?? Math.max(0, keys.length - wanted.filter(Boolean).length);
}

/** For each entry the step that it is, or else the one that it stands in for or follows. */
function align(wanted: string[], keys: string[]): { places: number[]; missed: number[] } {
  const places: number[] = [];
  const missed: number[] = [];
  let step = 0;
  for (const { added, removed, count } of diffArrays(wanted, keys, { comparator: same })) {
    for (let left = count; left > 0; left--) {
      if (removed && wanted[step]) missed.push(step);
      if (added) places.push(Math.max(step - 1, wanted.findIndex(Boolean)));
      else if (removed) step++;
      else places.push(step++);
    }
  }
  return { places, missed: missed.filter((index) => !/^(wait|set |intercept|credentials)/.test(wanted[index] ?? '')) };
}
