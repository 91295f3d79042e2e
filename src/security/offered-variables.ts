import { PagehandError } from '../base/errors.ts';
import type { Caller } from '../ipc/wire.ts';

export const isOffered = (variable: string): boolean => /^(PAGEHAND_SECRET_|FLOW_)/.test(variable);

/** A server inherits keys that were never meant for a page, so an MCP client may type only those named for it. */
export function requireOffered(variables: string[], { mcp }: Caller): void {
  const refused = mcp && variables.find((name) => !isOffered(name));
  if (refused === undefined) return;
  throw new PagehandError(
    'not-allowed',
    `the variable ${refused} cannot be typed over MCP`,
    'the user can give the server a variable whose name starts with PAGEHAND_SECRET_ or FLOW_',
  );
}
