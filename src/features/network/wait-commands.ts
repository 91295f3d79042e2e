import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { PagehandError } from '../../base/errors.ts';
import type { Signal } from '../../base/signal.ts';
import { matchesPattern } from '../../base/url.ts';
import { Console } from '../console/console.ts';
import type { ConsoleMessage } from '../console/message.ts';
import { rowsOf, rowsText, type MessageRow } from '../console/views.ts';
import { requestTest } from './filter.ts';
import { waitForIdle } from './idle.ts';
import { requestLine } from './lines.ts';
import { Network } from './network.ts';
import { summarize } from './summary.ts';
import type { OnPage } from '../shared/pages.ts';
import { arg } from '../../command/args.ts';
import { command, group, type Contexts } from '../../command/define.ts';
import { noteUnseenOnLeaving, READS_CAPTURE } from './paging.ts';

const SINCE_ACTION = 'It counts everything since the last action began, so it cannot miss what came first.';

/** The first match among what has come, or else the next to come. Nothing at the deadline. */
async function firstMatch<T extends OnPage>(
  page: TabScope,
  past: T[],
  coming: Signal<T>,
  test: (entry: T) => boolean,
): Promise<T | undefined> {
  const { tab, task } = page;
  const counts = (entry: T): boolean => (entry.page?.tab ?? tab) === tab && test(entry);
  const { promise, resolve } = Promise.withResolvers<T | undefined>();
  using _ = coming.on((entry) => counts(entry) && resolve(entry));
  using _closing = tab.cdp.ended.on(() => resolve(undefined));
  const found = past.find(counts) ?? (await task.within(page.remainingMs, promise));
  if (!found) tab.requireOpen();
  return found;
}

async function waitForMessage(
  { session, page, tab, task }: Contexts['tab'],
  what: string,
  test: (message: ConsoleMessage) => boolean,
): Promise<MessageRow> {
  const log = session.use(Console);
  const past = log.history.all.filter(({ at }) => at >= tab.lastActionAt);
  const message = await firstMatch(page, past, log.logged, test);
  if (!message) throw new PagehandError('timeout', `timed out waiting for ${what}`, 'pagehand console list');
  const [row] = await rowsOf(session, [message], {}, task);
  return row as MessageRow;
}

export const networkWaits = group({
  title: 'Wait',
  commands: {
    'wait networkidle': command({
      ...READS_CAPTURE,
      step: { kind: 'wait' },
      summary: 'Wait until the page has had no request in flight for half a second.',
      details: 'Sockets, event streams, media, beacons and polling do not count.',
      input: () => ({ seconds: arg.duration('s').optional() }),
      positional: ['seconds'],
      timeout: ({ seconds }) => seconds,
      run: (_, { session, page }) => waitForIdle(session, page),
    }),
    'wait network': command({
      ...READS_CAPTURE,
      step: { kind: 'wait' },
      summary: 'Wait until a request that matches has been answered, or has failed.',
      details: SINCE_ACTION,
      input: () => ({ pattern: arg.text(), ms: arg.duration().optional() }),
      positional: ['pattern', 'ms'],
      examples: ['/api/orders', '"*/export/*.csv" 60s'],
      timeout: ({ ms }) => ms,
      async run({ pattern }, context) {
        const { session, page, tab } = context;
        const network = session.use(Network);
        const matches = requestTest({ pattern });
        const past = network.all.filter(({ respondedAt = -1 }) => respondedAt >= tab.lastActionAt);
        const found = await firstMatch(page, past, network.responded, (request) => {
          return matches(request) && request.type !== 'Preflight' && !(request.abandoned && !request.status);
        });
        if (found) return { ...summarize(found), line: requestLine(found) };
        const unanswered = [...network.inFlight].find((request) => request.tab === tab && matches(request));
        if (!unanswered) noteUnseenOnLeaving(context, tab.lastActionAt);
        const what = unanswered
          ? `an answer to ${requestLine(unanswered)}`
          : `a request that matches ${JSON.stringify(pattern)}`;
        throw new PagehandError('timeout', `timed out waiting for ${what}`, 'pagehand network list');
      },
      text: ({ line }) => line,
    }),
    'wait console': command({
      ...READS_CAPTURE,
      step: { kind: 'wait' },
      summary: 'Wait for a console message that contains this, or matches it as a glob.',
      details: SINCE_ACTION,
      input: () => ({ pattern: arg.text(), ms: arg.duration().optional() }),
      positional: ['pattern', 'ms'],
      examples: ['"sync done" 10s'],
      timeout: ({ ms }) => ms,
      run: ({ pattern }, context) =>
        waitForMessage(context, `a console message that matches ${JSON.stringify(pattern)}`, ({ text }) =>
          matchesPattern(`*${pattern}*`, text),
        ),
      text: (row) => rowsText([row]),
    }),
    'wait error': command({
      ...READS_CAPTURE,
      step: { kind: 'wait' },
      summary: 'Wait for an uncaught exception or rejection.',
      details: SINCE_ACTION,
      input: () => ({ ms: arg.duration().optional() }),
      positional: ['ms'],
      timeout: ({ ms }) => ms,
      run: (_, context) => waitForMessage(context, 'an uncaught error', ({ uncaught }) => uncaught),
      text: (row) => rowsText([row]),
    }),
  },
});
