import type { CdpSession } from '../../cdp/session.ts';

interface Heard {
  method: string;
  params: unknown;
}

/**
 * Runs `restart`, in which `cdp` is deaf for a moment, and then hands it the events that only `shadowSession` heard.
 * Call it just after an answer from the page, when both have heard the same.
 */
export async function coverFor(
  cdp: CdpSession,
  shadowSession: CdpSession,
  restart: () => Promise<unknown>,
): Promise<void> {
  const counts = new Map<string, number>();
  const heard: Heard[] = [];
  {
    using _own = cdp.anyEvent.on((event) => counts.set(keyOf(event), (counts.get(keyOf(event)) ?? 0) + 1));
    using _other = shadowSession.anyEvent.on((event) => event.method.startsWith('Network.') && heard.push(event));
    await restart();
  }
  for (const event of heard) {
    const twins = counts.get(keyOf(event)) ?? 0;
    if (twins > 0) counts.set(keyOf(event), twins - 1);
    else cdp.receive(event);
  }
}

/** Each session stamps its own time on an event, so twins are not equal. */
function keyOf({ method, params }: Heard): string {
  return `${method} ${(params as { requestId?: string } | undefined)?.requestId}`;
}
