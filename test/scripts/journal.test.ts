import { expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, cwd } = cli();

let trackerStatus = 200;
site.route('/track', () => Response.json({}, { status: trackerStatus }));
site.route('/save', () => Response.json({}));
const url = site.page(`<label>Password <input type=password></label><label>Note <input></label>
  <button onclick="fetch('/save', { method: 'POST' }); fetch('/track', { method: 'POST' })">Save</button>`);
const flowIn = (file: string) => JSON.parse(readFileSync(join(cwd, file), 'utf8'));

test("the journal numbers the steps, a script's too, without reads, failures or secrets", async () => {
  expect(await ok('journal')).toBe('no steps yet');
  await ok('open', url);
  await run('fill', '#none', 'Zq8-failed-11', '--wait', '0');
  await ok('fill', 'label=Password', 'Zq8-hunter-77');
  await ok(
    'script',
    `await page.getByLabel('Note').fill('hi'); await page.locator('label').allInnerTexts(); await page.click('button')`,
  );
  expect((await ok('journal')).split('\n')).toEqual([
    `1. open ${url}`,
    '2. fill textbox "Password" $FLOW_PASSWORD',
    '3. fill textbox "Note" hi',
    '4. click button "Save"',
  ]);
  expect((await json('journal', '--last', '1')).data).toEqual([{ number: 4, step: 'click button "Save"', tab: 't1' }]);
});

test('--from starts at that step, on its page', async () => {
  await ok('record', 'from.json', '--from', '3');
  expect(flowIn('from.json').steps.map(({ command }: any) => command)).toEqual(['open', 'fill', 'click']);
  expect(await fails('no-steps', 'record', 'none.json', '--from', '5')).toContain('it has steps 1 to 4');
  await fails('usage', 'record', 'none.json', '--from', '1', '--last', '1');
});

test('--ignore leaves requests out of replay and diff, on another origin too', async () => {
  const { stderr } = await run(
    'record',
    'quiet.json',
    '--from',
    '3',
    '--ignore',
    `${site.origin}/track`,
    '--ignore',
    '/typo',
  );
  expect(stderr).toBe('note: --ignore /typo matches no request or error so far\n');
  expect(flowIn('quiet.json').steps[2].expect.requests).toMatchObject([{ request: 'POST /save' }]);
  trackerStatus = 500;
  expect(await fails('different', 'replay', 'from.json')).toContain('POST /track: status 500');
  await ok('replay', 'quiet.json', '--base-url', site.otherOrigin, '--update');
  expect(JSON.stringify(flowIn('quiet.json').steps)).not.toContain('/track');
  expect(flowIn('quiet.json').ignore).toHaveLength(2);
  await ok('batch', `open ${url}`, 'fill label=Note hi', 'click button');
  expect(await ok('diff', 'quiet.json')).toBe('no differences from quiet');
});

test("a script's waits and evaluations replay and export", async () => {
  const from = (await json('journal')).data.length + 1;
  await ok(
    'script',
    `await page.locator('button').waitFor(); await page.$$eval('input', (all) => all.forEach((each) => (each.value = 'x')));
    await page.waitForFunction(() => [...document.querySelectorAll('input')].every((each) => each.value === 'x'))`,
  );
  await ok('record', 'each.json', '--from', `${from}`);
  await ok('replay', 'each.json');
  expect(await ok('export', 'each.json')).toContain('.evaluateAll(');
});
