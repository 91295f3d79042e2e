import { versionMismatch } from '../base/errors.ts';
import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Tab } from '../browser/tabs/tab.ts';
import { CATALOG } from '../pipeline/catalog.ts';
import type { Invocation } from '../command/define.ts';
import { formatDuration } from '../base/duration.ts';
import { privateDir } from '../store/files.ts';
import { daemonFiles, WINDOWS, type SessionPaths } from '../ipc/paths.ts';
import { writeRecord, type SessionRecord } from '../ipc/session-record.ts';
import { VERSION } from '../base/version.ts';
import type { Reply, Request } from '../ipc/wire.ts';
import { sweep } from '../launch/local/sweep.ts';
import { SessionHost } from '../session/host.ts';
import { activeOverrides } from './active-overrides.ts';
import { Peer } from './peer.ts';
import type { Runner } from '../pipeline/execute.ts';
import { errorReply } from '../pipeline/render.ts';
import { frontendOf, respond, tryParse } from '../pipeline/respond.ts';

const IDLE_TIMEOUT_MS = 3_600_000;
/** With no browser there is nothing to keep, once those who started the daemon have had time to connect. */
const EMPTY_TIMEOUT_MS = 3000;
const SOCKET_CHECK_INTERVAL_MS = 1000;
const HANG_UP_TIMEOUT_MS = 5000;

/** Serves one session's socket until it is closed or idle. */
export class Daemon {
  readonly host = new SessionHost(
    CATALOG.flatMap(({ features }) => features ?? []),
    async (session, task) => (await import('../features/auth/state/idle-state.ts')).loadIdleState(session, task),
  );

  #server?: Bun.UnixSocketListener<Peer>;
  #running = 0;
  #leaving = false;
  #idleTimeout?: number;
  #idleTimer?: Timer;
  #lastUsed = performance.now();
  /** The browser makes a new list whenever a tab opens or closes. */
  #tabsSeen?: Tab[];
  #recorded: Pick<SessionRecord, 'browserPid' | 'activeOverrides'> = {};

  constructor(
    private readonly session: string,
    private readonly paths: SessionPaths,
    private readonly unlock: () => void,
  ) {
    this.host.leaving.on(() => (this.#leaving = true));
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
      process.on(signal, () => void this.#end(`its daemon got ${signal}`));
    // One command's stray failure must not take the browser with it.
    process.on('unhandledRejection', (error) => console.error(error));
    process.on('uncaughtException', (error) => console.error(error));
  }

  listen(): void {
    this.#bind();
    if (!WINDOWS) setInterval(() => this.#keepSocket(), SOCKET_CHECK_INTERVAL_MS);
    this.#rest();
  }

  /** A cleaner of old files may remove the socket. With the lock gone too, the session's whole folder has been. */
  #keepSocket(): void {
    const { socket, lock } = this.paths;
    if (this.#leaving || existsSync(socket)) return;
    if (!existsSync(lock)) return void this.#end(undefined);
    this.#server?.stop();
    privateDir(dirname(socket));
    this.#bind();
  }

  #bind(): void {
    this.#server = Bun.listen<Peer>({
      unix: this.paths.socket,
      socket: {
        open: (socket) => {
          const peer: Peer = (socket.data = new Peer(
            this.host,
            (request, runner) => void this.#serve(request, runner, peer),
          ));
          peer.socket.handlers.open(socket);
        },
        data: (socket, chunk) => socket.data.socket.handlers.data(socket, chunk),
        drain: (socket) => socket.data.socket.handlers.drain(),
        close: (socket) => socket.data.socket.handlers.close(),
      },
    });
  }

  async #serve({ id, argv, version }: Request, runner: Runner, peer: Peer): Promise<void> {
    if (this.#leaving) return peer.finish({ id, closing: true });
    const understood = tryParse(argv, runner.caller);
    // Our parser may not know what another version would, so its refusals do not count either.
    if (version !== VERSION && ('exitCode' in understood || /session|tab/.test(understood.command.scope)))
      return peer.finish({ id, reply: errorReply(versionMismatch(), argv, runner.caller) });
    if ('exitCode' in understood) return peer.finish({ id, reply: understood });
    if (understood.command.scope === 'none') {
      if (understood.command.frontend && version === VERSION)
        return peer.finish({ id, frontend: frontendOf(understood) });
      if (understood.command.inClient || version !== VERSION) return peer.finish({ id, local: true });
      peer.finish({ id, reply: await this.#answer(understood, argv, { ...runner, host: undefined }) });
      return this.#rest();
    }
    const { session } = understood;
    if (session !== this.session) return peer.finish({ id, elsewhere: session });

    this.#idleTimeout = understood.settings.idleTimeout ?? this.#idleTimeout;
    const reply = await this.#answer(understood, argv, runner);
    // Polling the status must not keep a browser alive, which may be paid for by the minute.
    const { scope, effect } = understood.command;
    if (scope !== 'daemon' || effect !== 'read') this.#lastUsed = performance.now();
    if (this.#leaving && understood.command.endsSession) {
      this.#cleanUp();
      peer.finish({ id, reply, last: true });
      // A named pipe is written to in the background, and an exit would drop the reply.
      if (WINDOWS) await Promise.race([peer.hangUp(), Bun.sleep(HANG_UP_TIMEOUT_MS)]);
      process.exit(0);
    }
    peer.finish({ id, reply });
    this.#rest();
  }

  async #answer(invocation: Invocation, argv: string[], runner: Runner): Promise<Reply> {
    this.#running++;
    clearTimeout(this.#idleTimer);
    const reply = await respond(invocation, runner).catch((error: unknown) => errorReply(error, argv, runner.caller));
    this.#running--;
    this.#updateRecord(invocation);
    return reply;
  }

  /** Keeps on disk what others must know if this process is killed or gets stuck. */
  #updateRecord({ command }: Invocation): void {
    const { host, session } = this;
    if (this.#leaving || host.lost) return;
    // Rules and settings are changed only by acts on the session, but a tab's own also go when it closes.
    const isStale =
      (command.effect === 'act' && command.scope !== 'tab') || host.current?.browser.tabs !== this.#tabsSeen;
    this.#tabsSeen = host.current?.browser.tabs;
    if (host.current && isStale) host.activeOverrides = activeOverrides(host.current);
    const facts = { browserPid: host.current?.browser.endpoint.pid, activeOverrides: host.activeOverrides };
    if (Bun.deepEquals(facts, this.#recorded)) return;
    this.#recorded = facts;
    try {
      writeRecord(this.paths, { session, pid: process.pid, ...facts });
    } catch {
      // A full disk must not fail a command that was done.
    }
  }

  #rest(): void {
    clearTimeout(this.#idleTimer);
    if (this.#running > 0 || this.#leaving) return;
    const { current } = this.host;
    const endpoint = current?.browser.endpoint;
    const watched = (current?.settings.headed && !endpoint?.remote) || endpoint?.attached;
    const timeout = current ? (this.#idleTimeout ?? (watched ? 0 : IDLE_TIMEOUT_MS)) : EMPTY_TIMEOUT_MS;
    if (timeout > 0)
      this.#idleTimer = setTimeout(
        () => void this.#endIdle(timeout),
        Math.max(0, this.#lastUsed + timeout - performance.now()),
      );
  }

  async #endIdle(timeout: number): Promise<void> {
    const [{ current }, lastUsed] = [this.host, this.#lastUsed];
    if (current)
      await (await import('../features/auth/state/idle-state.ts')).saveIdleState(current).catch(console.error);
    if (this.#running === 0 && this.#lastUsed === lastUsed)
      return this.#end(current && `it was idle for ${formatDuration(timeout)}`);
    rmSync(this.paths.idleState, { force: true });
  }

  /** Leaves a record of why, for the next command to tell. */
  async #end(reason: string | undefined): Promise<void> {
    if (this.#leaving) return;
    this.#leaving = true;
    const { lost, current, activeOverrides: held } = this.host;
    const ended = lost ?? (current ? reason : held && 'the browser closed or crashed');
    try {
      await this.host.stop();
      if (ended) writeRecord(this.paths, { session: this.session, pid: process.pid, ended, activeOverrides: held });
      else rmSync(this.paths.record, { force: true });
    } finally {
      this.#cleanUp();
      process.exit(0);
    }
  }

  /** Never throws. What it cannot remove, the session's next daemon does. */
  #cleanUp(): void {
    const { paths } = this;
    const steps = [
      () => this.#server?.stop(),
      () => sweep(paths),
      ...daemonFiles(paths).map((path) => () => rmSync(path, { force: true })),
      this.unlock,
    ];
    for (const step of steps) {
      try {
        step();
      } catch (error) {
        console.error(error);
      }
    }
  }
}
