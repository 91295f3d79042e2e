/** How long a client bears with a daemon that says nothing at all. Loaded only once one has been silent. */
import { parseDuration } from './duration.ts';
import type { Caller } from './wire.ts';

const USUAL = 30_000;
/** For the commands that can do without the daemon. */
const SHORT = 3000;
const SHORT_WORDS = /^(status|close|stop|session|doctor|help|--help|--version)$/;
/** A daemon that is alive gets to say why the command timed out. */
const LEEWAY = 1000;

export function patienceFor(argv: string[], { env }: Caller): number {
  let timeout = env.PAGEHAND_TIMEOUT;
  let command: string | undefined;
  const words = argv.values();
  for (const word of words) {
    if (word === '--') break;
    if (word === '--timeout') timeout = words.next().value;
    else if (word.startsWith('--timeout=')) timeout = word.slice('--timeout='.length);
    else if (word === '--session') words.next();
    else if (!word.startsWith('-') || SHORT_WORDS.test(word)) command ??= word;
  }
  const given = durationOf(timeout);
  return SHORT_WORDS.test(command ?? '') ? Math.min(SHORT, (given ?? SHORT) + LEEWAY) : (given ?? USUAL) + LEEWAY;
}

function durationOf(text: string | undefined): number | undefined {
  try {
    return text ? parseDuration(text) : undefined;
  } catch {
    return undefined;
  }
}
