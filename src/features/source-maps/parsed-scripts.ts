/** Scripts as the engine has them, for code that was evaluated or whose response is gone. */
import type { Browser } from '../../browser/tabs/browser.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { CdpSession, Protocol } from '../../cdp/session.ts';
import { ignore } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';

type Parsed = Pick<Protocol.Debugger.ScriptParsedEvent, 'scriptId' | 'sourceMapURL' | 'startLine'>;

interface Listing {
  sessionId: string;
  cdp: CdpSession;
  byUrl: Map<string, Parsed>;
}

/** The frames of one stack are asked for together, and listing a page's scripts is the dear part. */
const listings = new WeakMap<Tab, { listing: Promise<Listing>; users: number }>();

export async function parsedScript(
  browser: Browser,
  tab: Tab,
  url: string,
  task: Task,
): Promise<{ text: string; sourceMapURL?: string } | undefined> {
  const shared = listings.getOrInsertComputed(tab, () => ({ listing: list(browser, tab), users: 0 }));
  shared.users++;
  try {
    const { cdp, byUrl } = await task.race(shared.listing);
    const { scriptId, sourceMapURL, startLine } = byUrl.get(url) ?? {};
    if (!scriptId || startLine) return undefined;
    return { text: (await cdp.send('Debugger.getScriptSource', { scriptId }, task)).scriptSource, sourceMapURL };
  } finally {
    if (--shared.users === 0) {
      listings.delete(tab);
      shared.listing.then(({ sessionId }) => browser.root.post('Target.detachFromTarget', { sessionId }), ignore);
    }
  }
}

/** The debugger slows a page down and has another owner, so it gets a short session to itself. */
async function list(browser: Browser, { targetId }: Tab): Promise<Listing> {
  const { sessionId } = await browser.root.request('Target.attachToTarget', { targetId, flatten: true });
  const cdp = browser.connection.session(sessionId);
  const byUrl = new Map<string, Parsed>();
  cdp.on('Debugger.scriptParsed', (script) => byUrl.set(script.url, script));
  const enabled = cdp.request('Debugger.enable', {});
  cdp.post('Debugger.setSkipAllPauses', { skip: true });
  await enabled.catch(ignore);
  return { sessionId, cdp, byUrl };
}
