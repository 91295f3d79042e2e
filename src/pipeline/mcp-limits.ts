/** The commands that an MCP client may use: those that stay in the browser, and give away no stored password. */
import { valuesOf } from '../command/signature.ts';
import { PagehandError } from '../base/errors.ts';
import { requireOffered } from '../security/offered-variables.ts';
import type { SessionHost } from '../session/host.ts';
import type { Invocation, Middleware } from '../command/define.ts';

/** A stored password has been typed there, so the requests and fields that are kept may hold it. */
const signedIn = new WeakSet<SessionHost>();

export const limitMcp: Middleware = (invocation, { caller, host }, next) => {
  const cause = caller.mcp && refusal(invocation, host);
  if (cause) throw new PagehandError('not-allowed', cause, 'the user can run it from a shell');
  requireOffered(valuesOf(invocation, 'variable'), caller);
  if (host && invocation.command.typesStoredPassword) signedIn.add(host);
  return next();
};

function refusal({ name, command, settings }: Invocation, host: SessionHost | undefined): string | undefined {
  if (command.scope === 'none' && !command.mcpRefusal) return `${name} is not offered over MCP`;
  if (settings.reveal && (command.typesStoredPassword || (host && signedIn.has(host))))
    return '--reveal could show a stored password';
  return command.mcpRefusal?.(settings);
}
