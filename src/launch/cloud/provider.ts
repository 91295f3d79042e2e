/** What the client needs to know of a service that hands out browsers. */

export type Json = Record<string, unknown>;

export interface Call {
  method: string;
  /** Below the service's address, unless it is a whole URL. `{id}` stands for the browser's id. */
  path: string;
  body?: Json;
}

/** What is asked of a new browser. */
export interface BrowserSpec {
  /** Ours, for the services that let a client name a browser before it exists. */
  uuid: string;
  /** In milliseconds. */
  lifetime?: number;
  /** It must go on when its socket closes. */
  lasting?: boolean;
  /** The id of a cloud profile, to which changes are saved. */
  profile?: string;
  /** Fields of the user's, laid over ours. */
  options?: Json;
}

export interface Listing {
  path: string;
  /** The field that holds the items. Absent for a bare array. */
  items?: string;
  paging?: { by: 'page'; number: string; size: string; total: string } | { by: 'cursor' } | { by: 'offset' };
}

export interface RetryRule {
  times: number;
  /** `status` is absent when no answer came. */
  on(status: number | undefined): boolean;
  /** No other status is tried again, whatever the service says. */
  only?: number;
  firstDelay: number;
  /** The service's headers may say whether to try again, and when. */
  followsHeaders?: true;
}

export interface Provider {
  /** Absent where the user must give it. */
  api?: string;
  apiVariables?: string[];
  keyVariable?: string;
  headers(key: string | undefined): Record<string, string | undefined>;
  /** Of a body, where plain `application/json` will not do. */
  contentType?: string;
  /** The query parameter that carries the key, to the API or to the browser's socket. */
  keyParameter?: { api?: string; socket: string };
  /** Added to the socket's address so that the browser outlives the socket. */
  lastingQuery?: Record<string, string>;
  /** The query parameter that gives the socket a lifetime, in milliseconds. */
  lifetimeParameter?: string;
  /** The socket is the service's own, and needs its headers. */
  headersOnSocket?: true;
  create(wish: BrowserSpec): Call;
  /** How long a create may take, in milliseconds. */
  createWithin?: number;
  /** The body's field that names the browser, and the path at which one of that name is found. */
  lookUp?: { field: string; path: string };
  /** Dotted paths into a reply. The first that is there counts. */
  fields: { id: string[]; cdp: string[]; live?: string[]; stopUrl?: string[]; debuggerAddress?: string[] };
  stop: Call;
  list?: Listing;
  /** Which of the listed are running, where the service cannot be relied on to filter. */
  isRunning?(item: Json): boolean;
  profiles?: {
    list?: Listing;
    /** `by session`: a browser made with this profile value creates one, and its reply gives the id. */
    create: { path: string } | 'by session';
    /** The name that a new profile gets, where the service would refuse the one that is wanted. */
    name?(wanted: string): string;
    ignoresCase?: true;
  };
  retry: RetryRule;
}

/** As `Wish.profile`, asks a service that creates profiles `by session` for a new one. */
export const NEW_PROFILE = '';

export function valueAt(json: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => (value as Json | null | undefined)?.[key], json);
}

export function textAt(json: unknown, paths: string[] = []): string | undefined {
  const found = paths.map((path) => valueAt(json, path)).find((value) => value && /string|number/.test(typeof value));
  return (found as string | number | undefined)?.toString();
}
