/** Playwright itself is the oracle for its spellings. */
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { chromium, type Browser, type Locator, type Page } from 'playwright-core';
import { BARE_ARGS, EXECUTABLE } from '../support/chromium.ts';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();
const inner = site.page('<button id=inner onclick="this.textContent=`Paid`">Save</button>');
const url = site.page(`<title>Save</title><h1 id=h1>Orders</h1><h2 id=h2>Open orders</h2>
<table><thead><tr id=head><th id=who>Who<th id=do>Do</thead>
<tr id=ada><th id=a0>Ada<td id=a1><button id=a2 onclick="hit=this.id">Save</button> <a id=a3 href=#>Edit</a>
<tr id=alan class=late><td id=b0>Alan "T"<td id=b1><button id=b2 onclick="hit=this.id">Save <b id=b3>draft</b></button></table>
<button id=gone hidden>Save</button><div aria-hidden=true><button id=muted>save</button></div>
<button id=on aria-pressed=true aria-expanded=false>Bold</button><button id=off disabled title="Not now">Unsaved</button>
<label id=l>Email <input id=email placeholder="Your email"></label><input id=news type=checkbox checked aria-label="Email news">
<input id=send type=submit value=Send data-testid=send><select id=size><option id=s>S<option id=m selected>M</select>
<div id=host><template shadowrootmode=open><p id=deep>Deep <button id=go>Go</button></p></template></div><hr id=rule>
<iframe id=pay src="${site.other(inner)}"></iframe>`);

let browser: Browser;
let page: Page;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: EXECUTABLE, args: BARE_ARGS });
  page = await browser.newPage();
  await Promise.all([page.goto(url), ok('open', url)]);
});
afterAll(() => browser.close());

const LOCATORS: ((page: Page) => Locator)[] = [
  (p) => p.getByRole('button', { name: 'save' }),
  (p) => p.getByRole('button', { name: 'Save', exact: true, includeHidden: false }),
  (p) => p.getByRole('button', { name: /^(go|b>>"|bold)$/i }),
  (p) => p.getByRole('button', { pressed: true, expanded: false }),
  (p) => p.getByRole('button', { disabled: true }),
  (p) => p.getByRole('checkbox', { checked: true }),
  (p) => p.getByRole('option', { selected: true }),
  (p) => p.getByRole('heading', { level: 2 }),
  (p) => p.getByRole('row', { name: 'Alan "T"' }).getByRole('cell'),
  (p) => p.getByRole('columnheader').or(p.getByRole('separator')),
  (p) => p.getByRole('rowheader'),
  (p) => p.getByText('save'),
  (p) => p.getByText('Save draft', { exact: true }),
  (p) => p.getByText(/^Se|Deep/),
  (p) => p.getByLabel('email'),
  (p) => p.getByLabel('Email', { exact: true }),
  (p) => p.getByPlaceholder('YOUR'),
  (p) => p.getByTitle(/now/),
  (p) => p.getByTestId('send'),
  (p) => p.locator('tr', { hasText: 'ada' }).locator('button'),
  (p) => p.locator('tr', { hasNotText: /Ada/ }).last(),
  (p) => p.locator('tr', { has: p.getByRole('link') }),
  (p) => p.locator('tr', { hasNot: p.locator('td').getByText('draft') }),
  (p) => p.getByRole('button').and(p.locator('.late *')),
  (p) => p.locator('.late').locator(p.locator('a').or(p.locator('b'))),
  (p) => p.getByText('Save', { exact: true }).filter({ visible: false }),
  (p) => p.getByText('draft').locator('..').describe('its button'),
  (p) => p.locator('#ada').locator('//a'),
  (p) => p.locator('#ada').locator('> td'),
  (p) => p.locator('#ada').locator('tr button'),
  (p) => p.locator('#ada').locator(':scope + tr'),
  (p) => p.locator('tr:has-text("ada") a, tr:has(td:text-is(\'Alan "T"\')) > td:not(:text("alan"))'),
  (p) => p.locator('table button:text-is("Save"):visible'),
  (p) => p.locator('th ~ td >> text="Save" >> nth=-1'),
  (p) => p.locator('table >> role=button[name="save"i]'),
  (p) => p.locator('#host p > button'),
  (p) => p.frameLocator('#pay').getByRole('button'),
];

test("each of Playwright's selectors finds what it does there", async () => {
  for (const make of LOCATORS) {
    const locator = make(page);
    const selector: string = Reflect.get(locator, '_selector');
    const ids = await locator.evaluateAll((all) => all.map(({ id }) => id));
    const count = await ok('get', 'count', selector);
    const found = await Promise.all(ids.map((_, index) => ok('get', 'attr', `${selector} >> nth=${index}`, 'id')));
    expect([selector, Number(count), ...found]).toEqual([selector, ids.length, ...ids]);
  }
}, 60_000);

test('a chain may start with a ref, and enter a frame', async () => {
  const row = refOf(await ok('find', 'role', 'row', '--name', 'Alan'), 'Alan');
  await ok('click', `${row} >> text=Save`);
  expect(await seen('hit')).toBe('b2');
  expect(await ok('get', 'count', `${row} >> td`)).toBe('2');
  await ok('click', 'iframe >> internal:control=enter-frame >> text=Save');
  expect(await ok('get', 'text', '#inner')).toBe('Paid');
  expect(await ok('get', 'count', '#none >> internal:control=enter-frame >> button')).toBe('0');
  await fails('no-frame', 'click', 'h1 >> internal:control=enter-frame >> button');
});

test('an internal form is strict where ours ranks', async () => {
  await ok('click', 'role=button[name="Save"]');
  expect(await seen('hit')).toBe('a2');
  expect(await fails('ambiguous', 'click', 'internal:role=button[name="Save"i]')).toContain('3 elements match');
  expect(await fails('usage', 'click', 'role=button[colour=red]')).toContain('[colour=red]');
});
