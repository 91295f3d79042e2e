/**
 * MCP on standard streams. The SDK's own transport hangs up on a line that is too long and ignores one that is not
 * JSON; this one answers both and goes on.
 */
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { leadingId, type Line } from '../client/lines.ts';
import { messageOf } from '../base/errors.ts';

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
/** For the calls that are still running when the input ends, as they are after a pipe. */
const FINISH_TIMEOUT_MS = 1500;

interface Message {
  id?: string | number;
  method?: string;
  params?: { requestId?: string | number };
}

export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  readonly #unanswered = new Set<unknown>();
  #allAnswered?: () => void;

  constructor(private readonly write: (text: string) => Promise<void>) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const { id, method } = message as Message;

    await this.#write(message);
    if (!method) this.#settle(id);
  }

  /** Resolves when the input has ended. */
  async read(lines: AsyncIterable<Line>): Promise<void> {
    for await (const line of lines) {
      const message = line.error || line.text.trim() ? await this.#parse(line) : undefined;
      if (!message) continue;
      if (message.method === 'notifications/cancelled') this.#settle(message.params?.requestId);
      else if (message.method && message.id !== undefined) this.#unanswered.add(message.id);
      this.onmessage?.(message as JSONRPCMessage);
    }
    if (this.#unanswered.size === 0) return;
    await Promise.race([new Promise<void>((resolve) => (this.#allAnswered = resolve)), Bun.sleep(FINISH_TIMEOUT_MS)]);
  }

  async #parse({ text, error }: Line): Promise<Message | undefined> {
    let problem = error && { code: INVALID_REQUEST, message: error.message };
    try {
      const message = problem ? undefined : (JSON.parse(text) as (Message & { jsonrpc?: string }) | null);
      if (message?.jsonrpc === '2.0') return message;
      problem ??= { code: INVALID_REQUEST, message: 'the line is not a JSON-RPC 2.0 message' };
    } catch (cause) {
      problem = { code: PARSE_ERROR, message: `the line is not JSON: ${messageOf(cause)}` };
    }
    await this.#write({ jsonrpc: '2.0', id: leadingId(text) ?? null, error: problem });
    return undefined;
  }

  #settle(id: unknown): void {
    this.#unanswered.delete(id);
    if (this.#unanswered.size === 0) this.#allAnswered?.();
  }

  #write(message: object): Promise<void> {
    return this.write(`${JSON.stringify(message)}\n`);
  }
}
