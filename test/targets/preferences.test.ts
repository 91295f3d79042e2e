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
