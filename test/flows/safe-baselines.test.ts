import { expect, test } from 'bun:test';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, ROOT } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, fails, cwd } = cli();
const read = (name: string): string => readFileSync(join(cwd, name), 'utf8');
const write = (name: string, flow: object): string => (
  writeFileSync(join(cwd, name), JSON.stringify('title' in flow ? flow : { version: 1, ...flow })),
  name
);

let status = 200;
site.route('/save', () => Response.json({}, { status }));
const page = site.page(
  `<button onclick="fetch('/save', { method: 'POST' }).then(({ ok }) => ok || console.error('Not saved'))">Save</button>`,
);

test('--update names new failures, and takes them only with a flag', async () => {
  await ok('batch', `open ${page}`, 'click button');
  expect(await ok('record', 'save.json')).not.toContain('failures');
  const before = read('save.json');
  status = 500;
  const refusal = await fails('different', 'replay', 'save.json', '--update');
  expect(refusal).toMatch(/FAIL save[^]*not updated[^]*POST \/save 500\n +Not saved[^]*--update --accept-failures/);
  expect(read('save.json')).toBe(before);
  expect(await ok('replay', 'save.json', '--update', '--accept-failures')).toMatch(/now expects[^]*POST \/save 500/);
  expect(await ok('replay', 'save.json', '--update')).toBe('ok save: 2 steps, no differences');
});

test('nor does a flow that expected nothing take them, and record names them', async () => {
  const steps = [
    { command: 'open', args: [page] },
    { command: 'click', args: ['button'] },
  ];
  await fails('different', 'replay', write('new.json', { steps }), '--update', '--junit', 'junit.xml');
  expect(read('new.json')).not.toContain('expect');
  expect(read('junit.xml')).toContain('message="POST http://localhost/save 500"');
  await ok('click', 'button');
  expect(await ok('record', 'broken.json')).toContain('it expects these failures: POST /save 500; Not saved');
  status = 200;
});

test('record says when a flow needs the state that it started from', async () => {
  await ok('batch', 'restart', `open ${page}`, 'click button');
  expect((await run('record', 'part.json', '--last', '1')).stderr).toBe('');
  await ok('batch', 'cookies set theme dark', 'click button');
  expect((await run('record', 'part.json', '--last', '1')).stderr).toContain('replay with --state');
  expect((await run('record', 'whole.json')).stderr).toBe('');
});

test('record warns of a write that a replay would not require', async () => {
  await ok('restart');
  await ok(
    'open',
    site.page(`<button onclick="setTimeout(() => fetch('/save?late', { method: 'POST' }), 2500)">Save</button>`),
  );
  await ok('click', 'button');
  await eventually(() => site.hits.some(({ path }) => path === '/save?late'));
  expect(await ok('record', 'late.json')).toMatch(/step 2 is in doubt: POST \/save\?late came after .*wait network/);
});

test("a replay names the variables and files that are not the flow's own", async () => {
  const form = site.page('<input id=a><input id=b><input type=file>');
  const steps = [
    { command: 'open', args: [form] },
    { command: 'fill', args: ['#a', { env: 'FLOW_NAME' }, '#b', { env: 'DEPLOY_KEY' }] },
    { command: 'upload', args: ['[type=file]', { file: join(ROOT, 'package.json') }] },
  ];
  const { stderr } = await runWith(
    { env: { FLOW_NAME: 'Ada', DEPLOY_KEY: 'x' } },
    'replay',
    write('theirs.json', { steps }),
  );
  expect(stderr).toContain(`theirs takes $DEPLOY_KEY, ${join(ROOT, 'package.json')} from this machine`);
});

test("a Recorder's click on a canvas goes to its recorded point", async () => {
  const url = site.page(
    `<p style="height:2000px"></p><canvas onclick="fetch('/save?at=' + event.offsetX + ',' + event.offsetY)"></canvas>`,
  );
  const recording = (offsetX: number) =>
    write('recorded.json', {
      title: 'Paint',
      steps: [
        { type: 'navigate', url },
        { type: 'click', selectors: [['canvas']], offsetX, offsetY: 20 },
      ],
    });
  await ok('replay', recording(30));
  expect(site.hits.at(-1)?.path).toBe('/save?at=30,20');
  expect(await fails('step-failed', 'replay', recording(400))).toContain('lies outside');
});

test("a Recorder's long press is held", async () => {
  const url = site.page(
    `<button onpointerdown="this.timer = setTimeout(() => (this.held = true), 1500)"
      onpointerup="clearTimeout(this.timer); fetch('/save?held=' + this.held)">Hold</button>`,
  );
  const press = { type: 'click', selectors: [['button']], offsetX: 5, offsetY: 5, duration: 2000 };
  await ok('replay', write('press.json', { title: 'Press', steps: [{ type: 'navigate', url }, press] }));
  expect(site.hits.at(-1)?.path).toBe('/save?held=true');
});
