/** What the browser holds for one target's requests: a record of each, and the bodies until they are copied. */
import type { Attached } from '../../../browser/tabs/tab.ts';
import type { Browser } from '../../../browser/tabs/browser.ts';
import type { CdpSession } from '../../../cdp/session.ts';
import { ignore } from '../../../base/errors.ts';
import { Task } from '../../../base/task.ts';
import type { Network } from '../network.ts';
import type { CapturedRequest } from './request.ts';
import { NetworkSettings } from './settings.ts';
import { coverFor } from '../shadow-session.ts';
import { MAX_BODY_BYTES } from './body-store.ts';

/** Longer request bodies are left out of the event, and fetched. */
const MAX_INLINE_BODY_LENGTH = 256_000;
/** It goes with its page, and alone has what mocks, service workers and the memory cache gave. */
const IN_RENDERER = { maxTotalBufferSize: 100e6, maxResourceBufferSize: MAX_BODY_BYTES };
/** It outlives a navigation, and cannot be emptied. */
const DURABLE = { maxTotalBufferSize: 32e6, maxResourceBufferSize: MAX_BODY_BYTES };
const EMPTY_EVERY = 8e6;
/** By then it is about to evict bodies anyway. */
const EMPTY_EVEN_IF_BUSY = 80e6;
const COPY_TIMEOUT_MS = 10_000;
/** A record takes 3 KB of the renderer, even without its body. */
const RENEW_INTERVAL_MS = 1000;
const NOTABLE_RECORDS = 30_000;
const MAX_POLL_MS = 120_000;
/** Until the stand-in is dismissed, each request has two records. */
const MAX_COVER_MS = 600_000;
const NEEDS_NO_RECORD = /^(WebSocket|EventSource|Media)$/;
/** A page's own assets are no sign that it will go on asking. */
const LOADS_TIMEOUT_MS = 30_000;

/** A page that polls and never navigates would grow its renderer for as long as it is open. */
export class BrowserBuffers {
  readonly settings: NetworkSettings;
  /** While the records are renewed, it has those that the target's own session has lost. */
  shadowSession?: CdpSession;

  /** The bytes of API calls since the bodies were last emptied, and the requests since the records were. */
  #bytes = 0;
  #records = 0;
  #isRenewing = false;

  readonly #cdp: CdpSession;
  #durable?: CdpSession;
  /** Never detached, since that would reset the page's emulation. */
  #spare?: Promise<CdpSession>;

  constructor(
    private readonly network: Network,
    private readonly browser: Browser,
    private readonly target: Attached,
  ) {
    const cdp = (this.#cdp = target.cdp);
    this.settings = new NetworkSettings(cdp);
    enable(cdp);
    cdp.on('Page.frameNavigated', ({ frame }) => frame.id === target.info.targetId && (this.#records = 0));
    // A session that asks for the durable buffer loses the renderer's, so another asks, and the first can read both.
    this.#attach().then(
      (durable) => (this.#durable = durable).post('Network.configureDurableMessages', DURABLE),
      ignore,
    );
  }

  /** For each of the target's requests, as it ends. */
  count({ isApi, size, page, startedAt }: CapturedRequest): void {
    if (isApi) this.#bytes += size;
    if (isApi || !page || startedAt - page.startedAt > LOADS_TIMEOUT_MS) this.#records++;
    if (this.#bytes > EMPTY_EVERY) this.#emptyBodies().catch(ignore);
    if (this.#records >= RENEW_INTERVAL_MS && !this.#isRenewing && this.#canRenew) this.#renew().catch(ignore);
    if (this.#records !== NOTABLE_RECORDS) return;
    const text = "Chrome holds about 100 MB of this page's requests, which it cannot free now; a reload does";
    this.#records++;
    this.browser.activity.report(this.target.tab, { kind: 'note', text });
  }

  get #inFlight(): CapturedRequest[] {
    return [...this.network.inFlight].filter(({ cdp }) => cdp === this.#cdp);
  }

  async #emptyBodies(): Promise<void> {
    const bytes = this.#bytes;
    const isBusy = (): boolean => bytes < EMPTY_EVEN_IF_BUSY && this.#inFlight.some(({ isStream }) => !isStream);
    if (isBusy()) return;
    this.#bytes = 0;
    using task = new Task(COPY_TIMEOUT_MS);
    await this.#copyBodies(task);
    if (isBusy()) return void (this.#bytes += bytes);
    // A lower limit evicts every body. What is on its way is in the durable one.
    this.#cdp.post('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1 });
    enable(this.#cdp);
  }

  #copyBodies(task: Task): Promise<void> {
    const ended = this.network.all.filter(({ cdp, endedAt }) => cdp === this.#cdp && endedAt !== undefined);
    return this.network.bodies.gather(ended, task);
  }

  /** Conditions would lapse for a moment, and a stream that `fetch` reads is heard only through its record. */
  get #canRenew(): boolean {
    const hasConditions = this.network.buffers.values().some(({ settings }) => settings.hasConditions);
    return !hasConditions && !this.#inFlight.some(({ isApi, isStream }) => isApi && isStream);
  }

  /** Only `Network.disable` frees the records, so a second session listens and keeps the bodies meanwhile. */
  async #renew(): Promise<void> {
    using cleanUp = new DisposableStack();
    this.#isRenewing = true;
    cleanUp.defer(() => {
      this.#records = 0;
      this.#isRenewing = false;
    });
    const shadowSession = (this.shadowSession = await (this.#spare ??= this.#attach()));
    cleanUp.defer(() => this.#dismiss(shadowSession));
    enable(shadowSession);
    cleanUp.use(this.settings.mirror(shadowSession));
    await caughtUp(shadowSession);
    await this.#outlastRequests(MAX_POLL_MS);
    await caughtUp(shadowSession);
    if (!this.#canRenew) return;
    await coverFor(this.#cdp, shadowSession, () => this.#restart());
    await this.#outlastRequests(MAX_COVER_MS);
  }

  #restart(): Promise<unknown> {
    this.#bytes = 0;
    this.#cdp.post('Network.disable', {});
    enable(this.#cdp);
    this.settings.restoreSwitches();
    this.#resumeDurable();
    return caughtUp(this.#cdp);
  }

  #dismiss(shadowSession: CdpSession): void {
    this.shadowSession = undefined;
    shadowSession.post('Network.disable', {});
    this.#resumeDurable();
    // Any that were set since it came have gone with it, in its whole process.
    for (const { settings } of this.network.buffers.values()) settings.restoreConditions();
    // The records are garbage now, as are the responses, which the page would keep by the thousand.
    this.#cdp.post('HeapProfiler.collectGarbage', {});
  }

  /** Any session's `Network.disable` stops it for the whole target. */
  #resumeDurable(): void {
    this.#durable?.post('Network.configureDurableMessages', {});
    this.#durable?.post('Network.configureDurableMessages', DURABLE);
  }

  /** Waits for the requests now on their way, and for every body that has come to be copied. */
  async #outlastRequests(waitMs: number): Promise<void> {
    using task = new Task(waitMs);
    const open = this.#inFlight.filter(({ type }) => !NEEDS_NO_RECORD.test(type));
    await this.network.finished.until(() => open.every(({ endedAt }) => endedAt !== undefined), task);
    await this.#copyBodies(task);
  }

  async #attach(): Promise<CdpSession> {
    const { root, connection } = this.browser;
    const { targetId } = this.target.info;
    const { sessionId } = await root.request('Target.attachToTarget', { targetId, flatten: true });
    const session = connection.session(sessionId);
    this.settings.shareUserAgent(session);
    return session;
  }
}

/** The page itself answers this, after all that was sent to it before. */
function caughtUp(cdp: CdpSession): Promise<unknown> {
  return cdp.request('Runtime.getIsolateId', {});
}

function enable(cdp: CdpSession): void {
  cdp.post('Network.enable', { maxPostDataSize: MAX_INLINE_BODY_LENGTH, ...IN_RENDERER });
}
