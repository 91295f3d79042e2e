/** The daemon's entry. It starts the browser first, and loads the rest of the code while that comes up. */
import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { ignore } from '../base/errors.ts';
import { privateDir } from '../store/files.ts';
import type { Settings } from '../config/flags.ts';
import { sessionPaths, WINDOWS } from '../ipc/paths.ts';
import { flagsFile, readRecord, writeRecord } from '../ipc/session-record.ts';
import { Task } from '../base/task.ts';
import { launchEarly } from '../launch/launch.ts';
import { sweep } from '../launch/local/sweep.ts';
import { takeLock } from './lock.ts';

const [home = '', session = ''] = process.argv.slice(2);
const paths = sessionPaths(home, session);
const { PAGEHAND_LAUNCH: wanted, ...env } = process.env;

const unlock = takeLock(paths.lock);
if (!unlock) process.exit(0);

const previous = readRecord(paths.record);
try {
  if (existsSync(paths.scratch)) sweep(paths);
} catch (error) {
  // Only a profile that is left would do harm, and the launch refuses that.
  console.error(error);
}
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
daemon.host.activeOverrides = previous?.activeOverrides;
daemon.host.early = settings && endpoint && { settings, endpoint };
daemon.listen();
