import { builtInTest } from '../../../security/secret-keys.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { PagehandError, usageError } from '../../../base/errors.ts';
import { oneLine, plural, truncate } from '../../../base/text.ts';
import type { LooseCookie } from './cookie-json.ts';
import {
  inDomain,
  reaches,
  readCookies,
  refusal,
  removeCookies,
  SESSION,
  writeCookies,
  type Cookie,
  type Written,
} from './cookies.ts';
import { arg } from '../../../command/args.ts';
import { command, type Contexts } from '../../../command/define.ts';

const MAX_FILE_BYTES = 20e6;

const MAX_LISTED_VALUE_LENGTH = 80;
/** A value such as `dark` or `12`, which a flow may hold as it is. */
const PREFERENCE = /^([a-z_-]{0,12}|\d{1,3})$/i;
const SAME_SITE = { strict: 'Strict', lax: 'Lax', none: 'None' } as const;

const domainArg = (summary: string) => arg.text().min(1, 'is empty').optional().describe(summary);

function isOfPage(tab: Tab, cookie: Cookie): boolean {
  return tab.frames.all.some(({ url }) => reaches(cookie, URL.parse(url)?.hostname ?? ''));
}

/** A browser that we did not start holds its owner's whole life, so there a command keeps to the page's cookies. */
function scopeOf(domain: string | undefined, { browser, tab, settings }: Contexts['tab']): (cookie: Cookie) => boolean {
  if (domain) return (cookie) => inDomain(cookie, domain);
  return browser.endpoint.attached && !settings.all ? (cookie) => isOfPage(tab, cookie) : () => true;
}

async function cookiesIn(domain: string | undefined, context: Contexts['tab']): Promise<Cookie[]> {
  const { browser, tab, task } = context;
  const cookies = (await readCookies(browser, tab.contextId, task)).filter(scopeOf(domain, context));
  const order = (cookie: Cookie): string => `${Number(!isOfPage(tab, cookie))} ${cookie.domain} ${cookie.name}`;
  return cookies.toSorted((a, b) => order(a).localeCompare(order(b)));
}

function whereText({ domain, path, expires, httpOnly, secure, sameSite, partitionKey }: Cookie): string {
  const until = expires !== SESSION && `until ${new Date(expires * 1000).toISOString().slice(0, 16)}Z`;
  const marks = [httpOnly && 'HttpOnly', secure && 'Secure', sameSite && `SameSite=${sameSite}`];
  return oneLine([domain + path, ...marks, partitionKey && `within ${partitionKey}`, until].filter(Boolean).join(' '));
}

function cookieLine(cookie: Cookie): string {
  return `${oneLine(cookie.name)}=${truncate(oneLine(cookie.value), MAX_LISTED_VALUE_LENGTH)}  ${whereText(cookie)}`;
}

/** Cookies that name no place go to `domain`, or else to the page's host. */
async function write(
  given: LooseCookie[],
  domain: string | undefined,
  { browser, tab, task }: Contexts['tab'],
): Promise<Written> {
  const { placeCookie } = await import('./cookie-json.ts');
  const cookies = given.map((loose) => {
    const cookie = placeCookie(loose, { domain, url: tab.url });
    if (cookie) return cookie;
    throw new PagehandError(
      'no-site',
      'a cookie needs a site, and the tab shows none',
      'open the site first, or add --domain',
    );
  });
  const written = await writeCookies(browser, tab.contextId, cookies, task);
  const refused = refusal(written);
  if (refused) throw refused;
  if (written.set.length > 0) return written;
  const { length } = written.expired;
  throw new PagehandError(
    'cookie-expired',
    `${length > 1 ? `all ${length} cookies have` : 'the cookie has'} expired, so nothing was set`,
  );
}

export const cookieCommands = {
  'cookies list': command({
    summary: "List the cookies, the page's first.",
    details:
      "HttpOnly values and long tokens are hidden. In an attached browser it lists only the page's, unless --domain or --all is given.",
    scope: 'tab',
    effect: 'read',
    immediate: true,
    input: () => ({ domain: domainArg('Only this domain and those under it') }),
    run: ({ domain }, context) => cookiesIn(domain, context),
    text: (cookies) => cookies.map(cookieLine).join('\n') || 'no cookies',
  }),
  'cookies get': command({
    summary: "Print a cookie's value.",
    scope: 'tab',
    effect: 'read',
    immediate: true,
    bare: true,
    input: () => ({
      name: arg.text(),
      domain: domainArg("Of this domain, where the page's is not the one meant"),
      path: arg.text().optional(),
    }),
    positional: ['name'],
    examples: ['theme', 'sid --reveal'],
    async run({ name, domain, path }, context) {
      const named = (await cookiesIn(domain, context)).filter(
        (each) => each.name === name && (!path || each.path === path),
      );
      const nearest = named.filter((each) => (domain ? each.domain === domain : isOfPage(context.tab, each)));
      const [cookie, ...others] = nearest.length > 0 ? nearest : named;
      if (!cookie) throw new PagehandError('not-found', `there is no cookie named ${name}`, 'pagehand cookies list');
      if (others.length > 0) {
        const listed = [cookie, ...others].map((each) => `\n  ${whereText(each)}`).join('');
        throw new PagehandError('ambiguous', `several cookies are named ${name}:${listed}`, 'add --domain or --path');
      }
      if (!domain && nearest.length === 0) context.note(`the page has no such cookie; this one is of ${cookie.domain}`);
      return cookie;
    },
    text: ({ value }) => value,
  }),
  'cookies set': command({
    summary: "Set a cookie, by default for the page's host.",
    scope: 'tab',
    effect: 'act',
    step: {
      secretLabel: (_, { name, value, httpOnly }) =>
        httpOnly || builtInTest(name) || !PREFERENCE.test(value) ? `cookie ${name}` : undefined,
    },
    autoStart: true,
    input: () => ({
      name: arg.text(),
      value: arg.secret(),
      domain: domainArg('The host; with a leading dot, its subdomains too'),
      url: arg.url().optional().describe('For the host of this address'),
      path: arg.text().startsWith('/', 'starts with /').optional(),
      expires: arg.text().optional().describe('Unix seconds or a date; without it, a session cookie'),
      httpOnly: arg.switch(),
      secure: arg.switch(),
      sameSite: arg.choice('strict', 'lax', 'none').optional(),
    }),
    positional: ['name', 'value'],
    examples: ['theme dark', 'sid abc123 --domain .example.com --http-only --secure'],
    async run({ expires: when = '', sameSite, ...cookie }, context) {
      const { parseExpiry } = await import('./cookie-json.ts');
      const expires = parseExpiry(when);
      if (Number.isNaN(expires)) throw usageError(`--expires needs Unix seconds or a date, not "${when}"`);
      const given = { ...cookie, expires, sameSite: sameSite && SAME_SITE[sameSite] };
      const { set } = await write([given], undefined, context);
      const { value: _, ...rest } = set[0] as Cookie;
      return rest;
    },
    text: (cookie) => `set ${oneLine(cookie.name)} for ${whereText({ ...cookie, value: '' })}`,
  }),
  'cookies clear': command({
    summary: 'Remove all cookies, or those of one name or domain.',
    details: "In an attached browser it removes only the page's, unless --domain is given.",
    scope: 'tab',
    effect: 'act',
    input: () => ({ name: arg.text().optional(), domain: domainArg('Only this domain and those under it') }),
    positional: ['name'],
    async run({ name, domain }, context) {
      const { browser, tab, task, settings } = context;
      // Here --all may be a standing wish for whole output, so it widens nothing.
      const inScope = scopeOf(domain, { ...context, settings: { ...settings, all: false } });
      const chosen = (cookie: Cookie): boolean => inScope(cookie) && (name === undefined || cookie.name === name);
      const { removed, left } = await removeCookies(browser, tab.contextId, chosen, task);
      if (left.length === 0) return { removed };
      const names = truncate(oneLine(left.map((cookie) => cookie.name).join(', ')), 200);
      throw new PagehandError(
        'cookie-kept',
        `${removed} went, but the browser still holds ${names}`,
        'the page may be setting them again',
      );
    },
    text: ({ removed }) => `removed ${plural(removed, 'cookie')}`,
  }),
  'cookies import': command({
    summary: 'Set the cookies in a file: JSON, cookies.txt, a Cookie header or a copied cURL command.',
    details:
      "A file with a bad entry imports nothing, and expired cookies are skipped. A header's cookies become session cookies that scripts can read. The limits are 10,000 cookies and 20 MB.",
    scope: 'tab',
    effect: 'act',
    autoStart: true,
    input: () => ({
      file: arg.inputFile(),
      domain: domainArg("For cookies that name no site; by default the page's host"),
    }),
    positional: ['file'],
    examples: ['cookies.txt', 'header.txt --domain example.com'],
    async run({ file, domain }, context) {
      const { parseCookieFile } = await import('./cookie-file.ts');
      const given = parseCookieFile(await context.files.readText(file, MAX_FILE_BYTES), file);
      const { set, expired } = await write(given, domain, context);
      const changed = truncate(oneLine(given.flatMap((each) => (each.lostSameSite ? each.name : [])).join(', ')), 200);
      if (changed) context.note(`left SameSite=None off ${changed}, since Chrome takes it only with Secure`);
      return { imported: set.length, expired: expired.length, domains: [...new Set(set.map((each) => each.domain))] };
    },
    text: ({ imported, expired, domains }) =>
      `imported ${plural(imported, 'cookie')} for ${truncate(domains.join(', '), 200)}${expired ? `; ${expired} more had expired` : ''}`,
  }),
};
