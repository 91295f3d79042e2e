/** From an address that a user or a provider gave to an open socket. */
import { HandshakeError, socketTransport } from '../cdp/socket.ts';
import type { Transport } from '../cdp/transport.ts';
import { messageOf, PagehandError } from '../base/errors.ts';
import type { Task } from '../base/task.ts';
import { MASK } from '../base/text.ts';
import { proxyVariables } from './proxy.ts';

export interface Address {
  url: URL;
  headers?: Record<string, string>;
}

/** Where Chrome listens when it asks the user to allow each connection. It then serves nothing else. */
const APPROVAL_PATH = '/devtools/browser';

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** For `fetch`: a proxy named by the environment cannot reach this machine's own ports. */
export function proxyFor(url: URL): false | undefined {
  return isLoopback(url) ? false : undefined;
}

/** Unlike `fetch`, Bun's WebSocket must be told of the proxy. It does follow NO_PROXY. */
function socketProxy(url: URL): string | undefined {
  return isLoopback(url)
    ? undefined
    : proxyVariables(process.env)[url.protocol === 'wss:' ? 'https_proxy' : 'http_proxy'];
}

/** For messages. Such an address gives control of a browser, by a token that may be in any part but the host. */
export function hostOf({ protocol, host }: URL): string {
  return `${protocol}//${host}`;
}

/** The address with its credentials and the values of its query hidden. */
export function withoutSecrets(url: URL): string {
  const query = [...url.searchParams.keys()].map((name) => `${name}=${MASK}`).join('&');
  return `${hostOf(url)}${url.pathname}${query && `?${query}`}`;
}

/** One of the browser's `/json` pages. */
export function askJson({ url, headers }: Address, page: string, signal: AbortSignal): Promise<Response> {
  const target = new URL(url);
  target.protocol = url.protocol.replace('ws', 'http');
  target.pathname = `${url.pathname.replace(/\/(json\/version\/?|devtools\/browser.*)?$/, '')}/json/${page}`;
  return fetch(target, { headers, signal, redirect: 'manual', proxy: proxyFor(url) });
}

/** A server that does not know its own name gives a local one. The host that reached it is used in its place. */
export function reachable(advertised: URL, reached: URL): URL {
  if (!isLoopback(advertised) && !/^(0\.0\.0\.0|\[::\])$/.test(advertised.hostname)) return advertised;
  if (isLoopback(advertised) && isLoopback(reached)) return advertised;
  const url = new URL(advertised);
  if (reached.protocol === 'https:') url.protocol = url.protocol.replace(/^(ws|http):/, '$1s:');
  url.hostname = reached.hostname;
  url.port = reached.port;
  return url;
}

async function socketUrl(address: Address, signal: AbortSignal): Promise<URL> {
  const { url } = address;
  if (url.protocol.startsWith('ws')) return url;
  const response = await askJson(address, 'version', signal);
  if (response.status === 404) return new URL(APPROVAL_PATH + url.search, hostOf(url).replace('http', 'ws'));
  if (!response.ok) throw new HandshakeError(`status code: ${response.status}`);
  const version = (await response.json().catch(() => null)) as { webSocketDebuggerUrl?: string } | null;
  const advertised = URL.parse(version?.webSocketDebuggerUrl ?? '');
  if (!advertised) throw new Error("what answers there is not a browser's debugging endpoint");
  const socket = reachable(advertised, url);
  if (socket.host !== url.host) return socket;
  for (const [name, value] of url.searchParams)
    if (!socket.searchParams.has(name)) socket.searchParams.set(name, value);
  return Object.assign(socket, { username: url.username, password: url.password });
}

/** Makes one attempt only: in approval mode, each would put another dialog before the user. */
export async function connect(address: Address, task: Task, remedy: string): Promise<Transport> {
  const where = hostOf(address.url);
  const local = isLoopback(address.url);
  try {
    task.waitingFor = `${where} to answer`;
    const url = await socketUrl(address, task.signal);
    if (local) task.waitingFor = `${where} to accept the connection; if Chrome is asking, choose Allow`;
    const headers = url.hostname === address.url.hostname ? address.headers : undefined;
    return await socketTransport(url.href, { headers, proxy: socketProxy(url), signal: task.signal });
  } catch (error) {
    task.signal.throwIfAborted();
    const status = error instanceof HandshakeError ? error.status : undefined;
    const reason = /ECONNREFUSED|Failed to connect/.test(messageOf(error)) ? 'nothing answers there' : messageOf(error);
    const next =
      status === 403 && local
        ? 'run the command again, and choose Allow when Chrome asks'
        : status === 401 || status === 403
          ? 'check the token in the address, or send one with --cdp-header'
          : remedy;
    throw new PagehandError('attach-failed', `cannot attach to ${where}: ${reason}`, next);
  }
}

export function hungUp(url: URL): PagehandError {
  const cause = `${hostOf(url)} closed the connection before the browser had answered`;
  return new PagehandError('attach-failed', cause, 'check that the browser is still running, then try again');
}
