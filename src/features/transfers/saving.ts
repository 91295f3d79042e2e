/** Puts a finished download in its folder, whole or not at all. */
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { copyFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Tab } from '../../browser/tabs/tab.ts';
import { hasCode } from '../../base/errors.ts';
import { claimPath, safeName } from './file-names.ts';
import { readBrowserFile } from './browser-files.ts';

/** Makes the file at the path that it is given. */
export type Source = (path: string) => Promise<void>;

export async function save(source: Source, folder: string, name: string): Promise<string> {
  mkdirSync(folder, { recursive: true });
  const partial = join(folder, `.${crypto.randomUUID()}.partial`);
  try {
    await source(partial);
    const path = claimPath(folder, safeName(name));
    renameSync(partial, path);
    return path;
  } finally {
    rmSync(partial, { force: true });
  }
}

export const copied =
  (from: string): Source =>
  (to) =>
    copyFile(from, to);

export const moved =
  (from: string): Source =>
  async (to) => {
    try {
      await rename(from, to);
    } catch (error) {
      if (!hasCode(error, 'EXDEV')) throw error;
      await copyFile(from, to);
      await rm(from);
    }
  };

export const fetched =
  (tab: Tab, from: string): Source =>
  (to) =>
    writeFile(to, readBrowserFile(tab, from));
