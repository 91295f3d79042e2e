import { ignore, usageError } from '../core/errors.ts';
import type { Settings } from '../core/flags.ts';
import { Claims } from './claims.ts';
import { askJson, connect, hostOf, hungUp, isLoopback, type Address } from './connect.ts';
import type { Endpoint, LaunchRequest } from './endpoint.ts';

const REMEDY =
  'start the browser with --remote-debugging-port=N and a --user-data-dir of its own, or turn on chrome://inspect/#remote-debugging and use --auto-connect';
const LIST_WITHIN = 1000;

/** Connects to a browser that is running already. Letting go of it only closes the socket. */
export async function attach(request: LaunchRequest): Promise<Endpoint> {
  const address = await addressOf(request);
  const transport = await connect(address, request.task, REMEDY);
  const claims = new Claims(request.paths);
  return {
    transport,
    description: hostOf(address.url),
    borrowed: true,
    remote: !isLoopback(address.url),
    sharing: { claims, recentTargets: () => recentTargets(address) },
    explainFailure: async () => hungUp(address.url),
    async release() {
      transport.close();
      claims.dropAll();
    },
  };
}

export async function addressOf({ settings }: LaunchRequest): Promise<Address> {
  return { url: endpointUrl(settings), headers: parseHeaders(settings.cdpHeader ?? []) };
}

/** `--cdp` takes a URL, `host:port` or a port. */
export function endpointUrl({ cdp, port }: Settings): URL {
  const text = cdp?.trim() ?? String(port);
  const url = URL.parse(
    /^\d+$/.test(text) ? `http://127.0.0.1:${text}` : text.includes('://') ? text : `http://${text}`,
  );
  if (url && /^(http|ws)s?:$/.test(url.protocol) && url.port !== '0') return Object.assign(url, { hash: '' });
  throw usageError(cdp === undefined ? '--port is from 1 to 65535' : '--cdp needs an http, https, ws or wss address');
}

/** Each is `Name: value`, or a JSON object of several. */
export function parseHeaders(given: string[], label = '--cdp-header'): Record<string, string> {
  try {
    const pairs = given.flatMap((text) =>
      text.trimStart().startsWith('{') ? Object.entries(JSON.parse(text) as object) : [text.split(/:(.*)/s, 2)],
    );
    return Object.fromEntries(new Headers(pairs as [string, string][]));
  } catch {
    throw usageError(`${label} needs "Name: value" or a JSON object of headers`);
  }
}

/** The protocol does not say which tab was used last, but this list is in that order. Not every endpoint has it. */
async function recentTargets(address: Address): Promise<string[]> {
  if (!isLoopback(address.url) && address.url.protocol.startsWith('ws')) return [];
  const listing = askJson(address, 'list', AbortSignal.timeout(LIST_WITHIN)).then(async (response) =>
    ((await response.json()) as { id: string }[]).map(({ id }) => id),
  );
  return (await listing.catch(ignore)) ?? [];
}
