import type { Tab } from '../../browser/tabs/tab.ts';
import type { Task } from '../../base/task.ts';
import { PerScope, type InContext } from '../shared/contexts.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { headerValue } from '../intercept/header-syntax.ts';
import {
  Interceptor,
  type Challenge,
  type Credentials,
  type Needs,
  type PausedRequest,
  type Source,
  type InterceptStage,
  type InterceptDecision,
} from '../intercept/interceptor.ts';
import { Network } from '../network/network.ts';

export const EVERY_ORIGIN = '*';
/** Stands for an origin until a tab first goes to one. */
export const NEXT_ORIGIN = 'the next origin opened';

/** Each by origin. */
export interface Access {
  headers: Map<string, Record<string, string>>;
  credentials: Map<string, Credentials>;
}

/** Extra headers and HTTP credentials. Each request, and each hop of a redirect, gets only those of its own origin. */
export class SiteAccess implements InterceptStage {
  /** The origins that have had Digest or NTLM credentials. Chrome goes on using those, and no header can overrule them. */
  readonly stuck: PerScope<Set<string>>;
  readonly #access: PerScope<Access>;
  /** Chrome goes on sending Basic credentials that once worked, and cannot be told to forget them. */
  readonly #remembered: PerScope<Map<string, Credentials>>;

  constructor(private readonly host: FeatureHost) {
    this.#access = new PerScope(host, () => ({ headers: new Map(), credentials: new Map() }));
    this.#remembered = new PerScope(host, () => new Map());
    this.stuck = new PerScope(host, () => new Set());
    host.use(Interceptor).add('header', this);
    // Chrome cannot pause a handshake. A socket that opens did not need the headers.
    host.use(Network).responded.on(({ tab, id, type, url, status }) => {
      if (!tab || type !== 'WebSocket' || status === 101) return;
      const { origin } = new URL(url.replace(/^ws/, 'http'));
      if (!this.layers(tab).some(({ headers }) => headers.has(origin) || headers.has(EVERY_ORIGIN))) return;
      host.browser.activity.report(tab, {
        kind: 'note',
        text: `Chrome gives a WebSocket no extra headers, so ${id} had none`,
      });
    });
  }

  of(place: InContext): Readonly<Access> {
    return this.#access.get(place);
  }

  /** What one tab sends on top of that. */
  own(tab: Tab): Readonly<Access> {
    return this.#access.own(tab);
  }

  /** All that holds in a place: what `of` gives, and then a tab's own. */
  layers(place: InContext): Readonly<Access>[] {
    return this.#access.layers(place);
  }

  /** Puts what `edit` changes in those maps into force. */
  async change(edit: () => void, task: Task): Promise<void> {
    edit();
    await this.host.use(Interceptor).refresh(task);
  }

  needs(source: Source): Needs | undefined {
    const { credentials } = this.of(source);
    const all = [...this.#headersFor(source), credentials, this.#remembered.get(source)];
    const origins = all.flatMap((byOrigin) => [...byOrigin.keys()]);
    const urls = origins.map((origin) => (origin === EVERY_ORIGIN || origin === NEXT_ORIGIN ? 'http*' : `${origin}/*`));
    if (urls.length === 0) return undefined;
    const { root, endpoint } = this.host.browser;
    if (source.cdp !== root) return { urls, challenges: credentials.size > 0 };
    // The browser fetches a service worker's script itself, and no target sees that.
    return endpoint.attached ? undefined : { urls, resourceType: 'Other' };
  }

  decide(paused: PausedRequest, source: Source): InterceptDecision | undefined {
    const { origin, protocol } = new URL(paused.request.url);
    const isWorkerScript = headerValue(paused.request.headers, 'service-worker') === 'script';
    if (!protocol.startsWith('http') || (source.cdp === this.host.browser.root && !isWorkerScript)) return undefined;
    if (paused.resourceType === 'Document') this.#bindNext(origin, paused.frameId);
    const added = {
      ...(headerValue(paused.request.headers, 'authorization') === undefined && this.#overruling(origin, source)),
    };
    for (const headers of this.#headersFor(source))
      Object.assign(added, headers.get(EVERY_ORIGIN), headers.get(origin));
    return Object.keys(added).length > 0 ? { headers: added } : undefined;
  }

  signIn({ authChallenge, request }: Challenge, source: Source): Credentials | undefined {
    if (authChallenge.source === 'Proxy') return undefined;
    const { origin } = new URL(request.url);
    const credentials = this.#credentialsFor(origin, source);
    if (credentials && authChallenge.scheme === 'basic') this.#remembered.get(source).set(origin, credentials);
    else if (credentials) this.stuck.get(source).add(origin);
    return credentials;
  }

  #headersFor(source: Source): Access['headers'][] {
    return this.layers(source.tab ?? source).map(({ headers }) => headers);
  }

  #credentialsFor(origin: string, place: InContext): Credentials | undefined {
    const { credentials } = this.of(place);
    return credentials.get(origin) ?? credentials.get(EVERY_ORIGIN);
  }

  /** The header that takes the place of remembered credentials which have since been changed or turned off. */
  #overruling(origin: string, place: InContext): Record<string, string> | undefined {
    const remembered = this.#remembered.get(place).get(origin);
    const wanted = this.#credentialsFor(origin, place);
    if (!remembered || remembered === wanted) return undefined;
    return { Authorization: wanted ? `Basic ${Buffer.from(`${wanted.username}:${wanted.password}`).toBase64()}` : '' };
  }

  #bindNext(origin: string, frameId: string): void {
    const { tabs, activity } = this.host.browser;
    const tab = tabs.find(({ targetId }) => targetId === frameId);
    if (!tab) return;
    const all = this.layers(tab).flatMap((access) => Object.entries(access));
    for (const [name, byOrigin] of all as [string, Map<string, unknown>][]) {
      if (!byOrigin.has(NEXT_ORIGIN)) continue;
      byOrigin.set(origin, byOrigin.get(NEXT_ORIGIN)).delete(NEXT_ORIGIN);
      activity.report(tab, { kind: 'note', text: `the ${name} go to ${origin} only` });
    }
  }
}
