/** `cdp`: a call that the user wrote. */
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import type { Method } from '../../cdp/session.ts';
import { hasCode, usageError } from '../../base/errors.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { Interceptor } from '../intercept/interceptor.ts';
import { refusePersonsPassword } from '../screenshots/shown-secrets.ts';

/** A page has these domains too, and refuses most of them. */
const FOR_THE_BROWSER = /^(Target\.(?!getTargetInfo$)|SystemInfo\.|Storage\.(get|set|clear)Cookies$)/;
/** A stopped page still answers the calls that would free it, and those that its browser handles. */
const STOPPED_PAGE_TIMEOUT_MS = 1000;
/** Without these domains Pagehand would go blind, and report that an action caused nothing. */
const BLINDING = /^(Page|Runtime|Network|Log|Audits|Inspector|DOMStorage)\.disable$/;

const TAKES_PICTURE = /^Page\.(captureScreenshot|printToPDF)$/;

interface Calling {
  page: TabScope;
  session: FeatureHost;
  note(text: string): void;
}

export async function callProtocol(name: string, params: object, context: Calling): Promise<unknown> {
  const { page, session } = context;
  // No event reaches the caller, so nobody would answer the paused requests, and mocks and headers would end.
  if (name === 'Fetch.enable') throw usageError('cdp cannot answer paused requests', 'pagehand help intercept');
  const [, needed] = BLINDING.exec(name) ?? [];
  if (needed) {
    context.note(`the call was not sent: ${needed} stays enabled, since Pagehand relies on it`);
    return {};
  }
  if (TAKES_PICTURE.test(name)) await refusePersonsPassword(page.tab, page.task);
  const result = await send(page, name, params);
  if (name === 'Fetch.disable') await session.use(Interceptor).restore(page.frame.cdp, page.task);
  return result;
}

async function send(page: TabScope, name: string, params: object): Promise<unknown> {
  const { tab, task } = page;
  const [method, given] = [name as Method, params as never];
  const onBrowser = (): Promise<unknown> => tab.browser.root.send(method, given, task);
  const onPage = async (): Promise<unknown> => {
    const { cdp } = page.frame;
    const early = !tab.isResponsive && (await task.within(STOPPED_PAGE_TIMEOUT_MS, cdp.send(method, given, task)));
    if (early === false) return tab.send(cdp, method, given, task);
    if (early === undefined) tab.requireResponsive();
    return early;
  };
  task.waitingFor = `the answer to ${name}`;
  if (FOR_THE_BROWSER.test(name)) return onBrowser();
  return onPage().catch((error: unknown) => (hasCode(error, 'unsupported') ? onBrowser() : Promise.reject(error)));
}
