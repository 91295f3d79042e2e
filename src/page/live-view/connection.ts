import type {
  EndReason,
  TimelineEntry,
  ViewerSignal,
  ViewMessage,
  ViewState,
} from '../../protocol/features/live-view.ts';

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 3000;

interface Listener {
  /** A new connection starts with the whole timeline. */
  update(state: ViewState, entries: TimelineEntry[]): void;
  frame(jpeg: Blob): Promise<void>;
  lost(): void;
  ended(reason: EndReason): void;
}

/** Asks for each update and frame once the last is shown, and connects again until it is told of the end. */
export function connect(listener: Listener, retryMs = FIRST_RETRY_MS): void {
  const socket = new WebSocket(new URL('socket', location.href).href.replace(/^http/, 'ws'));
  const closed = new AbortController();
  let hasEnded = false;
  const signal = (word: ViewerSignal): void => void (socket.readyState === WebSocket.OPEN && socket.send(word));
  const askForFrame = (): void => signal(document.hidden ? 'pause' : 'frame');
  document.addEventListener('visibilitychange', askForFrame, closed);
  socket.onopen = () => {
    retryMs = FIRST_RETRY_MS;
    if (document.hidden) signal('pause');
  };
  socket.onmessage = ({ data }: MessageEvent<Blob | string>) => {
    if (data instanceof Blob) return void listener.frame(data).finally(askForFrame);
    const message = JSON.parse(data) as ViewMessage;
    if ('ended' in message) {
      hasEnded = true;
      return listener.ended(message.ended);
    }
    listener.update(message.state, message.entries);
    signal('update');
  };
  socket.onclose = () => {
    closed.abort();
    if (hasEnded) return;
    listener.lost();
    setTimeout(() => connect(listener, Math.min(2 * retryMs, MAX_RETRY_MS)), retryMs);
  };
}
