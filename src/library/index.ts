/** The entry that is bundled into library/index.js. */
import { fileURLToPath } from 'node:url';
import { connectTo } from './connect.ts';
import type { CommandTable } from './methods.ts';
import type { Connection, ProcessOptions } from './types.ts';

/** The generator puts it in. */
declare const COMMAND_TABLE: CommandTable;

export { PagehandError } from './connect.ts';

export function connect(options?: ProcessOptions): Promise<Connection> {
  const launcher = fileURLToPath(new URL('../bin/pagehand', import.meta.url));
  const program = process.platform === 'win32' ? [process.execPath, `${launcher}.mjs`] : [launcher];
  return connectTo(program, COMMAND_TABLE, options);
}
