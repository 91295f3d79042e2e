/** The daemon's side of an audit: a protocol session for Lighthouse, and putting the tab back afterwards. */
import type { CommandFiles } from '../../../store/command-files.ts';
import { join } from 'node:path';
import type { TabScope } from '../../../browser/frames/tab-scope.ts';
import type { CdpSession, Method, Params } from '../../../cdp/session.ts';
import { ignore, PagehandError } from '../../../base/errors.ts';
import { Task } from '../../../base/task.ts';
import { Child } from '../../shared/child-process.ts';
import { Emulation } from '../../emulation/emulation.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { fetchInPage } from '../../network/resend/page-fetch.ts';
import { findNode, usableRef } from '../../shared/node-names.ts';
import type { SideTab } from '../side-tab.ts';
import type { AuditJob, AuditOptions, AuditReport, Culprit } from './report.ts';

const RESTORE_TIMEOUT_MS = 3000;
const MAX_RESOURCE_BYTES = 32e6;
/**
 * Lighthouse only simulates a slow network, and clearing the conditions would also clear the allowlist. It would
 * accept every dialog.
 */
const WITHHELD = /^(Network\.emulateNetworkConditions|Page\.handleJavaScriptDialog)/;
const STAGES: Record<string, string> = {
  'Page.navigate': 'loading the page',
  'Runtime.evaluate': 'auditing the page',
  'Runtime.disable': 'scoring',
};

/** A session of Lighthouse's own on the tab, with those that it opens on frames and workers. */
class Relay implements AsyncDisposable {
  readonly #sessions = new Map<string, CdpSession>();
  /** Stands in for the browser's streams. */
  readonly #fetched = new Map<string, string>();
  readonly child: Child<AuditJob>;

  constructor(
    private readonly host: FeatureHost,
    private readonly page: TabScope,
    readonly cdp: CdpSession,
  ) {
    this.child = new Child<AuditJob>(`${import.meta.dir}/lighthouse.ts`, page.task, (question) =>
      this.#answer(question),
    );
    this.#relay(cdp);
  }

  #relay(cdp: CdpSession): void {
    const sessionId = cdp.id as string;
    this.#sessions.set(sessionId, cdp);
    cdp.on('Target.attachedToTarget', (attached) =>
      this.#relay(this.host.browser.connection.session(attached.sessionId)),
    );
    cdp.anyEvent.on(({ method, params }) => this.child.renderReports({ sessionId, method, params }));
  }

  async #answer(question: AuditJob['question']): Promise<unknown> {
    const { tab, task } = this.page;
    if ('url' in question) return tab.url;
    const { sessionId, method, params = {} } = question;
    if (WITHHELD.test(method)) return {};
    const { url = '', handle = '' } = params as { url?: string; handle?: string };
    if (method === 'Network.loadNetworkResource' && this.host.settings.allowedDomains !== undefined)
      return this.#fetchThroughPage(url);
    if (method === 'IO.read' && this.#fetched.has(handle)) return { data: this.#fetched.get(handle), eof: true };
    if (STAGES[method]) task.progress(STAGES[method]);
    const cdp = this.#sessions.get(sessionId) as CdpSession;
    return cdp.request(method as Method, params as Params<Method>).catch((error: PagehandError) => {
      // Lighthouse knows a frame that has gone by Puppeteer's words for it.
      throw error.code === 'target-closed' ? new PagehandError(error.code, 'Target closed') : error;
    });
  }

  /** The browser's own loader follows redirects past the allowlist. What the page cannot fetch counts as missing. */
  async #fetchThroughPage(url: string): Promise<{ resource: object }> {
    const { tab, task } = this.page;
    const request = { url, init: { cache: 'no-cache' as const }, read: MAX_RESOURCE_BYTES };
    const text = (await fetchInPage(await tab.document(task), 'own', request, task))?.text;
    if (text === undefined) return { resource: { success: false, httpStatusCode: 404 } };
    this.#fetched.set(url, text);
    return { resource: { success: true, httpStatusCode: 200, stream: url } };
  }

  /** Gives a ref to each culprit that is an element of the page. */
  async addRefs(culprits: Culprit[], side?: SideTab): Promise<void> {
    const { tab, task } = this.page;
    const [document] = await Promise.all([tab.document(task), this.cdp.send('DOM.getDocument', { depth: 0 }, task)]);
    const refOf = async (path: string): Promise<string | undefined> => {
      const { nodeId } = await this.cdp.send('DOM.pushNodeByPathToFrontend', { path }, task);
      const { node } = await this.cdp.send('DOM.describeNode', { nodeId }, task);
      const found = await findNode(document, node.backendNodeId, task);
      return found && usableRef(document, found, side);
    };
    await Promise.all(
      culprits.map(async (culprit) => (culprit.ref = culprit.path && (await refOf(culprit.path).catch(ignore)))),
    );
  }

  /** Ending the session ends its overrides, its trace and its debugger, and some of ours with them. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.child[Symbol.dispose]();
    using task = new Task(RESTORE_TIMEOUT_MS);
    await this.host.browser.root.send('Target.detachFromTarget', { sessionId: this.cdp.id }, task).catch(ignore);
    await this.host.use(Emulation).reapply(this.page.tab, task).catch(ignore);
  }
}

export async function audit(
  host: FeatureHost,
  page: TabScope,
  options: AuditOptions,
  files: CommandFiles,
  out?: string,
  side?: SideTab,
): Promise<AuditReport> {
  const { tab, task } = page;
  tab.requireResponsive();
  const folder = out ?? files.capturePath(undefined, 'audit');
  const reports = { html: join(folder, 'report.html'), json: join(folder, 'report.json') };
  const outputs = { html: files.output(reports.html, 'audit'), json: files.output(reports.json, 'audit') };
  const { root, connection } = host.browser;
  const { sessionId } = await root.send('Target.attachToTarget', { targetId: tab.targetId, flatten: true }, task);
  await using relay = new Relay(host, page, connection.session(sessionId));
  // Lighthouse would empty the whole browser's cache for this.
  if (options.performance) relay.cdp.post('Network.setCacheDisabled', { cacheDisabled: true });
  task.waitingFor = 'Lighthouse';
  task.progress('starting Lighthouse');
  const { html, json, ...report } = await relay.child.run({ ...options, url: (side?.original ?? tab).url, sessionId });
  await files.write(outputs.html, html);
  await files.write(outputs.json, json);
  await relay.addRefs(
    report.failed.flatMap(({ culprits }) => culprits),
    side,
  );
  return { ...report, reports };
}
