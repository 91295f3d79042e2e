import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Protocol } from '../../cdp/session.ts';
import { ignore, messageOf } from '../../base/errors.ts';
import { privateDir } from '../../store/files.ts';
import { Signal } from '../../base/signal.ts';
import type { Task } from '../../base/task.ts';
import { formatBytes, oneLine, quoted, truncate } from '../../base/text.ts';
import { Contexts } from '../shared/contexts.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { awaitComingDownloads, ownerOf } from './pending-downloads.ts';

const MAX_KEPT = 200;
const STALLED_AFTER_MS = 3000;
/** Of the command's time, for ending the browser. */
const RESERVE_MS = 15_000;

export interface Download {
  guid: string;
  tab: Tab;
  url: string;
  /** As the site suggested it. */
  name: string;
  state: 'inProgress' | 'completed' | 'canceled' | 'failed';
  bytes: number;
  /** 0 when the server did not say. */
  totalBytes: number;
  /** Absent when a browser that is not ours did not say where it put the file. */
  path?: string;
  /** Why a file that arrived could not be saved. */
  error?: string;
  /** By `performance.now()`. */
  startedAt: number;
  endedAt?: number;
  /** `wait download` has given it. */
  awaited?: boolean;
}

export function downloadData({ guid, state, name, url, tab, path, bytes, error }: Download) {
  return { guid, state, name, url: truncate(url, 500), tab: tab.id, path, bytes, error };
}

export function downloadText({ state, name, path, bytes, totalBytes, error }: Download): string {
  const subject = `download of ${quoted(name)}`;
  const progress = formatBytes(bytes) + (totalBytes > bytes ? ` of ${formatBytes(totalBytes)}` : '');
  if (state === 'inProgress') return `${subject} (${progress} so far; see: wait download)`;
  if (state === 'canceled') return `${subject} failed or was cancelled after ${progress}; no file was saved`;
  if (state === 'failed') return `${subject} failed: ${error}`;
  return path ? `downloaded ${path} (${progress})` : `${subject} is in the browser's own folder (${progress})`;
}

/** The downloads of our tabs. In a browser that is not ours they are only watched. */
export class Downloads {
  /** Raised when one begins and when it ends. */
  readonly changed = new Signal<Download>();
  /** Oldest first. */
  readonly all: Download[] = [];
  /** Where `download-path` has sent them. */
  chosenFolder?: string;

  readonly #running = new Map<string, { download: Download; endWork: () => void }>();
  /** Where the browser writes the downloads that we direct, each under its GUID. */
  #staging?: string;

  constructor(private readonly host: FeatureHost) {
    const { root, endpoint } = host.browser;
    root.on('Browser.downloadWillBegin', (event) => this.#begin(event));
    root.on('Browser.downloadProgress', (event) => void this.#progress(event));
    awaitComingDownloads(host.browser, this.changed);
    (endpoint.attached ? this.#watchOnly() : this.#direct()).catch(ignore);
    host.use(Contexts).created.on((id) => void this.#direct(id).catch(ignore));
  }

  get folder(): string {
    return this.chosenFolder ?? join(this.host.paths.home, 'downloads');
  }

  /** Before the browser ends: waits for those that are still arriving, and says what became of each. */
  async finish(task: Task): Promise<string[]> {
    const open = this.all.filter(({ state }) => state === 'inProgress');
    if (this.host.browser.endpoint.attached) return [];
    const received = (): number => open.reduce((sum, { bytes }) => sum + bytes, 0);
    const haveEnded = (): boolean => open.every(({ endedAt }) => endedAt !== undefined);
    for (let before = received(); !(await this.changed.until(haveEnded, task, STALLED_AFTER_MS)); before = received())
      if (received() === before || task.remaining < RESERVE_MS) break;
    return open.map((each) => downloadText(each.state === 'inProgress' ? { ...each, state: 'canceled' } : each));
  }

  async #direct(browserContextId?: string): Promise<void> {
    const { root, endpoint } = this.host.browser;
    this.#staging ??= endpoint.remote
      ? await this.#remoteStaging()
      : join(endpoint.confinedTo ?? this.host.paths.scratch, 'downloads');
    const params = { downloadPath: this.#staging, eventsEnabled: true, browserContextId };
    await root.request('Browser.setDownloadBehavior', { behavior: 'allowAndName', ...params });
  }

  async #remoteStaging(): Promise<string> {
    const { userAgent } = await this.host.browser.root.request('Browser.getVersion', {});
    return userAgent.includes('Windows') ? 'C:\\Windows\\Temp\\pagehand' : '/tmp/pagehand-downloads';
  }

  /** Events can only be turned on along with a behaviour, so that is set on a context that nobody uses. */
  async #watchOnly(): Promise<void> {
    const { root } = this.host.browser;
    // Electron has no other contexts.
    const spare = await root.request('Target.createBrowserContext', { disposeOnDetach: true }).catch(ignore);
    root.post('Browser.setDownloadBehavior', { behavior: 'default', eventsEnabled: true, ...spare });
    if (spare) root.post('Target.disposeBrowserContext', spare);
  }

  #begin({ frameId, guid, url, suggestedFilename: name }: Protocol.Browser.DownloadWillBeginEvent): void {
    const { tabs, activity, endpoint, selected } = this.host.browser;
    // A tab that was opened for a download may have closed already.
    const source = tabs.find(({ frames }) => frames.get(frameId)) ?? (endpoint.attached ? undefined : selected);
    if (!source) return;
    const tab = ownerOf(source);
    const startedAt = performance.now();
    const download: Download = { guid, tab, url, name, state: 'inProgress', bytes: 0, totalBytes: 0, startedAt };
    if (this.all.push(download) > MAX_KEPT) this.all.shift();
    this.#running.set(guid, { download, endWork: activity.begin(tab, () => downloadText(download)) });
    activity.log('download', tab, `began ${JSON.stringify(oneLine(name))} from ${downloadData(download).url}`);
    this.changed.emit(download);
  }

  async #progress({ guid, state, receivedBytes, totalBytes, filePath }: Protocol.Browser.DownloadProgressEvent) {
    const running = this.#running.get(guid);
    if (!running) return;
    const { download, endWork } = running;
    // Chrome sets the count back when it gives up.
    download.bytes = state === 'canceled' ? Math.max(download.bytes, receivedBytes) : receivedBytes;
    download.totalBytes = totalBytes;
    if (state === 'inProgress') return;
    this.#running.delete(guid);
    try {
      if (state === 'completed') download.path = await this.#keep(download, filePath);
      download.state = state;
    } catch (error) {
      download.state = 'failed';
      download.error = `it could not be saved in ${this.folder}: ${messageOf(error)}`;
    }
    download.endedAt = performance.now();
    this.#announce(download);
    endWork();
  }

  async #keep({ guid, tab, name }: Download, filePath: string | undefined): Promise<string | undefined> {
    const { endpoint } = this.host.browser;
    const directed = !endpoint.attached || this.host.use(Contexts).nameOf(tab.contextId) !== undefined;
    const from = filePath ?? (directed ? `${this.#staging}/${guid}` : undefined);
    if (!from) return undefined;
    // A browser on a local port may be in a container.
    const here = !endpoint.remote && existsSync(from);
    if (here && !directed && !this.chosenFolder) return from;
    const { save, copied, moved, fetched } = await import('./saving.ts');
    const source = here ? (directed ? moved(from) : copied(from)) : fetched(tab, from);
    return save(source, this.chosenFolder ?? privateDir(this.folder), name);
  }

  #announce(download: Download): void {
    const { activity } = this.host.browser;
    const text = downloadText(download);
    const failed = download.state === 'completed' ? undefined : true;
    this.changed.emit(download);
    activity.log('download', download.tab, text);
    activity.report(undefined, () =>
      download.awaited ? undefined : { kind: 'download', text, failed, ...downloadData(download) },
    );
  }
}
