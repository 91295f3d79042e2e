import { usageError } from '../base/errors.ts';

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
