import { Database } from 'bun:sqlite';
import { closeSync, openSync, rmSync, statSync } from 'node:fs';

/**
 * A lock that the system releases when its holder dies, however that happens. SQLite takes it, the same way on
 * every platform. Returns the way to give it up, or nothing when another process holds it.
 */
export function takeLock(path: string): (() => void) | undefined {
  closeSync(openSync(path, 'a', 0o600));
  const inode = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;
  const opened = inode();
  let database: Database;
  try {
    database = new Database(path);
    database.run('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
  } catch {
    return undefined;
  }
  // The last holder may have removed the file that we locked.
  if (opened === undefined || inode() !== opened) return undefined;
  return () => {
    if (process.platform === 'win32') database.close();
    rmSync(path, { force: true });
  };
}
