/** What real visitors met, from the Chrome UX Report. */
import { BlockList, isIP } from 'node:net';
import { z } from 'zod';
import type { Environment } from '../../../ipc/wire.ts';

const API = 'https://chromeuxreport.googleapis.com';
const ANSWER_TIMEOUT_MS = 4000;
const PRIVATE_NAME =
  /^[^.]*$|\.(localhost|localdomain|local|internal|intranet|private|corp|home|lan|arpa|test|example|invalid|onion)$/;
const PRIVATE_RANGES = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '::/127',
  'fc00::/7',
  'fe80::/10',
];

/** The 75th percentiles, or why there are none. */
export type FieldData =
  | { scope: 'page' | 'origin'; device: 'phone' | 'desktop'; lcp?: number; fcp?: number; inp?: number; cls?: number }
  | { none: string };

interface FieldQuery {
  url: string;
  /** Where the document came from, if that is known. */
  serverAddress?: string;
  device: 'phone' | 'desktop';
  env: Environment;
  allows(url: string): boolean;
}

// CLS comes as a string.
const percentile = z.object({ percentiles: z.object({ p75: z.coerce.number() }).optional() }).optional();
const RECORD = z.object({
  record: z.object({
    metrics: z.object({
      largest_contentful_paint: percentile,
      first_contentful_paint: percentile,
      interaction_to_next_paint: percentile,
      cumulative_layout_shift: percentile,
    }),
  }),
});
const REFUSAL = z.object({ error: z.object({ status: z.string().regex(/^\w{1,40}$/) }) });

function isPrivateAddress(address: string): boolean {
  const family = (ip: string): 'ipv4' | 'ipv6' => (isIP(ip) === 6 ? 'ipv6' : 'ipv4');
  const ranges = new BlockList();
  for (const [start = '', bits] of PRIVATE_RANGES.map((range) => range.split('/')))
    ranges.addSubnet(start, Number(bits), family(start));
  return ranges.check(address, family(address));
}

/** The page's address without query, fragment or password; nothing for one that must not leave this machine. */
export function publicAddress(url: string, serverAddress = ''): URL | undefined {
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol)) return undefined;
  const bare = (host: string): string => host.replace(/^\[|\]$|\.+$/g, '');
  const [host, server] = [bare(parsed.hostname), bare(serverAddress)];
  // The report has only named sites.
  if (isIP(host) || PRIVATE_NAME.test(host) || (isIP(server) && isPrivateAddress(server))) return undefined;
  return new URL(parsed.origin + parsed.pathname);
}

/** Never fails: a trace is worth having without it. */
export async function fieldData({ url, serverAddress, device, env, allows }: FieldQuery): Promise<FieldData> {
  const address = publicAddress(url, serverAddress);
  if (!address) return { none: 'not asked for, since the address is local or private' };
  const endpoint = `${env.CRUX_API_URL ?? API}/v1/records:queryRecord`;
  if (!allows(endpoint)) return { none: 'not asked for, since the API is outside --allowed-domains' };
  const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
  const ask = async (scope: 'page' | 'origin', key: object): Promise<FieldData | undefined> => {
    const response = await fetch(`${endpoint}?key=${encodeURIComponent(env.CRUX_API_KEY ?? '')}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ...key, formFactor: device.toUpperCase() }),
      redirect: 'error',
      signal,
    });
    const body: unknown = await response.json().catch(() => undefined);
    const refusal = REFUSAL.safeParse(body).data?.error.status;
    if (response.status === 404 && refusal === 'NOT_FOUND') return undefined;
    const metrics = RECORD.safeParse(body).data?.record.metrics;
    if (!metrics) return { none: `the API answered ${response.status} ${refusal ?? 'with no record'}` };
    return {
      scope,
      device,
      lcp: metrics.largest_contentful_paint?.percentiles?.p75,
      fcp: metrics.first_contentful_paint?.percentiles?.p75,
      inp: metrics.interaction_to_next_paint?.percentiles?.p75,
      cls: metrics.cumulative_layout_shift?.percentiles?.p75,
    };
  };
  try {
    const found = (await ask('page', { url: address.href })) ?? (await ask('origin', { origin: address.origin }));
    return found ?? { none: 'the Chrome UX Report has none for this page or its origin' };
  } catch {
    // The error's own words may hold the key.
    return { none: signal.aborted ? 'the API did not answer in time' : 'the API could not be reached' };
  }
}
