/** Getting a tab away from a script that does not end. */
import type { CdpSession } from '../../cdp/session.ts';
import { ignore, PagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Tab } from './tab.ts';

const PING_TIMEOUT_MS = 1000;
/** For a page that has not failed to answer before, and may only be hard at work. */
const STUCK_AFTER_MS = 2000;
/** No event reports that a timer will start the loop again, and the page answers well in between. */
const RESTART_WINDOW_MS = 250;
/** On top of that wait. A process that is only slow to start has answered by then. */
const OUT_OF_REACH_AFTER_MS = 2500;

export class StuckScripts {
  /** The page is being crashed on purpose, which is not reported. */
  crashing = false;
  /** The tasks for which a script has been ended. */
  readonly told = new WeakSet<Task>();
  /** And those for which the tab has been given a new target. */
  readonly replacedFor = new WeakSet<Task>();

  /** Since when the pending navigation has been waiting for the page, and not for a server. */
  #pagesTurnSince?: number;
  #departures = 0;
  readonly #endedOnLeaving = new WeakSet<Task>();
  #replacing?: Promise<void>;

  constructor(private readonly tab: Tab) {
    tab.dialogs.closed.on(() => this.#pagesTurnSince !== undefined && this.#pagesTurn());
  }

  /** Listens to the tab's present session. */
  follow(): void {
    const { tab } = this;
    const { cdp } = tab;
    const isOurs = (requestId: string): boolean => requestId === tab.frames.main.navigation.pending?.loaderId;
    // `beforeunload` runs before the request, and `pagehide` after the response.
    cdp.on('Page.frameStartedNavigating', ({ frameId, navigationType }) => {
      if (frameId === tab.targetId && !/sameDocument/i.test(navigationType)) this.#pagesTurn();
    });
    cdp.on('Network.requestWillBeSent', ({ requestId }) => {
      if (isOurs(requestId)) this.#pagesTurnSince = undefined;
    });
    cdp.on('Network.responseReceived', ({ requestId }) => isOurs(requestId) && this.#pagesTurn());
  }

  #pagesTurn(): void {
    this.#pagesTurnSince = performance.now();
  }

  /** Ends the script that the page is running, if it does not answer. Returns whether there was one. */
  async end(task: Task): Promise<boolean> {
    if (!(await this.#isStuck(task, PING_TIMEOUT_MS))) return false;
    await terminate(this.tab.cdp, task);
    return true;
  }

  async #isStuck(task: Task, waitMs: number): Promise<boolean> {
    const { cdp, frames } = this.tab;
    // While a navigation is pending, the browser holds the question back.
    const canProbe = (): boolean => this.tab.isResponsive && !frames.main.navigation.pending;
    return canProbe() && !(await answers(cdp, waitMs, task)) && canProbe();
  }

  /**
   * Clears the way for the navigation that a command is about to start, and keeps it clear until that arrives.
   * `owing` are the sessions that have left a call unanswered.
   */
  async clearWay(task: Task, owing: Set<CdpSession>): Promise<void> {
    task.waitingFor = 'the page to answer; a script may be keeping it busy';
    if (this.#replacing) await task.race(this.#replacing);
    else if (this.crashing) await this.#crash(task);
    else await this.#endEarlierNavigation(task);
    const { cdp, frames, url } = this.tab;
    // The next page's frames of the same site would get the same process.
    const freeing = [...new Set([...owing, ...this.#askableFrames])]
      .filter((session) => session !== cdp)
      .map(async (session) => {
        if (await answers(session, owing.has(session) ? PING_TIMEOUT_MS : STUCK_AFTER_MS, task)) return;
        await terminate(session, task);
        this.#report(task);
      });
    const isFresh = url === 'about:blank' && frames.main.navigation.count === 0 && !owing.has(cdp);
    // This cannot run beside the navigation: once the response is in, no call reaches a page that was stuck before it.
    await Promise.all([isFresh || this.#endForGood(task, owing.has(cdp)), ...freeing]);
    this.#watchDeparture(task).catch(ignore);
  }

  /** The new one would cancel it anyway, and until then the page cannot be asked whether it is stuck. */
  async #endEarlierNavigation(task: Task): Promise<void> {
    const { cdp, frames, browser, isResponsive } = this.tab;
    const { navigation } = frames.main;
    const { pending } = navigation;
    if (isResponsive && pending?.loaderId && this.#heldFor === undefined) {
      cdp.post('Page.stopLoading', {});
      const isOver = (): boolean => navigation.pending !== pending || this.#heldFor !== undefined;
      await browser.activity.changed.until(isOver, task, PING_TIMEOUT_MS);
    }
    if (this.#heldFor !== undefined) await this.#release(task);
  }

  /** The sessions whose silence can only mean a busy script. */
  get #askableFrames(): CdpSession[] {
    const { frames, isResponsive } = this.tab;
    const roots = isResponsive ? frames.all.filter(({ cdp, parent }) => cdp !== parent?.cdp) : [];
    return roots.filter(({ crashed, navigation }) => !crashed && !navigation.pending).map(({ cdp }) => cdp);
  }

  async #endForGood(task: Task, owes: boolean): Promise<void> {
    const { tab } = this;
    if (!(await this.#isStuck(task, owes ? PING_TIMEOUT_MS : STUCK_AFTER_MS))) return;
    // What cannot be interrupted is no loop. It may be a dialog in one of the user's own tabs.
    if (!owes && !(await task.within(PING_TIMEOUT_MS, interrupt(tab.cdp)))) return;
    await terminate(tab.cdp, task);
    this.#report(task);
    await task.sleep(RESTART_WINDOW_MS);
    if (!(await this.#isStuck(task, PING_TIMEOUT_MS))) return;
    await this.#crash(task);
  }

  /** The last page's handlers, or the timers that they set, may yet hold up the one that has come. */
  async checkArrival(task: Task): Promise<void> {
    const { traverses, state } = this.tab.frames.main.navigation.current;
    if (this.#endedOnLeaving.delete(task)) await task.sleep(RESTART_WINDOW_MS);
    // A page from the back-forward cache is announced before the last one's `pagehide` has run.
    else if (!traverses || state !== 'loaded') return;
    await this.#endForGood(task, false);
  }

  /** For a loop that has begun again, and would hold up the next page in the same process. */
  async #crash(task: Task): Promise<void> {
    const { tab } = this;
    this.crashing = true;
    // The browser would hold the crash back behind a pending navigation.
    tab.cdp.post('Page.stopLoading', {});
    tab.cdp.post('Page.crash', {});
    const isGone = (): boolean => tab.crashed || tab.closed;
    if (!(await tab.browser.activity.changed.until(isGone, task, OUT_OF_REACH_AFTER_MS))) await this.#replace(task);
  }

  /** The last resort. Once the response is in, calls go to the next document, which a busy process never makes. */
  #replace(task: Task): Promise<void> {
    const { tab } = this;
    this.crashing = false;
    // The tab may be the user's, and be held up only by a dialog in another of theirs.
    if (tab.browser.endpoint.attached) {
      const cause = `the page in ${tab.id} does not let go: a script keeps it busy, or another tab of its site shows a dialog`;
      throw new PagehandError('timeout', cause, `answer that dialog, or pagehand tab close ${tab.id}`);
    }
    const replace = async (): Promise<void> => {
      this.replacedFor.add(task);
      await tab.browser.replaceTarget(tab, task);
      const text = `a script kept the page busy and could not be ended, so ${tab.id} was started afresh; its history and sessionStorage are lost`;
      tab.browser.activity.report(tab, { kind: 'note', text });
    };
    return (this.#replacing ??= replace().finally(() => (this.#replacing = undefined)));
  }

  /** How long the page has been holding up a navigation, if it is. */
  get #heldFor(): number | undefined {
    const { isResponsive, frames } = this.tab;
    const since = isResponsive && frames.main.navigation.pending?.loaderId ? this.#pagesTurnSince : undefined;
    return since === undefined ? undefined : performance.now() - since;
  }

  async #watchDeparture(task: Task): Promise<void> {
    const { navigation } = this.tab.frames.main;
    const { current } = navigation;
    const departure = ++this.#departures;
    for (;;) {
      await task.sleep(PING_TIMEOUT_MS / 4);
      if (departure !== this.#departures || navigation.current !== current || !navigation.pending) return;
      if (this.#heldFor !== undefined) await this.#release(task);
    }
  }

  /** Waits for the page to let the navigation go on, and ends its script if it does not. */
  async #release(task: Task): Promise<void> {
    const { tab } = this;
    const since = this.#pagesTurnSince;
    const movedOn = (): boolean => this.#heldFor === undefined || this.#pagesTurnSince !== since;
    const movesOnWithin = (ms: number): Promise<boolean | undefined> =>
      tab.browser.activity.changed.until(movedOn, task, ms);
    if ((await movesOnWithin(Math.max(0, STUCK_AFTER_MS - (this.#heldFor ?? 0)))) || movedOn()) return;
    const { waitingFor, remedy } = task;
    const letGo = `the page in ${tab.id} to let go; a script is keeping it busy`;
    task.waitingFor = letGo;
    task.remedy = `pagehand tab close ${tab.id}, then open the page again`;
    // A process that is only slow to start answers late, and must not lose its first script.
    const isInReach = await task.within(OUT_OF_REACH_AFTER_MS, interrupt(tab.cdp));
    if (!isInReach && !movedOn()) await this.#replace(task);
    else if (!(await movesOnWithin(PING_TIMEOUT_MS / 4)) && !movedOn()) {
      if (this.told.has(task)) return this.#crash(task);
      this.#report(task);
      this.#endedOnLeaving.add(task);
      await Promise.all([...new Set(tab.frames.all.map(({ cdp }) => cdp))].map((cdp) => terminate(cdp, task)));
      // The next handler gets its own time.
      if (!(await movesOnWithin(PING_TIMEOUT_MS / 4)) && !movedOn()) this.#pagesTurn();
    }
    task.remedy = remedy;
    if (task.waitingFor === letGo) task.waitingFor = waitingFor;
  }

  #report(task: Task): void {
    if (this.told.has(task)) return;
    this.told.add(task);
    const text = 'a script kept the page busy, and was ended';
    this.tab.browser.activity.report(this.tab, { kind: 'note', text });
  }
}

async function answers(cdp: CdpSession, waitMs: number, task: Task): Promise<boolean> {
  const asking = cdp.request('Runtime.getIsolateId', {}).catch(() => true);
  return (await task.within(waitMs, asking)) !== undefined;
}

/** A question that is answered even in the middle of a script. */
function interrupt(cdp: CdpSession): Promise<unknown> {
  return cdp.request('Performance.getMetrics', {}).catch(() => true);
}

async function terminate(cdp: CdpSession, task: Task): Promise<void> {
  await task.within(PING_TIMEOUT_MS, cdp.request('Runtime.terminateExecution', {}).catch(ignore));
}
