/** Runs the tests in `test-apps/`, one app at a time. `npm run test:apps -- gitea` runs one; flags go to `bun test`. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { compileClient } from '../src/features/setup/compile-client.ts';
import { ensureBrowser } from './setup.ts';

const folder = join(import.meta.dir, '../test-apps');
const known = readdirSync(folder).flatMap((file) => /^(.+)\.test\.ts$/.exec(file)?.[1] ?? []);
const given = process.argv.slice(2);
const firstFlag = given.findIndex((word) => word.startsWith('-'));
const names = given.splice(0, firstFlag < 0 ? given.length : firstFlag);
const unknown = names.find((name) => !known.includes(name));
if (unknown) {
  console.error(`No app is named ${unknown}. The apps are: ${known.join(', ')}`);
  process.exit(2);
}

const files = (names.length > 0 ? names : known).map((name) => join(folder, `${name}.test.ts`));
// The limit also holds for the hook that installs an app.
const tests = Bun.spawn([process.execPath, 'test', '--timeout=1200000', ...given, ...files], {
  env: {
    ...process.env,
    PAGEHAND_EXECUTABLE_PATH: await ensureBrowser(),
    TESTED_CLIENT: await compileClient('pagehand-compiled'),
  },
  stdio: ['ignore', 'inherit', 'inherit'],
});
process.exit(await tests.exited);
