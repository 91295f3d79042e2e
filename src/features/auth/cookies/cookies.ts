/** A browser context's cookies. */
import type { TabOwner } from '../../../browser/tabs/tab.ts';
import { secrets } from '../../../security/secrets.ts';
import type { Browser } from '../../../browser/tabs/browser.ts';
import type { CdpSession, Protocol } from '../../../cdp/session.ts';
import { ignoring, PagehandError } from '../../../base/errors.ts';
import type { Task } from '../../../base/task.ts';
import { oneLine, plural, truncate } from '../../../base/text.ts';

/** In the shape of Playwright's `storageState`. */
export interface Cookie {
  name: string;
  value: string;
  /** With a leading dot, it is sent to subdomains too. */
  domain: string;
  path: string;
  /** Unix seconds, or `SESSION`. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite?: Protocol.Network.CookieSameSite;
  /** The top-level site that it is kept for. */
  partitionKey?: string;
  _crHasCrossSiteAncestor?: boolean;
}

/** The expiry of a cookie that goes when the browser closes. */
export const SESSION = -1;

export interface Written {
  set: Cookie[];
  expired: Cookie[];
  /** The browser does not hold these. */
  refused: Cookie[];
}

/** All of them, HttpOnly ones included. Without `contextId`, those of the default context. */
export async function readCookies(browser: TabOwner, contextId: string | undefined, task: Task): Promise<Cookie[]> {
  // The first call is deprecated, and a browser may lack it.
  const { cookies } =
    (await pageIn(browser, contextId)?.send('Network.getAllCookies', {}, task).catch(ignoring('unsupported'))) ??
    (await browser.root.send('Storage.getCookies', { browserContextId: contextId }, task));
  secrets.addCookies(cookies);
  // A cookie with an opaque key belongs to one frame's life.
  return cookies.filter(({ partitionKeyOpaque }) => !partitionKeyOpaque).map(fromProtocol);
}

/** Sets the cookies and reads them back, since Chrome drops some without a word. */
export async function writeCookies(
  browser: Browser,
  contextId: string | undefined,
  cookies: Cookie[],
  task: Task,
): Promise<Written> {
  const distinct = [...new Map(cookies.map((cookie) => [identityOf(cookie), cookie])).values()];
  const { expired = [], live = [] } = Object.groupBy(distinct, ({ expires }) =>
    expires !== SESSION && expires * 1000 <= Date.now() ? 'expired' : 'live',
  );
  const send = (some: Cookie[]) => sendCookies(browser, contextId, some, task).catch(ignoring('protocol'));
  // One bad cookie fails a whole call.
  if (!(await send(live))) await Promise.all(live.map((cookie) => send([cookie])));
  const held = new Map((await readCookies(browser, contextId, task)).map((cookie) => [identityOf(cookie), cookie]));
  const { set = [], refused = [] } = Object.groupBy(live, (cookie) =>
    sitesOf(cookie.partitionKey).some(
      (partitionKey) => held.get(identityOf({ ...cookie, partitionKey }))?.value === cookie.value,
    )
      ? 'set'
      : 'refused',
  );
  return { set, expired, refused };
}

/** Chrome cuts a partition's origin down to its site, which is one of these. */
function sitesOf(origin: string | undefined): (string | undefined)[] {
  const { protocol, hostname = '' } = URL.parse(origin ?? '') ?? {};
  return [origin, ...hostname.split('.').map((_, index, labels) => `${protocol}//${labels.slice(index).join('.')}`)];
}

/** The error for a write of which the browser refused some. */
export function refusal({ set, refused }: Written): PagehandError | undefined {
  if (refused.length === 0) return undefined;
  const named = refused
    .slice(0, 5)
    .map(({ name, domain }) => `${truncate(oneLine(name), 40)} for ${truncate(oneLine(domain), 80)}`);
  const others = set.length > 0 ? `; it took the other ${set.length}` : '';
  return new PagehandError(
    'cookie-refused',
    `the browser refused ${plural(refused.length, 'cookie')} (${named.join(', ')}${refused.length > 5 ? ', …' : ''})${others}`,
    'SameSite None and the prefixes __Secure- and __Host- need secure; a cookie has a real host, no ";" or control code, no "=" in its name, and at most 4096 bytes',
  );
}

/** Removes the cookies that `chosen` picks. `left` are those of them that are still there. */
export async function removeCookies(
  browser: Browser,
  contextId: string | undefined,
  chosen: (cookie: Cookie) => boolean,
  task: Task,
): Promise<{ removed: number; left: Cookie[] }> {
  const doomed = (await readCookies(browser, contextId, task)).filter(chosen);
  const lapsed = doomed.map((cookie) => ({ ...cookie, expires: 1 }));
  await sendCookies(browser, contextId, lapsed, task);
  const old = new Set(doomed.map((cookie) => identityOf(cookie) + cookie.value));
  const left = (await readCookies(browser, contextId, task)).filter((each) => old.has(identityOf(each) + each.value));
  return { removed: doomed.length - left.length, left };
}

/** Whether the cookie is of this domain or of one under it. */
export function inDomain(cookie: Cookie, domain: string): boolean {
  return `.${bare(cookie.domain)}`.endsWith(`.${bare(domain)}`);
}

/** Whether the cookie is sent to this host, on some path. */
export function reaches({ domain }: Cookie, host: string): boolean {
  return domain === host || (domain.startsWith('.') && `.${host}`.endsWith(domain));
}

function bare(domain: string): string {
  return domain.toLowerCase().replace(/^\./, '');
}

/** What makes two cookies the same one. Chrome takes the dot off an address and off a host such as localhost. */
export function identityOf({
  name,
  domain,
  path,
  partitionKey,
  _crHasCrossSiteAncestor: crossSite = true,
}: Cookie): string {
  const host = URL.parse(`http://${bare(domain)}`)?.hostname ?? domain;
  const wide = domain.startsWith('.') && /\.[^.]*[a-z][^.]*$/.test(host);
  return JSON.stringify([name, host, wide, path, partitionKey, partitionKey && crossSite]);
}

/** A page's session reaches its own cookies even where the browser's cannot name the context, as in Electron. */
function pageIn({ tabs }: TabOwner, contextId: string | undefined): CdpSession | undefined {
  return tabs.find((tab) => contextId && tab.contextId === contextId && tab.isResponsive)?.cdp;
}

async function sendCookies(
  browser: Browser,
  contextId: string | undefined,
  given: Cookie[],
  task: Task,
): Promise<true> {
  const cookies = given.map(toProtocol);
  await (pageIn(browser, contextId)?.send('Network.setCookies', { cookies }, task) ??
    browser.root.send('Storage.setCookies', { browserContextId: contextId, cookies }, task));
  return true;
}

function fromProtocol(cookie: Protocol.Network.Cookie): Cookie {
  const { name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey: key } = cookie;
  const partition = key && { partitionKey: key.topLevelSite, _crHasCrossSiteAncestor: key.hasCrossSiteAncestor };
  return { name, value, domain, path, expires, httpOnly, secure, sameSite, ...partition };
}

function toProtocol(cookie: Cookie): Protocol.Network.CookieParam {
  const { partitionKey: topLevelSite, _crHasCrossSiteAncestor: hasCrossSiteAncestor = true, expires, ...rest } = cookie;
  return {
    ...rest,
    expires: expires === SESSION ? undefined : expires,
    partitionKey: topLevelSite ? { topLevelSite, hasCrossSiteAncestor } : undefined,
  };
}
