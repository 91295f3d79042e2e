/** The settings that are sent to servers, and so are kept to one origin. */
import { secrets } from '../../security/secrets.ts';
import { z } from 'zod';
import { usageError } from '../../base/errors.ts';
import { MASK, truncate } from '../../base/text.ts';
import { completeUrl } from '../../base/url.ts';
import { EVERY_ORIGIN, NEXT_ORIGIN, SiteAccess, type Access } from './site-access.ts';
import { requireHeader } from '../intercept/header-syntax.ts';
import { arg } from '../../command/args.ts';
import { command, type Contexts } from '../../command/define.ts';
import { aimedTab, placeOf, placesReached, soleTab, thisTabFlag } from './tab-target.ts';

/** Chrome fails a request on which one of these has been set. */
const RESERVED =
  /^(host|content-length|connection|keep-alive|te|trailer|transfer-encoding|upgrade|cookie2|set-cookie|proxy-.*)$/i;
const SCOPING =
  "They go to one origin: the one given, else the current page's, else the next one opened. off removes them for --origin, or for all.";

interface AccessInfo {
  headers: Record<string, Record<string, string>>;
  credentials: Record<string, { username: string }>;
}

export function accessInfo(context: Contexts['session']): AccessInfo {
  const access = context.session.use(SiteAccess);
  const { headers, credentials } = access.of(placeOf(context));
  const tab = aimedTab(context) ?? context.browser.selected;
  const own = [...(tab ? access.own(tab).headers : [])].map(
    ([origin, all]) => [`${origin} in ${tab?.id}`, all] as const,
  );
  return {
    headers: Object.fromEntries([...headers, ...own]),
    credentials: Object.fromEntries([...credentials].map(([origin, { username }]) => [origin, { username }])),
  };
}

export function accessLines({ headers = {}, credentials = {} }: Partial<AccessInfo>): string[] {
  const where = (origin: string): string => (origin === EVERY_ORIGIN ? 'every origin' : origin);
  return [
    ...Object.entries(headers).map(([origin, all]) => `headers for ${where(origin)}: ${JSON.stringify(all)}`),
    ...Object.entries(credentials).map(
      ([origin, { username }]) => `credentials for ${where(origin)}: ${username} ${MASK}`,
    ),
  ];
}

function parseOrigin(typed: string): string {
  if (typed === EVERY_ORIGIN) return typed;
  const { origin, protocol } = new URL(completeUrl(typed));
  if (/^https?:$/.test(protocol) && !/\*|%2a/i.test(origin)) return origin;
  throw usageError(
    `"${truncate(typed, 80)}" is not an origin`,
    "write it like https://api.example.com, or '*' for all",
  );
}

/** Nothing for `off` and `{}`. The text holds secrets, so no error quotes it. */
function parseHeaders(text: string): Record<string, string> | undefined {
  if (/^(off)?$/i.test(text.trim())) return undefined;
  const shape = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));
  const { data: headers } = arg.json(shape).safeParse(text);
  if (!headers)
    throw usageError('the headers are not a JSON object of texts', `pagehand set headers '{"X-Team":"qa"}'`);
  for (const [name, value] of Object.entries(headers)) {
    requireHeader(name, value);
    if (RESERVED.test(name)) throw usageError(`the browser lets nobody set ${name}`);
  }
  return Object.keys(headers).length > 0 ? headers : undefined;
}

function currentOrigin(context: Contexts['session']): string {
  const tab = aimedTab(context) ?? context.browser.selected;
  return tab && !tab.closed && /^https?:/.test(tab.url) ? new URL(tab.url).origin : NEXT_ORIGIN;
}

export function noteStuckCredentials(context: Contexts['session']): void {
  const origins = [...context.session.use(SiteAccess).stuck.get(placeOf(context))];
  if (origins.length > 0)
    context.note(`until restart, Chrome keeps the Digest or NTLM credentials that worked on ${origins.join(', ')}`);
}

/** Sets an origin's value, or with none removes it. Returns all of that kind that are then in force. */
async function assign<K extends keyof Access>(
  kind: K,
  value: Parameters<Access[K]['set']>[1] | undefined,
  { origin: typedOrigin, thisTab }: { origin?: string; thisTab?: boolean },
  context: Contexts['session'],
): Promise<Pick<AccessInfo, K>> {
  const origin = typedOrigin === undefined ? undefined : parseOrigin(typedOrigin);
  const access = context.session.use(SiteAccess);
  const tab = thisTab ? await soleTab(thisTab, context) : undefined;
  const edit = (): void => {
    const layers = tab ? [access.own(tab)] : placesReached(context).flatMap((place) => access.layers(place));
    const maps: Map<string, unknown>[] = layers.map((layer) => layer[kind]);
    if (value) maps[0]?.set(origin ?? currentOrigin(context), value);
    else for (const each of maps) void (origin ? each.delete(origin) : each.clear());
  };
  await access.change(edit, context.task);
  if (kind === 'credentials') noteStuckCredentials(context);
  return { [kind]: accessInfo(context)[kind] } as Pick<AccessInfo, K>;
}

const originFlag = () => arg.text().optional().describe("The origin that gets them, or '*' for all");

export const accessCommands = {
  'set headers': command({
    summary: 'Extra request headers for one origin.',
    details: `${SCOPING} WebSocket handshakes do not get them.`,
    scope: 'session',
    effect: 'act',
    step: { kind: 'setting', perOrigin: true, secretLabel: () => undefined },
    autoStart: true,
    input: () => ({
      headers: arg.secret(),
      origin: originFlag(),
      thisTab: thisTabFlag(),
    }),
    positional: ['headers'],
    usage: '<json>|off',
    examples: [`'{"X-Team":"qa"}' --origin localhost:3000`],
    check({ headers, origin }) {
      parseHeaders(headers);
      if (origin !== undefined) parseOrigin(origin);
    },
    run({ headers: typed, ...aim }, context) {
      const headers = parseHeaders(typed);
      secrets.addHeaders(headers ?? {});
      return assign('headers', headers, aim, context);
    },
    text: (info) => accessLines(info).join('\n') || 'headers off',
  }),
  credentials: command({
    summary: 'A user and password for HTTP authentication on one origin.',
    details: `${SCOPING} Chrome remembers Digest and NTLM credentials until restart.`,
    scope: 'session',
    effect: 'act',
    step: { kind: 'setting', perOrigin: true },
    autoStart: true,
    input: () => ({ user: arg.text(), password: arg.secret().optional(), origin: originFlag() }),
    positional: ['user', 'password'],
    usage: '<user> <password>|off',
    check({ user, password, origin }) {
      if (password === undefined && user.toLowerCase() !== 'off')
        throw usageError('credentials needs <password>', 'pagehand credentials <user> <password>');
      if (origin !== undefined) parseOrigin(origin);
    },
    run({ user, password, origin }, context) {
      secrets.addPassword(password ?? '');
      return assign(
        'credentials',
        password === undefined ? undefined : { username: user, password },
        { origin },
        context,
      );
    },
    text: (info) => accessLines(info).join('\n') || 'credentials off',
  }),
};
