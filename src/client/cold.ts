/** What a client does when no daemon answers for it: start one, or run the command itself. */
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { DaemonLink, type Handlers } from '../core/daemon-link.ts';
import { PagehandError } from '../core/errors.ts';
import { privateDir, unusableFolder } from '../core/files.ts';
import type { Settings } from '../core/flags.ts';
import { homeDir, sessionPaths, type SessionPaths } from '../core/paths.ts';
import { bunCommand } from '../core/runtime.ts';
import { readSettings } from '../core/settings.ts';
import { Task } from '../core/task.ts';
import { completeUrl } from '../core/url.ts';
import { VERSION } from '../core/version.ts';
import type { Caller, Elsewhere, Reply } from '../core/wire.ts';
import { refuse } from '../daemon/render.ts';

const START_WITHIN = 20_000;
const POLL_EVERY = 4;
/** A daemon that found the lock taken is started again after this, in case the holder was only leaving. */
const RESPAWN_AFTER = 500;

/** Over the words, one a line. The longer forms are those that MCP and the library send. */
const PLAIN_OPEN =
  /^(?:open(?:\n-i|\n--interactive|\n--on-beforeunload=accept)*|tab\nnew)(?:\n--(?=\n.*$))?\n([^-\n].*)(?:\n-i)?$/;

const pipeline = (): Promise<typeof import('../daemon/respond.ts')> => import('../daemon/respond.ts');

export async function runLocally(argv: string[], caller: Caller, handlers: Handlers): Promise<Reply> {
  const { understand, respond } = await pipeline();
  const understood = understand(argv, caller);
  return 'exitCode' in understood ? understood : respond(understood, { stdin: async () => '', ...handlers, caller });
}

export async function daemonLost(argv: string[], caller: Caller): Promise<Reply> {
  const cause = 'the daemon ended before it replied, so the command may or may not have been done';
  return refuse(new PagehandError('daemon-lost', cause, 'pagehand open <url>'), argv, caller);
}

export type Started = DaemonLink | Reply | Elsewhere;

/** A link to a new daemon, or the reply for a command that needs none. A typo never starts a browser. */
export async function startDaemon(
  session: string,
  argv: string[],
  caller: Caller,
  handlers: Handlers,
): Promise<Started> {
  if (argv.join(' ') === '--version' && caller.output !== 'json' && !caller.env.PAGEHAND_JSON)
    return { exitCode: 0, stdout: `${VERSION}\n`, stderr: '' };
  const early = plainOpen(argv, caller);
  const understood = early ? { settings: early } : (await pipeline()).understand(argv, caller);
  if ('exitCode' in understood) return understood;
  const wanted = understood.settings.session ?? 'default';
  if (wanted !== session) return { elsewhere: wanted };
  if ('command' in understood && /none|daemon/.test(understood.command.scope))
    return runLocally(argv, caller, handlers);
  try {
    return await spawnAndConnect(session, caller, early);
  } catch (error) {
    return refuse(error, argv, caller);
  }
}

/** The settings of an `open <url>` that is plainly right, which need not wait for the catalog to load. */
function plainOpen(argv: string[], caller: Caller): Settings | undefined {
  try {
    const { settings, rest } = readSettings(argv, caller);
    const [, url] = PLAIN_OPEN.exec(rest.join('\n')) ?? [];
    const plain = url && !settings.help && !settings.version && settings.page === undefined;
    return plain && completeUrl(url) ? settings : undefined;
  } catch {
    return undefined;
  }
}

async function spawnAndConnect(session: string, caller: Caller, early: Settings | undefined): Promise<DaemonLink> {
  const paths = sessionPaths(privateDir(homeDir(caller)), session);
  privateDir(paths.runDir);
  using task = new Task(START_WITHIN);
  task.waitingFor = `the daemon to start; its log is ${paths.log}`;
  for (;;) {
    const daemon = spawnDaemon(paths, session, { ...caller.env, PAGEHAND_LAUNCH: early && JSON.stringify(early) });
    let retryAt = Infinity;
    while (performance.now() < retryAt) {
      await task.sleep(POLL_EVERY);
      const link = await DaemonLink.open(paths);
      if (link) return link;
      if (daemon.exitCode === 0) retryAt = Math.min(retryAt, performance.now() + RESPAWN_AFTER);
      else if (daemon.exitCode !== null || daemon.signalCode) throw whyStopped(paths);
    }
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
  const log = openSync(paths.log, 'a', 0o600);
  try {
    // It inherits no handle of ours, or a caller that reads our output would wait for the daemon too.
    const daemon = Bun.spawn({
      ...bunCommand('src/daemon/main.ts', [paths.home, session], env),
      stdio: ['ignore', log, log],
      detached: true,
    });
    daemon.unref();
    return daemon;
  } finally {
    closeSync(log);
  }
}
