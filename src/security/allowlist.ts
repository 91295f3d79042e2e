import { PagehandError, usageError } from '../base/errors.ts';
import { truncate } from '../base/text.ts';

interface Entry {
  /** As URLs spell it: lower case, Punycode, addresses in their usual form. */
  host: string;
  /** It stands for the hosts under `host`, and not for `host` itself. */
  wildcard: boolean;
  port?: number;
}

const ENTRY = /^(\*\.)?([^\s/\\:@?#*%[\]]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;
const PLAIN_HOST = /^([\w-]+(\.[\w-]+)*|\[[\da-f:]+\])$/;
const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'ws:': 80, 'https:': 443, 'wss:': 443 };
/** These load nothing from anywhere. */
const SELF_CONTAINED = new Set(['about:', 'data:', 'blob:', 'javascript:']);
const EXAMPLE = '--allowed-domains "example.com,*.example.com"';

/** The hosts that a session may reach. */
export class Allowlist {
  private constructor(readonly entries: Entry[]) {}

  static parse(text: string): Allowlist {
    const words = text.split(/[\s,]+/).filter(Boolean);
    if (words.length === 0) throw usageError('--allowed-domains is empty', EXAMPLE);
    return new Allowlist(words.map(parseEntry));
  }

  allows(address: string): boolean {
    const url = URL.parse(address);
    if (!url) return false;
    const defaultPort = DEFAULT_PORTS[url.protocol];
    if (!defaultPort) return SELF_CONTAINED.has(url.protocol);
    const wanted = { host: withoutRootDot(url.hostname), wildcard: false, port: Number(url.port || defaultPort) };
    return this.entries.some((entry) => includes(entry, wanted));
  }

  require(url: string): void {
    if (this.allows(url)) return;
    const cause = `${truncate(url, 200)} is outside the allowed domains (${this.text})`;
    throw new PagehandError('blocked-domain', cause, 'stay on those hosts; the list holds until the session is closed');
  }

  /** Whether it allows everything that `other` does. */
  covers(other: Allowlist): boolean {
    return other.entries.every((wanted) => this.entries.some((entry) => includes(entry, wanted)));
  }

  get text(): string {
    return this.entries.map((entry) => hostPattern(entry) + (entry.port === undefined ? '' : `:${entry.port}`)).join();
  }

  /** The list in the syntax of `URLPattern`. */
  get urlPatterns(): string[] {
    return this.entries.flatMap((entry) => {
      const host = hostPattern(entry).replaceAll(':', String.raw`\:`);
      if (entry.port === undefined) return `*://${host}:*`;
      // Only with its scheme spelt out does a pattern match a default port.
      return Object.keys(DEFAULT_PORTS).map((scheme) => `${scheme}//${host}:${entry.port}`);
    });
  }

  /** The list as Chrome's `--host-resolver-rules`, under which no other name or address resolves. */
  get resolverRules(): string {
    const excluded = this.entries.map((entry) => `EXCLUDE ${hostPattern(entry).replace(/[[\]]/g, '')}`);
    return ['MAP * ~NOTFOUND', ...excluded].join(', ');
  }
}

function parseEntry(word: string): Entry {
  const [, star, name, port] = ENTRY.exec(word) ?? [];
  const host = withoutRootDot((name && URL.parse(`http://${name}`)?.hostname) ?? '');
  const isAddress = /^[\d.]+$|^\[/.test(host);
  if (!PLAIN_HOST.test(host) || (star && isAddress) || Number(port) > 65_535) {
    const cause = `"${truncate(word, 80)}" in --allowed-domains is not a host, a host:port or *.host`;
    throw usageError(cause, EXAMPLE);
  }
  return { host, wildcard: Boolean(star), port: port === undefined ? undefined : Number(port) };
}

function includes(entry: Entry, wanted: Entry): boolean {
  if (entry.port !== undefined && entry.port !== wanted.port) return false;
  if (wanted.host === entry.host) return wanted.wildcard === entry.wildcard;
  return entry.wildcard && wanted.host.endsWith(`.${entry.host}`);
}

function hostPattern({ host, wildcard }: Entry): string {
  return wildcard ? `*.${host}` : host;
}

function withoutRootDot(host: string): string {
  return host.replace(/\.$/, '');
}
