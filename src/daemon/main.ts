/** The daemon's entry. It starts the browser first, and loads the rest of the code while that comes up. */
import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { ignore } from '../core/errors.ts';
import { privateDir } from '../core/files.ts';
import type { Settings } from '../core/flags.ts';
import { sessionPaths, WINDOWS } from '../core/paths.ts';
import { flagsFile, readRecord, writeRecord } from '../core/session-record.ts';
import { Task } from '../core/task.ts';
import { launchEarly } from '../launch/launch.ts';
import { sweep } from '../launch/sweep.ts';
import { takeLock } from './lock.ts';

const [home = '', session = ''] = process.argv.slice(2);
const paths = sessionPaths(home, session);
const { PAGEHAND_LAUNCH: wanted, ...env } = process.env;

const unlock = takeLock(paths.lock);
if (!unlock) process.exit(0);

const previous = readRecord(paths.record);
if (previous) sweep(paths);
try {
  // Before the browser starts, so that a full disk leaves nothing to clear away.
  writeRecord(paths, { session, pid: process.pid });
} catch (error) {
  unlock();
  throw error;
}
const settings = wanted ? (JSON.parse(wanted) as Settings) : undefined;
// A session that was lost may have flags to inherit, which the host sees to.
const endpoint =
  settings && !existsSync(flagsFile(paths)) ? launchEarly({ settings, env, paths, task: new Task(30_000) }) : undefined;
endpoint?.catch(ignore);

if (!WINDOWS) {
  privateDir(dirname(paths.socket));
  rmSync(paths.socket, { force: true });
}
const { Daemon } = await import('./daemon.ts');
const daemon = new Daemon(session, paths, unlock);
daemon.host.lost = previous && (previous.ended ?? 'its daemon was killed');
daemon.host.inForce = previous?.inForce;
daemon.host.early = settings && endpoint && { settings, endpoint };
daemon.listen();
