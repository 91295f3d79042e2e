import { beforeAll, expect, test } from 'bun:test';
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const PASSWORD = 'open<sesame>4711';
const { ok, fails, seen, cwd } = cli({ env: { FLOW_PASSWORD: PASSWORD } });
const HOSTILE = '</li><img src=x><h1>Forged</h1>';
site.route('/save', () => Response.json({ error: 'Locked', tried: PASSWORD }, { status: 500 }));
const url = site.page(`<input type=password required aria-label=Password><p id=out></p>
  <button onclick="out.innerText = '${HOSTILE}'; fetch('/save?token=q1w2e3r4t5y6', { method: 'POST' })">Save</button>
  <button onclick="out.innerText = 'It is ' + document.querySelector('input').value">Show</button>`);
const texts = (selector: string) => seen(`[...document.querySelectorAll('${selector}')].map((each) => each.innerText)`);
let source: string;

beforeAll(async () => {
  const open = { command: 'open', args: [url] };
  const steps = [
    open,
    { command: 'fill', args: ['input', { env: 'FLOW_PASSWORD' }] },
    { command: 'click', args: ['Save'], expect: {} },
    { command: 'click', args: ['Show'] },
    { command: 'click', args: ['Absent'], flags: { wait: '0ms' } },
    { command: 'reload' },
  ];
  await Bun.write(join(cwd, 'good.json'), JSON.stringify({ version: 2, steps: [open] }));
  await Bun.write(join(cwd, 'bad.json'), JSON.stringify({ version: 2, baseUrl: site.origin, steps }));
  await fails('step-failed', 'replay', 'good.json', 'bad.json', '--html', 'report.html');
  source = await Bun.file(join(cwd, 'report.html')).text();
  await ok('open', `file://${cwd}/report.html`);
}, 60_000);

test('the failed flow comes first, and in it the failed step, then the one that differs', async () => {
  expect(await texts('h2')).toEqual(['bad', 'good']);
  expect((await texts('#flow-1 .head b')).join()).toBe('Step 5 failed,Step 3 differs,✓ 1,✓ 2,✗ 3,✓ 4,✗ 5,– 6');
});

test("a step has its own requests and changes, and the page's text stays text", async () => {
  const [step] = await texts('#flow-1-step-3');
  expect(step).toMatch(/500\s+POST \/save\?token=\[hidden\][^]*got \{"error":"Locked","tried":"\[hidden\]"\}/);
  expect(step).toContain(HOSTILE);
  expect(source).not.toContain('ref=e');
  expect(await texts('h1')).toEqual(['1 of 2 flows failed']);
  expect(await texts('#flow-1-step-5 .request')).toEqual([]);
});

test('it holds no secret, as text or in a picture', async () => {
  expect(source).not.toMatch(/sesame|q1w2e3/);
  expect(source).toContain('It is [hidden]');
  expect(await seen('[...document.images].map(({ alt }) => alt.at(-1)).join()')).toBe('3,1,2,1');
});

test('a click enlarges a picture, and Escape or another click closes it', async () => {
  const isLarge = () => seen('document.images[1].clientWidth > innerWidth * 0.9');
  for (const close of [
    ['press', 'Escape'],
    ['click', '#flow-1-step-1-shot'],
  ]) {
    await ok('click', '#flow-1-step-1-shot');
    expect(await isLarge()).toBe(true);
    await ok(...close);
    expect(await isLarge()).toBe(false);
  }
});
