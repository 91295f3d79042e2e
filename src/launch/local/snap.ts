/** A snap, such as Ubuntu's Chromium, has a /tmp of its own and may not touch the hidden folders of a home. */
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { Environment } from '../../ipc/wire.ts';

const MAX_SCRIPT_BYTES = 16_384;

/** The link to `snap` that this program is, or that it runs as a script. */
function snapLinkOf(executable: string): string | undefined {
  if (process.platform !== 'linux') return undefined;
  if (basename(realpathSync(executable)) === 'snap') return executable;
  if (statSync(executable).size > MAX_SCRIPT_BYTES) return undefined;
  return /^\s*exec (\S*\/snap\/bin\/[\w-]+)/m.exec(readFileSync(executable, 'utf8'))?.[1];
}

export function isSnap(executable: string): boolean {
  return snapLinkOf(executable) !== undefined;
}

/** Ubuntu's `chromium-browser` is there also where its snap is not, as in a container. */
export function lacksItsSnap(executable: string): boolean {
  return !existsSync(snapLinkOf(executable) ?? executable);
}

/** Where a snap can keep what other browsers keep in our home. */
export function snapHome(executable: string, env: Environment): string | undefined {
  const link = snapLinkOf(executable);
  return link && `${env.HOME ?? homedir()}/snap/${basename(link)}/common/pagehand`;
}
