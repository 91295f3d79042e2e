/** What a client does when no daemon answers for it: start one, or run the command itself. */
import type { Invocation } from '../command/define.ts';
import { projectSession } from '../config/project.ts';
import { ownStreams } from '../ipc/caller-streams.ts';
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { askDaemon, DaemonLink, type Handlers, SHORT_SILENCE_MS } from '../ipc/daemon-link.ts';
import { PagehandError, versionMismatch } from '../base/errors.ts';
import { privateDir, unusableFolder } from '../store/files.ts';
import type { Settings } from '../config/flags.ts';
import { homeDir, sessionPaths, type SessionPaths } from '../ipc/paths.ts';
import { DAEMON_ENTRY, liveRecord } from '../ipc/processes.ts';
import { bunCommand } from '../ipc/runtime.ts';
import { forbidsSockets, socketForbidden } from '../ipc/sandbox.ts';
import { sessionName } from '../ipc/session-name.ts';
import { Task } from '../base/task.ts';
import type { Caller, Elsewhere, Reply } from '../ipc/wire.ts';
import { errorReply } from '../pipeline/render.ts';

const START_TIMEOUT_MS = 20_000;
/** For a daemon that is starting, or whose socket file was removed, to listen. */
const LISTEN_TIMEOUT_MS = 3000;
const POLL_INTERVAL_MS = 4;
/** A daemon that found the lock taken is started again after this, in case the holder was only leaving. */
const RESPAWN_AFTER_MS = 500;

const SILENCE_TIMEOUT_MS = 30_000;
/** A daemon that is alive gets to say why the command timed out. */
const TIMEOUT_MARGIN_MS = 1000;

const pipeline = (): Promise<typeof import('../pipeline/respond.ts')> => import('../pipeline/respond.ts');

export async function runLocally(argv: string[], caller: Caller, handlers: Handlers): Promise<Reply> {
  const { tryParse, respond, frontendOf } = await pipeline();
  const understood = tryParse(argv, caller);
  if ('exitCode' in understood) return understood;
  if (understood.command.frontend && handlers.enter) return handlers.enter(frontendOf(understood));
  return respond(understood, { streams: ownStreams(''), ...handlers, caller });
}

/** How long a client bears with a daemon that says nothing at all. */
export async function silenceTimeout(argv: string[], caller: Caller): Promise<number> {
  const invocation = (await pipeline()).tryParse(argv, caller);
  if ('exitCode' in invocation) return 0;
  const timeout = (invocation.settings.timeout ?? SILENCE_TIMEOUT_MS) + TIMEOUT_MARGIN_MS;
  return needsNoDaemon(invocation) ? Math.min(timeout, SHORT_SILENCE_MS) : timeout;
}

function needsNoDaemon({ command }: Invocation): boolean {
  return (
    command.worksWithoutDaemon || (command.scope === 'none' && (command.effect === 'read' || command.inClient === true))
  );
}

/** For a request that the daemon did not answer, whether it has gone or is stuck. */
export async function daemonLost(argv: string[], caller: Caller, handlers: Handlers = {}): Promise<Reply> {
  const understood = (await pipeline()).tryParse(argv, caller);
  if ('exitCode' in understood) return understood;
  const { session } = understood;
  const paths = sessionPaths(homeDir(caller), session);

  // Where a config file names the session, it may have been another one's daemon that did not answer.
  const asksAgain = understood.command.worksWithoutDaemon && session !== sessionName(argv, caller);
  const reply = asksAgain ? await askDaemon(paths, argv, caller) : undefined;
  if (reply) return reply;
  const asked = liveRecord(paths) ?? liveRecord(sessionPaths(paths.home, sessionName(argv, caller)));
  if (needsNoDaemon(understood)) return runLocally(argv, caller, handlers);
  const unknown = 'so the command may or may not have been done';
  const error = asked
    ? new PagehandError(
        'timeout',
        `the daemon (pid ${asked.pid}) does not answer, ${unknown}`,
        `try again, or end it with: pagehand close${asked.session === projectSession(caller) ? '' : ` --session ${asked.session}`}`,
      )
    : new PagehandError('daemon-lost', `the daemon ended before it replied, ${unknown}`, 'pagehand open <url>');
  return errorReply(error, argv, caller);
}

/** A daemon of another version refuses to work the browser. What signs that in can still be saved before `close`. */
export async function afterUpgrade(refusal: Reply, link: DaemonLink, argv: string[], caller: Caller): Promise<Reply> {
  const { tryParse, respond } = await pipeline();
  const invocation = tryParse(argv, caller);
  if ('exitCode' in invocation || !/session|tab/.test(invocation.command.scope)) return refusal;
  if (invocation.name !== 'state save') return errorReply(versionMismatch(), argv, caller);
  const { rescuingState } = await import('./rescue-state.ts');
  return respond(rescuingState(invocation, link), { streams: ownStreams(''), caller });
}

export type Started = DaemonLink | Reply | Elsewhere;

/** A link to a new daemon, or the reply for a command that needs none. A typo never starts a browser. */
export async function startDaemon(
  session: string,
  argv: string[],
  caller: Caller,
  handlers: Handlers,
): Promise<Started> {
  const invocation = (await pipeline()).tryParse(argv, caller);
  if ('exitCode' in invocation) return invocation;
  if (invocation.session !== session) return { elsewhere: invocation.session };
  const { scope, autoStart } = invocation.command;
  // To open a page, the daemon starts the browser while it loads its own code.
  const early = autoStart && invocation.input.url ? invocation.settings : undefined;
  if (scope === 'none') return runLocally(argv, caller, handlers);
  const paths = sessionPaths(homeDir(caller), session);
  try {
    const link = await DaemonLink.open(paths);
    if (link) return link;
    if (scope === 'daemon') return (await linkToLive(paths)) ?? (await runLocally(argv, caller, handlers));
    return await spawnAndConnect(session, caller, early);
  } catch (error) {
    return errorReply(forbidsSockets() ? socketForbidden(paths.socket) : error, argv, caller);
  }
}

/** Tries the socket for as long as `mayListen` holds. */
async function linkWhile(paths: SessionPaths, mayListen: () => boolean): Promise<DaemonLink | undefined> {
  while (mayListen()) {
    const link = await DaemonLink.open(paths);
    if (link) return link;
    await Bun.sleep(POLL_INTERVAL_MS);
  }
  return undefined;
}

function linkToLive(paths: SessionPaths): Promise<DaemonLink | undefined> {
  const deadline = performance.now() + LISTEN_TIMEOUT_MS;
  return linkWhile(paths, () => liveRecord(paths) !== undefined && performance.now() < deadline);
}

async function spawnAndConnect(session: string, caller: Caller, early: Settings | undefined): Promise<DaemonLink> {
  const paths = sessionPaths(privateDir(homeDir(caller)), session);
  privateDir(paths.runDir);
  using task = new Task(START_TIMEOUT_MS);
  task.waitingFor = `the daemon to start; its log is ${paths.log}`;
  for (;;) {
    const daemon = spawnDaemon(paths, session, { ...caller.env, PAGEHAND_LAUNCH: early && JSON.stringify(early) });
    let retryAt = Infinity;
    const link = await linkWhile(paths, () => {
      task.signal.throwIfAborted();
      if (daemon.exitCode === 0) retryAt = Math.min(retryAt, performance.now() + RESPAWN_AFTER_MS);
      else if (daemon.exitCode !== null || daemon.signalCode) throw whyStopped(paths);
      return performance.now() < retryAt;
    });
    if (link) return link;
  }
}

function whyStopped({ log, runDir }: SessionPaths): PagehandError {
  const said = readFileSync(log, { encoding: 'utf8', flag: 'a+' }).trim().split('\n').slice(-12).join('\n');
  try {
    // On a full disk the daemon could not even say why.
    writeFileSync(log, said || '\n');
    return new PagehandError('daemon-failed', `the daemon stopped while starting:\n${said}`, 'pagehand doctor');
  } catch (error) {
    return unusableFolder(runDir, error);
  } finally {
    rmSync(log, { force: true });
  }
}

function spawnDaemon(paths: SessionPaths, session: string, env: Caller['env']): Bun.Subprocess {
  let log: number;
  try {
    log = openSync(paths.log, 'a', 0o600);
  } catch (error) {
    throw unusableFolder(paths.runDir, error);
  }
  try {
    // It inherits no handle of ours, or a caller that reads our output would wait for the daemon too.
    const daemon = Bun.spawn({
      ...bunCommand(DAEMON_ENTRY, [paths.home, session], env),
      stdio: ['ignore', log, log],
      detached: true,
    });
    daemon.unref();
    return daemon;
  } finally {
    closeSync(log);
  }
}
