/** Sets up, and runs the tests of test-windows/ with any arguments given. */
import { optionalDependencies } from '../package.json';
import { ensureBrowser } from './setup.ts';
import { ensureWine } from './wine.ts';

const BUN = '@oven/bun-windows-x64';

const browser = await ensureBrowser();
// The tests' registry serves npm's cache, which `npm ci` filled with all the rest.
await Promise.all([ensureWine(), Bun.$`npm cache add ${BUN}@${optionalDependencies[BUN]}`.quiet()]);
const given = process.argv.slice(2);
const tests = Bun.spawn([process.execPath, 'test', '--timeout=180000', './test-windows/windows.test.ts', ...given], {
  env: { ...process.env, PAGEHAND_EXECUTABLE_PATH: browser },
  stdio: ['ignore', 'inherit', 'inherit'],
});
process.exit(await tests.exited);
