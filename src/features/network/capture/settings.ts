import type { CdpSession, Method, Params } from '../../../cdp/session.ts';
import type { Subscription } from '../../../base/signal.ts';

/** `Network.disable` undoes all of these. Each call of one replaces the last. */
const SWITCHES =
  /^Network\.(set(AcceptedEncodings|AttachDebugStack|BlockedURLs|BypassServiceWorker|CacheDisabled|CookieControls|ExtraHTTPHeaders)|clearAcceptedEncodingsOverride)$/;
const CONDITIONS = /^Network\.(emulateNetworkConditions(ByRule)?|overrideNetworkState)$/;
const USER_AGENT = 'Network.setUserAgentOverride';

interface Conditions {
  offline?: boolean;
  latency?: number;
  downloadThroughput?: number;
  uploadThroughput?: number;
  matchedNetworkConditions?: unknown[];
}

/** What has been set in one session's Network domain, by a feature or by `cdp`. */
export class NetworkSettings {
  readonly #switches = new Map<string, unknown>();
  readonly #conditions = new Map<string, unknown>();
  #userAgent?: unknown;

  constructor(private readonly cdp: CdpSession) {
    cdp.anyCall.on(({ method, params }) => {
      if (method === USER_AGENT) this.#userAgent = params;
      const calls = SWITCHES.test(method) ? this.#switches : CONDITIONS.test(method) ? this.#conditions : undefined;
      // They are kept in the order of their last calls.
      calls?.delete(method);
      calls?.set(method, params);
    });
  }

  /** Offline, throttled or fenced in. No other session can hold that in its place. */
  get hasConditions(): boolean {
    return this.#conditions.values().some((params) => {
      const { offline, matchedNetworkConditions: rules, ...speed } = params as Conditions;
      const { latency = 0, downloadThroughput = 0, uploadThroughput = 0 } = speed;
      return offline || rules?.length || Math.max(latency, downloadThroughput, uploadThroughput) > 0;
    });
  }

  restoreSwitches(): void {
    repeat([...this.#switches], this.cdp);
  }

  restoreConditions(): void {
    if (this.hasConditions) repeat([...this.#conditions], this.cdp);
  }

  /** In each new document every session sets `navigator.platform`, and the last one wins. */
  shareUserAgent(other: CdpSession): void {
    if (this.#userAgent) repeat([[USER_AGENT, this.#userAgent]], other);
    this.cdp.anyCall.on(({ method, params }) => method === USER_AGENT && repeat([[method, params]], other));
  }

  /** Sets the same switches in another session, now and as they change. */
  mirror(other: CdpSession): Subscription {
    repeat([...this.#switches], other);
    return this.cdp.anyCall.on(({ method, params }) => SWITCHES.test(method) && repeat([[method, params]], other));
  }
}

function repeat(calls: [method: string, params: unknown][], cdp: CdpSession): void {
  for (const [method, params] of calls) cdp.post(method as Method, params as Params<Method>);
}
