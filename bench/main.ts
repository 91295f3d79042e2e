/** Runs the suites named as arguments, or all of them, and prints a table for each. */
import { existsSync, readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { ensureTestTools } from '../scripts/setup.ts';
import { compileClient } from '../src/features/setup/compile-client.ts';
import { Bench, ROOT, type Suite } from './harness.ts';
import { table } from './table.ts';

const known = readdirSync(`${ROOT}/bench/suites`).map((file) => file.replace(/\.ts$/, ''));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = wanted.find((name) => !known.includes(name));
if (unknown) throw new Error(`there is no suite "${unknown}"; there are: ${known.join(', ')}`);

const browser = await ensureTestTools();
if (!existsSync(`${ROOT}/bench/node_modules`))
  await Bun.$`npm ci --ignore-scripts --no-audit --no-fund`.cwd(`${ROOT}/bench`);
const client = await compileClient('pagehand-compiled');

console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, ${(await Bun.$`${browser} --version`.quiet().text()).trim()}`,
);
for (const name of wanted) {
  const { suite } = (await import(`./suites/${name}.ts`)) as { suite: Suite };
  await using bench = new Bench(browser, client);
  console.log(`\n### ${name}\n\n${table(await suite(bench))}`);
}
