import type { Page } from '../../browser/page.ts';
import { PagehandError } from '../../core/errors.ts';
import { Signal } from '../../core/signal.ts';
import { requestLine } from './lines.ts';
import type { Network } from './network.ts';
import type { CapturedRequest } from './request.ts';
import { isOnInterval } from './routine.ts';

const QUIET_FOR = 500;
const NEVER_AWAITED = /^(EventSource|Media|Ping|CSPViolationReport)$/;
const MOST_NAMED = 5;

/** The quiet is counted from now, since a page that looks idle may be about to ask for something. */
export async function waitForIdle(network: Network, page: Page): Promise<void> {
  const { tab, task } = page;
  const counts = (request: CapturedRequest): boolean =>
    request.tab === tab &&
    !request.isStream &&
    !NEVER_AWAITED.test(request.type) &&
    !request.url.endsWith('/favicon.ico') &&
    !isOnInterval(request);
  const busy = (): CapturedRequest[] => [...network.inFlight].filter(counts);
  const changed = new Signal();
  let latest: CapturedRequest | undefined;
  using subscriptions = new DisposableStack();
  subscriptions.use(network.started.on((request) => counts(request) && (latest = request)));
  for (const signal of [network.started, network.responded, network.finished])
    subscriptions.use(signal.on(() => changed.emit()));

  const patience = page.longPatience;
  const quiet = Math.min(QUIET_FOR, patience / 2);
  const deadline = performance.now() + patience;
  const left = (): number => deadline - performance.now();
  while (await changed.until(() => !network.inFlight.values().some(counts), task, left())) {
    if (left() < quiet) break;
    const before = latest;
    const stirred = await changed.until(() => latest !== before, task, quiet);
    tab.requireOpen();
    if (!stirred) return;
  }
  const pending = busy().map((request) => requestLine(request));
  const rest = pending.length > MOST_NAMED ? ` and ${pending.length - MOST_NAMED} more` : '';
  const why =
    pending.length > 0
      ? `; still pending: ${pending.slice(0, MOST_NAMED).join(', ')}${rest}`
      : latest
        ? `; the latest request was ${requestLine(latest)}`
        : '';
  throw new PagehandError(
    'timeout',
    `timed out waiting for the network to be idle${why}`,
    'pagehand wait text or wait network, for the one thing that you need',
  );
}
