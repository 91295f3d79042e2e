import type { Browser } from '../../browser/tabs/browser.ts';
import { bundleInjected } from '../../browser/frames/page-scripts.ts';
import type { Attached, Tab } from '../../browser/tabs/tab.ts';
import type { CdpSession, Protocol } from '../../cdp/session.ts';
import { ignore } from '../../base/errors.ts';
import { subscription, type Subscription } from '../../base/signal.ts';
import type { Task } from '../../base/task.ts';
import { broadcast, broadcastForGood } from '../shared/broadcast.ts';
import { placeOfTarget, type InContext } from '../shared/contexts.ts';
import type { FeatureHost } from '../../session/feature.ts';

/** A protocol session on which requests can be paused: a target's, or the browser's own, which sees them all. */
export interface Source extends InContext {
  cdp: CdpSession;
  tab?: Tab;
}

export type PausedRequest = Protocol.Fetch.RequestPausedEvent;
export type Challenge = Protocol.Fetch.AuthRequiredEvent;

export interface Credentials {
  username: string;
  password: string;
}

export interface Answer {
  status: number;
  headers: Protocol.Fetch.HeaderEntry[];
  body: Uint8Array;
}

export type InterceptDecision =
  | { answer: Answer }
  | { fail: Protocol.Network.ErrorReason }
  /** Sends the request on with these headers set. They do not follow a redirect. */
  | { headers: Record<string, string> };

export interface Needs {
  /** In the wildcard syntax of the Fetch domain. */
  urls: string[];
  /** Only requests of this type, or these. */
  resourceType?: Protocol.Network.ResourceType | Protocol.Network.ResourceType[];
  /** What comes from the memory cache is never paused. */
  noCache?: boolean;
  challenges?: boolean;
}

/** One party with a say in requests. */
export interface InterceptStage {
  /** Nothing where it has no business, so that those requests are not held up. */
  needs(source: Source): Needs | undefined;
  /** Nothing leaves the request to the next stage. */
  decide?(
    paused: PausedRequest,
    source: Source,
  ): InterceptDecision | undefined | Promise<InterceptDecision | undefined>;
  signIn?(challenge: Challenge, source: Source): Credentials | undefined;
}

/** The order in which stages are asked. */
const RANKS = ['blank', 'guard', 'rule', 'header'] as const;
type Rank = (typeof RANKS)[number];

const MAX_ATTEMPTS = 1000;
const BLANK: Answer = {
  status: 200,
  headers: [
    { name: 'Content-Type', value: 'text/html' },
    { name: 'Cache-Control', value: 'no-store' },
  ],
  body: new Uint8Array(),
};

/** The one owner of the Fetch domain, which has a single configuration per session. It is on only where a stage needs it. */
export class Interceptor {
  #stages: { rank: Rank; stage: InterceptStage }[] = [];
  /** The challenges that have had an answer, oldest first. */
  readonly #attempts = new Set<string>();
  readonly #configured = new WeakMap<CdpSession, { fetch?: Protocol.Fetch.EnableRequest; noCache: boolean }>();
  #unspeculating?: Promise<void>;

  constructor(private readonly host: FeatureHost) {
    host.browser.eachTarget((target) => void this.#configure(sourceOf(target)).catch(ignore));
  }

  /** The stage holds for new targets at once, and for the others after `refresh`. */
  add(rank: Rank, stage: InterceptStage): Subscription {
    this.#stages = [...this.#stages, { rank, stage }].sort((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank));
    return subscription(() => void (this.#stages = this.#stages.filter((each) => each.stage !== stage)));
  }

  /** Call it when a stage's needs have changed. */
  async refresh(task: Task): Promise<void> {
    const { browser } = this.host;
    browser.holdNewTabs();
    const sources = [{ cdp: browser.root }, ...[...browser.targets].map(sourceOf)];
    await Promise.all([
      task.race(this.refreshBrowser()),
      broadcast(browser.targets, (target) => this.#configure(sourceOf(target)), task),
      sources.some((source) => this.#stagesOf(source).length > 0) &&
        (this.#unspeculating ??= stopSpeculation(browser, task)),
    ]);
  }

  /** For after the user has disabled the domain, which would silently end every mock and header. */
  async restore(cdp: CdpSession, task: Task): Promise<void> {
    const { fetch } = this.#configured.get(cdp) ?? {};
    if (fetch) await cdp.send('Fetch.enable', fetch, task);
  }

  /** All that needs refreshing before there is any target. */
  refreshBrowser(): Promise<unknown> {
    return this.#configure({ cdp: this.host.browser.root });
  }

  /** Answers every request of one page with an empty document, so that it can be on an origin whose server sees nothing. */
  async serveBlank(cdp: CdpSession, task: Task): Promise<Subscription> {
    const remove = this.add('blank', {
      needs: (source) => (source.cdp === cdp ? { urls: ['*'] } : undefined),
      decide: () => ({ answer: BLANK }),
    });
    const target = [...this.host.browser.targets].find((each) => each.cdp === cdp);
    const source = target ? sourceOf(target) : { cdp };
    if (!target) cdp.post('Network.enable', {});
    cdp.post('Network.setBypassServiceWorker', { bypass: true });
    await task.race(this.#configure(source));
    return subscription(() => {
      remove();
      cdp.post('Network.setBypassServiceWorker', { bypass: false });
      this.#configure(source).catch(ignore);
    });
  }

  /** Sends only what has changed, and all of it before the first await. */
  async #configure(source: Source): Promise<unknown> {
    const { cdp } = source;
    const needs = this.#stages.flatMap(({ stage }) => stage.needs(source) ?? []);
    const before = this.#configured.get(cdp);
    if (!before && needs.length === 0) return undefined;
    if (!before) {
      cdp.on('Fetch.requestPaused', (paused) => void this.#settle(paused, source));
      cdp.on('Fetch.authRequired', (challenge) => this.#meet(challenge, source));
    }
    const patterns = needs.flatMap(({ urls, resourceType: types }) =>
      [types].flat().flatMap((resourceType) => urls.map((urlPattern) => ({ urlPattern, resourceType }))),
    );
    const handleAuthRequests = needs.some(({ challenges }) => challenges);
    const fetch = needs.length > 0 ? { patterns, handleAuthRequests } : undefined;
    const noCache = needs.some((each) => each.noCache);
    this.#configured.set(cdp, { fetch, noCache });
    return Promise.all([
      noCache !== (before?.noCache ?? false) && cdp.request('Network.setCacheDisabled', { cacheDisabled: noCache }),
      !Bun.deepEquals(fetch, before?.fetch) &&
        (fetch ? cdp.request('Fetch.enable', fetch) : cdp.request('Fetch.disable', {})),
    ]);
  }

  #stagesOf(source: Source): InterceptStage[] {
    return this.#stages.map(({ stage }) => stage).filter((stage) => stage.needs(source));
  }

  /** Every pause gets an answer. One that goes wrong fails the request, which must neither hang nor slip through. */
  async #settle(paused: PausedRequest, source: Source): Promise<void> {
    try {
      let verdict: InterceptDecision | undefined;
      for (const stage of this.#stagesOf(source)) verdict ??= await stage.decide?.(paused, source);
      await carryOut(verdict, paused, source.cdp);
    } catch {
      source.cdp.post('Fetch.failRequest', { requestId: paused.requestId, errorReason: 'Failed' });
    }
  }

  #meet(challenge: Challenge, source: Source): void {
    const attempt = `${challenge.requestId} ${challenge.authChallenge.source}`;
    let credentials: Credentials | undefined;
    // A rejected password brings the same challenge back, for ever.
    if (!this.#attempts.delete(attempt))
      for (const stage of this.#stagesOf(source)) credentials ??= stage.signIn?.(challenge, source);
    if (credentials) this.#attempts.add(attempt);
    if (this.#attempts.size > MAX_ATTEMPTS) this.#attempts.delete(this.#attempts.values().next().value as string);
    source.cdp.post('Fetch.continueWithAuth', {
      requestId: challenge.requestId,
      authChallengeResponse: credentials
        ? { response: 'ProvideCredentials', ...credentials }
        : { response: 'CancelAuth' },
    });
  }
}

function sourceOf(target: Attached): Source {
  return { cdp: target.cdp, tab: target.tab, contextId: placeOfTarget(target).contextId };
}

/** A page that was prefetched would have met no stage, and would then be shown in place of a mock. */
async function stopSpeculation(browser: Browser, task: Task): Promise<void> {
  const script = {
    source: await bundleInjected('features/no-speculation.ts'),
    worldName: 'interception',
    runImmediately: true,
  };
  const send = async ({ cdp, kind }: Attached) =>
    (kind === 'page' || kind === 'iframe') && cdp.request('Page.addScriptToEvaluateOnNewDocument', script);
  await broadcastForGood(browser, send, task).catch(ignore);
}

function carryOut(verdict: InterceptDecision | undefined, { requestId, request }: PausedRequest, cdp: CdpSession) {
  if (!verdict) return cdp.request('Fetch.continueRequest', { requestId });
  if ('fail' in verdict) return cdp.request('Fetch.failRequest', { requestId, errorReason: verdict.fail });
  if ('headers' in verdict)
    return cdp.request('Fetch.continueRequest', { requestId, headers: withHeaders(request.headers, verdict.headers) });
  const { status, headers, body } = verdict.answer;
  return cdp.request('Fetch.fulfillRequest', {
    requestId,
    responseCode: status,
    // Chrome refuses a status for which it knows no phrase.
    responsePhrase: (require('node:http') as typeof import('node:http')).STATUS_CODES[status] ?? 'Unknown',
    responseHeaders: headers,
    body: body.toBase64(),
  });
}

function withHeaders(own: Protocol.Network.Headers, added: Record<string, string>): Protocol.Fetch.HeaderEntry[] {
  // A `Cookie` header that is sent back would take the place of the cookie store.
  const kept = Object.entries(own).filter(([name]) => name.toLowerCase() !== 'cookie');
  const all = [...kept, ...Object.entries(added)].map(([name, value]) => ({ name, value }));
  return [...new Map(all.map((header) => [header.name.toLowerCase(), header])).values()];
}
