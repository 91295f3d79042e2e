/**
 * MCP on standard streams. The SDK's own transport hangs up on a line that is too long and ignores one that is not
 * JSON; this one answers both and goes on. And since loading the SDK is most of the time to start, the opening that
 * nearly every client makes is answered here, from generated text, before that is loaded.
 */
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { leadingId, type Line } from '../client/lines.ts';
import { messageOf } from '../core/errors.ts';
import { IDENTITY } from './identity.ts';
import listing from './listing.json';

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
/** For the calls that are still running when the input ends, as they are after a pipe. */
const FINISH_WITHIN = 1500;

interface Message {
  id?: string | number;
  method?: string;
  params?: { protocolVersion?: string; requestId?: string | number };
}

interface Options {
  slim: boolean;
  write(text: string): Promise<void>;
  /** Loads the SDK and serves this transport with it. */
  load(): Promise<unknown>;
}

export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  /** What came before the SDK. It gets them too, to learn of the client, and its answers to them are dropped. */
  readonly #opening: Message[] = [];
  readonly #answered = new Set<unknown>();
  readonly #unanswered = new Set<unknown>();
  #allAnswered?: () => void;
  #loaded?: Promise<void>;

  constructor(private readonly options: Options) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const { id, method } = message as Message;
    if (!method && this.#answered.delete(id)) return;
    await this.#write(message);
    if (!method) this.#settle(id);
  }

  /** Resolves when the input has ended. */
  async read(lines: AsyncIterable<Line>): Promise<void> {
    for await (const line of lines) {
      const message = line.error || line.text.trim() ? await this.#parse(line) : undefined;
      if (!message || (!this.#loaded && (await this.#open(message)))) continue;
      await this.#load();
      if (message.method === 'notifications/cancelled') this.#settle(message.params?.requestId);
      else if (message.method && message.id !== undefined) this.#unanswered.add(message.id);
      this.onmessage?.(message as JSONRPCMessage);
    }
    if (this.#unanswered.size === 0) return;
    await Promise.race([new Promise<void>((resolve) => (this.#allAnswered = resolve)), Bun.sleep(FINISH_WITHIN)]);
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

  /** Whether the message was the next step of the usual opening, and has been dealt with. */
  async #open(message: Message): Promise<boolean> {
    const { id, method, params: { protocolVersion = '' } = {} } = message;
    const step = this.#opening.length;
    if (method !== ['initialize', 'notifications/initialized', 'tools/list'][step]) return false;
    if (step === 0 && !listing.protocolVersions.includes(protocolVersion)) return false;
    this.#opening.push(message);
    if (id === undefined) return true;
    const tools = this.options.slim ? listing.slimTools : listing.tools;
    this.#answered.add(id);
    await this.#write({ jsonrpc: '2.0', id, result: step === 0 ? { protocolVersion, ...IDENTITY } : { tools } });
    // While the client thinks, so that its first call need not wait.
    if (method === 'tools/list') await this.#load();
    return true;
  }

  #load(): Promise<void> {
    return (this.#loaded ??= this.options.load().then(() => {
      for (const message of this.#opening) this.onmessage?.(message as JSONRPCMessage);
    }));
  }

  #settle(id: unknown): void {
    this.#unanswered.delete(id);
    if (this.#unanswered.size === 0) this.#allAnswered?.();
  }

  #write(message: object): Promise<void> {
    return this.options.write(`${JSON.stringify(message)}\n`);
  }
}
