import type { TimeSpan } from '../../protocol/page-api.ts';
import type { Effect } from '../../base/effect.ts';
import type { Signal } from '../../base/signal.ts';
import type { RefTable } from '../frames/refs.ts';
import type { PageScripts } from '../frames/page-scripts.ts';
import type { Endpoint } from '../../launch/endpoint.ts';
import type { Activity } from './activity.ts';
import type { CdpSession, Method, Params, Protocol, Result } from '../../cdp/session.ts';
import { PagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import { Dialogs } from './dialogs.ts';
import type { PageDocument } from '../frames/document.ts';
import { FrameTree } from '../frames/frame-tree.ts';
import type { Frame } from '../frames/frame.ts';
import { StuckScripts } from './stuck-scripts.ts';

/** On a page with more frames than this, an action watches only those that the agent has looked into. */
const FEW_FRAMES = 6;
/** The page's clock gives whole milliseconds. */
const CLOCK_SLACK_MS = 1;

/** All that a tab knows of its actions. `session/action.ts` begins and ends them. Times are by `performance.now()`. */
export interface ActionState {
  /** Absent between actions. */
  runningSince?: number;
  lastBeganAt: number;
  /** The documents that are observing the action's effects. */
  readonly armed: Set<PageDocument>;
  /** The frames whose document is new since the agent was last shown them. */
  readonly unshown: Set<Frame>;
  /** After a brief action: the effects that its reply left out. */
  deferred?: Effect[];
  /** The latest times, by the browser's clock, at which the page ran earlier work during an action. */
  lateSpans?: TimeSpan[];
}

/** Anything with a protocol session of its own that can run scripts and make requests. */
export interface Attached {
  cdp: CdpSession;
  kind: 'page' | 'iframe' | 'worker' | 'service_worker' | 'shared_worker';
  info: Protocol.Target.TargetInfo;
  /** Absent for workers that serve many tabs. */
  tab?: Tab;
}

/** What tabs and their parts may ask of the browser. `browser.ts` implements it. */
export interface TabOwner {
  readonly endpoint: Endpoint;
  readonly root: CdpSession;
  readonly scripts: PageScripts;
  readonly activity: Activity;
  readonly refs: RefTable;
  readonly targets: Set<Attached>;
  readonly tabs: Tab[];
  readonly tabOpened: Signal<Tab>;
  readonly tabClosed: Signal<Tab>;
  readonly version: { product: string; userAgent: string };
  selected?: Tab;
  expectsPopup(): boolean;
  eachTarget(hook: (target: Attached) => void): void;
  newTab(where: { contextId?: string }, task: Task): Promise<Tab>;
  closeTab(tab: Tab, task: Task): Promise<void>;
  replaceTarget(tab: Tab, task: Task): Promise<void>;
}

export class Tab {
  /** It and `cdp` change when a page that cannot be reached is replaced. */
  targetId: string;
  readonly contextId?: string;
  readonly frames: FrameTree;
  readonly dialogs: Dialogs;
  readonly action: ActionState = { lastBeganAt: 0, armed: new Set(), unshown: new Set() };
  /** The frames that have been in a snapshot or acted on. */
  readonly seenFrames = new WeakSet<Frame>();

  /** Resolves once the page has taken in all of our set-up. */
  setUp: Promise<unknown> = Promise.resolve();
  /** Its JavaScript has been stopped by `pause`. */
  paused = false;
  /** A command opened it, or closed it, and says so itself. */
  requested = false;
  dismissed = false;
  crashed = false;
  closed = false;

  readonly #blocked = new Set<(error: PagehandError) => void>();
  readonly #stuck: StuckScripts;
  readonly #parts = new Map<unknown, object>();
  /** The calls that have had no answer yet, each with its session. */
  readonly #unanswered = new Set<{ cdp: CdpSession }>();

  constructor(
    readonly browser: TabOwner,
    readonly id: string,
    public cdp: CdpSession,
    info: Protocol.Target.TargetInfo,
    readonly opener?: Tab,
  ) {
    this.targetId = info.targetId;
    this.contextId = info.browserContextId;
    this.frames = new FrameTree(this);
    this.dialogs = new Dialogs(this);
    this.#stuck = new StuckScripts(this);
    this.#follow();
  }

  /** The tab's one instance of a class, such as its `Mouse`, made on first use. */
  use<T extends object>(part: new (tab: Tab) => T): T {
    return this.#parts.getOrInsertComputed(part, () => new part(this)) as T;
  }

  /** Goes on in a new, blank target. */
  moveTo(cdp: CdpSession, { targetId }: Protocol.Target.TargetInfo): void {
    this.cdp = cdp;
    this.targetId = targetId;
    this.crashed = false;
    this.frames.startAfresh();
    this.#follow();
  }

  #follow(): void {
    const { cdp } = this;
    this.dialogs.follow();
    this.#stuck.follow();

    cdp.on('Inspector.targetCrashed', () => cdp === this.cdp && this.#crash());
    cdp.on('Inspector.targetReloadedAfterCrash', () => (this.crashed = false));
    cdp.post('Inspector.enable', {});
    cdp.post('Emulation.setFocusEmulationEnabled', { enabled: true });
    // Activating a prerendered page would swap the session under us.
    cdp.post('Page.setPrerenderingAllowed', { isAllowed: false });
  }

  get url(): string {
    return this.frames.main.url;
  }

  /** When the last action in its context began. Waits count from here, whatever other contexts are doing. */
  get lastActionAt(): number {
    const neighbours = this.browser.tabs.filter(({ contextId }) => contextId === this.contextId);
    return Math.max(...[this, ...neighbours].map(({ action }) => action.lastBeganAt));
  }

  /** Whether what the page did at this time, by the browser's clock, came of work older than the action under way then. */
  wasLateWork(time: number): boolean {
    return this.action.lateSpans?.some(({ from, to }) => from - CLOCK_SLACK_MS <= time && time <= to) ?? false;
  }

  /** The main frame's document. */
  document(task: Task): Promise<PageDocument> {
    return this.frames.main.ready(task);
  }

  /** A call that needs the page to answer, so it fails at once when a dialog has stopped the page. */
  async send<M extends Method>(cdp: CdpSession, method: M, params: Params<M>, task: Task): Promise<Result<M>> {
    this.requireReadable();
    const { promise, resolve, reject } = Promise.withResolvers<Result<M>>();
    this.#blocked.add(reject);
    try {
      task.signal.throwIfAborted();
      const call = { cdp };
      this.#unanswered.add(call);
      void cdp
        .request(method, params)
        .then(resolve, reject)
        .finally(() => this.#unanswered.delete(call));
      return await task.race(promise);
    } finally {
      this.#blocked.delete(reject);
    }
  }

  /** Fails the calls that are waiting on a page that can no longer answer. */
  interrupt(): void {
    const error = this.#obstacle;
    if (error) for (const reject of this.#blocked) reject(error);
  }

  requireOpen(): void {
    if (this.closed)
      throw this.cdp.endReason ?? new PagehandError('target-closed', `${this.id} has closed`, 'pagehand tab list');
  }

  requireResponsive(): void {
    this.requireOpen();
    const error = this.#obstacle;
    if (error) throw error;
  }

  /** A paused page still answers what needs no event loop. */
  requireReadable(): void {
    if (!this.paused || this.closed) this.requireResponsive();
  }

  get isResponsive(): boolean {
    return !this.closed && !this.#obstacle;
  }

  get #obstacle(): PagehandError | undefined {
    if (this.crashed)
      return new PagehandError(
        'crashed',
        `the page in ${this.id} has crashed, and what it held is lost`,
        'pagehand reload',
      );
    if (this.paused) return new PagehandError('paused', `the JavaScript of ${this.id} is paused`, 'pagehand resume');
    // A popup and its opener of the same site share a thread.
    const relatives = this.browser.tabs.filter(
      (tab) => tab.dialogs.open && (tab.opener === this || this.opener === tab) && sameHost(tab, this),
    );
    return this.dialogs.error ?? relatives[0]?.dialogs.error;
  }

  /** A crashed page can be left, and so can one that is stuck in a script, once that has been ended. */
  async makeNavigable(task: Task): Promise<void> {
    if (!this.crashed) this.requireResponsive();
    await this.#stuck.clearWay(task, new Set([...this.#unanswered].map(({ cdp }) => cdp)));
  }

  /** For when the next document has come. It throws if that had to be crashed. */
  async checkArrival(task: Task): Promise<void> {
    await this.#stuck.checkArrival(task);
    if (this.crashed && this.hasEndedScript(task)) this.requireResponsive();
  }

  /** Whether a script had to be ended for this task's navigation. */
  hasEndedScript(task: Task): boolean {
    return this.#stuck.told.has(task);
  }

  /** Whether the tab had to be given a new target for it. */
  wasReplaced(task: Task): boolean {
    return this.#stuck.replacedFor.has(task);
  }

  /** Ends the script that the page is running, if it does not answer. Returns whether there was one. */
  endStuckScript(task: Task): Promise<boolean> {
    return this.#stuck.end(task);
  }

  /** Has the tab's documents watch for what the coming input causes. `but` is about to do so itself. */
  armOthers(but?: PageDocument): void {
    this.requireResponsive();
    const { all, main } = this.frames;
    for (const frame of all) {
      const { document } = frame;
      if (
        !document ||
        this.action.armed.has(document) ||
        !(frame === main || document.seen || all.length <= FEW_FRAMES)
      )
        continue;
      if (document !== but) document.post('arm', []);
      this.action.armed.add(document);
    }
    if (but) this.action.armed.add(but);
  }

  /** For input that has no target. Input may overtake a call, so this one is awaited. */
  async arm(task: Task): Promise<void> {
    const document = await this.document(task);
    this.armOthers(document);
    await document.call('arm', [], task);
  }

  #crash(): void {
    this.crashed = true;
    this.paused = false;
    this.dialogs.open = undefined;
    this.frames.main.dropDocument();
    this.frames.main.navigation.stop();
    const error = this.#obstacle as PagehandError;
    this.cdp.failCalls(error);
    this.browser.activity.log('tab', this, 'crashed');
    if (!this.#stuck.crashing)
      this.browser.activity.report(undefined, { kind: 'tab', text: error.message, tab: this.id, event: 'crashed' });
    this.#stuck.crashing = false;
  }
}

function sameHost(a: Tab, b: Tab): boolean {
  const [first, second] = [a, b].map((tab) => URL.parse(tab.url)?.hostname);
  return !first || !second || first === second;
}
