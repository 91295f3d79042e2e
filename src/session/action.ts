import { discover } from '../browser/frames/discovery.ts';
import { changeEffects, diffEffects, newDocumentViews, shownLandmarks } from './changes.ts';
import type { Work } from '../browser/tabs/activity.ts';
import type { Settings } from '../config/flags.ts';
import { GONE } from '../cdp/errors.ts';
import type { PageDocument } from '../browser/frames/document.ts';
import type { TabScope } from '../browser/frames/tab-scope.ts';
import { BEGAN, type Effect } from '../base/effect.ts';
import { hasCode, ignore } from '../base/errors.ts';
import type { ReportMode, Settled } from '../protocol/page-api.ts';
import { renderReports, unknownEffect } from './effects.ts';

/** What is still going on after this long is named, and not waited for. */
const SETTLE_TIMEOUT_MS = 2000;
/** How much longer than its budget a busy page may take to answer. */
const GRACE_MS = 500;
const MAX_PENDING = 5;
const MAX_LATE_SPANS = 500;

/** How much of the page a command's reply is to show. */
export function reportModeOf({ brief, quiet }: Settings): ReportMode {
  return quiet ? 'diff' : brief ? 'brief' : 'view';
}

function listed(work: string[]): string {
  const rest = work.length > MAX_PENDING ? ` and ${work.length - MAX_PENDING} more` : '';
  return work.slice(0, MAX_PENDING).join(', ') + rest;
}

/** One action in one tab, from its first check until the work that it started is done. */
export class Action {
  readonly #since = performance.now();
  readonly #earlier: Promise<Effect[]>;
  /** The requests and answers that were on their way before it began. */
  readonly #inherited: Work[];
  /** Those, and all that has begun since. */
  readonly #work: Work[];
  readonly #stopWatching: Disposable;
  readonly #navigations: number;
  readonly #settled = new Map<PageDocument, Settled>();
  #unanswered = false;
  /** Why the page could not say what had changed. */
  #failure?: unknown;
  #isSettled = false;
  #heldBack = false;
  #isFinished = false;

  constructor(
    private readonly page: TabScope,
    private readonly mode: ReportMode = 'diff',
  ) {
    const { tab } = page;
    const { activity } = tab.browser;
    this.#navigations = tab.frames.main.navigation.count;
    this.#inherited = activity.pending(tab, 0).filter(({ id }) => id);
    this.#work = [...this.#inherited];
    this.#stopWatching = activity.begun.on((work) => work.tab === tab && this.#work.push(work));
    this.#earlier = renderReports(activity.take(tab), { late: true });
    tab.action.runningSince = tab.action.lastBeganAt = this.#since;
  }

  /** Whether the page changed, which a brief reply does not show. */
  get hadEffect(): boolean {
    return this.#heldBack || this.#settled.values().some(({ hadEffect }) => hadEffect);
  }

  get isSettled(): boolean {
    return this.#isSettled;
  }

  /** Waits for the page's timers and frames, and for its requests and navigations, in turn until neither has any left. */
  async settle(): Promise<void> {
    const { tab, task } = this.page;
    const { activity } = tab.browser;
    const deadline = performance.now() + Math.min(SETTLE_TIMEOUT_MS, this.page.remainingMs - GRACE_MS);
    const left = (): number => Math.max(0, deadline - performance.now());
    const idle = (): boolean => !tab.isResponsive || activity.pending(tab, this.#since).length === 0;
    task.waitingFor = 'the page to settle after the action, which was done';
    this.#isSettled = true;
    for (let final = false; !final && tab.isResponsive;) {
      if (!idle()) await activity.changed.until(idle, task, left());
      const ended = this.#ended;
      final = left() === 0;
      this.#unanswered = false;
      await Promise.all([...tab.action.armed].map((document) => this.#settleDocument(document, left())));
      final ||= idle() && this.#ended === ended;
    }
  }

  /** Earlier work counts too, since the page must hear when that ended to tell its changes apart. */
  get #ended(): number {
    const { tab } = this.page;
    const { activity } = tab.browser;
    return activity.finished - activity.pending(tab, 0).filter((work) => this.#inherited.includes(work)).length;
  }

  async #settleDocument(document: PageDocument, budget: number): Promise<void> {
    const { tab, task } = this.page;
    // A document that is being left answers nothing until the next one comes.
    const leaving = (): boolean => document.gone || document.frame.navigation.pending !== undefined;
    if (leaving()) return;
    const { promise, resolve } = Promise.withResolvers<Settled | 'left'>();
    using _ = tab.browser.activity.changed.on(() => leaving() && resolve('left'));
    document.dirty = false;
    const ask = async (discovered: boolean): Promise<Settled | 'left'> => {
      // A busy page may answer after the reply, and to ask it again would begin an action that nobody ends.
      if (this.#isFinished) return 'left';
      const answers = this.#work.flatMap((work) => work.answers?.() ?? []);
      const answer = await document.call('settle', [discovered ? 0 : budget, this.mode, discovered, answers], task);
      return answer === 'discover' ? discover(document, task).then(() => ask(true)) : answer;
    };
    ask(false).then(resolve, (error: unknown) => {
      if (!leaving() && tab.isResponsive && !task.signal.aborted && !hasCode(error, ...GONE)) this.#failure = error;
      resolve('left');
    });
    const settled = await task.within(budget + GRACE_MS, promise);
    if (typeof settled === 'object') this.#settled.set(document, settled);
    this.#unanswered ||= settled === undefined;
  }

  /** Ends the action. `late` is what had happened before it began. */
  async finish(): Promise<{ late: Effect[]; effects: Effect[] }> {
    const { tab } = this.page;
    const { activity } = tab.browser;
    const documents = [...this.#settled].filter(([document]) => !document.gone);
    const settled = documents.map(([, each]) => each);
    const waitingOn =
      tab.isResponsive && this.#isSettled ? activity.pending(tab, this.#since).map((work) => work.describe()) : [];
    const pending = [
      ...new Set([
        ...waitingOn,
        ...settled.flatMap((each) => each.pending),
        ...(this.#unanswered ? ['a script that keeps the page busy'] : []),
      ]),
    ];
    this.#isFinished = true;
    this.#stopWatching[Symbol.dispose]();
    tab.action.runningSince = undefined;
    tab.action.lateSpans = [...(tab.action.lateSpans ?? []), ...settled.flatMap((each) => each.lateSpans)].slice(
      -MAX_LATE_SPANS,
    );
    // The handler that opened a dialog goes on once that is answered, so the page keeps watching.
    if (!tab.dialogs.open) {
      for (const document of tab.action.armed) {
        if (!document.gone) document.post('disarm', [this.#settled.has(document), this.mode === 'brief']);
        document.dirty ||= !this.#settled.has(document);
      }
      tab.action.armed.clear();
    }
    const open = new Set(activity.pending(tab, 0));
    const ended = this.#hasArrived ? [] : this.#inherited.filter((work) => !open.has(work));
    const isInherited = (effect: Effect): boolean =>
      ('method' in effect && ended.some(({ id }) => id === effect.id)) || tab.wasLateWork(effect[BEGAN] ?? NaN);
    const all = await renderReports(activity.take(tab), { late: false });
    const reports = all.filter((effect) => !isInherited(effect));
    const effects = [...this.#withDeferred(reports), ...(await this.#pageEffects(documents, reports))];
    const changed = settled.filter(({ hadEffect }) => hadEffect);
    const isUnexplained = (name = ''): boolean => changed.some(({ explained }) => !explained.includes(name));
    const overlapped = [
      ...ended.flatMap((work) => (isUnexplained(work.id) ? work.describe() : [])),
      ...settled.flatMap((each) => each.overlapped).filter((name) => isUnexplained(name)),
    ];
    if (overlapped.length > 0) {
      const text = `some changes may come from earlier work that ended meanwhile: ${listed(overlapped)}`;
      effects.push({ kind: 'note', text, overlapped });
    }
    if (this.#failure) effects.push(unknownEffect('what changed in the page', this.#failure));
    if (pending.length > 0) effects.push({ kind: 'pending', text: `still pending: ${listed(pending)}`, pending });
    const late = [...((await this.#earlier.catch(ignore)) ?? []), ...all.filter(isInherited)];
    return { late: [...late, ...settled.flatMap(({ earlier }) => diffEffects(earlier))], effects };
  }

  /** A brief reply holds back its navigation, and the requests that went well. Only the last of each is told later. */
  #withDeferred(reports: Effect[]): Effect[] {
    const { action } = this.page.tab;
    const isNavigation = ({ kind }: Effect): boolean => kind === 'navigation';
    const all =
      reports.some(isNavigation) || this.#hasArrived
        ? reports
        : [...(action.deferred ?? []).filter(isNavigation), ...reports];
    const waits = (effect: Effect): boolean =>
      !effect.failed &&
      (effect.kind === 'request' ||
        'warnings' in effect ||
        (isNavigation(effect) && !effect.error && Number(effect.status ?? 0) < 400));
    action.deferred = this.mode === 'brief' ? all.filter(waits) : undefined;
    this.#heldBack = this.mode === 'brief' && reports.some(waits);
    return this.mode === 'brief' ? all.filter((effect) => !waits(effect)) : all;
  }

  get #hasArrived(): boolean {
    return this.page.tab.frames.main.navigation.count !== this.#navigations;
  }

  async #pageEffects(documents: [PageDocument, Settled][], reports: Effect[]): Promise<Effect[]> {
    const { page, mode } = this;
    const { unshown } = page.tab.action;
    for (const [document] of documents) document.deferred = mode === 'brief';
    if (mode === 'diff') unshown.clear();
    const isNew = new Set(mode === 'view' ? unshown : []);
    // A command that names where it went, as `open` does, is asked for the whole page.
    if (this.#hasArrived && !reports.some(({ kind }) => kind === 'navigation')) shownLandmarks.delete(page.tab);
    const views = mode === 'view' ? await newDocumentViews(page) : [];
    const changes = documents.map(async ([document, { changes: own }]) =>
      views.length > 0 && (isNew.has(document.frame) || isNew.has(page.tab.frames.main))
        ? []
        : changeEffects(page, document, own),
    );
    return [...(await Promise.all(changes)).flat(), ...views];
  }
}
