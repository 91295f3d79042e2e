/** The services, as data. */
import { usageError } from '../../base/errors.ts';
import { suggest } from '../../base/suggest.ts';
import type { Environment } from '../../ipc/wire.ts';
import { parseHeaders } from '../headers.ts';
import { NEW_PROFILE, type Json, type Provider, type RetryRule } from './provider.ts';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
/** For a service whose own default is five minutes or less, or that has none. */
const SHORT_LIFETIME = 15 * MINUTE;

export const PERSISTENT_RETRY: RetryRule = {
  times: 2,
  on: (status) => status === undefined || status >= 500 || [408, 409, 429].includes(status),
  firstDelay: 500,
  followsHeaders: true,
};
const NEVER: RetryRule = { times: 0, on: () => false, firstDelay: 0 };

const inUnits = (ms: number | undefined, unit: number, least = 1): number | undefined =>
  ms === undefined ? undefined : Math.max(least, Math.ceil(ms / unit));
const post = (path: string, body: Json) => ({ method: 'POST', path, body });

/** In letters, digits, dots, underscores and hyphens. Names that differ in other letters stay apart. */
function plainName(name: string): string {
  return name
    .replaceAll(' ', '-')
    .replace(/[^\w.-]+/g, (others) => Buffer.from(others).toHex())
    .slice(0, 255);
}

const BROWSER_USE_PAGES = { by: 'page', number: 'pageNumber', size: 'pageSize', total: 'totalItems' } as const;
const HYPERBROWSER_PAGES = { by: 'page', number: 'page', size: 'limit', total: 'totalCount' } as const;

const PRESETS: Record<string, (env: Environment) => Provider> = {
  'browser-use': () => ({
    api: 'https://api.browser-use.com/api/v3',
    keyVariable: 'BROWSER_USE_API_KEY',
    headers: (key) => ({ 'X-Browser-Use-API-Key': key }),
    create: ({ lifetime, profile }) => post('/browsers', { timeout: inUnits(lifetime, MINUTE), profileId: profile }),
    fields: { id: ['id'], cdp: ['cdpUrl'], live: ['liveUrl'] },
    stop: { method: 'PATCH', path: '/browsers/{id}', body: { action: 'stop' } },
    list: { path: '/browsers?filterBy=active', items: 'items', paging: BROWSER_USE_PAGES },
    isRunning: ({ status }) => status !== 'stopped',
    profiles: { list: { path: '/profiles', items: 'items', paging: BROWSER_USE_PAGES }, create: { path: '/profiles' } },
    retry: { times: 3, on: (status) => status === 429, firstDelay: SECOND },
  }),
  steel: () => ({
    api: 'https://api.steel.dev',
    apiVariables: ['STEEL_BASE_URL'],
    keyVariable: 'STEEL_API_KEY',
    headers: (key) => ({ 'steel-api-key': key }),
    keyParameter: { socket: 'apiKey' },
    create: ({ uuid, lifetime = SHORT_LIFETIME, profile }) =>
      post('/v1/sessions', {
        sessionId: uuid,
        timeout: lifetime,
        profileId: profile === NEW_PROFILE ? undefined : profile,
        persistProfile: profile === undefined ? undefined : true,
      }),
    lookUp: { field: 'sessionId', path: '/v1/sessions/{id}' },
    fields: { id: ['id'], cdp: ['websocketUrl'], live: ['sessionViewerUrl'] },
    stop: { method: 'POST', path: '/v1/sessions/{id}/release' },
    list: { path: '/v1/sessions?status=live', items: 'sessions', paging: { by: 'cursor' } },
    isRunning: ({ status }) => status !== 'released' && status !== 'failed',
    profiles: { list: { path: '/v1/profiles', items: 'profiles' }, create: 'by session' },
    retry: PERSISTENT_RETRY,
  }),
  hyperbrowser: () => ({
    api: 'https://api.hyperbrowser.ai',
    keyVariable: 'HYPERBROWSER_API_KEY',
    headers: (key) => ({ 'x-api-key': key }),
    lastingQuery: { keepAlive: 'true' },
    create: ({ lifetime, profile }) =>
      post('/api/session', {
        timeoutMinutes: inUnits(lifetime, MINUTE),
        profile: profile && { id: profile, persistChanges: true },
      }),
    fields: { id: ['id'], cdp: ['wsEndpoint'], live: ['liveUrl'] },
    stop: { method: 'PUT', path: '/api/session/{id}/stop' },
    list: { path: '/api/sessions?status=active', items: 'sessions', paging: HYPERBROWSER_PAGES },
    profiles: {
      list: { path: '/api/profiles', items: 'profiles', paging: HYPERBROWSER_PAGES },
      create: { path: '/api/profile' },
    },
    retry: NEVER,
  }),
  browserbase: (env) => ({
    api: 'https://api.browserbase.com',
    apiVariables: ['BROWSERBASE_BASE_URL'],
    keyVariable: 'BROWSERBASE_API_KEY',
    headers: (key) => ({ 'X-BB-API-Key': key }),
    create: ({ lifetime, lasting, profile }) =>
      post('/v1/sessions', {
        projectId: env.BROWSERBASE_PROJECT_ID || undefined,
        timeout: inUnits(lifetime, SECOND, 60),
        keepAlive: lasting,
        browserSettings: profile && { context: { id: profile, persist: true } },
      }),
    fields: { id: ['id'], cdp: ['connectUrl'] },
    stop: post('/v1/sessions/{id}', { status: 'REQUEST_RELEASE' }),
    list: { path: '/v1/sessions?status=RUNNING' },
    // Names are unique, and there is no list in which to find the last one.
    profiles: { create: { path: '/v1/contexts' }, name: (wanted) => `${wanted} ${crypto.randomUUID().slice(0, 8)}` },
    retry: PERSISTENT_RETRY,
  }),
  kernel: (env) => ({
    api: 'https://api.onkernel.com',
    apiVariables: ['KERNEL_BASE_URL'],
    keyVariable: 'KERNEL_API_KEY',
    headers: (key) => ({ Authorization: key && `Bearer ${key}`, 'X-Kernel-Project-Id': env.KERNEL_PROJECT_ID }),
    // Its clock runs only while no socket is open.
    create: ({ uuid, lifetime, lasting, profile }) =>
      post('/browsers', {
        name: `pagehand-${uuid}`,
        timeout_seconds: inUnits(lifetime ?? (lasting ? SHORT_LIFETIME : undefined), SECOND, 10),
        profile: profile && { id: profile, save_changes: true },
      }),
    lookUp: { field: 'name', path: '/browsers/{id}' },
    fields: { id: ['session_id'], cdp: ['cdp_ws_url'], live: ['browser_live_view_url'] },
    stop: { method: 'DELETE', path: '/browsers/{id}' },
    list: { path: '/browsers', paging: { by: 'offset' } },
    isRunning: (item) => !item.deleted_at,
    profiles: {
      list: { path: '/profiles', paging: { by: 'offset' } },
      create: { path: '/profiles' },
      name: plainName,
      ignoresCase: true,
    },
    retry: PERSISTENT_RETRY,
  }),
  browserless: () => ({
    api: 'https://production-sfo.browserless.io',
    apiVariables: ['BROWSERLESS_API_URL'],
    keyVariable: 'BROWSERLESS_API_KEY',
    headers: () => ({}),
    keyParameter: { api: 'token', socket: 'token' },
    // `ttl` only keeps the data. This has no default of ours, since a value above the plan's limit is refused.
    lifetimeParameter: 'timeout',
    create: ({ lifetime = SHORT_LIFETIME }) => post('/session', { ttl: lifetime }),
    fields: { id: ['id'], cdp: ['connect', 'browserWSEndpoint'], stopUrl: ['stop'] },
    stop: { method: 'DELETE', path: '/session/{id}?force=true' },
    retry: PERSISTENT_RETRY,
  }),
  selenium: (env) => ({
    apiVariables: ['SELENIUM_REMOTE_URL'],
    headers: () =>
      parseHeaders(env.SELENIUM_REMOTE_HEADERS ? [env.SELENIUM_REMOTE_HEADERS] : [], 'SELENIUM_REMOTE_HEADERS'),
    headersOnSocket: true,
    contentType: 'application/json; charset=utf-8',
    create: () =>
      post('/session', {
        capabilities: { alwaysMatch: { browserName: 'chrome', ...jsonVariable(env, 'SELENIUM_REMOTE_CAPABILITIES') } },
      }),
    // A Grid keeps a request in its queue for five minutes.
    createWithin: 6 * MINUTE,
    fields: {
      id: ['value.sessionId'],
      cdp: ['value.capabilities.se:cdp'],
      debuggerAddress: ['goog:chromeOptions', 'ms:edgeOptions'].map(
        (key) => `value.capabilities.${key}.debuggerAddress`,
      ),
    },
    stop: { method: 'DELETE', path: '/session/{id}' },
    retry: NEVER,
  }),
  custom: (env) => ({
    headers: (key) => ({ [env.PAGEHAND_CLOUD_AUTH_HEADER || 'Authorization']: key }),
    create: () => post(env.PAGEHAND_CLOUD_CREATE_PATH || '/sessions', {}),
    fields: {
      id: ['id', 'sessionId', 'session_id'],
      cdp: env.PAGEHAND_CLOUD_CDP_FIELD
        ? [env.PAGEHAND_CLOUD_CDP_FIELD]
        : ['cdpUrl', 'wsEndpoint', 'websocketUrl', 'connectUrl'],
    },
    stop: {
      method: (env.PAGEHAND_CLOUD_STOP_METHOD || 'DELETE').toUpperCase(),
      path: env.PAGEHAND_CLOUD_STOP_PATH || '/sessions/{id}',
    },
    list: { path: env.PAGEHAND_CLOUD_LIST_PATH || '/sessions' },
    retry: PERSISTENT_RETRY,
  }),
};

const OTHER_NAMES: Record<string, string> = { browseruse: 'browser-use', bu: 'browser-use', grid: 'selenium' };

/** The service of this name, or else the one that the variables choose. */
export function preset(given: string | undefined, env: Environment): { name: string; provider: Provider } {
  const typed = (given || env.PAGEHAND_CLOUD_PROVIDER || 'browser-use').trim().toLowerCase();
  const name = Object.hasOwn(OTHER_NAMES, typed) ? (OTHER_NAMES[typed] as string) : typed;
  if (Object.hasOwn(PRESETS, name)) return { name, provider: PRESETS[name]?.(env) as Provider };
  const [closest] = suggest(typed, Object.keys(PRESETS));
  const cause = `there is no provider "${typed}"; there are ${Object.keys(PRESETS).join(', ')}`;
  throw usageError(cause, closest && `--provider ${closest}`);
}

export function jsonVariable(env: Environment, name: string): Json {
  try {
    const value: unknown = JSON.parse(env[name] || '{}');
    if (value?.constructor !== Object) throw new Error('it is another kind of value');
    return value as Json;
  } catch {
    throw usageError(`${name} needs a JSON object`);
  }
}
