import type { Caller } from './wire.ts';

/** The one thing that a client reads from its arguments: which daemon to ask. */
export function sessionName(argv: string[], { env }: Caller): string {
  let name = env.PAGEHAND_SESSION;
  for (const [index, word] of argv.entries()) {
    if (word === '--') break;
    if (word === '--session') name = argv[index + 1];
    else if (word.startsWith('--session=')) name = word.slice('--session='.length);
  }
  return name || 'default';
}
