/** Done, unverified or failed, for typing, choosing, clicking and uploading. */
import { describe, expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, json, seen, cwd } = cli();
const open = (body: string) => ok('open', site.page(`<script>got = []</script>${body}`));
writeFileSync(`${cwd}/a.txt`, 'alpha');

async function outcome(...argv: string[]): Promise<string> {
  const { success, verified, unverified, error } = await json(...argv);
  if (!success) return error;
  return verified === false && unverified ? 'unverified' : 'done';
}

test('what is read back is done', async () => {
  await open(`<input id=a><textarea id=b></textarea><div id=c contenteditable></div><input id=d type=checkbox>
    <select id=e><option>A<option>B</select><input id=f type=file><a id=g href="${site.page('Next')}">Next</a>`);
  for (const argv of [
    ['fill', '#a', 'x'],
    ['type', '#a', 'y'],
    ['clear', '#a'],
    ['type', '#b', 'one\ntwo'],
    ['type', '#c', 'one\ntwo'],
    ['check', '#d'],
    ['select', '#e', 'B'],
    ['upload', '#f', 'a.txt'],
    ['click', '#g'],
  ])
    expect([argv, await outcome(...argv)]).toEqual([argv, 'done']);
});

test('a click that opens a dialog or sends a form is done', async () => {
  await open(
    `<button id=a onclick="alert('Hi')">A</button><form action="${site.page('Sent')}"><input id=q><button id=b>B</button></form>`,
  );
  expect(await outcome('click', '#a')).toBe('done');
  await ok('dialog', 'accept');
  expect(await outcome('click', '#b')).toBe('done');
});

describe('is unverified', () => {
  test('typing into a terminal, and not into a field that drops letters', async () => {
    await open(`<div style="position:relative"><canvas></canvas><textarea id=term autofocus style="position:absolute;left:0;top:0;opacity:0;width:8px"></textarea></div>
      <textarea id=digits onkeydown="return /\\d/.test(event.key)"></textarea>
      <script>term.onkeydown = (e) => { got.push(e.key); if (e.key !== ' ') e.preventDefault() }</script>`);
    expect(await outcome('type', 'ls -l')).toBe('unverified');
    expect(await outcome('type', 'pwd\n')).toBe('unverified');
    expect(await seen('got.join("")')).toBe('ls -lpwdEnter');
    expect(await fails('value-mismatch', 'type', '#digits', 'a1')).toContain('it holds "1"');
  });

  test.each([
    ['keys for a canvas', '<canvas id=a tabindex=0 onkeydown="got.push(1)"></canvas>', ['type', '#a', 'w']],
    ['a field that leaves as it is filled', '<input id=a oninput="got.push(1); this.remove()">', ['fill', '#a', 'x']],
    ['a field that leaves at a key', '<input id=a oninput="got.push(1); this.remove()">', ['type', '#a', 'x']],
    ['a code that is sent off', `<input id=a oninput="got.push(1); value = ''; fetch('/')">`, ['fill', '#a', '4567']],
    ['a checkbox that leaves', '<input id=a type=checkbox onclick="got.push(1); this.remove()">', ['check', '#a']],
    [
      'a filled checkbox that leaves',
      '<input id=a type=checkbox onclick="got.push(1); this.remove()">',
      ['fill', '#a', 'true'],
    ],
    [
      'a native list that leaves',
      '<select id=a onchange="got.push(1); this.remove()"><option>A<option>B</select>',
      ['select', '#a', 'B'],
    ],
    [
      'a listbox that leaves',
      '<div id=a role=listbox onclick="got.push(1); this.remove()"><p role=option>B</div>',
      ['select', '#a', 'B'],
    ],
    [
      'a file input that is emptied',
      `<input id=a type=file onchange="got.push(1); value = ''">`,
      ['upload', '#a', 'a.txt'],
    ],
    [
      'a file input that is emptied later',
      `<input id=a type=file onchange="got.push(1); setTimeout(() => (value = ''), 50)">`,
      ['upload', '#a', 'a.txt'],
    ],
    [
      'a click into a frame',
      '<iframe id=a srcdoc="<script>onclick = () => top.got.push(1)</script>"></iframe>',
      ['click', '#a'],
    ],
  ])('%s', async (_, body, argv) => {
    await open(body);
    expect(await outcome(...argv)).toBe('unverified');
    expect(await seen('got')).toEqual([1]);
  });

  test('a click whose press opens a dialog', async () => {
    await open(`<button onmousedown="alert('Hi')">Go</button>`);
    expect(await outcome('click', 'button')).toBe('unverified');
    await ok('dialog', 'accept');
  });

  test('one field of several, which the reply names', async () => {
    await open('<input id=a aria-label=Stays><input id=b aria-label=Goes oninput="this.remove()">');
    expect(await ok('fill', '#a', 'x', '#b', 'y')).toMatch(/^unverified: textbox "Goes": it left the page/m);
  });
});

test('a result is read back after --until', async () => {
  await open(
    `<input id=a type=checkbox onclick="setTimeout(() => { checked = true; this.after('Saved') }, 2200); return false">`,
  );
  expect(await outcome('check', '#a', '--until', 'Saved')).toBe('done');
});

test('a fill that fails names the fields that it had filled', async () => {
  await open('<input id=a aria-label=Name>');
  expect(await fails('not-found', 'fill', '#a', 'Ada', '#b', 'x', '--wait', '0')).toContain(
    'filled textbox "Name", but',
  );
  expect(await seen('a.value')).toBe('Ada');
});

describe('a part of an editor', () => {
  const EDITOR =
    '<div id=doc contenteditable>\n<h1>Title</h1>\n<p id=one>First <b id=bold>old</b> words</p>\n<p id=two>Second</p>\n<p id=blank><br></p>\n<p>Last</p>\n</div>';
  const blocks = () => seen('[...doc.children].map((each) => each.innerText.trim())');

  test.each([
    ['#two', 'New text', ['Title', 'First old words', 'New text', '', 'Last']],
    ['#one', 'New', ['Title', 'New', 'Second', '', 'Last']],
    ['#bold', 'new', ['Title', 'First new words', 'Second', '', 'Last']],
    ['#blank', 'New', ['Title', 'First old words', 'Second', 'New', 'Last']],
    ['#two', 'A\nB', ['Title', 'First old words', 'A', 'B', '', 'Last']],
    ['#two', '', ['Title', 'First old words', '', '', 'Last']],
    ['#blank', '', ['Title', 'First old words', 'Second', '', 'Last']],
  ])('%s is filled with %j, and the rest is kept', async (target, text, expected) => {
    await open(EDITOR);
    expect(await outcome('fill', target, text)).toBe('done');
    expect(await blocks()).toEqual(expected);
  });

  test('fails if the editor changes the rest', async () => {
    await open(`${EDITOR}<script>doc.oninput = () => one.remove()</script>`);
    await fails('value-mismatch', 'fill', '#two', 'New');
  });

  test('is selected alone', async () => {
    await open(EDITOR);
    await ok('selectall', '#two');
    expect(await seen('String(getSelection())')).toBe('Second');
  });
});
