#!/usr/bin/env node
// What npm links as `pagehand`. Its shims for Windows can start only a program that is there, such as Node.
import { accessSync, constants, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { root, runBun } from './run-bun.mjs';

/**
 * Points npm's link at the shell launcher, which starts several times faster than Node. No file of the package
 * changes, so shims that run this file go on working, and npm still knows the link for its own.
 */
function relink(link) {
  try {
    const target = readlinkSync(link);
    if (basename(link) !== 'pagehand' || basename(target) !== 'pagehand.mjs') return;
    accessSync(`${root}/bin/pagehand`, constants.X_OK);
    symlinkSync(target.slice(0, -'.mjs'.length), `${link}.${process.pid}`);
    renameSync(`${link}.${process.pid}`, link);
  } catch {
    // There is no link, or it is not ours to change. Node then starts every command.
  }
}

if (process.platform !== 'win32') relink(process.argv[1]);
runBun('./src/cli/main.ts', process.argv.slice(2), { PAGEHAND_CWD: process.cwd() });
