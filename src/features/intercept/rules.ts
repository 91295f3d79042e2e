import { navigate } from '../../browser/navigation/navigate.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { ignore, messageOf } from '../../base/errors.ts';
import type { Protocol } from '../../cdp/session.ts';
import type { Task } from '../../base/task.ts';
import { matchesPattern } from '../../base/url.ts';
import { PerScope, type InContext } from '../shared/contexts.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { Network } from '../network/network.ts';
import type { CapturedRequest } from '../network/capture/request.ts';
import { preflightAnswer, preflightMethod, readableBy } from './cors.ts';
import {
  Interceptor,
  type Answer,
  type Needs,
  type PausedRequest,
  type Source,
  type InterceptStage,
  type InterceptDecision,
} from './interceptor.ts';
import { Emulation } from '../emulation/emulation.ts';
import { DomainGuard } from '../guards/domain-guard.ts';
import { fetchAnswer, redirectedUrl, type Redirect } from './redirect.ts';
import { LeavingRequests } from './unload-requests.ts';
import type { HarRecording } from './recording.ts';

const LEAVES_TIMEOUT_MS = 2000;
/** No event reports that the last page's `pagehide` has run. */
const STDERR_TIMEOUT_MS = 300;

/** As Chrome names them, in lower case. A paused request does not tell `fetch` from `xhr`, so each stands for both. */
export const RULE_TYPES = [
  'document',
  'script',
  'stylesheet',
  'image',
  'font',
  'media',
  'fetch',
  'xhr',
  'other',
] as const;

export type Rule = {
  /** For a HAR, its path. */
  pattern: string;
  method?: string;
  type?: (typeof RULE_TYPES)[number];
  /** It rests after this many hits. */
  times?: number;
  hits: number;
  /** Milliseconds. */
  delay?: number;
} & (
  | { kind: 'mock'; answer: Answer }
  | ({ kind: 'redirect' } & Redirect)
  | { kind: 'fail' }
  | { kind: 'delay' }
  | { kind: 'har'; recording: HarRecording; strict: boolean }
);

/** The user's rules. The newest that matches a request answers it, and the newest delay that matches holds it first. */
export class Rules implements InterceptStage {
  readonly #rules: PerScope<Rule[]>;
  /** The contexts that have been given rules. */
  readonly #contextIds = new Set<string | undefined>();
  readonly #leaving: LeavingRequests;
  readonly #missed = new WeakSet<Rule>();
  readonly #unreported = new Set<string>();

  constructor(private readonly host: FeatureHost) {
    this.#rules = new PerScope(host, () => []);
    this.#leaving = new LeavingRequests(host);
    host.use(Interceptor).add('rule', this);
    host.use(Network).responded.on((request) => this.#noteMiss(request));
  }

  /** Chrome never pauses these. */
  #noteMiss({ tab, id, type, servedBy, method, url }: CapturedRequest): void {
    const what =
      type === 'WebSocket' ? 'a WebSocket' : servedBy === 'service worker' && "answered from a service worker's cache";
    if (!tab || !what) return;
    const rule = this.list(tab).findLast(
      (each) => each.kind !== 'har' && each.hits === 0 && matches(each, method, url, type),
    );
    if (!rule || this.#missed.has(rule)) return;
    this.#missed.add(rule);
    const text = `the rule for ${rule.pattern} cannot reach ${id}, which is ${what}`;
    this.host.browser.activity.report(tab, { kind: 'note', text });
  }

  /** Oldest first. */
  list(place: InContext): Rule[] {
    return this.#rules.get(place);
  }

  /** A rule without a limit takes the place of its like, which could never match again. */
  async add(place: InContext, rule: Rule, task: Task): Promise<void> {
    const isShadowed = ({ kind, pattern, method, type }: Rule): boolean =>
      rule.times === undefined &&
      kind === rule.kind &&
      pattern === rule.pattern &&
      method === rule.method &&
      type === rule.type;
    this.#contextIds.add(place.contextId);
    this.#rules.set(place, [...this.list(place).filter((each) => !isShadowed(each)), rule]);
    await this.host.use(Interceptor).refresh(task);
  }

  async remove(place: InContext, rules: Rule[], task: Task): Promise<void> {
    this.#rules.set(
      place,
      this.list(place).filter((rule) => !rules.includes(rule)),
    );
    await this.host.use(Interceptor).refresh(task);
  }

  /** What a closing page sends passes its own session, and only in a browser of ours does another catch it. */
  async seeOff(tab: Tab, task: Task): Promise<void> {
    if (this.#leaving.needs || this.list(tab).length === 0 || !tab.isResponsive) return;
    tab.dialogs.answerer = () => ({ accept: true });
    await task.within(LEAVES_TIMEOUT_MS, navigate(tab, 'about:blank', task).catch(ignore));
    await task.sleep(STDERR_TIMEOUT_MS);
  }

  needs(source: Source): Needs | undefined {
    const { root } = this.host.browser;
    if (source.cdp !== root)
      return this.list(source).length > 0 ? { urls: ['http*', 'file:*'], noCache: true } : undefined;
    return this.#contextIds.values().some((contextId) => this.list({ contextId }).length > 0)
      ? this.#leaving.needs
      : undefined;
  }

  decide(paused: PausedRequest, source: Source): Promise<InterceptDecision | undefined> {
    return this.#leaving.decide(paused, source, (place) => this.#apply(paused, place));
  }

  async #apply({ request, resourceType }: PausedRequest, place: InContext): Promise<InterceptDecision | undefined> {
    const asksAbout = preflightMethod(request);
    const matching = this.list(place).filter((rule) =>
      matches(rule, asksAbout ?? request.method, request.url, asksAbout ? 'Fetch' : resourceType),
    );
    const answering = matching.findLast(({ kind }) => kind !== 'delay');
    // The request itself is the hit, and the one to hold or fail.
    if (asksAbout) return answering && { answer: preflightAnswer(request) };

    const used = [matching.findLast(({ kind }) => kind === 'delay'), answering].filter((rule) => rule !== undefined);
    for (const rule of used) rule.hits++;
    const verdict =
      answering?.kind === 'redirect'
        ? this.#redirect(answering, request, place)
        : answering && verdictOf(answering, request);
    const delay = used.reduce((sum, rule) => sum + (rule.delay ?? 0), 0);
    if (delay > 0) await Bun.sleep(delay);
    return verdict;
  }

  async #redirect(
    rule: Rule & Redirect,
    request: Protocol.Network.Request,
    place: InContext,
  ): Promise<InterceptDecision> {
    const { host } = this;
    try {
      const url = redirectedUrl(rule.pattern, rule.url, request.url);
      if (!url) throw new Error('the request leads out of that folder');
      // The list may have been narrowed since the rule was made.
      host.use(DomainGuard).require(url);
      const trustsAll = host.use(Emulation).stateOf(place).ignoreHttpsErrors;
      const answer = await fetchAnswer(url, request, {
        credentials: rule.credentials,
        proxy: host.settings.proxy,
        trustsAll,
      });
      return { answer: readableBy(request, answer) };
    } catch (error) {
      const text = `${rule.url} could not answer for ${rule.pattern}: ${messageOf(error)}`;
      if (!this.#unreported.has(text))
        host.browser.activity.report(undefined, () => (this.#unreported.delete(text), { kind: 'note', text }));
      this.#unreported.add(text);
      return { fail: 'Failed' };
    }
  }
}

function typeOf(name: string): string {
  const type = name.toLowerCase();
  return type === 'xhr' ? 'fetch' : (RULE_TYPES.find((each) => each === type) ?? 'other');
}

function matches(rule: Rule, method: string, url: string, type: string): boolean {
  if (rule.type && typeOf(rule.type) !== typeOf(type)) return false;
  if (rule.kind === 'har') return rule.strict || rule.recording.has(method, url);
  if (rule.hits >= (rule.times ?? Infinity)) return false;
  return (rule.method ?? method.toUpperCase()) === method.toUpperCase() && matchesPattern(rule.pattern, url);
}

function verdictOf(rule: Rule, request: Protocol.Network.Request): InterceptDecision {
  const answer =
    rule.kind === 'mock' ? rule.answer : rule.kind === 'har' ? rule.recording.answer(request, rule.strict) : undefined;
  return answer ? { answer: readableBy(request, answer) } : { fail: 'Failed' };
}
