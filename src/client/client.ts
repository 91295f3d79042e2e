// Every command loads this file. What only a cold start or a local command needs is in cold.ts.
import { DaemonLink, type Handlers } from '../ipc/daemon-link.ts';
import { homeDir, sessionPaths } from '../ipc/paths.ts';
import { sessionName } from '../ipc/session-name.ts';
import type { Caller, Reply, StreamedEvent } from '../ipc/wire.ts';
import type * as Cold from './cold.ts';

export type ColdPath = Pick<
  typeof Cold,
  'runLocally' | 'startDaemon' | 'daemonLost' | 'afterUpgrade' | 'silenceTimeout'
>;

/** Runs command lines, each in the daemon of its session, and keeps the connections for the next. */
export class Client {
  readonly #links = new Map<string, DaemonLink>();

  constructor(
    private readonly caller: Caller,
    private readonly cold: () => Promise<ColdPath>,
    private readonly onEvent?: (event: StreamedEvent) => void,
  ) {}

  async run(argv: string[], handlers: Handlers = {}, caller = this.caller): Promise<Reply> {
    let session = sessionName(argv, caller);
    let timeout: Promise<number> | undefined;
    const silenceTimeout = (): Promise<number> =>
      (timeout ??= this.cold().then((cold) => cold.silenceTimeout(argv, caller)));
    // Only a request that was not begun is sent again.
    for (;;) {
      const link = await this.#reach(session, argv, caller, handlers);
      const answer = 'ask' in link ? await link.ask(argv, caller, { ...handlers, silenceTimeout }) : link;
      if (answer === 'local') return (await this.cold()).runLocally(argv, caller, handlers);
      if (answer === 'lost') return (await this.cold()).daemonLost(argv, caller, handlers);
      if (answer === 'closing') await (link as DaemonLink).whenClosed;
      else if ('frontend' in answer)
        return handlers.enter?.(answer.frontend) ?? (await this.cold()).runLocally(argv, caller, handlers);
      else if ('elsewhere' in answer) session = answer.elsewhere;
      else if (answer.foreign && answer.exitCode !== 0)
        return (await this.cold()).afterUpgrade(answer, link as DaemonLink, argv, caller);
      else return answer;
    }
  }

  close(): void {
    for (const link of this.#links.values()) link.close();
  }

  async #reach(session: string, argv: string[], caller: Caller, handlers: Handlers): Promise<Cold.Started> {
    const opened =
      this.#kept(session) ??
      // The cold path meets a refusal again, and knows whether the command needs a daemon.
      (await DaemonLink.open(sessionPaths(homeDir(caller), session)).catch(() => undefined)) ??
      (await (await this.cold()).startDaemon(session, argv, caller, handlers));
    // Not `instanceof`: the compiled client and the source each have a class of their own.
    if (!('ask' in opened)) return opened;
    // A command that overlaps this one may have connected meanwhile.
    const link = this.#kept(session) ?? opened;
    if (link !== opened) opened.close();
    link.onEvent = this.onEvent;
    this.#links.set(session, link);
    return link;
  }

  #kept(session: string): DaemonLink | undefined {
    const link = this.#links.get(session);
    return link?.closed ? undefined : link;
  }
}
