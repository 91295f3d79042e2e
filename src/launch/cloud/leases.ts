/** The cloud browsers that no session will stop: those of `cloud start`, and any whose release failed. */
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { messageOf, PagehandError } from '../../base/errors.ts';
import { privateDir, writeWhole } from '../../store/files.ts';
import type { Lease } from './cloud.ts';

const VERSION = 1;

const folderOf = (home: string): string => `${home}/cloud`;
const fileOf = (home: string, id: string): string => `${folderOf(home)}/${Bun.hash(id).toString(36)}.json`;

export function keepLease(home: string, lease: Lease): void {
  privateDir(folderOf(privateDir(home)));
  writeWhole(fileOf(home, lease.id), JSON.stringify({ version: VERSION, lease }), 0o600);
}

export function dropLease(home: string, id: string): void {
  rmSync(fileOf(home, id), { force: true });
}

export function keptLease(home: string, id: string): Lease | undefined {
  return existsSync(fileOf(home, id)) ? read(fileOf(home, id)) : undefined;
}

export function keptLeases(home: string): Lease[] {
  const files = existsSync(folderOf(home)) ? readdirSync(folderOf(home)) : [];
  return files.filter((file) => file.endsWith('.json')).map((file) => read(`${folderOf(home)}/${file}`));
}

function read(path: string): Lease {
  try {
    const { version, lease } = JSON.parse(readFileSync(path, 'utf8')) as { version: number; lease: Lease };
    if (version !== VERSION) throw new Error(`it has version ${version}, and this Pagehand reads ${VERSION}`);
    return lease;
  } catch (error) {
    throw new PagehandError('read-failed', `cannot read ${path}: ${messageOf(error)}`, 'remove that file');
  }
}
