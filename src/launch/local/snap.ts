/** A snap, such as Ubuntu's Chromium, has a /tmp of its own and may not touch the hidden folders of a home. */
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { Environment } from '../../ipc/wire.ts';

const MAX_SCRIPT_BYTES = 16_384;

/** The snap that this program starts, as a link to `snap` or as a script that runs such a link. */
export function snapName(executable: string): string | undefined {
  if (process.platform !== 'linux') return undefined;
  if (basename(realpathSync(executable)) === 'snap') return basename(executable);
  if (statSync(executable).size > MAX_SCRIPT_BYTES) return undefined;
  return /^\s*exec \S*\/snap\/bin\/([\w-]+)/m.exec(readFileSync(executable, 'utf8'))?.[1];
}

/** Where a snap can keep what other browsers keep in our home. */
export function snapHome(executable: string, env: Environment): string | undefined {
  const name = snapName(executable);
  return name && `${env.HOME ?? homedir()}/snap/${name}/common/pagehand`;
}
