// Every command loads this file. What only a cold start or a local command needs is in cold.ts.
import { DaemonLink, type Handlers } from '../core/daemon-link.ts';
import { homeDir, sessionPaths } from '../core/paths.ts';
import { sessionName } from '../core/session-name.ts';
import type { Caller, Reply } from '../core/wire.ts';
import type * as Cold from './cold.ts';

export type ColdPath = Pick<typeof Cold, 'runLocally' | 'startDaemon' | 'daemonLost'>;

/** Runs command lines, each in the daemon of its session, and keeps the connections for the next. */
export class Client {
  readonly #links = new Map<string, DaemonLink>();

  constructor(
    private readonly caller: Caller,
    private readonly cold: () => Promise<ColdPath>,
  ) {}

  async run(argv: string[], handlers: Handlers = {}): Promise<Reply> {
    const { caller } = this;
    const session = sessionName(argv, caller);
    const paths = sessionPaths(homeDir(caller), session);
    // Only a request that was not begun is sent again.
    for (;;) {
      const kept = this.#links.get(session);
      const link =
        kept?.closed === false
          ? kept
          : ((await DaemonLink.open(paths)) ?? (await (await this.cold()).startDaemon(argv, caller, handlers)));
      if (!(link instanceof DaemonLink)) return link;
      this.#links.set(session, link);
      const answer = await link.ask(argv, caller, handlers);
      if (typeof answer === 'object') return answer;
      if (answer === 'local') return (await this.cold()).runLocally(argv, caller, handlers);
      if (answer === 'lost') return (await this.cold()).daemonLost(argv, caller);
      this.#links.delete(session);
      await link.whenClosed;
    }
  }

  close(): void {
    for (const link of this.#links.values()) link.close();
  }
}
