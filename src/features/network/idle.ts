import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { PagehandError } from '../../base/errors.ts';
import { requestLine } from './lines.ts';
import { Task } from '../../base/task.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { Loops } from './reports/loops.ts';
import { Network } from './network.ts';
import { Traffic } from './capture/traffic.ts';

const MAX_NAMED = 5;
const DESCRIBE_TIMEOUT_MS = 3000;

/** Says what it did not wait for. */
export async function waitForIdle(host: FeatureHost, page: TabScope): Promise<string> {
  const since = performance.now();
  using traffic = new Traffic(host.use(Network), page.tab);
  const isQuiet = await traffic.quiet(page.task, page.remainingMs);
  // The command's own time may be up.
  using describing = new Task(DESCRIBE_TIMEOUT_MS);
  const loops = (await host.use(Loops).running(page.tab, since, describing)).join('; ');
  const polls = traffic.held.map((request) => requestLine(request)).join(', ');
  if (isQuiet && loops) return `the network will not rest, though nothing else is loading: ${loops}`;
  if (isQuiet) return `the network is idle${polls && `, but for long polling by ${polls}`}`;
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
    `timed out waiting for the network to be idle${loops ? `; ${loops}` : why}`,
    'pagehand wait text or wait network, for the one thing that you need',
  );
}
