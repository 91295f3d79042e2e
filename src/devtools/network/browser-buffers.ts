/** The two buffers in which the browser holds bodies until they are copied. */
import type { Attached, Browser } from '../../browser/browser.ts';
import type { CdpSession } from '../../cdp/session.ts';
import { ignore } from '../../core/errors.ts';
import { Task } from '../../core/task.ts';
import type { Network } from './network.ts';
import { LARGEST_BODY } from './store.ts';

/** Longer request bodies are left out of the event, and fetched. */
const LONGEST_INLINE_BODY = 256_000;
/** It goes with its page, and alone has what mocks, service workers and the memory cache gave. */
const IN_RENDERER = { maxTotalBufferSize: 100e6, maxResourceBufferSize: LARGEST_BODY };
/** It outlives a navigation, and cannot be emptied. */
const DURABLE = { maxTotalBufferSize: 32e6, maxResourceBufferSize: LARGEST_BODY };
const EMPTY_EVERY = 8e6;
/** By then it is about to evict bodies anyway. */
const EMPTY_EVEN_IF_BUSY = 80e6;
const COPY_WITHIN = 10_000;

export class BrowserBuffers {
  /** The bytes of API calls that each renderer has taken in since it was last emptied. */
  readonly #taken = new WeakMap<CdpSession, number>();

  constructor(
    private readonly network: Network,
    private readonly browser: Browser,
  ) {
    network.finished.on(({ cdp, isApi, size }) => {
      const taken = (this.#taken.get(cdp) ?? 0) + (isApi ? size : 0);
      this.#taken.set(cdp, taken);
      if (taken > EMPTY_EVERY) this.#empty(cdp, taken).catch(ignore);
    });
  }

  open({ cdp, info: { targetId } }: Attached): void {
    enable(cdp);
    // A session that asks for the durable buffer loses the renderer's, so another asks, and the first can read both.
    const { root, connection } = this.browser;
    root
      .request('Target.attachToTarget', { targetId, flatten: true })
      .then(({ sessionId }) => connection.session(sessionId).post('Network.configureDurableMessages', DURABLE), ignore);
  }

  /** A page that polls and never navigates would grow its renderer for as long as it is open. */
  async #empty(cdp: CdpSession, taken: number): Promise<void> {
    const { bodies, inFlight } = this.network;
    const isBusy = (): boolean =>
      taken < EMPTY_EVEN_IF_BUSY && inFlight.values().some((each) => each.cdp === cdp && !each.isStream);
    if (isBusy()) return;
    this.#taken.delete(cdp);
    using task = new Task(COPY_WITHIN);
    await bodies.gather(
      this.network.all.filter((each) => each.cdp === cdp && each.endedAt !== undefined),
      task,
    );
    if (isBusy()) return void this.#taken.set(cdp, taken);
    // A lower limit evicts every body. What is on its way is in the durable one.
    cdp.post('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1 });
    enable(cdp);
  }
}

function enable(cdp: CdpSession): void {
  cdp.post('Network.enable', { maxPostDataSize: LONGEST_INLINE_BODY, ...IN_RENDERER });
}
