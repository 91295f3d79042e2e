import { expect, test } from 'bun:test';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, home } = cli();
const NOTE = 'the page showed a password or a token';
const page = site.page(
  `<input type=password aria-label=Password><button onclick="document.querySelector('input').type = 'text'">Show</button>`,
);

test('each kind of picture says when the page showed a known secret, and only then', async () => {
  const notes = async (): Promise<boolean[]> => {
    const said: boolean[] = [];
    for (const lines of [['screenshot'], ['pdf'], ['video start', 'video stop'], ['trace start', 'trace stop']])
      said.push(
        Object.values(await run('batch', ...lines))
          .join()
          .includes(NOTE),
      );
    await ok('record', 'flow.json');
    const replay = await runWith(
      { env: { FLOW_PASSWORD: 'sesame4711' } },
      'replay',
      'flow.json',
      '--html',
      'report.html',
    );
    return [...said, replay.stderr.includes('the report lacks 1 picture in which the page showed a secret')];
  };
  await ok('batch', `open ${page}`, 'fill input sesame4711');
  expect(await notes()).toEqual(Array(5).fill(false));
  await ok('click', 'button');
  expect(await notes()).toEqual(Array(5).fill(true));
});

test('the folder of captures says when it has grown large', async () => {
  const { stdout } = await run('screenshot');
  const folder = /saved (.*)\/screenshot/.exec(stdout)![1]!;
  expect(folder).toBe(join(home, 'captures'));
  for (let count = readdirSync(folder).length; count < 499; count++) writeFileSync(join(folder, `${count}.png`), '');
  expect((await run('screenshot')).stderr).toContain('has 500 files');
  expect((await run('screenshot')).stderr).not.toContain('files');
});
