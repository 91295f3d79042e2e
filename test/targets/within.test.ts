import { expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();
const card = (name: string, id: string): string =>
  `<div class=card><div><b>${name}</b> <span>daily</span></div><div>${id ? `<button id=${id}>Approve</button>` : '<i>Approved</i>'}</div></div>`;
const row = (name: string, id: string): string =>
  `<tr id=row-${id}><td>${name}<td>Admin<td>${id.length}<td><input aria-label=Hours id=h-${id}><td>${id ? `<button id=${id}>Delete</button>` : ''}`;
site.route('/hit', () => new Response('ok'));
const url = site.page(`<nav><a href=#>Sertraline</a></nav><button id=all>Delete</button>
  <div>${card('Lisinopril 10 mg', 'lis')}${card('Sertraline 50 mg', 'ser')}${card('Metformin', '')}</div>
  <table>${row('Ada', 'ada')}${row('Adam', 'adam')}${row('Eve', '')}${row('Eve Adams', 'adams')}</table>
  <form><h2>Billing</h2><label>City <input id=bill></label><h2>Shipping</h2><label>City <input id=ship></label><h2>Notes</h2></form>
  <div>${card('Aspirin', '').replace('Approved', 'Sent')}${card('Zinc', 'zinc').replace('Approve', 'Refill')}</div>
  <script>addEventListener('click', (e) => { hit = e.target.id; fetch('/hit?' + hit) })</script>`);
async function clicked(...words: string[]): Promise<string> {
  await ok('click', ...words);
  return seen('hit');
}

test('--in takes the smallest record or section that has the text and a match', async () => {
  await ok('open', url);
  expect(await clicked('Approve', '--in', 'Sertraline')).toBe('ser');
  expect(await clicked('Delete', '--in', 'Ada')).toBe('ada');
  expect(await clicked('button >> nth=0', '--in', 'Adam')).toBe('adam');
  await ok('fill', 'City', 'Oslo', '--in', 'Shipping');
  await ok('fill', 'Hours', '7', '--in', 'Eve Adams');
  expect(await seen('[bill.value, ship.value]')).toEqual(['', 'Oslo']);
  expect(await ok('get', 'value', '#h-adams')).toBe('7');
  expect(await ok('get', 'count', 'td', '--in', 'Adam')).toBe('5');
  expect(await ok('find', 'role', 'button', '--in', 'Lisinopril')).not.toContain('Sertraline');
});

test("a record or section without a match never borrows another's", async () => {
  await ok('open', url);
  expect(await fails('not-found', 'click', 'role=button:Approve', '--in', 'Metformin')).toMatch(
    /elsewhere:\n.*Lisinopril/,
  );
  await fails('not-found', 'click', 'Refill', '--in', 'Aspirin');
  await fails('not-found', 'click', 'Delete', '--in', 'Eve');
  await fails('not-found', 'fill', 'City', 'Oslo', '--in', 'Notes');
  expect(await fails('not-found', 'click', 'Delete', '--in', 'Grace')).toContain('no record or section has the text');
  await fails('usage', 'wait', 'text', 'Admin', '--in', 'Ada');
  expect(await seen('typeof hit')).toBe('undefined');
});

test('--in takes a target, and checks a ref', async () => {
  await ok('open', url);
  const adam = refOf(await ok('find', 'role', 'row', '--name', 'Adam Admin'), 'Adam');
  expect(await clicked('Delete', '--in', adam)).toBe('adam');
  expect(await clicked('Delete', '--in', '#row-ada')).toBe('ada');
  expect(await ok('get', 'count', 'button', '--in', adam)).toBe('1');
  const ada = refOf(await ok('find', 'role', 'button', '--in', 'Ada'), 'Delete');
  await fails('not-found', 'click', ada, '--in', adam);
});

test('a flow keeps what --in chose', async () => {
  await ok('close');
  await ok('open', url);
  const adam = refOf(await ok('find', 'role', 'row', '--name', 'Adam Admin'), 'Adam');
  await ok('click', 'Approve', '--in', 'Sertraline');
  await ok('wait', 'element', 'Delete', '--in', adam);
  await ok('wait', 'element', 'text=Approve', '--gone', '--in', 'Aspirin');
  await ok('click', 'Delete', '--in', adam);
  await ok('record', 'chosen');
  await ok('close');
  site.hits.length = 0;
  await ok('replay', 'chosen');
  expect(site.hitsOn('/hit').map(({ path }) => path)).toEqual(['/hit?ser', '/hit?adam']);
}, 30_000);
