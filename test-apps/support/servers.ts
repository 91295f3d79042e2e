import { afterAll } from 'bun:test';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { starter } from './processes.ts';

export { freePort } from './processes.ts';

/** A folder for an app's data, and its servers. Call it at the top of a test file: both go when the file ends. */
export function servers() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'ph-app-')));
  const stack = new AsyncDisposableStack();
  stack.defer(() => rmSync(dir, { recursive: true, force: true }));
  afterAll(() => stack.disposeAsync());
  return { dir, start: starter(dir, stack) };
}
