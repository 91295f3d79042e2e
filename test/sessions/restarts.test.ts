import { expect, test } from 'bun:test';
import { mkdirSync, readdirSync } from 'node:fs';
import { connect } from '../../library/index.js';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { processesWith } from '../support/processes.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { home, cwd, env } = cli();

test('open works straight after close 50 times, with nothing kept and nothing left behind', async () => {
  const temporary = `${cwd}/t`;
  mkdirSync(temporary);
  const page = site.page(
    '<script>document.title = `Visit ${(localStorage.n = Number(localStorage.n ?? 0) + 1)}`</script>',
  );
  const pagehand = await connect({ cwd, env: { ...env, TMPDIR: temporary } });
  for (let cycle = 0; cycle < 50; cycle++) {
    expect((await pagehand.command(['open', page])).data).toMatchObject({ title: 'Visit 1' });
    expect((await pagehand.command(['close'])).data).toEqual({ closed: ['default'] });
    expect([...readdirSync(`${home}/run`), ...readdirSync(temporary)]).toEqual([]);
  }
  await pagehand.disconnect();
  await eventually(() => processesWith(home).length === 0);
}, 240_000);
