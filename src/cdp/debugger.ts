/**
 * The one owner of a target's Debugger domain. It is on only while someone holds it, since it slows the page, and
 * every pause ends as soon as the holders have looked, unless one of them is there to keep it.
 */
import { ignore } from '../base/errors.ts';
import { OWN_SCHEME } from '../protocol/page-api.ts';
import type { CdpSession, Protocol } from './session.ts';

/** No holder's fault may leave the page stopped. */
const MAX_PAUSE_MS = 10_000;

export type ParsedScript = Protocol.Debugger.ScriptParsedEvent;

export interface DebuggerHolder {
  /** For each script that comes after `ready`. */
  onScript?(script: ParsedScript): void;
  /** The page goes on when this has settled. */
  onPause?(pause: Protocol.Debugger.PausedEvent): unknown;
  /** A pause lasts until this holder lets go. */
  keepsPause?: true;
}

export interface DebuggerHold extends Disposable {
  /** The page's live scripts by id, oldest first. All are there once `ready` has resolved. */
  readonly scripts: ReadonlyMap<string, ParsedScript>;
  readonly ready: Promise<unknown>;
  /** Disposing does the same, without the answer. */
  release(): Promise<unknown>;
}

const domains = new WeakMap<CdpSession, DebuggerDomain>();

/** Its calls are sent at once, so it also serves a target that has not resumed yet. */
export function holdDebugger(cdp: CdpSession, holder: DebuggerHolder = {}): DebuggerHold {
  return domains.getOrInsertComputed(cdp, () => new DebuggerDomain(cdp)).hold(holder);
}

class DebuggerDomain {
  readonly #holders = new Set<DebuggerHolder>();
  readonly #scripts = new Map<string, ParsedScript>();
  #ready: Promise<unknown> = Promise.resolve();
  #isReady = false;
  /** The present pause, and whether the holders are still looking at it. */
  #pause?: { isBusy: boolean };

  constructor(private readonly cdp: CdpSession) {
    cdp.on('Debugger.scriptParsed', (script) => {
      // Each of our own calls is a script too.
      if (this.#holders.size === 0 || !(script.url || script.sourceMapURL) || script.url.startsWith(OWN_SCHEME)) return;
      this.#scripts.set(script.scriptId, script);
      if (this.#isReady) for (const holder of this.#holders) holder.onScript?.(script);
    });
    cdp.on('Runtime.executionContextsCleared', () => this.#scripts.clear());
    cdp.on('Runtime.executionContextDestroyed', ({ executionContextId }) => {
      for (const [id, script] of this.#scripts)
        if (script.executionContextId === executionContextId) this.#scripts.delete(id);
    });
    cdp.on('Debugger.paused', (event) => void this.#look(event));
    cdp.on('Inspector.targetCrashed', () => {
      for (const holder of this.#holders) if (holder.keepsPause) this.#release(holder).catch(ignore);
    });
    cdp.on('Debugger.resumed', () => (this.#pause = undefined));
  }

  hold(holder: DebuggerHolder): DebuggerHold {
    if (this.#holders.size === 0) {
      this.#isReady = false;
      const ready: Promise<unknown> = this.cdp
        .request('Debugger.enable', {})
        .then(() => (this.#isReady = this.#ready === ready));
      (this.#ready = ready).catch(ignore);
    }
    this.#holders.add(holder);
    this.#skipUnwantedPauses();
    const release = (): Promise<unknown> => this.#release(holder);
    return {
      scripts: this.#scripts,
      ready: this.#ready,
      release,
      [Symbol.dispose]: () => void release().catch(ignore),
    };
  }

  async #release(holder: DebuggerHolder): Promise<unknown> {
    if (!this.#holders.delete(holder)) return undefined;
    if (this.#holders.size > 0) return (this.#skipUnwantedPauses(), this.#resume());
    this.#scripts.clear();
    this.#pause = undefined;
    return this.cdp.request('Debugger.disable', {});
  }

  #skipUnwantedPauses(): void {
    const skip = !this.#holders.values().some((holder) => 'onPause' in holder);
    this.cdp.post('Debugger.setSkipAllPauses', { skip });
  }

  async #look(event: Protocol.Debugger.PausedEvent): Promise<void> {
    // Someone who uses the raw protocol has asked for this one.
    if (this.#holders.size === 0) return;
    const pause: { isBusy: boolean } = (this.#pause = { isBusy: true });
    const { promise: expiry, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, MAX_PAUSE_MS);
    await Promise.race([Promise.allSettled([...this.#holders].map(async (holder) => holder.onPause?.(event))), expiry]);
    clearTimeout(timer);
    pause.isBusy = false;
    if (this.#pause === pause) await this.#resume();
  }

  async #resume(): Promise<void> {
    if (!this.#pause || this.#pause.isBusy || this.#holders.values().some(({ keepsPause }) => keepsPause)) return;
    this.#pause = undefined;
    await this.cdp.request('Debugger.resume', {}).catch(ignore);
  }
}
