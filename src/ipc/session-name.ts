import { projectSession } from '../config/project.ts';
import type { Caller } from './wire.ts';

/** Which daemon a client asks first. That one sends it on if a config file names another. */
export function sessionName(argv: string[], caller: Caller): string {
  // The tokenizer and its table of flags take milliseconds to load, and most lines name no session.
  const tokenizer = argv.some((word) => /^--session/i.test(word))
    ? (require('../config/argv.ts') as typeof import('../config/argv.ts'))
    : undefined;
  return (tokenizer?.flagText(argv, 'session') ?? caller.env.PAGEHAND_SESSION) || projectSession(caller);
}
