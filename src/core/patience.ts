/** How long a client bears with a daemon that says nothing at all. Loaded only once one has been silent. */
import { parseArgs } from 'node:util';
import { parseDuration } from './duration.ts';
import type { Caller } from './wire.ts';

const USUAL = 30_000;
/** For the commands that can do without the daemon. */
const SHORT = 3000;
const SHORT_WORDS = /^(status|close|stop|session|doctor|help|--help|--version)$/;
/** A daemon that is alive gets to say why the command timed out. */
const LEEWAY = 1000;

export function patienceFor(argv: string[], { env }: Caller): number {
  const text = { type: 'string' } as const;
  const { values, tokens } = parseArgs({
    args: argv,
    options: { timeout: text, session: text },
    strict: false,
    tokens: true,
  });
  const words = tokens.map((token) =>
    'rawName' in token ? token.rawName : token.kind === 'positional' ? token.value : '',
  );
  const command = words.find((word) => /^[^-]/.test(word) || SHORT_WORDS.test(word));
  const given = durationOf(typeof values.timeout === 'string' ? values.timeout : env.PAGEHAND_TIMEOUT);
  return SHORT_WORDS.test(command ?? '') ? Math.min(SHORT, (given ?? SHORT) + LEEWAY) : (given ?? USUAL) + LEEWAY;
}

function durationOf(text: string | undefined): number | undefined {
  try {
    return text ? parseDuration(text) : undefined;
  } catch {
    return undefined;
  }
}
