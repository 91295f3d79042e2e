/** A cookie as the JSON of Playwright, Puppeteer, Selenium, HAR files and cookie-export extensions has it. */
import { z } from 'zod';
import { SESSION, type Cookie } from './cookies.ts';

/** A cookie that may not say where it belongs. */
export type LooseCookie = Pick<Cookie, 'name' | 'value'> & Partial<Cookie> & { url?: string; lostSameSite?: true };

const SAME_SITE = new Map<string, Cookie['sameSite']>([
  ['strict', 'Strict'],
  ['lax', 'Lax'],
  ['none', 'None'],
  ['no_restriction', 'None'],
  ['unspecified', undefined],
  ['', undefined],
]);
/** In seconds this is past the year 9999, so a larger number counts milliseconds. */
const LATEST = 253_402_300_799;
/** Chrome counts microseconds from 1601, and some exporters pass that on. */
const CHROME_EPOCH = -11_644_473_600;

/** Unix seconds from a number or a date, `SESSION` for none, and `NaN` for nonsense. */
export function parseExpiry(given: string | number): number {
  if (/^(session)?$/i.test(String(given).trim())) return SESSION;
  const number = Number(given);
  if (Number.isNaN(number))
    return /\b\d{4}\b/.test(String(given)) ? Math.max(1, Date.parse(String(given)) / 1000) : NaN;
  if (number <= 0) return SESSION;
  if (number <= LATEST) return number;
  const isChromeTime = number > 1e16 && number < 1e17;
  return Math.min(LATEST, isChromeTime ? number / 1e6 + CHROME_EPOCH : number / 1000);
}

const flag = z
  .union([z.boolean(), z.stringbool(), z.literal([0, 1]).transform(Boolean)], 'expected true or false')
  .nullish();
const text = z.union([z.string().trim(), z.number().transform(String)], 'expected text');
const AN_EXPIRY = 'expected Unix seconds or a date';
const expiry = z.union([z.number(), z.string()], AN_EXPIRY).transform(parseExpiry).pipe(z.number(AN_EXPIRY)).nullish();
const sameSite = z
  .string()
  .transform((word) => word.trim().toLowerCase())
  .refine((word) => SAME_SITE.has(word), 'expected Strict, Lax or None')
  .nullish();
/** Puppeteer calls the site `sourceOrigin`. A key that we cannot read must not make a cookie for every site. */
const partition = z
  .looseObject({ topLevelSite: z.string().nullish(), sourceOrigin: z.string().nullish(), hasCrossSiteAncestor: flag })
  .refine(
    ({ topLevelSite, sourceOrigin, hasCrossSiteAncestor: _, ...rest }) =>
      topLevelSite || sourceOrigin || Object.keys(rest).length === 0,
    'expected a topLevelSite or a sourceOrigin',
  )
  .transform(({ topLevelSite, sourceOrigin, hasCrossSiteAncestor }) => ({
    topLevelSite: topLevelSite ?? sourceOrigin,
    hasCrossSiteAncestor: hasCrossSiteAncestor ?? !sourceOrigin,
  }));

const fields = z.object({
  name: text,
  value: text,
  url: z.string().nullish(),
  domain: z.string().trim().nullish(),
  hostOnly: flag,
  path: z.string().trim().nullish(),
  expires: expiry,
  expirationDate: expiry,
  expiry,
  session: flag,
  httpOnly: flag,
  secure: flag,
  sameSite,
  partitionKey: z.union([z.string(), partition]).nullish(),
  _crHasCrossSiteAncestor: flag,
});

const fold = (key: string): string => key.toLowerCase().replace(/[^a-z]/g, '');
const KEYS = new Map(Object.keys(fields.shape).map((key) => [fold(key), key]));

/** `HttpOnly` and `http_only` are `httpOnly`: to miss one would quietly weaken the cookie. */
function withUsualKeys(given: unknown): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  return Object.fromEntries(Object.entries(given).map(([key, value]) => [KEYS.get(fold(key)) ?? key, value]));
}

export const jsonCookie = z.preprocess(withUsualKeys, fields).transform((given): LooseCookie => {
  const { name, value, domain, hostOnly, partitionKey: key } = given;
  const { topLevelSite, hasCrossSiteAncestor } =
    typeof key === 'string' ? { topLevelSite: key, hasCrossSiteAncestor: given._crHasCrossSiteAncestor } : (key ?? {});
  const policy = SAME_SITE.get(given.sameSite ?? '');
  // Firefox and older Chromes export a cookie that had no SameSite as None, which Chrome takes only with Secure.
  const lostSameSite = policy === 'None' && given.secure === false;
  return {
    name,
    value,
    url: given.url ?? undefined,
    domain:
      (domain && typeof hostOnly === 'boolean' ? domain.replace(/^\.?/, hostOnly ? '' : '.') : domain) || undefined,
    path: given.path || undefined,
    expires: given.session ? SESSION : (given.expires ?? given.expirationDate ?? given.expiry ?? SESSION),
    httpOnly: given.httpOnly ?? undefined,
    secure: given.secure ?? undefined,
    ...(lostSameSite ? { lostSameSite } : { sameSite: policy }),
    ...(topLevelSite && { partitionKey: topLevelSite, _crHasCrossSiteAncestor: hasCrossSiteAncestor ?? true }),
  };
});

/** The whole cookie, if it or `fallback` says where it belongs. */
export function placeCookie(
  loose: LooseCookie,
  fallback: Pick<LooseCookie, 'domain' | 'url'> = {},
): Cookie | undefined {
  const { url: _, lostSameSite: _lost, ...cookie } = loose;
  const where = loose.domain || loose.url ? loose : fallback;
  const url = where.domain ? undefined : URL.parse(where.url ?? '');
  const domain = where.domain ?? (url?.protocol.startsWith('http') ? url.hostname : undefined);
  if (!domain) return undefined;
  const needsSecure = /^__(secure|host)-/i.test(cookie.name) || cookie.sameSite === 'None';
  return {
    ...cookie,
    domain,
    path: cookie.path ?? '/',
    expires: cookie.expires ?? SESSION,
    httpOnly: cookie.httpOnly ?? false,
    secure: cookie.secure ?? (needsSecure || url?.protocol === 'https:'),
  };
}
