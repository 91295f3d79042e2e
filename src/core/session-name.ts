import { projectSession } from './project.ts';
import type { Caller } from './wire.ts';

/** The one thing that a client reads from its arguments: which daemon to ask. */
export function sessionName(argv: string[], caller: Caller): string {
  let name = caller.env.PAGEHAND_SESSION;
  let previous = '';
  for (const word of argv) {
    if (word === '--') break;
    if (previous === '--session') name = word;
    else if (word.startsWith('--session=')) name = word.slice('--session='.length);
    previous = word;
  }
  return name || projectSession(caller);
}
