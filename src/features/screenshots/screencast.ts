/** A page has one screencast, which `video` and the live view share. It runs only while somebody listens. */
import { Signal, subscription, type Subscription } from '../../base/signal.ts';
import type { CdpSession, Protocol } from '../../cdp/session.ts';

export const QUALITY = 80;

export interface ScreencastFrame {
  bytes: Buffer;
  metadata: Protocol.Page.ScreencastFrameMetadata;
}

const screencasts = new WeakMap<CdpSession, Screencast>();

export class Screencast {
  readonly #frames = new Signal<ScreencastFrame>();
  readonly #unacknowledged: number[] = [];
  #latest?: ScreencastFrame;
  #listeners = 0;
  #receiving?: Subscription;

  private constructor(private readonly cdp: CdpSession) {}

  static of(cdp: CdpSession): Screencast {
    return screencasts.getOrInsertComputed(cdp, () => new Screencast(cdp));
  }

  /** Chrome sends a frame only when something has changed, so a second listener starts with the last one. */
  listen(listener: (frame: ScreencastFrame) => void): Subscription {
    const stop = this.#frames.on(listener);
    if (this.#listeners++ === 0) this.#start();
    else if (this.#latest) listener(this.#latest);
    return subscription(() => {
      stop();
      if (--this.#listeners === 0) this.#stop();
    });
  }

  /** Lets Chrome send more. So the faster listener sets the pace. */
  acknowledge(): void {
    for (const sessionId of this.#unacknowledged.splice(0)) this.cdp.post('Page.screencastFrameAck', { sessionId });
  }

  #start(): void {
    this.#receiving = this.cdp.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      this.#unacknowledged.push(sessionId);
      this.#frames.emit((this.#latest = { bytes: Buffer.from(data, 'base64'), metadata }));
    });
    // Without `sendLastFrame`, the end of a burst may be dropped, and the picture stays behind the page.
    this.cdp.post('Page.startScreencast', { format: 'jpeg', quality: QUALITY, sendLastFrame: true });
  }

  #stop(): void {
    this.#receiving?.();
    this.#latest = undefined;
    this.#unacknowledged.length = 0;
    this.cdp.post('Page.stopScreencast', {});
  }
}
