/** The commands that an MCP client may use: those that stay in the browser, and give away no stored password. */
import { PagehandError } from '../core/errors.ts';
import { requireOffered } from '../core/offered-variables.ts';
import type { SessionHost } from '../session/host.ts';
import type { Around, Invocation } from './define.ts';

/** Commands that need no session can reach the whole machine, so they are refused unless they are named here. */
const HARMLESS = /^(help|version|skills|export|state (list|delete)|auth (list|show|save|delete))$/;

/** A stored password has been typed there, so the requests and fields that are kept may hold it. */
const signedIn = new WeakSet<SessionHost>();

export const limitMcp: Around = (invocation, { caller, host }, next) => {
  const cause = caller.mcp && refusal(invocation, host);
  if (cause) throw new PagehandError('not-allowed', cause, 'the user can run it from a shell');
  requireOffered(typedVariables(invocation), caller);
  if (host && invocation.name === 'auth login') signedIn.add(host);
  return next();
};

function typedVariables({ words: { fromEnv, text, more = [] } }: Invocation): string[] {
  // Texts and targets take turns.
  return fromEnv ? [text, more].flat().flatMap((word, index) => (index % 2 === 0 ? String(word) : [])) : [];
}

function refusal({ name, command, settings }: Invocation, host: SessionHost | undefined): string | undefined {
  if (command.scope === 'none' && !HARMLESS.test(name)) return `${name} is not offered over MCP`;
  if (name === 'close' && settings.all) return 'close --all would end sessions that belong to others';
  if (settings.reveal && (name.startsWith('auth ') || (host && signedIn.has(host))))
    return '--reveal could show a stored password';
  return undefined;
}
