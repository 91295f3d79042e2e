#!/usr/bin/env node
// The launcher for where there is no sh.
import { runBun } from './run-bun.mjs';

runBun('./src/cli/main.ts', process.argv.slice(2), { PAGEHAND_CWD: process.cwd() });
