/** Finds a flow's latest run in the journal, and compares it with the recording. */
import { isSetting, isWait } from '../../../command/step-traits.ts';
import type { Redactor } from '../../../security/redactor.ts';
import { diffArrays } from 'diff';
import type { Task } from '../../../base/task.ts';
import { plural } from '../../../base/text.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { Addresses } from '../addresses.ts';
import { rebased } from './play.ts';
import { byStep, expectedOf, type Difference } from './compare.ts';
import { isDescription, stepText, type Flow, type Step } from '../flow.ts';
import { Journal, nothingDone, type Entry } from '../journal.ts';
import { observe } from '../observe.ts';
import { baseOf, spansOf } from '../record.ts';
import { draftSteps, type Drafted } from '../steps.ts';
import { Variables } from '../variables.ts';
import { judge } from './verdict.ts';

export async function diffSession(
  session: FeatureHost,
  flow: Flow,
  { folder, redactor }: { folder: string; redactor: Redactor },
  task: Task,
): Promise<{ differences: Difference[]; notes: string[] }> {
  const journal = session.use(Journal);
  const all = journal.entries.filter(({ isIncidental }) => !isIncidental);
  if (all.length === 0) throw nothingDone();
  const variables = new Variables(all, redactor);
  const wanted = flow.steps.map((step) => (step.expect ? keyOf(step, undefined) : ''));
  const keyOfEntry = (entry: Entry): string =>
    keyOf((draftSteps([], [entry], { variables, folder, opened: [] }).at(-1) as Drafted).step, entry);
  const entries = all.slice(startOfRun(wanted, all.map(keyOfEntry), flow.steps));
  const done = entries.filter(({ failed }) => !failed);
  const aligned = align(wanted, done.map(keyOfEntry));
  const places = new Map(done.map((entry, index) => [entry, aligned.places[index] as number]));

  // A command that failed is the step that it was meant to be, unless a later one did that step.
  const failures = new Map<number, Difference>();
  const fail = (index: number): void =>
    void failures.set(index, { step: index + 1, kind: 'failed', text: 'failed in this session' });
  let previous = -1;
  for (const entry of entries) {
    previous = places.get(entry) ?? previous;
    if (entry.unmetUntil && flow.steps[previous]?.flags?.until !== undefined) fail(previous);
    if (!entry.failed) continue;
    const meant = aligned.missed.find((index) => index > previous && flow.steps[index]?.command === entry.command);
    places.set(entry, meant ?? Math.max(previous, 0));
    if (meant !== undefined) fail(meant);
  }

  const observer = {
    session,
    task,
    requestLog: journal.requestLog,
    addresses: new Addresses(baseOf(entries), redactor),
    ignored: (flow.ignore ?? []).map((pattern) => rebased(pattern, flow.baseUrl, baseOf(entries))),
  };
  const verdict = await judge(expectedOf(flow), {
    ...observer,
    observe: () =>
      observe(
        spansOf(session, entries, (entry) => places.get(entry)),
        flow.steps.length,
        observer,
      ),
  });
  const differences = [...failures.values(), ...verdict.differences].toSorted(byStep);
  return {
    differences,
    notes: missedNote(
      flow,
      aligned.missed.filter((index) => !failures.has(index)),
    ),
  };
}

/** Waits and settings need not be repeated by hand. */
function missedNote({ steps }: Flow, missed: number[]): string[] {
  const texts = missed.flatMap((index) => {
    const step = steps[index] as Step;
    return isSetting(step) || isWait(step) ? [] : `${index + 1} (${stepText(step)})`;
  });
  return texts.length > 0
    ? [`this session has not done ${plural(texts.length, 'step')}: ${texts.slice(0, 3).join(', ')}`]
    : [];
}

/** What makes two steps the same one: the command and what it aims at, on any host and with any text. */
function keyOf({ command, traits, args = [] }: Step, entry: Entry | undefined): string {
  if (command === 'open' || (command === 'reload' && entry) || traits.opensTab) {
    const [address = entry?.from] = args.flat();
    return `open ${URL.parse(typeof address === 'string' ? address : '')?.pathname}`;
  }
  if (command === 'reload') return 'open';
  return [command, ...args.filter(isDescription).map(({ role, tag, name }) => `${role ?? tag} ${name}`)].join(' ');
}

const same = (a: string, b: string): boolean => a === b || (a === 'open' && b.startsWith('open '));

/** The session may hold the run that was recorded too, whose requests would hide those that have gone since. */
function startOfRun(wanted: string[], keys: string[], steps: Step[]): number {
  const first = wanted.find((key, index) => key && !isSetting(steps[index] as Step)) ?? '';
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
  return { places, missed };
}
