import { Allowlist } from '../../security/allowlist.ts';
import { ignore } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import { Emulation } from '../emulation/emulation.ts';
import type { FeatureHost } from '../../session/feature.ts';
import {
  Interceptor,
  type Needs,
  type PausedRequest,
  type Source,
  type InterceptStage,
  type InterceptDecision,
} from '../intercept/interceptor.ts';
import { Refusals, seesAll } from './refusals.ts';
import { Seal } from './seal.ts';

const GUARDED_URLS = ['http://*', 'https://*', 'file://*'];

/**
 * Keeps the browser to the allowed hosts. Requests are paused and checked; sockets, which cannot be paused, are offline
 * for all other hosts; and WebRTC and WebTransport, which honour neither, are taken away.
 */
export class DomainGuard implements InterceptStage {
  #list?: Allowlist;
  #binding?: { text: string; done: Promise<void> };
  readonly #seal: Seal;
  readonly #refusals: Refusals;

  constructor(private readonly host: FeatureHost) {
    this.#refusals = new Refusals(host.browser);
    this.#seal = new Seal(host.browser);
    const { allowedDomains } = host.settings;
    if (allowedDomains === undefined) return;
    // A profile's service workers and restored tabs may stir before the first command runs.
    this.#adopt(Allowlist.parse(allowedDomains));
    host.use(Interceptor).refreshBrowser().catch(ignore);
  }

  get isActive(): boolean {
    return this.#list !== undefined;
  }

  allows(url: string): boolean {
    return this.#list?.allows(url) ?? true;
  }

  require(url: string): void {
    this.#list?.require(url);
  }

  /** Resolves once every target is bound by `list`. The caller sees to it that this never widens the one before. */
  async restrict(list: Allowlist, task: Task): Promise<void> {
    if (this.#binding?.text !== list.text) this.#binding = { text: list.text, done: this.#bind(list, task) };
    await task.race(this.#binding.done);
  }

  needs(source: Source): Needs | undefined {
    return seesAll(source, this.host.browser) ? { urls: GUARDED_URLS } : undefined;
  }

  decide(paused: PausedRequest): InterceptDecision | undefined {
    const { url } = paused.request;
    if (this.allows(url)) return undefined;
    return this.#refusals.refuse(paused, `${URL.parse(url)?.host || 'file:'} is outside the allowed domains`);
  }

  async #bind(list: Allowlist, task: Task): Promise<void> {
    this.#adopt(list);
    await Promise.all([
      this.host.use(Interceptor).refresh(task),
      this.host.use(Emulation).resendConditions(task),
      this.#seal.apply(list, task),
    ]).catch((error: unknown) => {
      this.#binding = undefined;
      throw error;
    });
  }

  #adopt(list: Allowlist): void {
    if (!this.#list) this.host.use(Interceptor).add('guard', this);
    this.#list = list;
    this.host.use(Emulation).reachable = list;
  }
}
