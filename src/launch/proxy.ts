import { usageError } from '../base/errors.ts';
import type { Environment } from '../ipc/wire.ts';

export interface Proxy {
  /** As Chrome takes it, with no credentials. */
  server: string;
  credentials?: { username: string; password: string };
}

/** `[scheme://][user:password@]host[:port]`. An error never repeats the text, which may hold a password. */
export function parseProxy(text: string): Proxy {
  const [, scheme = 'http', login, host = ''] = /^(?:([a-z\d]+):\/\/)?(?:(.*)@)?([^@/]*)\/?$/is.exec(text.trim()) ?? [];
  const kind = scheme.toLowerCase().replace('socks5h', 'socks5');
  if (!/^(https?|socks[45]?)$/.test(kind) || /[;=,]/.test(host) || !URL.parse(`http://${host}`))
    throw usageError('--proxy needs an http, https, socks4 or socks5 address, such as http://user:password@host:8080');
  const server = `${kind}://${host}`;
  if (!login) return { server };
  if (kind.startsWith('socks'))
    throw usageError('Chrome cannot sign in to a SOCKS proxy', "use the proxy's http address");
  const [username = '', password = ''] = login.split(/:(.*)/s, 2).map(decoded);
  return { server, credentials: { username, password } };
}

/** A percent sign that begins no escape is part of the password. */
function decoded(text: string): string {
  return (require('node:querystring') as typeof import('node:querystring')).unescape(text);
}

/** The proxy that the environment names for our own connections, as `fetch` reads it. It cannot reach our loopback. */
export function proxyVariables(env: Environment): { http_proxy?: string; https_proxy?: string; no_proxy: string } {
  const named = (name: string): string | undefined => env[name] || env[name.toUpperCase()] || undefined;
  const address = (name: string): string | undefined => named(name)?.replace(/^(?![a-z\d]+:\/\/)/i, 'http://');
  const direct = named('no_proxy');
  return {
    http_proxy: address('http_proxy'),
    https_proxy: address('https_proxy'),
    no_proxy: direct === '*' ? direct : ['localhost', '127.0.0.1', '[::1]', ...(direct ? [direct] : [])].join(),
  };
}
