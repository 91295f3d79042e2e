import { ignore, PagehandError, usageError } from '../base/errors.ts';
import type { Settings } from '../config/flags.ts';
import { Claims } from './claims.ts';
import { askJson, connect, hostOf, hungUp, isLoopback, type Address } from './connect.ts';
import type { Endpoint, LaunchRequest } from './endpoint.ts';
import { parseHeaders } from './headers.ts';

const REMEDY =
  'start the browser with --remote-debugging-port=N and a --user-data-dir of its own, or turn on chrome://inspect/#remote-debugging and use --auto-connect';
const LIST_TIMEOUT_MS = 1000;
/** Time for a person to notice Chrome's dialog and answer it. */
const APPROVE_TIMEOUT_MS = 60_000;
/** `--cdp cloud:ID` names a browser of `cloud start`, whose real address is a secret. */
const CLOUD = 'cloud:';

/** Connects to a browser that is running already. Letting go of it only closes the socket. */
export async function attach(request: LaunchRequest): Promise<Endpoint> {
  const address = await addressOf(request);
  const { settings, task } = request;
  if (settings.autoConnect && settings.timeout === undefined) task.restart(APPROVE_TIMEOUT_MS + task.remaining);
  const transport = await connect(address, task, REMEDY);
  const claims = new Claims(request.paths);
  return {
    transport,
    description: hostOf(address.url),
    attached: true,
    remote: !isLoopback(address.url) || settings.cdp?.startsWith(CLOUD),
    sharing: { claims, recentTargets: () => recentTargets(address) },
    explainFailure: async () => hungUp(address.url),
    async release() {
      transport.close();
      claims.dropAll();
    },
  };
}

export async function addressOf({ settings, env, paths }: LaunchRequest): Promise<Address> {
  if (settings.autoConnect) return { url: await (await import('./auto-connect.ts')).runningBrowser(settings, env) };
  if (!settings.cdp?.startsWith(CLOUD))
    return { url: endpointUrl(settings), headers: parseHeaders(settings.cdpHeader ?? [], '--cdp-header') };
  const [{ Cloud }, { keptLease }] = await Promise.all([import('./cloud/cloud.ts'), import('./cloud/leases.ts')]);
  const id = settings.cdp.slice(CLOUD.length);
  const lease = keptLease(paths.home, id);
  if (!lease)
    throw new PagehandError('attach-failed', `no cloud browser ${id} was started here`, 'pagehand cloud start');
  return new Cloud(lease.provider, env).address(lease);
}

/** `--cdp` takes a URL, `host:port` or a port. */
function endpointUrl({ cdp, port }: Settings): URL {
  const text = cdp?.trim() ?? String(port);
  const url = URL.parse(
    /^\d+$/.test(text) ? `http://127.0.0.1:${text}` : text.includes('://') ? text : `http://${text}`,
  );
  if (url && /^(http|ws)s?:$/.test(url.protocol) && url.port !== '0') return Object.assign(url, { hash: '' });
  throw usageError(cdp === undefined ? '--port is from 1 to 65535' : '--cdp needs an http, https, ws or wss address');
}

/** The protocol does not say which tab was used last, but this list is in that order. Not every endpoint has it. */
async function recentTargets(address: Address): Promise<string[]> {
  if (!isLoopback(address.url) && address.url.protocol.startsWith('ws')) return [];
  const listing = askJson(address, 'list', AbortSignal.timeout(LIST_TIMEOUT_MS)).then(async (response) =>
    ((await response.json()) as { id: string }[]).map(({ id }) => id),
  );
  return (await listing.catch(ignore)) ?? [];
}
