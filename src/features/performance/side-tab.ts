/** A second tab in which a page is loaded to be measured, so that the user's own stays as it is. */
import { describeTargets, type PageDocument } from '../../browser/frames/document.ts';
import { raise } from '../../browser/tabs/foreground.ts';
import { FRAME_TIMEOUT_MS } from '../../browser/frames/tab-scope.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { hasCode, ignore, PagehandError } from '../../base/errors.ts';
import type { Found } from '../../protocol/page-api.ts';
import { Task } from '../../base/task.ts';
import { Contexts } from '../shared/contexts.ts';
import { Emulation } from '../emulation/emulation.ts';
import { SiteAccess } from '../emulation/site-access.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { Network } from '../network/network.ts';
import { Pages } from '../shared/pages.ts';
import { storageScript } from '../auth/storage/script.ts';
import { seedTab } from '../auth/storage/seeds.ts';
import { Visits } from '../auth/storage/visits.ts';

const CLEAN_UP_TIMEOUT_MS = 3000;
const LOOKUP_TIMEOUT_MS = 1500;

export class SideTab implements AsyncDisposable {
  #selectedAt = Infinity;

  private constructor(
    private readonly host: FeatureHost,
    readonly original: Tab,
    readonly tab: Tab,
  ) {}

  /** A blank tab of the same context, with all that is set for `original` alone. */
  static async open(host: FeatureHost, original: Tab, task: Task): Promise<SideTab> {
    const { browser } = host;
    const unsupported = new PagehandError(
      'unsupported',
      `this browser cannot open a tab beside ${original.id} to load the page in`,
      'to load it again where it is: trace start, reload, trace stop; or audit --mode snapshot',
    );
    // Chrome names the default context, but does not take that name.
    const contextId = host.use(Contexts).nameOf(original.contextId) === undefined ? undefined : original.contextId;
    // In an attached browser a new tab stays behind the user's, where it would hardly be drawn.
    const tab = await browser
      .newTab({ contextId, window: browser.endpoint.attached }, task)
      .catch((error: unknown) => Promise.reject(hasCode(error, 'unsupported') ? unsupported : error));
    await using onFailure = new AsyncDisposableStack();
    const side = onFailure.use(new SideTab(host, original, tab));
    if (tab.contextId !== original.contextId) throw unsupported;
    host.use(Pages).originals.set(tab, original);
    tab.dialogs.answerer = () => ({ accept: false });
    const access = host.use(SiteAccess);
    const { headers } = access.own(original);
    await Promise.all([
      host.use(Emulation).copyOwn(original, tab, task),
      headers.size > 0 &&
        access.change(() => headers.forEach((each, origin) => access.own(tab).headers.set(origin, each)), task),
      side.#copySessionStorage(task),
    ]);
    onFailure.move();
    return side;
  }

  async #copySessionStorage(task: Task): Promise<void> {
    const { original } = this;
    const items = this.host.use(Visits).sessionItemsByOrigin(original);
    // An attached tab or a popup may hold items that we did not see written.
    const { document, url } = original.frames.main;
    const reading = document && storageScript.call(document, 'items', ['sessionStorage'], task).catch(ignore);
    const held = reading && (await task.within(FRAME_TIMEOUT_MS, reading));
    if (held?.length) items.set(new URL(url).origin, held);
    if (items.size === 0) return;
    await storageScript.prepare();
    await task.race(seedTab(this.tab, items));
  }

  /** Hands it to the agent, for whom it is then a tab like any other. */
  select(): void {
    const { host, tab } = this;
    host.use(Pages).originals.delete(tab);
    tab.dialogs.answerer = undefined;
    host.browser.selected = tab;
    this.#selectedAt = performance.now();
  }

  /** It holds the agent's own work, or is all that is left to go on in. */
  get staysOpen(): boolean {
    return this.tab.action.lastBeganAt > this.#selectedAt || (this.original.closed && this.#selectedAt < Infinity);
  }

  /** The same element in the user's tab, by the description that a flow would keep of it. */
  async counterpart(document: PageDocument, { id }: Found): Promise<Found | undefined> {
    const address = (url: string): string | undefined => url.split('#')[0];
    const frame = this.original.frames.all.find(({ url }) => address(url) === address(document.frame.url));
    if (!frame?.document) return undefined;
    using task = new Task(LOOKUP_TIMEOUT_MS);
    const described = describeTargets(task);
    await document.call('locate', [{ by: 'id', id, describe: 'it' }], task);
    const description = described.get('it')?.description;
    return description ? frame.document.call('locate', [{ by: 'description', description }], task) : undefined;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const { host, tab, original } = this;
    if (tab.closed || this.staysOpen) return;
    host.use(Pages).originals.set(tab, original);
    {
      using task = new Task(CLEAN_UP_TIMEOUT_MS);
      const network = host.use(Network);
      const scripts = network.list(tab).filter(({ type }) => type === 'Script');
      await network.bodies.gather(scripts, task).catch(ignore);
      // On its way out the page might save its empty draft over the user's, or give up their lock.
      await tab.send(tab.cdp, 'Emulation.setScriptExecutionDisabled', { value: true }, task).catch(ignore);
    }
    using task = new Task(CLEAN_UP_TIMEOUT_MS);
    const { browser } = host;
    await browser.closeTab(tab, task).catch(ignore);
    if (browser.selected === tab) browser.selected = original;
    if (browser.selected && !browser.endpoint.attached) raise(browser.selected).catch(ignore);
  }
}
