/** Saving what signs a browser context in, and loading it into another. */
import { readBounded } from '../../../store/json-file.ts';
import { type CommandFiles, isCallerStream } from '../../../store/command-files.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { hasCode, PagehandError } from '../../../base/errors.ts';
import { requireAllowedPath } from '../../../security/folder-guard.ts';
import type { SessionPaths } from '../../../ipc/paths.ts';
import type { Item, OriginStorage } from '../../../protocol/features/storage-api.ts';
import { namesFile } from '../../../store/stored-names.ts';
import { NamedStore } from '../../../store/named-store.ts';
import type { Task } from '../../../base/task.ts';
import { plural } from '../../../base/text.ts';
import type { Caller } from '../../../ipc/wire.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { identityOf, readCookies, refusal, writeCookies } from '../cookies/cookies.ts';
import { Passkeys } from '../passkeys/passkeys.ts';
import { fromStored, toStored } from '../passkeys/stored.ts';
import { EarlierStates } from './earlier-states.ts';
import { storageScript } from '../storage/script.ts';
import { SessionSeeds } from '../storage/seeds.ts';
import { type Counts, countsOf, parseState, type State, STATE_VERSION } from './state-file.ts';
import { ExecutionContexts } from '../storage/execution-contexts.ts';
import { keyOf, placeOf, Visits, type Place } from '../storage/visits.ts';

interface Request {
  caller: Caller;
  paths: SessionPaths;
  files: CommandFiles;
}

export function stateStore({ home }: SessionPaths): NamedStore {
  return new NamedStore(home, 'states', 'state');
}

/** The path for a `<name|file>`. */
export function statePath(word: string, request: Request): string {
  const path = stateStore(request.paths).locate(word, request.caller.cwd);
  if (namesFile(word)) requireAllowedPath(path, request);
  return path;
}

/** With `earlier`, the state that was there so many saves ago. */
export async function openState(
  word: string,
  request: Request,
  earlier?: number,
): Promise<ReturnType<typeof parseState>> {
  const path = statePath(word, request);
  if (!earlier) return parseState(await request.files.readText(stateStore(request.paths).require(path)), path);
  const { paths } = new EarlierStates(request.paths.home, path);
  const kept = paths[earlier - 1];
  if (!kept) throw new PagehandError('not-found', `${word} has ${plural(paths.length, 'earlier state')}`);
  return parseState(readBounded(kept, 'state'), kept);
}

/** The state that a save would replace. Only one that we can read may be replaced, unless that is forced. */
function stateAt(path: string, force: boolean): { text: string; state: State } | undefined {
  if (isCallerStream(path) || Bun.file(path).size === 0) return undefined;
  try {
    const text = readBounded(path, 'state');
    return { text, state: parseState(text, path) };
  } catch (error) {
    if (force) return undefined;
    throw error;
  }
}

/** `replaced` is what the earlier state held, if it was another. */
export async function writeState(
  path: string,
  state: State,
  { files, paths }: Request,
): Promise<Counts & { replaced?: Counts }> {
  const earlier = stateAt(path, files.force);
  const output = files.output(path, 'state');
  if (earlier && ![state.cookies, state.origins, state.partitions, state.credentials].some((list) => list?.length)) {
    const cause = `the browser holds no cookies or storage, so ${path} was left as it is`;
    throw new PagehandError('empty-state', cause, 'sign in first, or check --session');
  }
  // Playwright's format needs a value, and Chrome treats none as Lax.
  const cookies = state.cookies.map((cookie) => ({ ...cookie, sameSite: cookie.sameSite ?? 'Lax' }));
  const content = stateStore(paths).prepare(path, { version: STATE_VERSION, ...state, cookies });
  const replaced = earlier?.text === content.toString() ? undefined : earlier;
  if (replaced) new EarlierStates(paths.home, path).add(replaced.text);
  await files.write(output, content);
  return { ...countsOf(state), replaced: replaced && countsOf(replaced.state) };
}

/** The state of the tab's context. `omitted` says what could not be taken. */
export async function collectState(
  host: FeatureHost,
  tab: Tab,
  task: Task,
): Promise<{ state: State; omitted: string[] }> {
  const omitted: string[] = [];
  const places = await collectStorage(host, tab, omitted, task);
  const partitions = places.flatMap(({ topLevelSite, ...rest }) => (topLevelSite ? { topLevelSite, ...rest } : []));
  const cookies = await readCookies(host.browser, tab.contextId, task);
  omitted.push(...unopenedSites(host, tab, cookies));
  const origins = places.filter(({ topLevelSite }) => !topLevelSite);
  const passkeys = host.use(Passkeys).list(tab).map(toStored);
  const credentials = passkeys.length > 0 ? passkeys : undefined;
  return {
    state: { cookies, origins, partitions: partitions.length > 0 ? partitions : undefined, credentials },
    omitted,
  };
}

/** Chrome lists no origins, so a cookie is the only sign that a browser with a past may hold more. */
function unopenedSites(host: FeatureHost, tab: Tab, cookies: { domain: string }[]): string[] {
  if (!host.browser.endpoint.attached && !host.settings.profile) return [];
  const keys = [...host.use(Visits).keysIn(tab.contextId), ...tab.frames.all.map(({ url }) => url)];
  const opened = keys.map((key) => `.${URL.parse(key)?.hostname}`);
  const domains = new Set(cookies.map(({ domain }) => domain.replace(/^\./, '')));
  const unopened = [...domains].filter((domain) => !opened.some((name) => name.endsWith(`.${domain}`)));
  return unopened.length > 0 ? [`any storage of sites not opened in this session: ${unopened.join(', ')}`] : [];
}

async function collectStorage(
  host: FeatureHost,
  tab: Tab,
  omitted: string[],
  task: Task,
): Promise<(Place & OriginStorage)[]> {
  using executionContexts = await ExecutionContexts.of(host, tab.contextId, tab, task);
  const found: (Place & OriginStorage)[] = [];
  const visited = host.use(Visits).keysIn(tab.contextId);
  for (const key of new Set([...visited, ...executionContexts.open.keys()])) {
    const place = placeOf(key);
    if (!place) {
      if (visited.has(key)) omitted.push(`the storage of ${key.replace(/\/\^.*/, ' in a nested or sandboxed frame')}`);
      continue;
    }
    try {
      const { omitted: records, ...storage } = await executionContexts.at(place, async (executionContext, isOpen) => {
        const held = await storageScript.call(executionContext, 'collect', [place.origin], task);
        const sessionStorage = isOpen ? held.sessionStorage : unopenedSessionItems(host, tab, place);
        if (!place.topLevelSite) return { ...held, sessionStorage };
        if (sessionStorage.length > 0) omitted.push(`the session storage of ${place.origin} in a frame`);
        return { ...held, sessionStorage: [] };
      });
      omitted.push(...records.map((what) => `${what} of ${place.origin}`));
      const { localStorage, sessionStorage, indexedDB } = storage;
      if (localStorage.length + sessionStorage.length + indexedDB.length > 0) found.push({ ...place, ...storage });
    } catch (error) {
      if (!hasCode(error, 'storage-failed')) throw error;
      omitted.push(`the storage of ${place.origin} (${error.message})`);
    }
  }
  return found;
}

/** What was loaded for the origin and still waits, else what this tab left there, else what the newest other tab did. */
function unopenedSessionItems(host: FeatureHost, tab: Tab, place: Place): Item[] {
  const tabs = [tab, ...host.browser.tabs.filter(({ contextId }) => contextId === tab.contextId).toReversed()];
  const left = tabs.map((each) => host.use(Visits).sessionItems(each, keyOf(place))).find(({ size }) => size > 0) ?? [];
  const waiting = host.use(SessionSeeds).waitingIn(tab.contextId).get(place.origin);
  return waiting ?? [...left].map(([name, value]) => ({ name, value }));
}

/** Lays a state over what a context holds. With `tab`, origins that are open there get their session storage at once. */
export async function loadState(
  host: FeatureHost,
  state: State,
  contextId: string | undefined,
  task: Task,
  tab?: Tab,
): Promise<Counts & { expired: number; overwritten: number }> {
  using executionContexts = await ExecutionContexts.of(host, contextId, tab, task);
  const held = new Map(
    (await readCookies(host.browser, contextId, task)).map((each) => [identityOf(each), each.value]),
  );
  let overwritten = state.cookies.filter((each) => (held.get(identityOf(each)) ?? each.value) !== each.value).length;
  const seeds = new Map<string, Item[]>();
  const places: (Place & OriginStorage)[] = [...state.origins, ...(state.partitions ?? [])];
  for (const place of places) {
    const { origin, topLevelSite, localStorage, sessionStorage = [], indexedDB = [] } = place;
    host.use(Visits).keysIn(contextId).add(keyOf(place));
    if (!topLevelSite) seeds.set(origin, sessionStorage);
    if (localStorage.length + indexedDB.length === 0 && !executionContexts.open.has(keyOf(place))) continue;
    await executionContexts
      .at(place, async (executionContext, isOpen) => {
        overwritten += await storageScript.call(
          executionContext,
          'restore',
          [{ origin, localStorage, sessionStorage, indexedDB }],
          task,
        );
        if (isOpen && !topLevelSite) seeds.set(origin, []);
      })
      .catch((error: unknown) => {
        if (!hasCode(error, 'storage-failed')) throw error;
        throw new PagehandError(error.code, `cannot load the storage of ${origin}: ${error.message}`);
      });
  }
  await host.use(SessionSeeds).plant(contextId, seeds, task);
  if (state.credentials?.length) await host.use(Passkeys).load(state.credentials.map(fromStored), { contextId }, task);
  const written = await writeCookies(host.browser, contextId, state.cookies, task);
  const refused = refusal(written);
  if (refused) throw refused;
  return { ...countsOf({ ...state, cookies: written.set }), expired: written.expired.length, overwritten };
}
