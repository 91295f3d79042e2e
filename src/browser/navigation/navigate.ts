/** Taking a tab somewhere. */
import { ABORTED, EMPTY_ERROR_RESPONSE } from '../../cdp/errors.ts';
import { hasCode, PagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Frame } from '../frames/frame.ts';
import { shortUrl, type Visit } from './navigation.ts';
import type { Tab } from '../tabs/tab.ts';

/** No event reports that a page has cancelled a move in its history. */
const CHECK_HISTORY_INTERVAL_MS = 500;

const REMEDIES: [RegExp, string][] = [
  [/CONNECTION_REFUSED/, 'check that the server is running, and its port'],
  [/NAME_NOT_RESOLVED/, 'check the host name'],
  [/ERR_CERT/, 'pagehand set ignore-https-errors on, if you trust the site'],
  [/SSL_PROTOCOL/, 'try http:// in place of https://'],
  [/INTERNET_DISCONNECTED/, 'pagehand set offline off'],
  [/CACHE_MISS/, 'that page is the answer to a form, which was not sent again; pagehand reload would send it'],
  [/INVALID_AUTH/, 'pagehand credentials <user> <password>'],
];

/** Resolves once the new document has been parsed. False when the tab stayed, as it does for a download. */
export async function navigate(tab: Tab, url: string, task: Task): Promise<boolean> {
  return travel(tab, url, task, async () => {
    if (url.includes('#') && url.split('#')[0] === tab.url.split('#')[0]) watchForChanges(tab);
    return load(tab, url, task);
  });
}

async function load(tab: Tab, url: string, task: Task): Promise<Started> {
  const { errorText, isDownload } = await tab.cdp.send('Page.navigate', { url }, task);
  return { isDownload, error: errorText === EMPTY_ERROR_RESPONSE ? undefined : errorText || undefined };
}

export async function reload(tab: Tab, hard: boolean, task: Task): Promise<boolean> {
  return travel(tab, tab.url, task, async () => {
    await betweenCommits(tab, task, () => tab.cdp.send('Page.reload', { ignoreCache: hard }, task));
    return {};
  });
}

/** Chrome refuses some calls in the moment in which one document takes the place of another. */
async function betweenCommits<T>(tab: Tab, task: Task, call: () => Promise<T>): Promise<T> {
  const { navigation } = tab.frames.main;
  for (;;) {
    const { current } = navigation;
    try {
      return await call();
    } catch (error) {
      const replaced = (): boolean => navigation.current !== current;
      if (!hasCode(error, 'document-gone') || !(await tab.browser.activity.changed.until(replaced, task, 1000)))
        throw error;
    }
  }
}

const historyOf = (tab: Tab, task: Task) =>
  betweenCommits(tab, task, () => tab.cdp.send('Page.getNavigationHistory', {}, task));

export async function traverse(tab: Tab, step: 1 | -1, task: Task): Promise<boolean> {
  const { currentIndex, entries } = await historyOf(tab, task).catch(async (error: unknown) => {
    // A stuck page may be keeping the next document from taking its place.
    if (!hasCode(error, 'document-gone')) throw error;
    await tab.makeNavigable(task);
    return historyOf(tab, task);
  });
  const entry = entries[currentIndex + step];
  if (!entry || (currentIndex + step === 0 && entry.url === 'about:blank')) {
    throw new PagehandError(
      'no-history',
      `there is no page to go ${step < 0 ? 'back' : 'forward'} to`,
      'pagehand open <url>',
    );
  }
  return travel(tab, entry.url, task, async () => {
    if (URL.parse(entry.url)?.origin === URL.parse(tab.url)?.origin) watchForChanges(tab);
    const { frames, dialogs } = tab;
    // An entry with the same address may differ only in where a frame is.
    const movers = entry.url === entries[currentIndex]?.url ? frames.all : [frames.main];
    const counts = movers.map(({ navigation }) => navigation.count);
    const moved = (): Frame | undefined => movers.find(({ navigation }, index) => navigation.count !== counts[index]);
    const underWay = (): unknown => moved() ?? frames.main.navigation.pending ?? dialogs.open ?? tab.closed;
    await tab.cdp.send('Page.navigateToHistoryEntry', { entryId: entry.id }, task);
    while (!(await tab.browser.activity.changed.until(underWay, task, CHECK_HISTORY_INTERVAL_MS))) {
      if ((await historyOf(tab, task)).currentIndex === currentIndex && !underWay())
        throw notLoaded(entry.url, 'the page cancelled the move, so the tab stayed where it was', undefined);
    }
    return { inFrame: moved()?.parent !== undefined };
  });
}

/** For after the page has settled, since it may have sent the tab on by itself. */
export function requireLoaded(tab: Tab): void {
  const { current } = tab.frames.main.navigation;
  if (!current.error) return;
  current.told = true;
  throw notLoaded(current.url, current.error, current);
}

/** A move within the document changes the page in place. Of a page that the agent has not looked at, no change is reported. */
function watchForChanges(tab: Tab): void {
  const { document } = tab.frames.main;
  if (tab.isResponsive && document && (document.seen || document.refs.size > 0)) tab.armOthers();
}

interface Started {
  isDownload?: boolean;
  /** A frame moved, and the page around it stayed. */
  inFrame?: boolean;
  /** Why nothing was loaded. */
  error?: string;
}

async function travel(tab: Tab, url: string, task: Task, start: () => Promise<Started>): Promise<boolean> {
  for (let isFirst = true; ; isFirst = false) {
    await tab.makeNavigable(task);
    const isAfresh = tab.wasReplaced(task);
    try {
      // A new target has no history to move in, and no page to reload.
      return await goAndArrive(tab, url, task, isAfresh ? () => load(tab, url, task) : start);
    } catch (error) {
      if (!isAfresh && tab.wasReplaced(task)) continue;
      // A loop that held up the first try, or the crash that ended it, may have taken the navigation with it.
      const isAborted = hasCode(error, 'navigation-failed') && error.message.endsWith(ABORTED);
      if (!isFirst || !(isAborted || hasCode(error, 'crashed')) || !tab.hasEndedScript(task)) throw error;
    }
  }
}

async function goAndArrive(tab: Tab, url: string, task: Task, start: () => Promise<Started>): Promise<boolean> {
  const { navigation } = tab.frames.main;
  const { changed } = tab.browser.activity;
  const { pending: earlier } = navigation;
  let { count } = navigation;
  let visit: Visit | undefined;
  using _ = changed.on(() => {
    visit ??= navigation.pending === earlier ? undefined : navigation.pending;
    // One that was under way may yet arrive, and is not the one asked for.
    if (navigation.current === earlier) ({ count } = navigation);
  });
  try {
    task.waitingFor = `a response from ${shortUrl(url)}`;
    const started = await tab.dialogs.orOpened(start());
    if (started?.isDownload) return false;
    if (started?.inFrame && !navigation.pending) return true;
    const refused = started?.error === ABORTED;
    await changed.until(() => {
      tab.requireOpen();
      return (
        tab.dialogs.open ||
        (!navigation.pending && (refused || navigation.count > count || visit?.state === 'abandoned'))
      );
    }, task);
    if (tab.dialogs.open?.type === 'beforeunload') tab.requireResponsive();
    if (navigation.count === count && !tab.dialogs.open) throw notLoaded(url, started?.error ?? ABORTED, visit);
    const error = navigation.current.error ?? (refused ? undefined : started?.error);
    if (error) {
      navigation.current.told = true;
      throw notLoaded(navigation.current.url, error, visit);
    }
  } catch (error) {
    // Left pending, it would stall every later command.
    if (hasCode(error, 'timeout')) tab.cdp.post('Page.stopLoading', {});
    if (visit?.state === 'abandoned') visit.told = true;
    throw error;
  }
  await tab.checkArrival(task);
  await parsed(tab, task);
  return true;
}

/** A script or a stylesheet that never arrives must not fail the command, so this gives up before the deadline. */
export async function parsed(tab: Tab, task: Task): Promise<void> {
  const { navigation } = tab.frames.main;
  task.waitingFor = `${shortUrl(tab.url)} to load`;
  const done = (): boolean =>
    Boolean(tab.closed || tab.crashed || tab.dialogs.open) || navigation.current.state !== 'committed';
  await tab.browser.activity.changed.until(done, task, Math.min(task.remaining / 2, 10_000));
}

function notLoaded(url: string, error: string, visit: Visit | undefined): PagehandError {
  const status = visit?.statuses.at(-1);
  const reason =
    error === ABORTED && status ? `it answered ${status} with no page, so the tab stayed where it was` : error;
  return new PagehandError(
    'navigation-failed',
    `cannot load ${shortUrl(url)}: ${reason}`,
    REMEDIES.find(([pattern]) => pattern.test(error))?.[1],
  );
}
