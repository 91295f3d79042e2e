import { beforeAll, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();

beforeAll(() =>
  ok(
    'open',
    site.page(`<style>.minus::before { content: '-' }</style>
      <p>Price <del>100</del><ins>80</ins></p><p>$19<sup>99</sup></p>
      <p>Qty <span style="margin-right:20px">12</span><span>34</span></p>
      <p><span style="display:inline-block;width:80px">5</span><span style="display:inline-block">7</span></p>
      <p>Balance <span id=owed class=minus>50</span></p><p>Un<b>broken</b> 1<b>2</b>3</p>
      <div role=alert style="opacity:0">Ghost one</div><p>Plain <span style="opacity:0">Ghost two</span></p>
      <div style="height:0;overflow:hidden">Folded <iframe srcdoc="Folded too"></iframe></div>
      <aside style="position:fixed;top:0;right:0;transform:translateX(100%)">Ghost five</aside>
      <div style="text-transform:uppercase">loud <i style="opacity:0">Ghost six</i></div>
      <div style="visibility:hidden">Ghost seven <p style="visibility:visible">Shown <i class=minus>9</i></p></div>
      <p>Not saved</p><p>Nicht gespeichert</p><button onclick="window.discarded = true">Don’t publish</button>
      <section style="margin-top:200vh;opacity:0;transform:translateY(20px)"><p>Fades in on scroll</p></section>`),
  ),
);

test.each(['text', 'read'])('%s keeps numbers apart, and leaves out what cannot be seen', async (command) => {
  const output = (await ok(command)).replace(/[*~]/g, '');
  expect(output).toMatch(/Price 100 ?80\s+\$19\^99\s+Qty 12 34\s+5 +7\s+Balance -50\s+Unbroken 123/);
  expect(await ok(command)).not.toContain('10080');
  expect(output).not.toContain('Ghost');
  expect(output.includes('Folded')).toBe(command === 'read');
  for (const shown of ['Shown -9', 'Fades in on scroll']) expect(output).toContain(shown);
});

test("an element's text has its sign and its case", async () => {
  expect(await ok('get', 'text', '#owed')).toBe('-50');
  expect(await ok('text')).toContain('LOUD');
});

test('a phrase with a capital is no match for the end of a longer one', async () => {
  await fails('not-found', 'click', 'text=Publish', '--wait', '0');
  await fails('not-found', 'click', 'role=button:Publish', '--wait', '0');
  await fails('timeout', 'wait', 'text', 'Saved', '--timeout', '300ms');
  await fails('timeout', 'wait', 'text', 'Gespeichert', '--timeout', '300ms');
  expect(await seen('window.discarded ?? false')).toBe(false);
  await ok('wait', 'text', 'not saved');
  expect(await ok('find', 'text', 'publish')).toContain('Don’t publish');
});

test('a form works when its fields are named like its properties', async () => {
  await ok(
    'open',
    site.page(`<ul><li><form id=form onsubmit="event.preventDefault(); window.sent = who.value; note.hidden = false">
      <label>Who <input id=who></label><select id=size><option>S<option>L</select><input id=agree type=checkbox>
      <button>Send</button><button id=off hidden>Off</button><p id=note hidden>Sent</p></form><li>Other</ul>
      <script>const form = document.forms[0];
      for (const name in form) if (/^(?!on)[a-z]+$|^(parentNode|className|tagName|nodeType)$/.test(name))
        Element.prototype.append.call(form, Object.assign(document.createElement('input'), { type: 'hidden', name }));
      </script>`),
  );
  for (const argv of [
    ['snapshot'],
    ['text'],
    ['read'],
    ['find', 'text', 'Send'],
    ['get', 'text', '#form'],
    ['get', 'html', '#form'],
  ])
    expect(await ok(...argv)).toContain('Send');
  for (const argv of [
    ['is', 'visible'],
    ['is', 'enabled'],
    ['boundingbox'],
    ['styles'],
    ['why'],
    ['hover'],
    ['scrollintoview'],
    ['snapshot', '-s'],
  ])
    await ok(...argv, '#form');
  expect(await ok('get', 'attr', '#form', 'id')).toBe('form');
  expect(await ok('why', '#off')).toContain('display: none');
  await ok('fill', 'label=Who', 'Ada');
  await ok('select', '#size', 'L');
  await ok('check', '#agree');
  expect(await ok('click', 'text=Send')).toContain('+ Sent');
  expect(await seen('[sent, size.value, agree.checked]')).toEqual(['Ada', 'L', true]);
});
