/** Fields that move the focus, take the text away, or leave the page. */
import { describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, seen } = cli();
const open = (body) => ok('open', site.page(`<script>got = []</script>${body}`));
const VALUES = '[...document.querySelectorAll("input")].map((each) => each.value)';
const boxes = (id, attributes, pass) =>
  `<p id=${id} oninput="const next = event.target.nextSibling; ${pass}">${`<input ${attributes}>`.repeat(3)}</p>`;

describe('keys', () => {
  test('stay out of what steals the focus', async () => {
    await open(`<input id=a oninput="go.focus()"><button id=go onclick="got.push('button')">Go</button>
      <p><input id=b oninput="other.focus()"><input id=other></p>
      <p><input id=c oninput="blur()"></p><script>onkeydown = ({ target, key }) => void (target === document.body && got.push(key))</script>
      <input id=d oninput="frames[0].inner.focus()"><iframe srcdoc="<input id=inner>"></iframe>
      <form onsubmit="got.push('sent'); return false"><input id=e oninput="go.focus()"></form>`);
    expect(await fails('value-mismatch', 'type', '#a', 'hello world')).toContain('lost the focus to button "Go"');
    await fails('value-mismatch', 'type', '#b', '12345');
    await fails('value-mismatch', 'type', '#c', 'hello');
    await fails('value-mismatch', 'type', '#d', 'hello');
    await ok('fill', '#e', 'hello', '--submit');
    expect(await seen('[got, other.value, frames[0].inner.value]')).toEqual([['sent'], '', '']);
  });

  test('press no button, and go to what is no field only if the page listens there', async () => {
    await open(`<button id=go onclick="got.push('button')">Go</button><input id=box type=checkbox>
      <details><summary id=more>More</summary></details><div id=deaf tabindex=0>Deaf</div>
      <section onkeydown="got.push(event.key)"><canvas id=game tabindex=0></canvas></section>`);
    for (const target of ['#go', '#box', '#more', '#deaf']) await fails('not-editable', 'type', target, 'a b');
    await ok('focus', '#go');
    expect(await fails('not-editable', 'type', 'a b')).toContain('the focus is on button "Go"');
    expect(await ok('type', '#game', 'wd')).toContain('no text to read back');
    expect(await seen('[got, box.checked, more.parentNode.open]')).toEqual([['w', 'd'], false, false]);
  });

  test('follow a code from box to box, however late the focus moves, and follow Tab', async () => {
    await open(
      boxes('a', 'maxlength=2', 'event.target.value.length === 2 && requestAnimationFrame(() => next?.focus())') +
        boxes('b', 'size=1', 'setTimeout(() => next?.focus())') +
        boxes('c', '', ''),
    );
    expect(await ok('type', '#a :first-child', 'AB12cd')).toContain('2 more fields hold "AB12cd"');
    await ok('type', '#b :first-child', 'x7Z');
    await ok('type', '#c :first-child', 'one\tTwo\t3');
    expect(await seen(VALUES)).toEqual(['AB', '12', 'cd', 'x', '7', 'Z', 'one', 'Two', '3']);
  });

  test('come once each and in order, whatever the page does between them', async () => {
    const text = 'The quick brown Fox, 12 times; '.repeat(3);
    await open(`<input id=a><input id=b oninput="value.length > 50 && setTimeout(() => {})">
      <input id=c oninput="const { length } = value; setSelectionRange(0, 0); setTimeout(() => setSelectionRange(length, length))">
      <script>addEventListener('keydown', ({ key }) => key !== 'Shift' && got.push(key), true)</script>`);
    await ok('type', '#a', text);
    await ok('type', '#b', text);
    await ok('type', '#c', 'abc');
    expect(await seen(`[got.join(''), ...${VALUES}]`)).toEqual([`${text}${text}abc`, text, text, 'abc']);
  });

  test('stop at a dialog', async () => {
    await open(`<input id=f oninput="value.length % 3 || alert('Look')"><input id=g oninput="setTimeout(alert)">`);
    await fails('dialog', 'type', '#f', 'abcdefgh');
    await ok('dialog', 'accept');
    expect(await ok('type', '#f', '123')).toContain('alert "Look" is open');
    await ok('dialog', 'accept');
    expect(await seen('f.value')).toBe('abc123');
    await fails('dialog', 'type', '#g', 'abcdefgh');
    await ok('dialog', 'accept');
  });
});

test('text may become tags, once, and may not just vanish', async () => {
  await open(`<span id=t></span><input id=a onkeydown="if (event.key === ',') { t.append(value + ' '); value = ''; return false }">
    <input id=b oninput="if (value.endsWith(',')) { t.append(value.replaceAll(',', ' ')); value = '' }">
    <input id=c oninput="if (value.endsWith(',')) value = ''">`);
  expect(await ok('type', '#a', 'red,green,bl')).toContain('it holds "bl"');
  await ok('fill', '#b', 'fig,pear,');
  await fails('value-mismatch', 'type', '#c', 'red,');
  expect(await seen('t.textContent')).toBe('red green fig pear ');
});

test('fill lets a debounce run before Enter, and says when a value waits for the focus to leave', async () => {
  await open(`<form onsubmit="got.push(window.state); return false"><input id=a oninput="setTimeout(() => (state = value), 150)"></form>
    <input id=b onchange="got.push(value)"><input id=c onchange="got.push(value)" oninput="0">`);
  await ok('fill', '#a', 'hi', '--submit');
  expect(await ok('fill', '#b', '3')).toContain('when the field is left');
  expect(await seen('got')).toEqual(['hi']);
  expect(await ok('fill', '#c', '4')).not.toContain('is left');
});

test('a host is as enabled as its control, and an inert input takes no file', async () => {
  await open(`<x-b id=b><template shadowrootmode=open><button disabled><slot></slot></button></template>Pay</x-b>
    <div inert><input id=f type=file></div>`);
  expect(await ok('is', 'enabled', '#b')).toBe('false');
  expect((await run('upload', '#f', import.meta.path, '--wait', '0')).exitCode).toBe(1);
  expect(await seen('f.files.length')).toBe(0);
});

test('no state is claimed for a control that has gone, or that the next page shows otherwise', async () => {
  await open(`<label><input id=a type=checkbox onclick="parentNode.remove(); return false">Gone</label>
    <label><input id=b type=checkbox onchange="location = '?b'">Lost</label>
    <label><input id=c type=checkbox onchange="location = '?c'">Kept</label><script>c.checked = location.search === '?c'</script>
    <select id=s aria-label=Sort onchange="location = '?s'"><option>A<option>B</select>
    <select id=j aria-label=Jump onchange="location = '?j'"><option value="">Go to<option>B</select>`);
  expect(await ok('check', '#a')).toStartWith('clicked checkbox "Gone"\nunverified: it left the page');
  await fails('not-toggled', 'check', '#b');
  expect(await ok('check', '#c')).toStartWith('checked');
  await fails('not-selected', 'select', '#s', 'B');
  expect(await ok('select', '#j', 'B')).toContain('unverified:');
});

test('a multiple choice that closes after each click is replaced, and an option that it ignores fails', async () => {
  await open(`<button id=b aria-expanded=false aria-controls=l onclick="show(true)">Some chosen</button>
    <ul id=l role=listbox aria-multiselectable=true hidden><li role=option aria-selected=true>A<li role=option>B<li role=option>C</ul>
    <script>show = (open) => (l.hidden = !(b.ariaExpanded = open))
    l.onclick = ({ target }) => { if (target.textContent !== 'C') target.ariaSelected = target.ariaSelected !== 'true'; show(false) }</script>`);
  await ok('select', '#b', 'B');
  expect(await seen('[...l.children].map((each) => each.ariaSelected)')).toEqual(['false', 'true', null]);
  await fails('not-selected', 'select', '#b', 'B', 'C');
});

test('a list may draw its options anew as one is chosen, and an unknown editor is said to be read in part', async () => {
  await open(`<div id=l role=listbox onclick="draw(event.target.textContent)"></div><script>
    (draw = (chosen) => (l.innerHTML = ['Fig', 'Pear', 'Plum'].map((name) => '<p role=option aria-selected=' + (name === chosen && name !== 'Plum') + '>' + name).join('')))()</script>
    <div class=monaco-editor><textarea>line 2</textarea><div class=view-lines>line 1<br>line 2</div></div>`);
  await ok('select', '#l', 'Pear');
  expect(await ok('get', 'value', '#l')).toBe('Pear');
  await fails('not-selected', 'select', '#l', 'Plum');
  expect(await run('get', 'value', 'textarea')).toMatchObject({
    stdout: 'line 1\nline 2\n',
    stderr: expect.stringContaining('only a part'),
  });
});
