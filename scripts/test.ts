/** Sets up, runs `bun test` with any arguments given, and ends with one plain line of totals. */
import { availableParallelism } from 'node:os';
import { compileClient } from '../src/features/setup/compile-client.ts';
import { ensureTestTools } from './setup.ts';

const browser = await ensureTestTools();
// The suite starts thousands of commands. The examples and the packages are run through the launcher.
const client = await compileClient('pagehand-compiled');
// Tests spend much of their time waiting, so it takes two for each core to keep the machine busy.
const parallel = `--parallel=${Math.min(4, 2 * availableParallelism())}`;
// The longest files start first. `npm test -- --update-timings` measures them again.
const timings = `--timings=${import.meta.dir}/../test/timings.json`;
const given = process.argv.slice(2);
const tests = Bun.spawn([process.execPath, 'test', parallel, timings, '--timeout=60000', ...given], {
  env: { ...process.env, PAGEHAND_EXECUTABLE_PATH: browser, TESTED_CLIENT: client },
  stdout: 'inherit',
  stderr: 'pipe',
});

let report = '';
for await (const text of tests.stderr.pipeThrough(new TextDecoderStream())) {
  process.stderr.write(text);
  report = (report + text).slice(-2000);
}
const total = (word: string): string =>
  new RegExp(`(\\d+) ${word}\\b(?![^]*\\d ${word}\\b)`).exec(Bun.stripANSI(report))?.[1] ?? '0';
const exitCode = await tests.exited;
console.log(`${total('pass')} passed, ${total('fail')} failed`);
process.exit(exitCode);
