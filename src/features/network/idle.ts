import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { PagehandError } from '../../base/errors.ts';
import { requestLine } from './lines.ts';
import type { Network } from './network.ts';
import { Traffic } from './capture/traffic.ts';

const MAX_NAMED = 5;

/** Returns the long polls that it did not wait for. */
export async function waitForIdle(network: Network, page: TabScope): Promise<string[]> {
  using traffic = new Traffic(network, page.tab);
  if (await traffic.quiet(page.task, page.remainingMs)) return traffic.held.map((request) => requestLine(request));
  const { latest } = traffic;
  const pending = traffic.pending.map((request) => requestLine(request));
  const rest = pending.length > MAX_NAMED ? ` and ${pending.length - MAX_NAMED} more` : '';
  const why =
    pending.length > 0
      ? `; still pending: ${pending.slice(0, MAX_NAMED).join(', ')}${rest}`
      : latest
        ? `; the latest request was ${requestLine(latest)}`
        : '';
  throw new PagehandError(
    'timeout',
    `timed out waiting for the network to be idle${why}`,
    'pagehand wait text or wait network, for the one thing that you need',
  );
}
