/** Writes addresses and error messages without what differs between runs and deployments. */
import type { Redactor } from '../../security/redactor.ts';
import { MASK, oneLine, truncate } from '../../base/text.ts';
import { steady } from '../../protocol/volatile-text.ts';
import { isIdSegment, templatePath } from '../network/api/paths.ts';

/** A data file's hash is told from a word by its digits and capitals. A bundle's may have none. */
const BUNDLE_HASH = /([.-])([\w-]{6,}(?=(\.\w+)?\.(m?js|css|wasm)$)|(?=[\w-]*[\dA-Z])[\w-]{6,}(?=\.\w{2,5}$))/;
/** A digit among the letters, as a short random id has and `oauth2` has not. */
const SHORT_ID = /^(?=.*\d[a-z])(?!v\d)\w{7,}$/i;
const ID_KEY = /(^|[_-])(id|uuid|guid|token|nonce)$|[a-z](Id|ID|Token)$/;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const MAX_IDS = 50_000;
const MAX_PAIRS = 30;

/** A name with no value may be a cache buster, and is left out. */
export function queryOf(address: string): [name: string, value: string][] {
  return [...(URL.parse(address)?.searchParams ?? [])].filter(([name, value]) => value !== '' || !/\d/.test(name));
}

export class Addresses {
  readonly #ids = new Set<string>();

  constructor(
    /** With no slash at its end. Addresses under it are written as paths. */
    private readonly base: string | undefined,
    private readonly redactor: Redactor,
  ) {}

  /** An id that a body has handed out is one wherever it shows in a path, however it looks. */
  learnIds(body: unknown): void {
    const queue = [body];
    for (const value of queue) {
      if (typeof value !== 'object' || value === null) continue;
      for (const [key, each] of Object.entries(value)) {
        if (typeof each !== 'string') queue.push(each);
        else if (each.length >= 6 && ID_KEY.test(key) && this.#ids.size < MAX_IDS) this.#ids.add(each);
      }
    }
  }

  /** `/api/orders/{orderId}`, with no query. */
  endpoint(address: string): string {
    const url = URL.parse(this.redactor.text(address).replace(/^ws/, 'http'));
    if (!url || !/^(https?|file):$/.test(url.protocol)) return address.replace(/^(data:[^,;]*|blob:).*/s, '$1');
    const whole = url.origin + url.pathname;
    const { base } = this;
    if (base && `${whole}/`.startsWith(`${base}/`)) return this.#path(whole.slice(base.length) || '/');
    if (url.origin === URL.parse(base ?? '')?.origin) return this.#path(url.pathname);
    // Servers for tests take whatever port is free.
    return `${url.protocol}//${LOOPBACK.test(url.hostname) ? url.hostname : url.host}${this.#path(url.pathname)}`;
  }

  /** What tells a request from others to its path: `?action=list&page&route=/orders/{orderId}`. */
  variant(address: string): string {
    const pairs = queryOf(address).map(([given, value]) => {
      const name = this.#isId(given) ? '*' : given.replace(/\[\d+\]/g, '[]');
      const isSecret = this.redactor.text(value, given) !== value;
      const isWord = /^[\p{L}_-]{1,40}$/u.test(value) && !this.#isId(value);
      const kept = isSecret ? '' : value.startsWith('/') ? this.#path(value.replace(/[?#].*/s, '')) : isWord && value;
      return (kept ? [name, kept] : [name]).map((part) => part.replace(/[\s&=]/g, encodeURIComponent)).join('=');
    });
    return pairs.length > 0 ? `?${[...new Set(pairs)].toSorted().slice(0, MAX_PAIRS).join('&')}` : '';
  }

  /** A page's address keeps its fragment, and the values in its query that are plain words. */
  page(address: string): string {
    const url = URL.parse(this.redactor.text(address));
    if (!url?.protocol.startsWith('http') && url?.protocol !== 'file:') return this.endpoint(address);
    const [, route = '', routeQuery = ''] = /^([^?=]*)(?:\?|$)(.*)/s.exec(url.hash) ?? ['', '#', url.hash.slice(1)];
    return this.endpoint(address) + this.#query(url.search) + this.#path(route) + this.#query(routeQuery);
  }

  /** The first line of an error. */
  message(text: string): string {
    let line = this.redactor.text(oneLine(text.trim().split('\n', 1)[0] ?? '').slice(0, 2000));
    line = steady(line.replace(/\b(https?|wss?):\/\/[^\s'"]+/g, (url) => this.endpoint(url)));
    const blurred = line.replace(/[\w-]*\d[\w-]*/g, (word) => (this.#isId(word) || /^\d/.test(word) ? '*' : word));
    return truncate(blurred, 300);
  }

  #isId(text: string): boolean {
    return this.#ids.has(text) || isIdSegment(text) || SHORT_ID.test(text);
  }

  #path(path: string): string {
    const segments = path.split('/').map((segment) => {
      const isId = segment.includes(MASK) || /^#?\d+$/.test(segment) || this.#isId(segment);
      // Any number gets the name that the template gives an id in this place.
      return isId ? '0' : segment.replace(BUNDLE_HASH, '$1*');
    });
    return templatePath(segments.join('/')).template;
  }

  #query(search: string): string {
    const pairs = [...new URLSearchParams(search)].map(([name, value]) => {
      const plain =
        /^[\p{L} /_-]{0,40}$/u.test(value) && this.redactor.text(value, name) === value && !this.#isId(value);
      return `${this.#isId(name) ? '*' : name}=${plain ? value : '*'}`;
    });
    return pairs.length > 0 ? `?${pairs.toSorted().join('&')}` : '';
  }
}
