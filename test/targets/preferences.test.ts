import { expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const { ok, fails, seen } = cli();
const site = serve();

const open = (body) =>
  ok('open', site.page(`<style>.item { cursor: pointer }</style><script>got = []</script>${body}`));
const items = (rows) =>
  rows
    .map(
      (cells) =>
        `<div class=item onclick="got.push('${cells[0]}')">${cells.map((cell) => `<div>${cell}</div>`).join('')}<button>Edit</button></div>`,
    )
    .join('');

test('a text means the record that it names, and not those that carry it as a tag', async () => {
  await open(
    `<nav>${items([
      ['Work', 2],
      ['Gym', 2],
      ['Family', 0],
    ])}</nav><main>${items([
      ['Ada', 'Gym'],
      ['Alan', 'Gym'],
      ['Grace', 'Work'],
    ])}</main>`,
  );
  await ok('click', 'Gym');
  expect(await seen('got')).toEqual(['Gym']);
  await fails('ambiguous', 'click', 'Gym', '--in', 'main');
});

test('a clickable row and the text in it are one match', async () => {
  await open(
    `<table>${["O'Brien, William", 'Zhao, Helen'].map((name, at) => `<tr class=item onclick="got.push(${at})"><td><b>${name}</b><td>1948`).join('')}</table>`,
  );
  await ok('click', 'Brien');
  expect(await seen('got')).toEqual([0]);
});

test("a list's two pagers are one match", async () => {
  const pager = (place) =>
    `<div class=bar><span>${place}</span><span>135 items</span><button>Apply</button><a href="?paged=2">Next page</a></div>`;
  await open(`${pager('Top')}<p>Posts</p>${pager('Bottom')}`);
  await ok('click', 'Next page');
  expect(await seen('location.search')).toBe('?paged=2');
});

test("a closed dropdown's option names the control that opens it", async () => {
  await open(
    `<div><div class=item onclick="nextSibling.hidden = false">Pick</div><div hidden><div>Tea</div><div onclick="got.push(1)">Coffee</div></div></div>`,
  );
  const error = await fails('hidden', 'click', 'Coffee');
  await ok('select', refOf(error, 'open it first'), 'Coffee');
  expect(await seen('got')).toEqual([1]);
});

test('a dropdown with no role is found by its title, and read back after a redraw', async () => {
  await open(`<div id=rows></div><script>values = ['Small', 'Small', 'Small'];
    draw = () => (rows.innerHTML = ['Font', 'Icons', 'Margins'].map((name, at) => '<div class=row><div><div>' + name + '</div><div>How large it is drawn.</div></div><div>' +
      '<div style="cursor:pointer" onclick="nextSibling.hidden = false">' + values[at] + '</div><div hidden>' +
      ['Small', 'Large'].map((size) => '<div onclick="values[' + at + '] = textContent; draw()">' + size + '</div>').join('') + '</div></div></div>').join(''));
    draw()</script>`);
  expect(await ok('select', 'Icons', 'Large')).not.toContain('unverified');
  expect(await seen('values')).toEqual(['Small', 'Large', 'Small']);
});

test('a choice that the page ignores is not proved by the list beside it', async () => {
  const list = (name, value) =>
    `<div><label>${name}</label><div><div class=item onclick="nextSibling.hidden = false">${value}</div><div hidden onclick="hidden = true"><div>Everyone</div><div>Nobody</div></div></div></div>`;
  await open(`<section>${list('Photo', 'Everyone')}${list('Phone', 'Nobody')}</section>`);
  await fails('not-selected', 'select', 'Photo', 'Nobody');
});

test('typing over a selection may give the same text again', async () => {
  await open('<input id=hex value=ABC123>');
  await ok('batch', 'selectall "#hex"', 'type ABC123');
  expect(await seen('hex.value')).toBe('ABC123');
});
