/** Stand-ins for the cloud services. Each enforces what its service's documentation says, and hands out a real Chromium. */
import { afterAll } from 'bun:test';
import { cdpProxy, type CdpProxy } from './cdp-proxy.ts';
import { startChromium, type Chromium } from './chromium.ts';

export const KEY = 'key-0123456789abcdef';
/** Every list is served in pages of this size, whatever is asked for. */
const PAGE = 2;

interface CloudSession {
  id: string;
  /** The create call's. */
  body: any;
  stopped: boolean;
  proxy?: CdpProxy;
  chromium?: Chromium;
}

export interface CloudProfile {
  id: string;
  name?: string;
  cookies: any[];
}

interface Dialect {
  authorised(headers: Headers, query: URLSearchParams): boolean;
  /** Each is a method and a path. */
  create: string;
  stop: string;
  get?: string;
  list?: string;
  listProfiles?: string;
  createProfile?: string;
  accepts?(body: any): boolean;
  acceptsStop?(body: any, query: URLSearchParams): boolean;
  acceptsSocket?(query: URLSearchParams): boolean;
  acceptsName?(name: string, taken: boolean): boolean;
  /** The profile that a create call asks to have saved. */
  profileOf?(body: any): string | undefined;
  describe(session: CloudSession, origin: string): object;
  page?(items: any[], query: URLSearchParams, field: string): Response;
}

const within = (value: unknown, least: number, most: number): boolean =>
  value === undefined || (Number.isInteger(value) && Number(value) >= least && Number(value) <= most);
const slice = (items: any[], from: number) => items.slice(from, from + PAGE);
const header = (name: string, value: string) => (headers: Headers) => headers.get(name) === value;

const DIALECTS = {
  'browser-use': {
    authorised: header('x-browser-use-api-key', KEY),
    create: 'POST /browsers',
    stop: 'PATCH /browsers/:id',
    list: 'GET /browsers',
    listProfiles: 'GET /profiles',
    createProfile: 'POST /profiles',
    accepts: ({ timeout }) => within(timeout, 1, 240),
    acceptsStop: (body) => body?.action === 'stop',
    profileOf: ({ profileId }) => profileId,
    describe: ({ id, proxy }) => ({
      id,
      status: 'active',
      cdpUrl: proxy?.httpUrl,
      liveUrl: `https://live.invalid/?wss=${KEY}`,
    }),
    page: (items, query) =>
      Response.json({ items: slice(items, (Number(query.get('pageNumber')) - 1) * PAGE), totalItems: items.length }),
  },
  steel: {
    authorised: header('steel-api-key', KEY),
    create: 'POST /v1/sessions',
    stop: 'POST /v1/sessions/:id/release',
    get: 'GET /v1/sessions/:id',
    list: 'GET /v1/sessions',
    listProfiles: 'GET /v1/profiles',
    accepts: ({ timeout }) => within(timeout, 15_000, 86_400_000),
    acceptsSocket: (query) => query.get('apiKey') === KEY && query.has('sessionId'),
    profileOf: (body) => (body.persistProfile ? (body.profileId ??= 'made-by-session') : undefined),
    describe: ({ id, proxy, body }) => ({
      id,
      status: 'live',
      profileId: body.profileId,
      websocketUrl: `${proxy?.wsUrl}?sessionId=${id}`,
    }),
    page(items, query, field) {
      if (field === 'profiles') return Response.json({ profiles: items, count: items.length });
      const sessions = slice(items, items.findIndex(({ id }) => id === query.get('cursorId')) + 1);
      return Response.json({ sessions, nextCursor: sessions.at(-1) === items.at(-1) ? null : sessions.at(-1).id });
    },
  },
  hyperbrowser: {
    authorised: header('x-api-key', KEY),
    create: 'POST /api/session',
    stop: 'PUT /api/session/:id/stop',
    list: 'GET /api/sessions',
    listProfiles: 'GET /api/profiles',
    createProfile: 'POST /api/profile',
    accepts: ({ timeoutMinutes }) => within(timeoutMinutes, 1, 720),
    profileOf: ({ profile }) => (profile?.persistChanges ? profile.id : undefined),
    describe: ({ id, proxy }) => ({ id, status: 'active', wsEndpoint: `${proxy?.wsUrl}?token=socket-secret` }),
    page: (items, query, field) =>
      Response.json({ [field]: slice(items, (Number(query.get('page')) - 1) * PAGE), totalCount: items.length }),
  },
  browserbase: {
    authorised: header('x-bb-api-key', KEY),
    create: 'POST /v1/sessions',
    stop: 'POST /v1/sessions/:id',
    list: 'GET /v1/sessions',
    createProfile: 'POST /v1/contexts',
    acceptsName: (_, taken) => !taken,
    accepts: ({ timeout }) => within(timeout, 60, 21_600),
    acceptsStop: (body) => body?.status === 'REQUEST_RELEASE',
    profileOf: ({ browserSettings }) => (browserSettings?.context?.persist ? browserSettings.context.id : undefined),
    describe: ({ id, proxy }) => ({ id, status: 'RUNNING', connectUrl: `${proxy?.wsUrl}?signingKey=socket-secret` }),
  },
  kernel: {
    authorised: header('authorization', `Bearer ${KEY}`),
    create: 'POST /browsers',
    stop: 'DELETE /browsers/:id',
    get: 'GET /browsers/:id',
    list: 'GET /browsers',
    listProfiles: 'GET /profiles',
    createProfile: 'POST /profiles',
    acceptsName: (name, taken) => !taken && /^[\w.-]{1,255}$/.test(name),
    accepts: ({ timeout_seconds: idle, profile }) => within(idle, 10, 259_200) && typeof profile !== 'string',
    profileOf: ({ profile }) => (profile?.save_changes ? profile.id : undefined),
    describe: ({ id, proxy }) => ({ session_id: id, cdp_ws_url: `${proxy?.wsUrl}?jwt=socket-secret` }),
    page(items, query) {
      const next = Number(query.get('offset')) + PAGE;
      const more = next < items.length;
      const headers = { 'X-Has-More': String(more), 'X-Next-Offset': String(more ? next : 0) };
      return Response.json(slice(items, next - PAGE), { headers });
    },
  },
  browserless: {
    authorised: (_, query) => query.get('token') === KEY,
    create: 'POST /session',
    stop: 'DELETE /e/session/:id',
    accepts: ({ ttl }) => ttl >= 1000,
    acceptsStop: (_, query) => query.get('force') === 'true',
    acceptsSocket: (query) => query.get('token') === KEY,
    describe: ({ id, proxy }, origin) => ({
      id,
      connect: `${proxy?.wsUrl}?token=${KEY}`,
      stop: `${origin}/e/session/${id}?token=${KEY}`,
    }),
  },
  custom: {
    authorised: header('authorization', KEY),
    create: 'POST /sessions',
    stop: 'DELETE /sessions/:id',
    list: 'GET /sessions',
    describe: ({ id, proxy }) => ({ id, cdpUrl: proxy?.wsUrl }),
  },
} satisfies Record<string, Dialect>;

export type ProviderName = keyof typeof DIALECTS;
export const PROVIDERS = Object.keys(DIALECTS) as ProviderName[];

interface ProviderHooks {
  /** Sees each authorised call as `METHOD /path`. It may answer in the service's place, before or after `serve`. */
  onCall?: (call: string, serve: () => Promise<Response>) => Response | Promise<Response>;
  /** Each session is a proxy to this browser, in place of a new Chromium. */
  browserUrl?: string;
}

/** Call it at the top of a test file. Run the CLI with `env` and `--provider <name>`. */
export function fakeProvider(name: ProviderName, hooks: ProviderHooks = {}) {
  const dialect: Dialect = DIALECTS[name];
  const sessions: CloudSession[] = [];
  const profiles: CloudProfile[] = [];
  const calls: string[] = [];
  const refuse = (status: number, message: string): Response => Response.json({ message }, { status });

  async function create(body: any): Promise<CloudSession> {
    const session: CloudSession = { id: body.sessionId ?? crypto.randomUUID(), body, stopped: false };
    sessions.push(session);
    if (!hooks.browserUrl) session.chromium = await startChromium();
    const profile = dialect.profileOf?.(body);
    if (profile && !profiles.some(({ id }) => id === profile)) profiles.push({ id: profile, cookies: [] });
    session.proxy = cdpProxy(hooks.browserUrl ?? (session.chromium as Chromium).wsUrl, {
      onRequest: ({ url }) =>
        dialect.acceptsSocket?.(new URL(url).searchParams) === false ? refuse(502, 'no key') : undefined,
    });
    return session;
  }

  async function stop(session: CloudSession): Promise<void> {
    if (session.stopped) return;
    const profile = profiles.find(({ id }) => id === dialect.profileOf?.(session.body));
    if (profile && session.chromium) profile.cookies = (await session.chromium.send('Storage.getCookies')).cookies;
    session.proxy?.stop();
    await session.chromium?.stop();
    session.stopped = true;
  }

  async function serve(call: string, { origin, searchParams: query }: URL, body: any): Promise<Response> {
    const named = (route?: string) =>
      sessions.find(({ id, body: { name: label } }) =>
        [id, label].some((each) => route?.replace(':id', each) === call),
      );
    const page = (items: object[], field: string) => dialect.page?.(items, query, field) ?? Response.json(items);
    const describe = (session: CloudSession) => dialect.describe(session, origin);
    if (call === dialect.create)
      return dialect.accepts?.(body) === false
        ? refuse(400, 'bad lifetime')
        : Response.json(describe(await create(body)), { status: 201 });
    if (call === dialect.list) return page(sessions.filter(({ stopped }) => !stopped).map(describe), 'sessions');
    if (call === dialect.listProfiles)
      return page(
        profiles.map(({ cookies: _, ...shown }) => shown),
        'profiles',
      );
    if (call === dialect.createProfile) {
      const taken = profiles.some((each) => each.name?.toLowerCase() === body.name.toLowerCase());
      if (dialect.acceptsName?.(body.name, taken) === false) return refuse(400, 'bad name');
      profiles.push({ id: `profile-${profiles.length + 1}`, name: body.name, cookies: [] });
      return Response.json(profiles.at(-1));
    }
    const [wanted, stopping] = [named(dialect.get), named(dialect.stop)];
    if (wanted) return Response.json(describe(wanted));
    if (!stopping) return refuse(404, 'not found');
    if (dialect.acceptsStop?.(body, query) === false) return refuse(400, 'bad stop');
    await stop(stopping);
    return name === 'kernel' ? new Response(null, { status: 204 }) : Response.json({ success: true });
  }

  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const url = new URL(request.url);
      if (!dialect.authorised(request.headers, url.searchParams)) return refuse(401, 'bad key');
      const call = `${request.method} ${url.pathname}`;
      calls.push(call);
      const body = request.headers.get('content-type') === 'application/json' ? await request.json() : undefined;
      const served = () => serve(call, url, body);
      return hooks.onCall?.(call, served) ?? served();
    },
  });
  afterAll(async () => {
    await Promise.all(sessions.map(stop));
    await server.stop(true);
  });

  return {
    hooks,
    sessions,
    profiles,
    calls,
    env: { PAGEHAND_CLOUD_API: server.url.origin, PAGEHAND_CLOUD_API_KEY: KEY },
  };
}
