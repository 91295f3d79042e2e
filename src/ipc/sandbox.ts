/** An agent's shell may run in a sandbox that forbids Unix sockets, without which no daemon can be reached. */
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { hasCode, PagehandError } from '../base/errors.ts';
import { WINDOWS } from './paths.ts';

export function socketForbidden(socket: string): PagehandError {
  return new PagehandError(
    'sandboxed',
    `this process may not use the daemon's socket, ${socket}; an agent's shell sandbox forbids that`,
    'run pagehand outside the sandbox (ask for that permission), or use its MCP server: pagehand mcp',
  );
}

/** For a daemon that could not start. In such a sandbox another home folder would not help. */
export function forbidsSockets(): boolean {
  if (WINDOWS) return false;
  const probe = `${tmpdir()}/pagehand-${process.pid}.sock`;
  try {
    Bun.listen({ unix: probe, socket: { data() {} } }).stop();
    rmSync(probe, { force: true });
    return false;
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
