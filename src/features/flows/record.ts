/** The journal as a flow. */
import { isSetting, isWait } from '../../command/step-traits.ts';
import type { Redactor } from '../../security/redactor.ts';
import { PagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { FeatureHost } from '../../session/feature.ts';
import type { CapturedRequest } from '../network/capture/request.ts';
import { requestTest } from '../network/filter.ts';
import { Addresses } from './addresses.ts';
import { READS } from './replay/compare.ts';
import { isAnyTabLoading, LOAD_MS } from './replay/verdict.ts';
import { lasting, stepText, type Flow, type Step } from './flow.ts';
import { inForce, Journal, nothingDone, type Entry } from './journal.ts';
import { observe, type Span } from './observe.ts';
import { draft, draftSteps, type Drafted } from './steps.ts';
import { Variables } from './variables.ts';

interface Doubt {
  step: number;
  text: string;
}

/** How long requests that are still under way may take before they are saved with no status. */
const ANSWER_TIMEOUT_MS = 3000;

interface RecordOptions {
  folder: string;
  /** The number of the first step, or else how many of the last steps. */
  from?: number;
  last?: number;
  ignore?: string[];
  redactor: Redactor;
}

export async function record(
  session: FeatureHost,
  { folder, from, last, ignore, redactor }: RecordOptions,
  task: Task,
): Promise<{
  flow: Flow;
  doubts: Doubt[];

  forgotten: number;
  needsState: boolean;
  unmatched: string[];
}> {
  const journal = session.use(Journal);
  const { done } = journal;
  const entries = done.slice(from === undefined ? -(last ?? done.length) : indexOf(from, journal));
  if (entries.every(isSetting)) throw nothingDone();
  const settings = inForce([...journal.forgottenSettings, ...done.slice(0, -entries.length)]);

  const isDone = (): boolean => journal.requestLog.isAnswered && !isAnyTabLoading(session);
  const { changed } = session.browser.activity;
  await changed.until(isDone, task, ANSWER_TIMEOUT_MS);
  // The flow ends where its last step leads.
  await changed.until(() => session.browser.tabs.every(({ frames }) => !frames.main.navigation.pending), task, LOAD_MS);
  const partial = cutShort(entries, !isDone());
  const originOf = ({ from, startedAt }: Entry): string | undefined =>
    originAmong([from]) ?? baseOf(done.filter((later) => later.startedAt > startedAt));
  const variables = new Variables(journal.entries, redactor);
  const drafted = draftSteps(settings, entries, { variables, folder, opened: journal.opened, originOf });
  const baseUrl = baseOf(entries);

  const places = new Map(drafted.map(({ entry }, index) => [entry, index]));
  // What comes during a command that is left out may be the late work of the step before.
  const lastStep = (entry: Entry): number | undefined =>
    places.get((entry.failed && done.findLast(({ startedAt }) => startedAt <= entry.startedAt)) || entry);
  const spans = spansOf(session, journal.entries, lastStep).map((span, index) =>
    journal.entries[index]?.failed ? { ...span, endedAt: 0, url: '' } : span,
  );
  const addresses = new Addresses(baseUrl, redactor);
  const seen = await observe(spans, drafted.length, {
    session,
    requestLog: journal.requestLog,
    addresses,
    ignored: ignore ?? [],
    task,
  });
  const steps = drafted.map(({ step, entry }, index): Step => {
    const compared = entry && !entry.isIncidental && !entry.overflowed;
    return {
      ...step,
      expect: compared ? { ...lasting(seen.steps[index]), partial: partial.has(entry) || undefined } : undefined,
    };
  });
  const isWaitAt = (index: number): boolean =>
    drafted.slice(index, index + 1).some(({ entry }) => entry && isWait(entry));
  const doubts = [
    ...drafted.flatMap((each, index) => each.doubts.map((text) => ({ step: index + 1, text }))),
    ...doubtsOfFailures(journal, drafted),
    ...seen.late
      .filter(({ step, request }) => !READS.test(request) && !isWaitAt(step + 1))
      .map(({ step, request }) => ({
        step: step + 1,
        text: `${request} came after it had ended, so a replay passes without that; add wait network`,
      })),
  ];
  const [{ startedAt }] = entries as [Entry];
  const hasPast =
    journal.forgotten > 0 ||
    done.some((entry) => entry.startedAt < startedAt && !isSetting(entry)) ||
    Boolean(session.settings.profile ?? session.browser.endpoint.attached);
  return {
    flow: { baseUrl, ignore, steps, background: seen.background },
    doubts: doubts.toSorted((a, b) => a.step - b.step),
    forgotten: from === undefined && entries.length < (last ?? Infinity) ? journal.forgotten : 0,
    unmatched: (ignore ?? []).filter(
      (pattern) =>
        !journal.requestLog.requests.some(requestTest({ pattern })) &&
        !journal.requestLog.errors.some(({ text }) => text.includes(pattern)),
    ),
    needsState:
      hasPast && journal.requestLog.requests.some((request) => request.at >= startedAt && isSignedIn(request)),
  };
}

/** The steps during which a page had work that it never got to finish. */
function cutShort(entries: Entry[], isBusyNow: boolean): Set<Entry> {
  const cut = new Set<Entry>();
  let isCut = isBusyNow;
  for (const entry of entries.filter((each) => !isSetting(each)).toReversed()) {
    if (isCut || (entry.left && entry.wasBusy)) cut.add(entry);
    isCut = entry.wasBusy === true && cut.has(entry);
  }
  return cut;
}

function indexOf(number: number, { done, forgotten }: Journal): number {
  if (done.length === 0) throw nothingDone();
  if (number > forgotten && number <= forgotten + done.length) return number - forgotten - 1;
  const cause = `the journal has no step ${number}; it has steps ${forgotten + 1} to ${forgotten + done.length}`;
  throw new PagehandError('no-steps', cause, 'pagehand journal');
}

/** The steps so far, as a flow would name them. */
export function listSteps(
  session: FeatureHost,
  { folder, last, redactor }: Pick<RecordOptions, 'folder' | 'last' | 'redactor'>,
): { number: number; step: string; tab?: string; byPerson?: boolean }[] {
  const { entries, done, forgotten, opened } = session.use(Journal);
  const shown = done.slice(-(last ?? done.length));

  const drafting = { variables: new Variables(entries, redactor), folder, opened };
  const first = forgotten + done.length - shown.length + 1;
  return shown.map((entry, index) => ({
    number: first + index,
    step: stepText(draft(entry, drafting).step),
    tab: entry.tab,
    byPerson: entry.byPerson,
  }));
}

function isSignedIn({ requestHeaders }: CapturedRequest): boolean {
  return 'cookie' in requestHeaders || 'authorization' in requestHeaders;
}

/** The origin of the first page. */
export function baseOf(entries: Entry[]): string | undefined {
  const addresses = entries.flatMap(({ command, traits, words, from, url }) =>
    command === 'open' || traits.opensTab ? [String(words[0]?.value), url] : isSetting({ traits }) ? [] : [from, url],
  );
  return originAmong(addresses);
}

function originAmong(addresses: string[]): string | undefined {
  return URL.parse(addresses.find((address) => /^https?:/.test(address)) ?? '')?.origin;
}

/** The last step's address is the one that its tab has now, since a page may move on a moment later. */
export function spansOf(session: FeatureHost, entries: Entry[], stepOf: (entry: Entry) => number | undefined): Span[] {
  const last = entries.findLast((entry) => !isSetting(entry) && !(entry.failed && isWait(entry)));
  const now = session.browser.tabs.find(({ id }) => id === last?.tab)?.url;
  return entries.map((entry) => ({
    ...entry,
    url: isSetting(entry) || entry.command === 'tab close' ? '' : (entry === last && now) || entry.url,
    step: entry.isIncidental ? undefined : stepOf(entry),
  }));
}

/** A command that failed half-way has still done something, which the flow will not. */
function doubtsOfFailures({ entries, requestLog }: Journal, drafted: Drafted[]): Doubt[] {
  return entries.flatMap(({ failed, hadEffect, command, traits, startedAt, endedAt, from, url }) => {
    if (!failed || isWait({ traits })) return [];
    const before = drafted.findLastIndex(({ entry }) => entry && entry.startedAt < startedAt);
    const asked = requestLog.requests.some(({ at, ambient }) => at >= startedAt && at <= endedAt && !ambient);
    if (before < 0 || (!hadEffect && !asked && from === url)) return [];
    const [step, place] = before + 1 < drafted.length ? [before + 2, 'before'] : [before + 1, 'after'];
    return { step, text: `a ${command} ${place} it failed and is left out, though the page had acted on it` };
  });
}
