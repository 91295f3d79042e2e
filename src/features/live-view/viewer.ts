import type { ServerWebSocket } from 'bun';
import type { EndReason, TimelineEntry, ViewMessage, ViewState } from '../../protocol/features/live-view.ts';

/** One open page of the view. It is sent only what it has asked for, so a slow one skips frames and nothing queues up. */
export class Viewer {
  isPaused = false;
  wantsUpdate = true;
  wantsFrame = true;
  /** Of the timeline. */
  version = 0;
  #state?: ViewState;
  #frame?: Uint8Array;

  constructor(private readonly socket: ServerWebSocket<unknown>) {}

  receive(signal: string): void {
    if (signal === 'update') this.wantsUpdate = true;
    if (signal === 'frame') [this.wantsFrame, this.isPaused] = [true, false];
    if (signal === 'pause') this.isPaused = true;
  }

  sendFrame(frame: Uint8Array | undefined): void {
    if (!frame || frame === this.#frame || !this.wantsFrame || this.isPaused || this.#isBackedUp) return;
    [this.#frame, this.wantsFrame] = [frame, false];
    this.socket.send(frame);
  }

  sendUpdate(state: ViewState, entries: TimelineEntry[], version: number): void {
    if ((entries.length === 0 && Bun.deepEquals(state, this.#state)) || this.#isBackedUp) return;
    [this.#state, this.version, this.wantsUpdate] = [state, version, false];
    this.#send({ state, entries });
  }

  end(ended: EndReason): void {
    this.#send({ ended });
    this.socket.close();
  }

  get #isBackedUp(): boolean {
    return this.socket.getBufferedAmount() > 0;
  }

  #send(message: ViewMessage): void {
    this.socket.send(JSON.stringify(message));
  }
}
