/** What serves a plain `mcp` once its opening has been answered. */
import type { Transport } from '@modelcontextprotocol/server';
import { inheriting } from '../client/steps.ts';
import { readSettings } from '../core/settings.ts';
import type { Caller } from '../core/wire.ts';
import { refuse } from '../daemon/render.ts';
import { serve } from '../mcp/server.ts';
import { print } from './terminal.ts';

export async function servePlainly(transport: Transport, slim: boolean, caller: Caller): Promise<AsyncDisposable> {
  try {
    const { settings } = readSettings(['mcp'], caller);
    return serve(transport, { switches: { slim }, settings }, inheriting(caller, settings));
  } catch (error) {
    const reply = refuse(error, [], caller);
    await print(reply);
    process.exit(reply.exitCode);
  }
}
