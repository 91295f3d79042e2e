import type { Tab } from '../browser/tabs/tab.ts';
import type { Invocation, Outcome } from '../command/define.ts';
import { Network } from '../features/network/network.ts';
import type { CapturedRequest } from '../features/network/capture/request.ts';
import type { Session } from '../session/session.ts';

/** What a page loads to draw itself is not reported. */
const LISTED_TYPE = /^(Document|XHR|Fetch|WebSocket|EventSource|Ping)$/;

/**
 * For `--debug`: until it is disposed of, follows the requests of `tab`, or for a command with no tab, of the one
 * that is selected at the end.
 */
export function watchAction(
  { command, settings }: Invocation,
  session: Session,
  tab: Tab | undefined,
  outcome: Outcome,
): Disposable | undefined {
  if (!settings.debug || command.effect !== 'act') return undefined;
  const acted = (): Tab | undefined => tab ?? session.browser.selected;
  const before = acted()?.url;
  const started: CapturedRequest[] = [];
  const cancel = session.use(Network).started.on((request) => started.push(request));
  return {
    [Symbol.dispose]() {
      cancel();
      const own = started.filter(
        (request) => request.tab === acted() && !request.ambient && LISTED_TYPE.test(request.type),
      );
      outcome.debug = {
        new_requests: own.map(({ id, url, method, status }) => ({
          url,
          method,
          status,
          id,
        })),
        url_changed: acted()?.url !== before,
      };
    },
  };
}
