/** The state file: Playwright's `storageState`, with a version, session storage and partitioned storage added. */
import { parseVersioned } from '../../../store/json-file.ts';
import { z } from 'zod';
import type { OriginStorage } from '../../../protocol/features/storage-api.ts';
import { storedPasskey, type StoredPasskey } from '../passkeys/stored.ts';
import { jsonCookie, placeCookie } from '../cookies/cookie-json.ts';
import type { Cookie } from '../cookies/cookies.ts';

export const STATE_VERSION = 1;

export interface State {
  cookies: Cookie[];
  origins: OriginStorage[];
  /** What origins keep inside frames on other sites. Apart from `origins`, where Playwright would misplace it. */
  partitions?: (OriginStorage & { topLevelSite: string })[];
  /** Passkeys. */
  credentials?: StoredPasskey[];
}

export interface Counts {
  cookies: number;
  origins: number;
  localStorage: number;
  sessionStorage: number;
  indexedDB: number;
  passkeys?: number;
}

const origin = z
  .string()
  .transform((text) => URL.parse(text.trim())?.origin ?? '')
  .pipe(z.string().regex(/^https?:/, 'expected an http or https origin'));
const items = z.array(z.object({ name: z.string(), value: z.string() }));
const keyPath = { keyPath: z.string().optional(), keyPathArray: z.array(z.string()).optional() };
const flag = z.boolean().default(false);
const any = z.unknown().optional();
const store = z.object({
  name: z.string(),
  autoIncrement: flag,
  ...keyPath,
  records: z.array(z.object({ key: any, keyEncoded: any, value: any, valueEncoded: any })),
  indexes: z.array(z.object({ name: z.string(), ...keyPath, multiEntry: flag, unique: flag })).default([]),
});
const storage = z.object({
  origin,
  localStorage: items.default([]),
  sessionStorage: items.optional(),
  indexedDB: z
    .array(z.object({ name: z.string(), version: z.coerce.number().int().min(1), stores: z.array(store) }))
    .optional(),
  opfs: z.array(z.unknown()).optional(),
});
const cookie = jsonCookie.transform((given, context) => {
  const placed = placeCookie(given);
  if (!placed) context.addIssue('expected a domain or a url');
  return placed ?? z.NEVER;
});
const schema = z
  .object({
    cookies: z.array(cookie).optional(),
    origins: z.array(storage).optional(),
    partitions: z.array(storage.extend({ topLevelSite: origin })).optional(),
    credentials: z.array(storedPasskey).optional(),
  })
  .refine(({ cookies, origins }) => cookies ?? origins, 'expected the lists cookies and origins');

/** `unused` names the parts of a Playwright file that Pagehand does not load. */
export function parseState(text: string, path: string): State & { unused: string[] } {
  const {
    cookies = [],
    origins = [],
    partitions,
    credentials,
  } = parseVersioned(text, path, { what: 'state', version: STATE_VERSION, schema });
  const unused = origins.flatMap((each) => (each.opfs?.length ? `the private files of ${each.origin}` : []));
  return { cookies, origins, partitions, credentials, unused };
}

export function countsOf({ cookies, origins, partitions = [], credentials }: State): Counts {
  const all = [...origins, ...partitions];
  const total = (count: (each: OriginStorage) => number): number => all.reduce((sum, each) => sum + count(each), 0);
  return {
    cookies: cookies.length,
    origins: all.length,
    passkeys: credentials?.length || undefined,
    localStorage: total((each) => each.localStorage.length),
    sessionStorage: total((each) => each.sessionStorage?.length ?? 0),
    indexedDB: total(
      (each) => (each.indexedDB ?? []).flatMap(({ stores }) => stores).flatMap(({ records }) => records).length,
    ),
  };
}
