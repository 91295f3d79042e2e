import { afterAll } from 'bun:test';
import { Client, type ClientOptions } from '@modelcontextprotocol/client';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

interface ToolResult {
  content: { type: string; text?: string; data?: string; mimeType?: string }[];
  isError?: boolean;
}

type CallTool = (name: string, input: Record<string, unknown>) => Promise<unknown>;

/** What a model pays for a list of tools. */
export function definitionTokens(tools: { name: string; description?: string; inputSchema: object }[]): number {
  return countTokens(
    JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))),
  );
}

/** Shorthands over any client's way to call a tool. */
export function toolCalls(callTool: CallTool) {
  const call = (name: string, input = {}) => callTool(name, input) as Promise<ToolResult>;
  const textOf = async (wantsError: boolean, name: string, input: object): Promise<string> => {
    const { content, isError = false } = await call(name, input);
    const text = content.map((part) => part.text ?? '').join('');
    if (isError !== wantsError) throw new Error(`${name} ${JSON.stringify(input)} has isError ${isError}:\n${text}`);
    return text;
  };
  return {
    call,
    ok: (name: string, input = {}) => textOf(false, name, input),
    fails: (name: string, input = {}) => textOf(true, name, input),
  };
}

/** Returns the way to start a server with the official client. Call it at the top of a test file, after `cli()`. */
export function mcpServers() {
  const clients: Client[] = [];
  afterAll(() => Promise.all(clients.map((client) => client.close())));
  return async (server: StdioServerParameters, options?: ClientOptions, prepare?: (client: Client) => void) => {
    const client = new Client({ name: 'test', version: '1' }, options);
    clients.push(client);
    prepare?.(client);
    await client.connect(new StdioClientTransport({ stderr: 'ignore', ...server }));
    return { client, ...toolCalls((name, input) => client.callTool({ name, arguments: input })) };
  };
}
