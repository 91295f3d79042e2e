import { expect, test } from 'bun:test';
import { cli, ROOT } from './support/cli.ts';

const { runWith } = cli();

test("npm start signs in to the shop, and one click shows its bug as the README's transcript does", async () => {
  const { stdout, exitCode } = await runWith({ bin: 'npm', cwd: ROOT }, 'start');
  expect(exitCode).toBe(0);
  const readme = await Bun.file(`${ROOT}/README.md`).text();
  const [transcript] = /\$ pagehand click [^`]+/.exec(readme);
  expect(transcript).toMatch(/422[^]*src\/editor\.ts:\d+/);
  const withoutIds = (text) => text.replace(/\b([erc])\d+\b/g, '$1');
  expect(withoutIds(stdout)).toContain(withoutIds(transcript));
});
