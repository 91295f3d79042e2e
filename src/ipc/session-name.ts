import { flagText } from '../config/argv.ts';
import { projectSession } from '../config/project.ts';
import type { Caller } from './wire.ts';

/** Which daemon a client asks first. That one sends it on if a config file names another. */
export function sessionName(argv: string[], caller: Caller): string {
  return (flagText(argv, 'session') ?? caller.env.PAGEHAND_SESSION) || projectSession(caller);
}
