/** A session's live view, from `watch` or `ask` until `watch stop` or the session's end. */
import { randomBytes } from 'node:crypto';
import { ignore, ignoring, PagehandError } from '../../base/errors.ts';
import { Signal, type Subscription } from '../../base/signal.ts';
import { Task } from '../../base/task.ts';

import type { Frame } from '../../browser/frames/frame.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { GONE } from '../../cdp/errors.ts';
import type { CdpSession } from '../../cdp/session.ts';
import type { EndReason, Size, ViewState } from '../../protocol/features/live-view.ts';
import type { Rect } from '../../protocol/page-api.ts';
import { Redactor } from '../../security/redactor.ts';
import type { Session } from '../../session/session.ts';
import { Interceptor } from '../intercept/interceptor.ts';
import { Screencast } from '../screenshots/screencast.ts';
import type { Handover } from './ask/handover.ts';
import { InputObserver } from './input-observer.ts';
import { dialogOffer } from './ask/offers.ts';
import { inputBatch } from './ask/person-input.ts';
import { serveView } from './server.ts';
import { Shield } from './shield.ts';
import { placeInTab, Spotlight, type Spot } from './spotlight.ts';
import { Timeline } from './timeline.ts';
import type { Viewer } from './viewer.ts';
import { Watching } from './watching.ts';

/** Changes come in bursts, and go out together. */
const UPDATE_DELAY_MS = 15;
/** No event tells of a new title. */
const TITLE_INTERVAL_MS = 700;
const INPUT_TIMEOUT_MS = 30_000;
const SPOTLIGHT_MS = 2500;
const CLOSE_TIMEOUT_MS = 1000;

export class LiveView {
  readonly url: string;
  readonly changed = new Signal();
  readonly timeline = new Timeline(() => this.changed.emit());
  readonly spotlight = new Spotlight(() => this.changed.emit());
  readonly observer: InputObserver;
  /** A reply has given the agent the link. */
  isLinkKnown = false;
  /** The latest. It stays after its end, for an `ask` that is repeated. */
  handover?: Handover;
  /** The timeline's entries for the actions that are under way and have no mark yet, oldest first. */
  readonly unmarked = new Map<number, Tab>();
  /** The tab that the last command named. */
  named?: Tab;

  readonly #viewers = new Set<Viewer>();
  readonly #server: ReturnType<typeof serveView>;
  readonly #cleanUp = new DisposableStack();
  #chosen?: Tab;
  #filmed?: { cdp: CdpSession; stop?: Subscription; frame?: Uint8Array; viewport?: Size };
  #titles = new Map<string, string>();
  #updateTimer?: Timer;
  #titleTimer?: Timer;
  #shielded?: Promise<void>;

  private constructor(
    readonly session: Session,
    private readonly name: string,
  ) {
    const { browser } = session;
    const token = randomBytes(16).toString('hex');
    this.#server = serveView(token, {
      viewers: this.#viewers,
      onViewer: () => this.changed.emit(),
      posts: {
        input: (request) => this.#takeInput(request),
        files: (request) => this.#takeFiles(request),
        target: async (request) => this.#light(this.timeline.targetOf(Number(await request.text()))),
        show: async (request) => this.show(await request.text()),
      },
    });
    this.url = `http://127.0.0.1:${this.#server.port}/${token}/`;
    this.observer = this.#cleanUp.use(
      new InputObserver(browser, (tab) => this.handover?.modeOf(tab) ?? (this.#isWatched ? 'marks' : 'off')),
    );
    this.#cleanUp.use(session.use(Interceptor).add('guard', new Shield(browser, token)));
    this.#cleanUp.use(this.changed.on(() => this.#sync()));
    this.#cleanUp.use(browser.activity.changed.on(() => (this.hasViewers || this.handover?.state) && this.#sync()));
    this.#cleanUp.use(
      this.observer.observed.on(({ frame, input }) => input.kind === 'mark' && this.#markAction(frame, input)),
    );
  }

  /** Nobody gets the link before the driven browser is kept out. */
  static async open(session: Session, name: string, task: Task): Promise<LiveView> {
    const view = (session.use(Watching).view ??= new LiveView(session, name));
    view.#shielded ??= session.use(Interceptor).refresh(task);
    await task.race(view.#shielded).catch((error: unknown) => {
      view.#shielded = undefined;
      throw error;
    });
    return view;
  }

  get hasViewers(): boolean {
    return this.#viewers.size > 0;
  }

  get #isWatched(): boolean {
    return this.#viewers.values().some(({ isPaused }) => !isPaused);
  }

  get #followed(): Tab | undefined {
    const { selected, tabs } = this.session.browser;
    return [this.handover?.front, this.named, selected, tabs.at(-1)].find((tab) => tab && !tab.closed);
  }

  get #shown(): Tab | undefined {
    return this.#chosen?.closed === false ? this.#chosen : this.#followed;
  }

  /** With no tab, or with the one that is worked in, the view follows the work again. */
  show(id: string | undefined): void {
    this.#chosen = this.session.browser.tabs.find((tab) => tab.id === id && tab !== this.#followed);
    this.changed.emit();
  }

  mark(entryId: number, { tab, document }: Frame, id: number, inFrame: Rect): void {
    const viewport = tab.cdp === this.#filmed?.cdp && this.#filmed.viewport;
    if (!viewport || !document) return;
    void placeInTab(document, inFrame).then(
      (rect) => rect && this.timeline.update(entryId, { mark: { rect, viewport } }, { document, id }),
    );
  }

  async close(reason: EndReason): Promise<void> {
    const watching = this.session.use(Watching);
    if (watching.view !== this) return;
    watching.view = undefined;
    this.handover?.end({ by: 'stopped' });
    this.#sendUpdates();
    for (const viewer of this.#viewers) viewer.end(reason);
    this.#viewers.clear();
    this.spotlight.set(undefined);
    clearTimeout(this.#updateTimer);
    this.#cleanUp.dispose();
    using task = new Task(2 * CLOSE_TIMEOUT_MS);
    // The viewers' last message is still to be written.
    await task.within(CLOSE_TIMEOUT_MS / 4, this.#server.stop());
    await this.#server.stop(true);
    if (reason === 'stopped') await this.session.use(Interceptor).refresh(task).catch(ignore);
  }

  #markAction(frame: Frame, { id, rect }: { id: number; rect: Rect }): void {
    const [entryId] = this.unmarked.entries().find(([, tab]) => tab === frame.tab) ?? [];
    if (entryId === undefined || frame.tab.action.runningSince === undefined) return;
    this.unmarked.delete(entryId);
    this.mark(entryId, frame, id, rect);
    this.#light(frame.document && { document: frame.document, id });
  }

  #light(spot: Spot | undefined): void {
    if (!this.handover?.state?.pick) this.spotlight.set(spot, SPOTLIGHT_MS);
  }

  #sync(): void {
    this.observer.sync();
    this.#film(this.#isWatched ? this.#shown?.cdp : undefined);
    for (const viewer of this.#viewers) viewer.sendFrame(this.#filmed?.frame);
    if (!this.hasViewers) {
      clearInterval(this.#titleTimer);
      this.#titleTimer = undefined;
      return;
    }
    if (!this.#titleTimer) void this.#readTitles();
    this.#titleTimer ??= setInterval(() => void this.#readTitles(), TITLE_INTERVAL_MS);
    this.#updateTimer ??= setTimeout(() => this.#sendUpdates(), UPDATE_DELAY_MS);
  }

  #film(cdp: CdpSession | undefined): void {
    if (cdp === this.#filmed?.cdp) return;
    this.#filmed?.stop?.();
    const filmed = (this.#filmed = cdp && { cdp });
    if (!filmed) return;
    const screencast = Screencast.of(filmed.cdp);
    const stop = screencast.listen(({ bytes, metadata: { deviceWidth, deviceHeight, pageScaleFactor } }) => {
      const viewport = { width: deviceWidth / pageScaleFactor, height: deviceHeight / pageScaleFactor };
      const isResized = !Bun.deepEquals(viewport, this.#filmed?.viewport);
      Object.assign(filmed, { frame: bytes, viewport });
      screencast.acknowledge();
      for (const viewer of this.#viewers) viewer.sendFrame(bytes);
      if (isResized) this.#sync();
      void this.spotlight.follow();
    });
    Object.assign(filmed, { stop });
  }

  async #readTitles(): Promise<void> {
    const { targetInfos = [] } = (await this.session.browser.root.request('Target.getTargets', {}).catch(ignore)) ?? {};
    this.#titles = new Map(targetInfos.map(({ targetId, title }) => [targetId, title]));
    this.changed.emit();
  }

  #sendUpdates(): void {
    this.#updateTimer = undefined;
    const ready = [...this.#viewers].filter(({ wantsUpdate }) => wantsUpdate);
    if (ready.length === 0) return;
    const redactor = new Redactor(this.session.settings).strict;
    const state = redactor.data(this.#state);
    // A secret may have become known since an entry was made.
    for (const viewer of ready)
      viewer.sendUpdate(state, redactor.data(this.timeline.since(viewer.version)), this.timeline.version);
  }

  get #state(): ViewState {
    const [{ handover }, shown] = [this, this.#shown];
    const ask = handover?.state;
    return {
      session: this.name,
      tabs: this.session.browser.tabs.map((tab) => ({
        id: tab.id,
        title: this.#titles.get(tab.targetId) ?? '',
        url: tab.url,
        handed: handover?.holds(tab) ?? false,
      })),
      shown: shown?.id,
      marked: this.spotlight.rectIn(shown),
      viewport: this.#filmed?.viewport,
      ask,
      offer: ask ? handover?.offers.current : shown && dialogOffer(shown),
    };
  }

  #handoverFor(id: number): Handover {
    if (this.handover?.state?.id === id) return this.handover;
    throw new PagehandError('not-allowed', 'The agent has the page now, so you can only watch.');
  }

  async #takeInput(request: Request): Promise<void> {
    const { data: batch } = inputBatch.safeParse(await request.json());
    if (!batch) throw new PagehandError('usage', 'That input is too long, or of a kind that cannot be sent.');
    const handover = this.#handoverFor(batch.ask);
    for (const input of batch.inputs) {
      using task = new Task(INPUT_TIMEOUT_MS);
      // A key that we do not know must not cost the input after it.
      const lost = input.type === 'key' ? (['usage'] as const) : [];
      await handover.take(input, batch.tab, task).catch(ignoring('dialog', ...GONE, ...lost));
    }
  }

  async #takeFiles(request: Request): Promise<void> {
    const { searchParams } = new URL(request.url);
    const { offers } = this.#handoverFor(Number(searchParams.get('ask')));
    const files = (await request.formData()).getAll('file').filter((each) => each instanceof File);
    using task = new Task(INPUT_TIMEOUT_MS);
    await offers.upload(Number(searchParams.get('offer')), files, task);
  }
}
