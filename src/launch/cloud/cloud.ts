import { parseDuration } from '../../base/duration.ts';
import { ignore, PagehandError, usageError } from '../../base/errors.ts';
import type { Environment } from '../../ipc/wire.ts';
import { reachable, type Address } from '../connect.ts';
import { Api, ProviderError } from './api.ts';
import { jsonVariable, PERSISTENT_RETRY } from './presets.ts';
import { NEW_PROFILE, textAt, type Json, type BrowserSpec } from './provider.ts';

const CREATE_TIMEOUT_MS = 60_000;
/** Three tries of this still let `close` answer in time. */
const STOP_TIMEOUT_MS = 8000;

/** A browser that a service is running for us. It holds no API key. */
export interface Lease {
  provider: string;
  id: string;
  cdpUrl?: string;
  liveUrl?: string;
  stopUrl?: string;
  profile?: string;
  lasting?: boolean;
}

export interface CloudProfile {
  id: string;
  name?: string;
  domains?: string[];
}

export type BrowserRequest = Omit<BrowserSpec, 'uuid' | 'lifetime'>;

/** Browsers and profiles on any of the services. */
export class Cloud {
  readonly name: string;
  readonly #api: Api;

  constructor(
    name: string | undefined,
    private readonly env: Environment,
    signal?: AbortSignal,
  ) {
    this.#api = new Api(name, env, signal);
    this.name = this.#api.name;
  }

  async create(order: BrowserRequest): Promise<Lease> {
    const { provider } = this.#api;

    const call = provider.create({
      ...order,
      uuid: crypto.randomUUID(),
      lifetime: this.#lifetime,
    });
    const body = [jsonVariable(this.env, 'PAGEHAND_CLOUD_OPTIONS'), order.options ?? {}].reduce(merge, call.body ?? {});
    const reply = await this.#createOnce(call.path, body);
    const id = textAt(reply, provider.fields.id);
    if (!id) throw new ProviderError(`${this.name} answered with no id for the browser`, this.#checkList);
    const lease: Lease = {
      provider: this.name,
      id,
      cdpUrl: this.#cdpUrl(reply),
      liveUrl: textAt(reply, provider.fields.live),
      stopUrl: this.#withoutKey(URL.parse(textAt(reply, provider.fields.stopUrl) ?? '')),
      profile: order.profile === NEW_PROFILE ? textAt(reply, ['profileId']) : order.profile,
      lasting: order.lasting,
    };
    if (lease.cdpUrl) return lease;
    await this.release(lease);
    const cause = `${this.name} gave no address in ${provider.fields.cdp.join(' or ')}, so the browser was stopped again`;
    throw new ProviderError(cause, this.name === 'custom' ? 'set PAGEHAND_CLOUD_CDP_FIELD' : undefined);
  }

  /** Only a 429 proves that nothing was made. After any other doubt, a second try could start a second paid browser. */
  async #createOnce(path: string, body: Json): Promise<unknown> {
    const { retry, lookUp, createWithin = CREATE_TIMEOUT_MS, isRunning } = this.#api.provider;
    try {
      return (await this.#api.send({ method: 'POST', path, body }, { ...retry, only: 429 }, createWithin)).json;
    } catch (error) {
      if (!(error instanceof ProviderError) || !isDoubtful(error.status)) throw error;
      const named = lookUp && withId(lookUp.path, String(body[lookUp.field]));
      const found = named && (await this.#api.send({ method: 'GET', path: named }).catch(ignore));
      if (found && found.json && isRunning?.(found.json as Json)) return found.json;
      throw new ProviderError(error.message, this.#checkList ?? error.next);
    }
  }

  get #lifetime(): number | undefined {
    const given = this.env.PAGEHAND_CLOUD_LIFETIME;
    return given ? parseDuration(given) : undefined;
  }

  get #checkList(): string | undefined {
    const { list } = this.#api.provider;
    return list && `see whether a browser was started all the same: pagehand cloud list --provider ${this.name}`;
  }

  #cdpUrl(reply: unknown): string | undefined {
    const { base, provider } = this.#api;
    const advertised = URL.parse(textAt(reply, provider.fields.cdp) ?? '');
    if (advertised) return this.#withoutKey(reachable(advertised, base));
    // The browser's own port, on the machine of its driver.
    const direct = URL.parse(`http://${textAt(reply, provider.fields.debuggerAddress) ?? ''}`);
    return direct ? reachable(direct, new URL(`http://${base.hostname}:${direct.port}`)).href : undefined;
  }

  #withoutKey(url: URL | null): string | undefined {
    const { provider, key } = this.#api;
    if (provider.keyParameter && key) url?.searchParams.delete(provider.keyParameter.socket, key);
    return url?.href;
  }

  /** Where to connect, with what the service wants added. */
  address({ cdpUrl = '', lasting }: Lease): Address {
    const { provider, key, headers, base } = this.#api;
    const url = new URL(cdpUrl);
    const query = {
      ...(lasting && provider.lastingQuery),
      ...(provider.lifetimeParameter && this.#lifetime && { [provider.lifetimeParameter]: String(this.#lifetime) }),
      ...(key && provider.keyParameter && { [provider.keyParameter.socket]: key }),
    };
    for (const [name, value] of Object.entries(query))
      if (!url.searchParams.has(name)) url.searchParams.set(name, value);
    return { url, headers: provider.headersOnSocket && url.hostname === base.hostname ? headers : undefined };
  }

  /** Stopping twice does no harm, so every service gets the persistent retry rule here. */
  async stop({ id, stopUrl }: Pick<Lease, 'id' | 'stopUrl'>): Promise<void> {
    const { stop } = this.#api.provider;
    const given = stopUrl && new URL(stopUrl);
    if (given) given.searchParams.set('force', 'true');
    await this.#api.send(
      { ...stop, path: given ? given.href : withId(stop.path, id) },
      PERSISTENT_RETRY,
      STOP_TIMEOUT_MS,
    );
  }

  /** Stops a browser that may have ended by itself. */
  async release(lease: Lease): Promise<void> {
    try {
      await this.stop(lease);
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      if (error.status === 404 || error.status === 410) return;
      const cause = `the browser ${lease.id} may still be running: ${error.message}`;
      throw new PagehandError('not-released', cause, `pagehand cloud stop ${lease.id} --provider ${this.name}`);
    }
  }

  /** Nothing where the service has no list. */
  async running(): Promise<{ id: string; status?: string; started?: string }[] | undefined> {
    const { list, fields, isRunning = () => true } = this.#api.provider;
    const items = list && (await this.#api.all(list));
    return items?.filter(isRunning).map((item) => ({
      id: textAt(item, fields.id) ?? '',
      status: textAt(item, ['status']),
      started: textAt(item, ['startedAt', 'createdAt', 'created_at']),
    }));
  }

  async profiles(): Promise<CloudProfile[]> {
    const { list } = this.#profileCalls;
    if (!list)
      throw new PagehandError('unsupported', `${this.name} cannot list profiles`, 'give --profile the id of one');
    return (await this.#api.all(list)).map((item) => ({
      id: textAt(item, ['id']) ?? '',
      name: textAt(item, ['name']),
      domains: Array.isArray(item.cookieDomains) ? item.cookieDomains.map(String) : undefined,
    }));
  }

  /** The id of the profile that has this id or name. Where there is no list, it is taken for an id. */
  async profileId(wanted: string): Promise<string> {
    const id = this.#profileCalls.list ? await this.#findProfile(wanted) : wanted;
    if (id) return id;
    const cause = `${this.name} has no profile "${wanted}"`;
    throw new PagehandError('no-profile', cause, `pagehand cloud profiles --provider ${this.name}`);
  }

  /** The profile of this name, made if there is none, as `Order.profile` takes it. */
  async profileNamed(wanted: string): Promise<string> {
    const calls = this.#profileCalls;
    const { list, create } = calls;
    const name = calls.name?.(wanted) ?? wanted;
    const known = list && (await this.#findProfile(wanted));
    if (known) return known;
    if (create === 'by session') return NEW_PROFILE;
    const { json } = await this.#api.send(
      { method: 'POST', path: create.path, body: { name } },
      { ...this.#api.provider.retry, only: 429 },
    );
    const id = textAt(json, ['id']);
    if (!id) throw new ProviderError(`${this.name} answered with no id for the profile`, undefined);
    return id;
  }

  async #findProfile(wanted: string): Promise<string | undefined> {
    const calls = this.#profileCalls;
    const folded = (name?: string): string | undefined => (calls.ignoresCase ? name?.toLowerCase() : name);
    const names = [wanted, calls.name?.(wanted) ?? wanted].map(folded);
    const ids = (await this.profiles())
      .filter(({ id, name }) => id === wanted || names.includes(folded(name)))
      .map(({ id }) => id);
    if (ids.length > 1)
      throw usageError(`${this.name} has several profiles named "${wanted}": ${ids.join(', ')}`, 'give the id');
    return ids[0];
  }

  get #profileCalls() {
    const { profiles } = this.#api.provider;
    if (!profiles)
      throw new PagehandError('unsupported', `${this.name} keeps no profiles`, 'pagehand state save <name>');
    return profiles;
  }
}

function isDoubtful(status: number | undefined): boolean {
  return status === undefined || status === 408 || status >= 500;
}

/** An id of dots, or none, would turn the path into another: Steel's without an id stops every browser. */
export function withId(path: string, id: string): string {
  if (/^[.\s]*$/.test(id)) throw usageError(`"${id}" is not the id of a browser`, 'pagehand cloud list');
  return path.replaceAll('{id}', () => encodeURIComponent(id));
}

function merge(under: Json, over: Json): Json {
  const both = Object.entries(over).map(([key, value]) => {
    const nested = [under[key], value].every((each) => each?.constructor === Object);
    return [key, nested ? merge(under[key] as Json, value as Json) : value] as const;
  });
  return { ...under, ...Object.fromEntries(both) };
}
