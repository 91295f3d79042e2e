import { existsSync, readdirSync, rmSync } from 'node:fs';
import { askDaemon } from '../../ipc/daemon-link.ts';
import { ignore, messageOf, PagehandError, toPagehandError } from '../../base/errors.ts';
import { daemonFiles, IDLE_STATE_SUFFIX, sessionPaths, type SessionPaths } from '../../ipc/paths.ts';
import { endProcesses } from '../../ipc/processes.ts';
import { FLAGS_SUFFIX, flagsFile, listRecords, otherSessionsNote } from '../../ipc/session-record.ts';
import { Task } from '../../base/task.ts';
import type { Caller } from '../../ipc/wire.ts';
import { Downloads } from '../transfers/downloads.ts';
import type { SessionHost } from '../../session/host.ts';
import { sweep } from '../../launch/local/sweep.ts';
import { command, group, type Middleware } from '../../command/define.ts';

const END_TIMEOUT_MS = 10_000;
/** Longer than a profile may take to save, or a provider to stop a browser. */
const RELEASE_TIMEOUT_MS = 40_000;

interface Closing {
  session: string;
  wasRunning: boolean;
  /** What became of its downloads. */
  notes?: string[];
  /** Why a cloud browser may be running still. */
  problem?: { error: string; next?: string };
}

function forget(paths: SessionPaths): void {
  for (const path of [paths.record, flagsFile(paths), paths.idleState]) rmSync(path, { force: true });
}

/** Ends a daemon that does not answer, and removes what that or a killed one left. Returns whether it was alive. */
async function clearAway(paths: SessionPaths): Promise<boolean> {
  if (!existsSync(paths.record)) return false;
  // The command's own time may have gone on waiting for an answer.
  using task = new Task(END_TIMEOUT_MS);
  const wasAlive = await endProcesses(paths, task);
  sweep(paths);
  for (const path of [...daemonFiles(paths), paths.lock]) rmSync(path, { force: true });
  return wasAlive;
}

async function closeOther(home: string, session: string, caller: Caller): Promise<Closing> {
  const paths = sessionPaths(home, session);
  const reply = await askDaemon(paths, ['close', '--all=false', '--json', `--session=${session}`], caller);
  const wasRunning = reply !== undefined || (await clearAway(paths));
  forget(paths);
  const { notes, ...problem } = JSON.parse(reply?.stdout || '{}') as Closing['problem'] & Pick<Closing, 'notes'>;
  return { session, wasRunning, notes, problem: reply?.exitCode ? problem : undefined };
}

/** Why the session's browser may be there still. A caller that gives up must not cut the saving of a profile short. */
async function release(host: SessionHost): Promise<PagehandError | undefined> {
  using task = new Task(RELEASE_TIMEOUT_MS);
  task.waitingFor = 'the browser to end';
  return await task.race(host.stop()).catch(toPagehandError);
}

/** A fresh browser ends the downloads of the last, and gets none of an idle session's cookies. */
export const prepareRestart: Middleware = async ({ command: { restarts } }, { host, paths, task, note }, next) => {
  if (!restarts) return next();
  (await host?.current?.peek(Downloads)?.finish(task))?.forEach(note);
  rmSync(paths.idleState, { force: true });
  return next();
};

export const lifecycle = group({
  title: 'Navigate',
  commands: {
    close: command({
      summary: 'End the session, or with --all every session.',
      details:
        'Returns once the browser and the daemon are gone. A browser that Pagehand did not start is only let go of.',
      scope: 'daemon',
      effect: 'act',
      endsSession: true,
      worksWithoutDaemon: true,
      config: 'lenient',
      mcpRefusal: ({ all }) => (all ? 'close --all would end sessions that belong to others' : undefined),
      async run(_, { host, paths, sessionName: own, settings, caller, task, note }) {
        const others = settings.all ? listRecords(paths.home).filter(({ session }) => session !== own) : [];
        const closings = await Promise.all(
          others.map(({ session }) =>
            closeOther(paths.home, session, caller).catch((error: unknown): Closing => ({
              session,
              wasRunning: true,
              problem: { error: messageOf(error) },
            })),
          ),
        );
        for (const { session, notes = [] } of closings) for (const text of notes) note(`session ${session}: ${text}`);
        (await host?.current?.peek(Downloads)?.finish(task).catch(ignore))?.forEach(note);
        const unreleased = host && (await release(host));
        // Before anything that can throw, so that the daemon always leaves.
        host?.leaving.emit();
        const killed = !host && (await clearAway(paths));
        if (killed) note('the daemon did not answer, so it was killed');
        forget(paths);
        // A session that was lost has only its flags and its state left.
        if (settings.all && existsSync(paths.runDir))
          for (const file of readdirSync(paths.runDir))
            if ([FLAGS_SUFFIX, IDLE_STATE_SUFFIX].some((suffix) => file.endsWith(suffix)))
              rmSync(`${paths.runDir}/${file}`, { force: true });

        if (!host && !killed) otherSessionsNote(paths).forEach(note);
        const problem = unreleased && { error: unreleased.message, next: unreleased.next };
        closings.unshift({ session: own, wasRunning: host !== undefined || killed, problem });
        const problems = closings.flatMap((each) => each.problem ?? []);
        if (problems[0])
          throw new PagehandError('not-released', problems.map(({ error }) => error).join('; '), problems[0].next);
        return { closed: closings.filter(({ wasRunning }) => wasRunning).map(({ session }) => session) };
      },
      text: ({ closed }) =>
        closed.length === 0 ? 'no session was running' : closed.length === 1 ? 'closed' : `closed ${closed.join(', ')}`,
    }),
    restart: command({
      summary: 'Start a fresh browser, with any new launch flags.',
      details:
        'Launch flags that are not given again stay as they were. --isolated goes back to a throwaway local browser.',
      scope: 'session',
      effect: 'act',
      restarts: true,
      autoStart: true,
      run: (_, { browser }) => ({
        browser: browser.version.product,
        tab: browser.tab().id,
        attached: browser.endpoint.attached ?? false,
      }),
      text: ({ browser, tab, attached }) =>
        attached ? `attached to ${browser} afresh, in ${tab}` : `started ${browser} with the empty tab ${tab}`,
    }),
  },
});
