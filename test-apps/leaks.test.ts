/** `leak` on a minified build and after a hot update, and its false alarms on clean pages. */
import { expect, test } from 'bun:test';
import { compareLeaks, fixLeaks, ROUND } from './support/planted-leaks.ts';
import { cli, ROOT } from '../test/support/cli.ts';
import { viteProject } from '../test/support/dev-server.ts';

const { ok, json, run, cwd } = cli();
const app = viteProject(cwd, `${ROOT}/test/debugging/app`);

async function expectPlantedLeaks(): Promise<void> {
  const { code, data } = await json('leak', ...ROUND);
  expect(code).toBe('leak');
  expect(compareLeaks(app, data.verdict.leaks)).toEqual({ missed: [], wrong: [] });
  expect(data.verdict.growth).toEqual({ bytes: expect.closeTo(300_000, -5), nodes: 61, listeners: 2 });
}

test('a minified build has the names and the lines of the source', async () => {
  await using build = await app.build();
  await ok('open', build.origin);
  await expectPlantedLeaks();
});

test('so has code that came by a hot update', async () => {
  await using dev = await app.dev();
  await ok('open', dev.origin);
  app.edit('src/Chart.jsx', 'const seriesCache', '// Two more lines.\n\nconst seriesCache');
  await ok('wait', 'network', 'Chart.jsx?t=');
  await expectPlantedLeaks();
});

test('clean pages have no leak, 20 times of 20', async () => {
  fixLeaks(app);
  await using dev = await app.dev();
  await using build = await app.build();
  const rounds = [ROUND, ['click Like', 'click Take', 'snapshot'], ['click Chart', 'text', 'back']];
  const alarms: string[] = [];
  for (let time = 0; time < 20; time++) {
    if (time % 5 === 0) await ok('open', (time % 10 === 0 ? dev : build).origin);
    const { stdout, stderr, exitCode } = await run('leak', ...rounds[time % rounds.length]!);
    if (exitCode !== 0 || !/^no leak/m.test(stdout)) alarms.push(stdout + stderr);
  }
  expect(alarms).toEqual([]);
});
