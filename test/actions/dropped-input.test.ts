import { describe, expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();
const open = (body) => ok('open', site.page(`<script>got = []</script>${body}`));
/** Markup that `draw()` puts back as it first was. */
const redrawn = (markup) =>
  `<div id=w></div><script>(draw = () => (w.innerHTML = ${JSON.stringify(markup)}))()</script>`;
const combobox = (shown, options) =>
  `<div id=s role=combobox aria-expanded=false tabindex=0 onclick="l.hidden = false">${shown}</div></div><ul id=l role=listbox hidden onclick="hidden = true">${options.map((each) => `<li role=option>${each}`).join('')}</ul>`;

describe('an action fails when the page drops it', () => {
  test.each([
    ['a redrawn field', redrawn('<input id=f oninput="draw()">'), 'value-mismatch', ['fill', '#f', 'abc']],
    [
      'a redrawn checkbox',
      redrawn('<label><input type=checkbox onchange="draw()">A</label>'),
      'not-toggled',
      ['check', 'label=A'],
    ],
    [
      'a redrawn list',
      redrawn('<select onchange="draw()"><option>A<option>B</select>'),
      'not-selected',
      ['select', 'select', 'B'],
    ],
    [
      'a redrawn clickable',
      redrawn('<p id=p style="cursor:pointer" onmousedown="draw()">A</p>'),
      'click-lost',
      ['click', '#p'],
    ],
    [
      'typing that is undone',
      `<input id=f oninput="setTimeout(() => (value = ''), 400)">`,
      'value-mismatch',
      ['type', '#f', 'a'],
    ],
    [
      'typing that loses the focus',
      '<input id=f oninput="value.length > 1 && g.focus()"><input id=g>',
      'value-mismatch',
      ['type', '#f', 'hello'],
    ],
    [
      'a choice that is part of the old one',
      combobox('Apple pie', ['Apple', 'Apple pie']),
      'not-selected',
      ['select', '#s', 'Apple'],
    ],
    [
      'a choice that is named nearby',
      `<div><p>Try Pear</p>${combobox('Pick', ['Pear'])}`,
      'not-selected',
      ['select', '#s', 'Pear'],
    ],
  ])('%s', async (_, body, code, argv) => {
    await open(body);
    await fails(code, ...argv);
  });
});

describe('input stays off', () => {
  const card = (style) =>
    `<style>${style}</style><div id=c style="position:relative;width:300px;cursor:pointer" onclick="got.push('card')">Card<button onclick="event.stopPropagation(); got.push('delete')">Delete</button></div>`;

  test('a button that covers its card', async () => {
    await open(card('button{position:absolute;inset:0}'));
    expect(await fails('covered', 'click', '#c', '--wait', '0')).toContain('by button "Delete"');
    expect(await seen('got')).toEqual([]);
  });

  test('a button that shows as the pointer comes', async () => {
    await open(card('button{display:none;position:absolute;inset:0 100px}#c:hover button{display:block}'));
    await ok('click', '#c');
    expect(await seen('got')).toEqual(['card']);
  });

  test('the row that moves up between two clicks', async () => {
    await open(
      ['a', 'b']
        .map((row) => `<li>${row} <button onclick="got.push('${row}'); parentNode.remove()">Delete</button>`)
        .join(''),
    );
    await fails('click-lost', 'dblclick', 'button', '--nth', '0');
    expect(await seen('got')).toEqual(['a']);
  });

  test('a field that steals the focus', async () => {
    await open('<input id=f onfocus="queueMicrotask(() => g.focus())"><input id=g value=kept>');
    await fails('not-focusable', 'fill', '#f', 'abc');
    expect(await seen('g.value')).toBe('kept');
  });

  test('what only has the words within a word or a number', async () => {
    await open('<button>Unsubscribe</button><button>Order 12</button>');
    await fails('not-found', 'click', 'text=subscribe', '--wait', '0');
    await fails('not-found', 'click', 'role=button:Order 1', '--wait', '0');
    await fails('timeout', 'wait', 'text', 'subscribe', '--timeout', '300');
  });
});

test('a frame that is hidden or behind a modal takes no text, and shows none', async () => {
  const frame = `src="${site.other(site.page('<input id=f><p>Inside'))}"></iframe>`;
  await open(`<iframe ${frame}<div role=dialog aria-modal=true style="position:fixed;inset:0">Wait</div>`);
  await ok('wait', 'text', 'Inside');
  await fails('covered', 'fill', '#f', 'abc', '--wait', '0');
  await ok('eval', `document.querySelector('iframe').style.visibility = 'hidden'`);
  expect(await ok('is', 'visible', '#f')).toBe('false');
  await fails('timeout', 'wait', 'text', 'Inside', '--timeout', '400');
  expect(await ok('get', 'value', '#f')).toBe('');
});

test('the label of a disabled checkbox takes no click', async () => {
  await open('<label><input type=checkbox disabled>Agree</label>');
  await fails('disabled', 'click', 'text=Agree', '--wait', '0');
});

test('fill reaches a listener for keyup, and a mask that goes by keys', async () => {
  await open(
    `<input id=f onkeyup="got.push(value)"><input id=m onfocus="value = '__'" onkeypress="got.push(event.key)">`,
  );
  await ok('fill', '#f', 'abc', '#m', '12');
  expect(await seen('got')).toEqual(['abc', '1', '2']);
});

test.each([
  [
    'a label before a value',
    '<select id=s onchange="got.push(value)"><option value=2>1<option value=3>2</select>',
    '2',
    '3',
  ],
  [
    'a suggestion',
    '<input id=s list=l onchange="got.push(value)"><datalist id=l><option>Pear</datalist>',
    'pear',
    'Pear',
  ],
  [
    'an item without a role',
    '<p id=s onclick="l.hidden = false">Pick</p><ul id=l hidden onclick="got.push(s.textContent = event.target.textContent)"><li>Fig<li>Pear</ul>',
    'Pear',
    'Pear',
  ],
  [
    'an option that is not drawn yet',
    `<p id=s role=combobox aria-controls=l aria-expanded=false onclick="l.hidden = false; draw()">Pick</p>
    <div id=l role=listbox hidden style="height:60px;overflow:auto" onscroll="draw()" onclick="got.push(s.textContent = event.target.textContent); hidden = true"><div id=v style="height:900px;position:relative"></div></div>
    <script>draw = () => v.innerHTML = [0, 1, 2].map((n) => n + (l.scrollTop / 20 | 0)).map((n) => '<div role=option style="position:absolute;top:' + n * 20 + 'px">Item ' + n + '</div>').join('')</script>`,
    'Item 10',
    'Item 10',
  ],
])('select takes %s', async (_, body, wanted, value) => {
  await open(body);
  await ok('select', '#s', wanted);
  expect(await seen('got')).toEqual([value]);
});

test.each([
  [
    'a group that left, in one line',
    `<dialog open aria-label=Edit id=d><p>a<p>b</dialog>`,
    'd.close()',
    '- dialog "Edit" (2 lines)',
  ],
  ['a field that was emptied', '<input id=f value=old>', `f.value = ''`, ']: ""'],
  ['a new title', '', `document.title = 'New'`, '~ title "New"'],
  ['a state that only a class shows', '', `className = 'is-active'`, 'gained class "is-active"'],
  ['a timer too long to wait for', '', 'setTimeout(() => {}, 5000)', 'still pending: a 5000 ms timer'],
  [
    'a new order beside another change',
    '<div id=l><p>a</p><p>b</p></div>',
    `l.innerHTML = '<p>b<p>a<p>c'`,
    'order changed',
  ],
])('a reply tells of %s', async (_, body, script, line) => {
  await open(`<button id=go onclick="${script}">Go</button>${body}`);
  expect(await ok('click', '#go')).toContain(line);
});

test('each item of a list that listens for them all has a ref', async () => {
  await open(
    `<div onclick="got.push(event.target.textContent)"><div class=row>Fig</div><div class=row>Pear</div></div>`,
  );
  await ok('click', refOf(await ok('snapshot', '-i'), '"Fig"'));
  expect(await seen('got')).toEqual(['Fig']);
});

test('a list whose input lies under its tags is opened by key', async () => {
  await open(
    `<div style="position:relative;z-index:0"><input id=s role=combobox aria-expanded=false readonly style="position:relative;z-index:-1" onkeydown="l.hidden = false"></div><p id=l role=option hidden onclick="got.push(s.value = 'Fig'); hidden = true">Fig</p>`,
  );
  await ok('select', '#s', 'Fig');
  expect(await seen('got')).toEqual(['Fig']);
});

test('a form whose fields are named like parts of the DOM can be read and worked', async () => {
  const names =
    'parentNode parentElement firstChild nextSibling children nodeType localName shadowRoot getAttribute hasAttribute matches'.split(
      ' ',
    );
  await open(
    `<form><p>Inside</p>${names.map((name) => `<input name=${name}>`).join('')}<button type=button onclick="got.push(1)">Go</button></form><p>After`,
  );
  expect((await ok('snapshot')).match(/textbox|After/g)).toHaveLength(names.length + 1);
  expect(await ok('read')).toContain('Inside');
  await ok('fill', 'input', 'abc', '--nth', '0');
  await ok('click', 'text=Go');
  expect(await seen('[document.querySelector("input").value, got]')).toEqual(['abc', [1]]);
});
