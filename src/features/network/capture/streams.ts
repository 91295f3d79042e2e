/** WebSockets and server-sent events. */
import type { Attached } from '../../../browser/tabs/tab.ts';
import { createParser, type EventSourceParser } from 'eventsource-parser';
import type { CdpSession, Protocol } from '../../../cdp/session.ts';
import { ignore } from '../../../base/errors.ts';
import { stackOf } from '../../source-maps/position.ts';
import type { Capture } from './capture.ts';
import type { Network } from '../network.ts';
import type { CapturedRequest, StreamMessage } from './request.ts';

const BINARY_FRAME = 2;

export function followStreams(target: Attached, capture: Capture, network: Network): void {
  const { cdp } = target;
  const keep = (requestId: string, message: Omit<StreamMessage, 'data' | 'time'>, data: string): void => {
    const request = capture.current(requestId);
    if (!request) return;
    network.bodies.keepMessage(request, message, Buffer.from(data, message.binary ? 'base64' : 'utf8'));
    network.history.reweigh(request);
    if (request.type === 'WebSocket') network.messaged.emit({ socket: request, sent: message.sent, data });
  };
  const frame =
    (sent: boolean) =>
    ({ requestId, response: { opcode, payloadData } }: Protocol.Network.WebSocketFrameSentEvent) =>
      keep(requestId, { sent, binary: opcode === BINARY_FRAME }, payloadData);
  const withSocket =
    <E extends { requestId: string }>(listener: (socket: CapturedRequest, event: E) => void) =>
    (event: E): void => {
      const socket = capture.current(event.requestId);
      if (socket) listener(socket, event);
    };

  cdp.on('Network.webSocketCreated', ({ requestId, url, initiator }) => {
    const stack = stackOf(initiator?.stack);
    const socket = capture.begin(target, { requestId, url, stack, method: 'GET', type: 'WebSocket' });
    socket.messages = [];
    capture.announce(socket);
  });
  cdp.on(
    'Network.webSocketWillSendHandshakeRequest',
    withSocket((socket, { request }) => (socket.requestHeaders = request.headers)),
  );
  cdp.on(
    'Network.webSocketHandshakeResponseReceived',
    withSocket((socket, { response: { status, statusText, headers, requestHeaders } }) => {
      Object.assign(socket, { status, statusText, responseHeaders: headers }, requestHeaders && { requestHeaders });
      network.responded.emit(socket);
    }),
  );
  cdp.on('Network.webSocketFrameSent', frame(true));
  cdp.on('Network.webSocketFrameReceived', frame(false));
  cdp.on(
    'Network.webSocketFrameError',
    withSocket((socket, { errorMessage }) => (socket.failure = errorMessage || 'the connection failed')),
  );
  cdp.on(
    'Network.webSocketClosed',
    withSocket((socket) => capture.end(socket)),
  );
  cdp.on('Network.eventSourceMessageReceived', ({ requestId, eventName, data }) =>
    keep(requestId, { sent: false, event: eventName }, data),
  );

  // The browser parses events only for an `EventSource`. Those that a page reads through `fetch` come as bytes.
  const feeds = new WeakMap<CapturedRequest, (base64: string) => void>();
  const sources = new Map<CdpSession, Disposable>();
  const onData = ({ requestId, data }: Protocol.Network.DataReceivedEvent): void => {
    const request = data && capture.current(requestId);
    if (request) feeds.get(request)?.(data);
  };
  cdp.on('Network.responseReceived', ({ requestId }) => {
    const request = capture.current(requestId);
    if (!request?.isApi || !request.isStream) return;
    const feed = feedOf(
      createParser({ onEvent: ({ event = 'message', data }) => keep(requestId, { sent: false, event }, data) }),
    );
    feeds.set(request, feed);
    const read = (source: CdpSession): Promise<void> => {
      sources.getOrInsertComputed(source, () => source.on('Network.dataReceived', onData));
      return readSoFar(source, requestId).then(feed);
    };
    read(cdp)
      .catch(() => {
        const shadowSession = network.buffers.get(cdp)?.shadowSession;
        return shadowSession && read(shadowSession);
      })
      .catch(ignore);
  });
}

/** Also has the rest sent as it comes. */
async function readSoFar(cdp: CdpSession, requestId: string): Promise<string> {
  try {
    return (await cdp.request('Network.streamResourceContent', { requestId })).bufferedData;
  } catch {
    // It had ended already.
    const { body, base64Encoded } = await cdp.request('Network.getResponseBody', { requestId });
    return base64Encoded ? body : Buffer.from(body).toBase64();
  }
}

function feedOf(parser: EventSourceParser): (base64: string) => void {
  const decoder = new TextDecoder();
  return (base64) => parser.feed(decoder.decode(Buffer.from(base64, 'base64'), { stream: true }));
}
