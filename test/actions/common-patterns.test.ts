/** Common ways to build a page that the checks must neither refuse nor be fooled by. Cases share a page. */
import { expect, test } from 'bun:test';
import { holds } from '../../src/features/actions/read-back.ts';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();
const open = (body: string) => ok('open', site.page(`<script>got = []</script>${body}`));
const refuses = (code: string, ...argv: string[]) => fails(code, ...argv, '--wait', '0');

test('what a person sees is read, in its own column and line', async () => {
  await open(`<div style="overflow:hidden"><p style="position:absolute;right:0">Escaped</p></div>
    <div style="overflow:hidden;height:0"><p>Folded</p></div><div style="position:absolute;scale:1 0">Shrunk</div>
    <table><tr><td><input type=checkbox checked style="opacity:0"><td>Ann<td><td><i style="opacity:0">x</i>40</table>
    <ul><li style="display:inline"><a style="float:left">1</a><li style="display:inline"><a style="float:left">2</a><li style="opacity:0">3</ul>
    <div style="opacity:0;margin-top:900px;height:300px">Below</div>`);
  expect(await ok('text')).toMatch(/^Escaped\s+\tAnn\t\t40\n1\n2\nBelow$/);
  const snapshot = await ok('snapshot');
  expect(snapshot).toMatch(/Escaped.*Below/s);
  expect(snapshot).not.toMatch(/Folded|Shrunk/);
  expect(await ok('read')).toContain('[x]');
});

test('the pointer reaches stand-ins and menus, and keeps off a frame that it brings up', async () => {
  await open(`<style>nav p{opacity:0;transition:.06s}nav:hover p{opacity:1}</style><nav><b>Menu</b><p>Deep</p></nav>
    <div style="position:relative">Sign in<div style="opacity:0;position:absolute;inset:0"><button id=vendor style="width:100%" onclick="got.push(id)">G</button></div></div>
    <button style="position:fixed;left:-200px">Prices</button><button onclick="got.push('prices')">Prices</button>
    <button id=touch ontouchend="got.push(textContent = id); return false">Tap</button>
    <p style="position:relative"><button id=play onmouseover="ad.hidden = false">Play</button>
    <iframe id=ad hidden style="position:absolute;inset:0;border:0" srcdoc="<script>onmousedown = () => top.got.push('ad')</script>"></iframe>`);
  expect(await ok('hover', 'b')).toContain('+ Deep');
  await ok('batch', 'click #vendor', 'click text=Prices', 'tap #touch');
  await fails('covered', 'click', '#play', '--wait', '0.2');
  expect(await seen('got')).toEqual(['vendor', 'prices', 'touch']);
});

test('text that a field loses or changes is a failure', async () => {
  await open(`<input id=cut oninput="setTimeout(() => (value = value.slice(0, 2)), 50)"><textarea id=short maxlength=2></textarea>
    <input id=day type=date><form onsubmit="got.push('sent'); return false"><input id=town><input id=land oninput="town.value = ''"><button>Go</button></form>
    <div style="opacity:0;pointer-events:none">Sign in <input id=shut></div>
    <select id=city><optgroup label=US><option value=us>Paris<optgroup label=FR><option value=fr>Paris</select>`);
  expect(await refuses('value-mismatch', 'type', '#cut', 'abc')).toContain('"ab"');
  await refuses('value-mismatch', 'type', '#short', 'abc\nd');
  await refuses('value-mismatch', 'type', '#day', '2024-01-02');
  await refuses('value-mismatch', 'fill', '#town', 'a', '#land', 'b', '--submit');
  await refuses('hidden', 'fill', '#shut', 'a');
  expect(await refuses('ambiguous', 'select', '#city', 'Paris')).toContain('"fr" under "FR"');
  expect(await seen('got')).toEqual([]);
});

test('an amount keeps its size', () => {
  const changed = { '$12.50': '1250', '12,50': '1250', '1250': '12,50', $1250: '$12.50', '-$5': '$5', '1,250': '1.25' };
  for (const [text, value] of Object.entries(changed)) expect(holds(value, text), text).toBe(false);
  const dressed = { '$12.50': '12.5', '1,234.50': '1.234,50 €', '1250': '1,250', '1,250': '1250' };
  for (const [text, value] of Object.entries(dressed)) expect(holds(value, text), text).toBe(true);
});

test('a code that the page takes out is sent once, and keys behind a popup’s dialog are not claimed', async () => {
  await open(`<p>${'<input maxlength=1 size=1 oninput="pass(this)">'.repeat(3)}</p>
    <input id=otp oninput="got.push(value); value = ''; fetch('/')"><input id=pop oninput="value == 'a' && window.open().alert('Hi')">
    <script>function pass(box) {
      if (box.nextSibling) return box.nextSibling.focus();
      got.push([...box.parentNode.children].map((each) => [each.value, (each.value = '')][0]).join(''));
    }</script>`);
  await ok('type', 'input', '123', '--nth', '0');
  await ok('fill', '#otp', '4567');
  expect(await seen('got')).toEqual(['123', '4567']);
  await fails('dialog', 'type', '#pop', 'abcd');
  await ok('dialog', 'accept', '--tab', 't2');
});

test('a header that slid away, a label that is mostly link and a field that unlocks are worked', async () => {
  await ok('tab', 'switch', 't1');
  await open(`<header id=bar style="position:fixed;top:0;width:100%;transition:.1s"><button id=home onclick="got.push(id)">Home</button></header>
    <div style=height:3000px></div><input id=user readonly onfocus="readOnly = false">
    <label style=display:inline-block><input type=checkbox id=terms hidden>I <a href=# onclick="got.push('link')">accept all of the terms and the conditions</a></label>
    <iframe id=rich srcdoc="<body>old<script>document.designMode = 'on'</script>"></iframe>
    <script>let y = 0; onscroll = () => { bar.style.translate = scrollY > y ? '0 -100%' : ''; y = scrollY }</script>`);
  await ok(
    'batch',
    'check #terms',
    'wait js "bar.getBoundingClientRect().bottom <= 0"',
    'click #home',
    'fill #user ann',
  );
  await ok('fill', 'role=textbox', 'new', '--frame', 'srcdoc');
  expect(await seen('[got, terms.checked, user.value, rich.contentDocument.body.innerText]')).toEqual([
    ['home'],
    true,
    'ann',
    'new',
  ]);
});

test('a document that writes itself anew is reported', async () => {
  await open(
    `<button onclick="document.write('<button onclick=got.push(2)>Two</button>'); document.close()">One</button>`,
  );
  await ok('click', refOf(await ok('click', 'button'), 'Two'));
  expect(await seen('got')).toEqual([2]);
});
