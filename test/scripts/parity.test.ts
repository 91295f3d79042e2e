/** Each script runs in Playwright and in Pagehand. Its value, and what the page holds afterwards, must be the same. */
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Browser, type Page } from 'playwright-core';
import { BARE_ARGS, EXECUTABLE } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { json, cwd } = cli();

const card = (drug: string, note = '') =>
  `<div class=card><h3>${drug}</h3>${note}<button onclick="seen.push('approve ${drug}')">Approve</button>
  <button onclick="seen.push('approve all ${drug}')">Approve all</button></div>`;
const inner = site.page(`<label>Card <input id=card></label><button onclick="this.textContent = 'Paid'">Pay</button>`);
const second = site.page('<title>Second</title><h1>Second page</h1><script>seen = []</script>');
const url = site.page(`<title>Clinic</title><script>seen = []</script><h1>Requests</h1>
  ${card('Lisinopril')}${card('Sertraline', '<em>urgent</em>')}${card('Metformin')}
  <ul><li>One <button onclick="this.parentNode.remove()">x</button><li>  Two  <span hidden>secretly</span><button onclick="this.parentNode.remove()">x</button>
  <li>Three <button onclick="this.parentNode.remove()">x</button></ul>
  <table><tr><th>Name<th>Pick<tr data-id=1><td>Ada<td><input type=checkbox><tr data-id=2><td>Bob "B"<td><input type=checkbox checked></table>
  <form onsubmit="seen.push('sent ' + who.value); return false"><label>Name <input id=who placeholder="Your name"></label>
  <input id=fixed value=set readonly><button>Send</button><button disabled>Locked</button></form>
  <label>Size <select id=size><option value=s>Small<option value=m>Medium<option value=l>Large</select></label>
  <select id=many multiple><option>a<option>b<option>c</select>
  <input type=file id=file onchange="seen.push(this.files[0].name)">
  <img alt="A logo" width=9 height=9><span title="A tip" data-testid=tip onmouseenter="seen.push('hover')">?</span>
  <p id=ghost hidden>Ghost</p><a href="${second}">Next</a>
  <button id=twice ondblclick="seen.push('double')" oncontextmenu="seen.push('menu'); return false">Twice</button>
  <button id=later onclick="setTimeout(() => { ghost.hidden = false; window.ready = 1; this.remove() }, 150)">Later</button>
  <button id=ask onclick="seen.push(confirm('Sure?'))">Ask</button><button id=say onclick="seen.push(prompt('Who?', 'me'))">Say</button>
  <span id=piece draggable=true ondragstart="event.dataTransfer.setData('text', 'piece')">Piece</span>
  <span id=bin ondragover="return false" ondrop="seen.push(this.textContent = event.dataTransfer.getData('text')); return false">Bin</span>
  <div id=pad style="position: fixed; top: 0; right: 0; width: 100px; height: 60px" onclick="seen.push([event.offsetX, event.offsetY])">Pad</div>
  <div id=host></div><script>host.attachShadow({ mode: 'open' }).innerHTML = '<b class=deep>Deep</b>'</script>
  <iframe id=pay height=50 src="${site.other(inner)}"></iframe>`);
const upload = join(cwd, 'scan.txt');

const SCRIPTS: Record<string, string> = {
  'a loop over cards': `for (const drug of ['Lisinopril', 'Sertraline'])
    await page.locator('.card', { hasText: drug }).getByRole('button', { name: 'Approve', exact: true }).click();
    return page.getByRole('heading').allInnerTexts()`,
  'address and title': `return [page.url(), await page.title()]`,
  counts: `return Promise.all(['li', 'input', 'iframe', 'nothing', 'main', '.deep'].map((each) => page.locator(each).count()))`,
  texts: `const li = page.locator('li'); return [await li.allInnerTexts(), await li.allTextContents(), await page.locator('q').allInnerTexts()]`,
  'nth, first and last': `const h = page.locator('h3'); return [await h.first().innerText(), await h.nth(1).textContent(), await h.last().innerHTML()]`,
  all: `const names = []; for (const card of await page.locator('.card').all()) names.push(await card.locator('h3').innerText()); return names`,
  filters: `const cards = page.locator('.card'), em = page.locator('em');
    return Promise.all([{ has: em }, { hasNot: em }, { hasNotText: 'metf' }, { hasText: /^Sert/ }].map((by) => cards.filter(by).locator('h3').allInnerTexts()))`,
  'and, or and a locator within': `return [await page.getByRole('button').and(page.locator('#ask')).innerText(),
    await page.locator('h1').or(page.locator('em')).allInnerTexts(), await page.locator('.card').locator(page.getByText('urgent')).count()]`,
  'roles with states': `return Promise.all([['checkbox', { checked: true }], ['heading', { level: 3 }], ['button', { disabled: true }],
    ['button', { name: /^approve all$/i }], ['row', { name: 'Bob "B"' }], ['button', { name: 'approve' }]].map((each) => page.getByRole(...each).count()))`,
  'the other getBy': `return [await page.getByAltText('logo').count(), await page.getByTitle('A tip', { exact: true }).innerText(),
    await page.getByTestId('tip').count(), await page.getByPlaceholder('your').getAttribute('id'), await page.getByText('ada', { exact: true }).count()]`,
  'selector spellings': `return [await page.locator('//h1').innerText(), await page.locator('text=urgent').locator('..').locator('h3').innerText(),
    await page.locator('tr:has-text("Ada") >> td').count(), await page.locator('"Ghost"').count(), await page.locator('p:visible').count()]`,
  'fill and press': `const name = page.getByLabel('Name'); await name.fill('--json "Ada"'); await name.press('Enter'); return name.inputValue()`,
  'type and clear': `const name = page.locator('#who'); await name.fill('x'); await name.clear(); await name.pressSequentially('-q'); return name.inputValue()`,
  'held keys': `await page.evaluate(() => addEventListener('click', (e) => seen.push([e.shiftKey, e.altKey])));
    await page.locator('h1').click({ modifiers: ['Alt'] }); await page.fill('#who', 'abc'); await page.keyboard.down('Shift');
    await page.keyboard.press('ArrowLeft'); await page.keyboard.up('Shift'); await page.keyboard.type('d'); await page.click('h1')`,
  keyboard: `await page.focus('#who'); await page.keyboard.type('abc'); await page.keyboard.press('Backspace'); await page.keyboard.press('Enter')`,
  checkboxes: `const box = (name) => page.getByRole('row', { name }).getByRole('checkbox');
    await box('Ada').check(); await box('Bob').setChecked(false); return [await box('Ada').isChecked(), await box('Bob').isChecked()]`,
  selectOption: `const size = page.locator('#size'); return [await size.selectOption('m'), await size.selectOption({ label: 'Large' }),
    await size.selectOption({ index: 0 }), await page.selectOption('#many', ['a', 'c'])]`,
  states: `return [await page.isVisible('#ghost'), await page.isHidden('#none'), await page.locator('h1').nth(4).isVisible(), await page.getByText('Locked').isDisabled(),
    await page.isEnabled('#who'), await page.isEditable('#fixed'), await page.isEditable('#who'), await page.textContent('#ghost')]`,
  attributes: `return [await page.getAttribute('tr[data-id]', 'data-id'), await page.locator('h1').getAttribute('lang')]`,
  evaluate: `return [await page.evaluate(({ a, b }) => a + b.length, { a: 1, b: ['"', 2] }), await page.evaluate('1 + 2'),
    await page.evaluate(async () => null), typeof (await page.evaluate(() => {})), await page.locator('h1').evaluate((h, end) => h.tagName + end, '!')]`,
  'evaluateAll and $eval': `return [await page.locator('tr[data-id]').evaluateAll((rows, n) => rows.map((row) => row.dataset.id * n), 2),
    await page.$$eval('q', (all) => all.length), await page.$eval('h3', (h) => h.textContent)]`,
  'handles stay with their elements': `for (const button of (await page.$$('li button')).slice(0, 2)) await button.click();
    const card = await page.$('.card');
    return [await page.locator('li').allInnerTexts(), await page.$('q'), await card.$eval('h3', (h) => h.textContent), await page.evaluate((el) => el.className, card)]`,
  'kinds of click': `await page.dblclick('#twice'); await page.click('#twice', { button: 'right' }); await page.hover('[title]'); await page.dispatchEvent('#twice', 'dblclick')`,
  'points and boxes': `const pad = page.locator('#pad'), { x, y, width, height } = await pad.boundingBox();
    await page.mouse.click(x + 10, y + 20); await pad.click({ position: { x: 30, y: 5 } });
    await page.mouse.move(x + 7, y + 8, { steps: 2 }); await page.mouse.down(); await page.mouse.up(); return [width, height, await page.locator('#ghost').boundingBox()]`,
  'waits for elements': `await page.click('#later'); await page.locator('#later').waitFor({ state: 'detached' });
    await page.locator('#none').waitFor({ state: 'hidden' }); return (await page.waitForSelector('#ghost')).innerText()`,
  'a wait beside its action': `await Promise.all([page.waitForFunction((n) => window.ready === n, 1), page.click('#later')]); await page.waitForTimeout(5); return page.isVisible('#ghost')`,
  navigation: `await Promise.all([page.waitForURL('**${new URL(second).pathname}'), page.getByRole('link', { name: 'Next' }).click()]);
    await page.waitForLoadState(); await page.waitForURL(/page/); await page.waitForURL((url) => url.pathname.startsWith('/page'));
    const there = [page.url(), await page.title()]; await page.reload(); await page.goBack(); return [there, page.url()]`,
  'a response': `const response = await page.goto('${second}?a=b%20c'); return [response.status(), response.ok(), new URL(page.url()).searchParams.get('a')]`,
  frames: `const frame = page.frameLocator('#pay'); await frame.getByLabel('Card').fill('42'); await frame.getByRole('button').click();
    return [await frame.locator('input').evaluate((input) => input.value), await frame.locator('button').allInnerTexts(), await page.locator('#card').count()]`,
  dialogs: `const asked = []; page.once('dialog', (dialog) => { asked.push(dialog.type(), dialog.message()); return dialog.dismiss() }); await page.click('#ask');
    page.on('dialog', (dialog) => dialog.accept(dialog.defaultValue() + '!')); await page.click('#say'); await page.click('#ask'); return asked`,
  'upload and drag': `await page.setInputFiles('#file', ${JSON.stringify(upload)}); await page.locator('#piece').dragTo(page.locator('#bin'))`,
  'failures can be caught': `const fails = (call) => call.then(() => 'done', (error) => error.name);
    return [await fails(page.locator('h3').innerText()), await fails(page.getByText('Approve').click()), await fails(page.locator('#none').click({ timeout: 50 })),
      await fails(page.waitForSelector('#none', { timeout: 300 })), await fails(page.evaluate(() => nothing))]`,
};

let browser: Browser;
let page: Page;
beforeAll(async () => {
  writeFileSync(upload, 'x');
  browser = await chromium.launch({ executablePath: EXECUTABLE, args: BARE_ARGS });
  page = await browser.newPage();
});
afterAll(() => browser.close());

test.each(Object.entries(SCRIPTS))('%s', async (_, body) => {
  const source = `async (page) => {
    await page.goto('${url}');
    const value = await (async () => { ${body} })();
    return [value ?? null, await page.evaluate(() => seen)];
  }`;
  page.removeAllListeners('dialog');
  // oxlint-disable-next-line no-eval
  const expected = await ((0, eval)(source) as (page: Page) => Promise<unknown>)(page);
  expect(expected).not.toEqual([null, []]);
  const { data, error } = await json('script', source);
  expect(error ?? data).toEqual(expected);
});
