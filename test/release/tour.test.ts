import { expect, test } from 'bun:test';
import { cli, ROOT } from '../support/cli.ts';

const { runWith } = cli();

test("npm start signs in to the shop, and one click shows its bug as the README's transcript does", async () => {
  const { stdout, exitCode } = await runWith({ bin: 'npm', cwd: ROOT }, 'start');
  expect(exitCode).toBe(0);
  const readme = await Bun.file(`${ROOT}/README.md`).text();
  const [transcript] = /\$ pagehand click [^`]+/.exec(readme);
  expect(transcript).toMatch(/422[^]*src\/editor\.ts:\d+/);
  // Changes are told in the order in which they were seen, which depends on how soon the server answers.
  const linesOf = (text) =>
    text
      .trim()
      .replace(/\b([erc])\d+\b/g, '$1')
      .split('\n')
      .toSorted();
  const reply = stdout.slice(stdout.lastIndexOf('$ pagehand click')).split('\n\n')[0];
  expect(linesOf(reply)).toEqual(linesOf(transcript));
  expect(stdout).toMatch(/\$ pagehand inspect [^$]*click {2}src\/editor\.ts:\d+ │ form\.cancel/);
});
