import { messageOf, PagehandError, usageError } from '../../base/errors.ts';
import { maybeJson } from '../../base/maybe-json.ts';
import { MASK, oneLine, truncate } from '../../base/text.ts';
import type { Environment } from '../../ipc/wire.ts';
import { hostOf, proxyFor } from '../connect.ts';
import { preset } from './presets.ts';
import { textAt, valueAt, type Call, type Json, type Listing, type Provider, type RetryRule } from './provider.ts';

const ANSWER_TIMEOUT_MS = 20_000;
const MAX_DELAY_MS = 15_000;
const PAGE_SIZE = 100;

export class ProviderError extends PagehandError {
  constructor(
    cause: string,
    next: string | undefined,
    /** Absent when no answer came. */
    readonly status?: number,
    readonly headers = new Headers(),
  ) {
    super('provider', cause, next);
  }
}

/** One service's HTTP interface: its address, key, errors, retries and pages. */
export class Api {
  readonly name: string;
  readonly provider: Provider;
  readonly base: URL;
  readonly key?: string;
  readonly headers: Record<string, string>;

  constructor(
    name: string | undefined,
    env: Environment,
    private readonly signal?: AbortSignal,
  ) {
    ({ name: this.name, provider: this.provider } = preset(name, env));
    const { api, apiVariables = [], keyVariable } = this.provider;
    const variable = ['PAGEHAND_CLOUD_API', ...apiVariables].find((each) => env[each]);
    const base = URL.parse((variable ? env[variable] : api) ?? '');
    if (!base || !/^https?:$/.test(base.protocol))
      throw usageError(
        `${this.name} needs an http or https address in ${variable ?? apiVariables[0] ?? 'PAGEHAND_CLOUD_API'}`,
      );
    this.key = (env.PAGEHAND_CLOUD_API_KEY || env[keyVariable ?? ''])?.trim() || undefined;
    // A server of the user's own may have no key.
    if (!this.key && !variable)
      throw new PagehandError(
        'no-key',
        `${this.name} needs an API key`,
        `set ${keyVariable} or PAGEHAND_CLOUD_API_KEY`,
      );
    const login = base.username && `${decodeURIComponent(base.username)}:${decodeURIComponent(base.password)}`;
    const headers = [
      ['Authorization', login && `Basic ${btoa(login)}`],
      ...Object.entries(this.provider.headers(this.key)),
    ];
    this.headers = Object.fromEntries(headers.filter(([, value]) => value));
    this.base = Object.assign(base, { username: '', password: '' });
  }

  async send(
    call: Call,
    rule = this.provider.retry,
    within = ANSWER_TIMEOUT_MS,
  ): Promise<{ json: unknown; headers: Headers }> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.#once(call, within);
      } catch (error) {
        const delay = error instanceof ProviderError ? retryDelay(rule, attempt, error) : undefined;
        if (delay === undefined) throw error;
        await Bun.sleep(delay);
      }
    }
  }

  /** The items of every page. */
  async all({ path, items: field, paging }: Listing): Promise<Json[]> {
    const all: Json[] = [];
    let query: Json | undefined =
      paging?.by === 'page' ? { [paging.number]: 1, [paging.size]: PAGE_SIZE } : paging ? { limit: PAGE_SIZE } : {};
    for (let page = 1; query; page++) {
      const url = this.#url(path);
      for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
      const { json, headers } = await this.send({ method: 'GET', path: url.href });
      const items = field ? valueAt(json, field) : [json, ...Object.values(json ?? {})].find(Array.isArray);
      if (!Array.isArray(items))
        throw new ProviderError(`${this.name} answered ${url.pathname} with no list`, undefined);
      all.push(...(items as Json[]));
      const cursor = valueAt(json, 'nextCursor');
      const offset = Number(headers.get('x-next-offset'));
      if (items.length === 0) query = undefined;
      else if (paging?.by === 'page' && all.length < Number(valueAt(json, paging.total)))
        query[paging.number] = page + 1;
      else if (paging?.by === 'cursor' && cursor) query.cursorId = cursor;
      else if (paging?.by === 'offset' && headers.get('x-has-more') === 'true' && offset > 0) query.offset = offset;
      else query = undefined;
    }
    return all;
  }

  async #once({ method, path, body }: Call, within: number): Promise<{ json: unknown; headers: Headers }> {
    const url = this.#url(path);
    const keyParameter = this.provider.keyParameter?.api;
    if (keyParameter && this.key) url.searchParams.set(keyParameter, this.key);
    const sent = new Headers(this.headers);
    if (body && !sent.has('Content-Type')) sent.set('Content-Type', this.provider.contentType ?? 'application/json');
    let response: Response;
    let text: string;
    try {
      response = await fetch(url, {
        method,
        headers: sent,
        body: JSON.stringify(body),
        // A redirect would take the key elsewhere.
        redirect: 'manual',
        proxy: proxyFor(url),
        signal: AbortSignal.any([AbortSignal.timeout(within), ...(this.signal ? [this.signal] : [])]),
      });
      text = await response.text();
    } catch (error) {
      this.signal?.throwIfAborted();
      const cause = `no answer from ${this.name} at ${hostOf(url)}: ${this.#safe(messageOf(error))}`;
      throw new ProviderError(cause, 'check the network and the address');
    }
    const json = maybeJson(text);
    const { ok, status, headers } = response;
    if (ok && valueAt(json, 'success') !== false) return { json, headers };
    const reason = textAt(json, ['message', 'detail', 'error', 'error.message', 'value.message']) ?? text;
    const cause = `${this.name} answered ${status}${reason && `: ${this.#safe(reason)}`}`;
    const credentials = this.provider.keyVariable ?? 'the credentials';
    const next = status === 429 ? `pagehand cloud list --provider ${this.name}` : undefined;
    throw new ProviderError(cause, status === 401 || status === 403 ? `check ${credentials}` : next, status, headers);
  }

  #url(path: string): URL {
    if (/^https?:/.test(path)) return new URL(path);
    const below = path.replace(/^\/?/, '/');
    const folder = this.base.pathname.replace(/\/+$/, '');
    // Some give a service's address with its `/v1`, and some without.
    const version = /^\/(v1|api)(?=\/)/.exec(below)?.[0];
    return new URL(
      (version && folder.endsWith(version) ? folder.slice(0, -version.length) : folder) + below,
      this.base,
    );
  }

  /** Some services repeat the key in their errors. */
  #safe(text: string): string {
    return truncate(oneLine(this.key && this.key.length > 7 ? text.replaceAll(this.key, MASK) : text), 400);
  }
}

/** Milliseconds until the next try, or nothing if there is to be none. */
export function retryDelay(
  rule: RetryRule,
  attempt: number,
  failure: Pick<ProviderError, 'status' | 'headers'>,
): number | undefined {
  const header = (name: string): string | null => (rule.followsHeaders ? failure.headers.get(name) : null);
  if (rule.only !== undefined && failure.status !== rule.only) return undefined;
  const verdict = header('x-should-retry');
  if (attempt >= rule.times || verdict === 'false' || !(verdict === 'true' || rule.on(failure.status)))
    return undefined;
  const after = header('retry-after') ?? '';
  const asked = [
    Number.parseFloat(header('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
  ].find(Number.isFinite);
  const delay = Math.max(0, asked ?? rule.firstDelay * 2 ** attempt);
  return delay > MAX_DELAY_MS ? undefined : delay;
}
