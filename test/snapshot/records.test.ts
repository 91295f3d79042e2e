import { describe, expect, test } from 'bun:test';
import { encode } from 'gpt-tokenizer';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const { ok, json, seen } = cli();
const site = serve();

const open = (body) => ok('open', site.page(`<script>got = []</script>${body}`));
const lineWith = (output, text) => output.split('\n').find((line) => line.includes(text));

const inbox = (count) =>
  `<style>.row { display: flex; cursor: pointer } .row > * { flex: 1 }</style><div id=list>${Array.from(
    { length: count },
    (_, at) => `<div class="row ${at % 2 ? 'even' : 'odd'} mail-${at} ${at % 7 === 0 ? 'unread' : ''}">
    <input type=checkbox><div>Sender ${at}</div><div>Minutes of the meeting about project number ${at}, with the next steps</div>
    <div><span title="Nina Kowalski">NK</span></div><div>Feb ${at + 1}</div><button>${at === 2 ? '★' : '☆'}</button>
    ${at === 3 ? '' : `<button class=archive onclick="got.push(${at})">Archive</button>`}</div>`,
  ).join('')}</div>`;

describe('a long list of divs', () => {
  test('has a line for each record, and names its common controls once', async () => {
    await open(inbox(24));
    const snapshot = await ok('snapshot');
    expect(snapshot.split('\n')).toHaveLength(25);
    expect(snapshot).toStartWith('- list (24 records; each has checkbox, button "☆", button "Archive")');
    expect(lineWith(snapshot, 'Sender 0 ')).toMatch(
      /^\| \[ref=e\d+\] \{unread\} Sender 0 \| Minutes .* \| NK \(Nina Kowalski\) \| Feb 1$/,
    );
    expect(lineWith(snapshot, 'Sender 1 ')).not.toContain('{');
    expect(lineWith(snapshot, 'Sender 2 ')).toMatch(/button "★" \[ref=e\d+\]$/);
    expect(lineWith(snapshot, 'Sender 3 ')).toEndWith('(no button "Archive")');
    expect(encode(snapshot).length).toBeLessThan(1.5 * encode(await seen('document.body.innerText')).length);

    await ok('click', 'Archive', '--in', refOf(snapshot, 'Sender 5 '));
    expect(await seen('got')).toEqual([5]);
  });

  test('keeps its names under -i, and gives every control a ref under --all and --json', async () => {
    expect(lineWith(await ok('snapshot', '-i'), 'Sender 7 ')).toContain('{unread}');
    expect((await ok('snapshot', '--all')).match(/button "Archive" \[(focused, )?ref/g)).toHaveLength(23);
    const { refs } = await json('snapshot');
    expect(Object.values(refs).filter(({ name }) => name === 'Archive')).toHaveLength(23);
  });

  test('shows a state that differs', async () => {
    await ok('check', 'role=checkbox', '--in', 'Sender 9');
    expect(lineWith(await ok('snapshot'), 'Sender 9 ')).toContain('checkbox [checked');
  });
});

test("a guessed name is marked, and is never a row's data", async () => {
  const view = await open(`<p>Nickname <input></p><table><tr><td><input type=checkbox><td>Ada<td>Admin</table>
    <table><tr><td>City<td><input></table>`);
  expect(view).toMatch(/textbox "Nickname" \[guessed, ref=/);
  expect(view).toMatch(/\| checkbox \[ref=e\d+\] \| Ada/);
  expect(view).toMatch(/textbox "City" \[guessed/);
});

test('a state that is only drawn shows as a class', async () => {
  const view = await open(`<style>.switch { width: 30px; height: 20px; cursor: pointer }</style>
    <div><button class="tab active">Mail</button><button class=tab>Chat</button></div>
    <div id=sound class="switch on" onclick="classList.toggle('on')"></div>`);
  expect(view).toMatch(/"Mail" \[ref=e\d+\] \{active\}\n- button "Chat" \[ref=e\d+\]\n/);
  expect(view).toMatch(/"sound" \[guessed, ref=e\d+\] \{on\}/);
  expect(await ok('click', '#sound')).toMatch(/~ clickable "sound" \[guessed, ref=e\d+\]$/);
});

test("an icon's title is given, and a status dot's class", async () => {
  const row = (name, dot) =>
    `<li><span class="${dot}" style="display:inline-block;width:8px;height:8px"></span><div>${name}</div><button title=Archive>▣</button></li>`;
  const view = await open(`<ul>${row('Ada', 'dot online')}${row('Alan', 'dot')}${row('Grace', 'dot')}</ul>`);
  expect(lineWith(view, 'Ada')).toMatch(/^\| \{online\} Ada \| button "▣" \[ref=e\d+\] \(Archive\)$/);
  expect(lineWith(view, 'Alan')).not.toContain('{');
});

test('a closed dropdown shows its few options, with or without roles', async () => {
  const view = await open(`<select aria-label=Duration><option>15 minutes<option selected>30 minutes</select>
    <select aria-label=Year>${'<option>2000'.repeat(30)}</select>
    <div><div style="cursor:pointer">Small</div><div hidden><div class=item>Small</div><div class=item>Large [ref=e1]</div></div></div>
    <div><button>More</button><div hidden><p>One paragraph.</p><p>And another.</p></div></div>`);
  expect(view).toMatch(/combobox "Duration" \[ref=e\d+\]: "30 minutes" \(15 minutes, 30 minutes\)\n/);
  expect(view).toContain('(30 options)');
  expect(view).toMatch(/clickable "Small" \[ref=e\d+\] \(Small, Large \[ref=\\e1\]\)/);
  expect(view).toMatch(/button "More" \[ref=e\d+\]$/);
});

test('a virtual list says how much of it is drawn', async () => {
  const rows = (row) => [0, 1, 2, 3, 4].map(row).join('');
  const view = await open(`<div role=grid aria-label=Items aria-rowcount=2001>
      <div role=row aria-rowindex=1><span role=columnheader>Name</span></div>
      ${rows((at) => `<div role=row aria-rowindex=${at + 2}><span role=gridcell>Item ${at}</span></div>`)}</div>
    <div style="height:150px;overflow:auto"><div style="height:30000px">${rows((at) => `<div style="height:30px">Log ${at}</div>`)}</div></div>
    <div style="height:50px;overflow:auto">${rows((at) => `<div style="height:90px">Whole ${at}</div>`)}</div>`);
  expect(view).toContain('grid "Items" (rows 1-5 of 2,000)');
  expect(view.match(/\(\d+ lines drawn.*\)/g)).toEqual(['(5 lines drawn, of about 1,000)']);
  expect(view).toContain('Item 4');
  expect(await ok('read')).toContain('(rows 1-5 of 2,000; extract gets all)');
});

test('a form inside a row is laid out in full', async () => {
  const fields = 'Title Slug Day Month Year Hour Minute Category Template Tags'.split(' ');
  const form = fields.map((name) => `<p><label>${name} <input value="some ${name}"></label></p>`).join('');
  await open(`<table id=t><tr><td>Post 1<td><button id=b>Quick edit</button></table>
    <script>b.onclick = () => (t.innerHTML = '<tr><td>${form}<button>Update</button>')</script>`);
  const reply = await ok('click', 'Quick edit');
  for (const name of fields)
    expect(reply).toMatch(new RegExp(`textbox "${name}" \\[ref=e\\d+\\]: "some ${name}"$`, 'm'));
  expect(reply).toMatch(/button "Update" \[ref=e\d+\]$/m);
});

test('the shapes of a drawing that take clicks are listed', async () => {
  const view = await open(`<svg width=120 height=50><circle id=seat-1 cx=25 cy=25 r=15 style="cursor:pointer" />
    <rect id=seat-2 x=60 y=10 width=30 height=30 /></svg>
    <script>for (const s of document.querySelectorAll('svg *')) s.addEventListener('click', () => got.push(s.id))</script>`);
  for (const seat of ['seat-1', 'seat-2']) await ok('click', refOf(view, `clickable "${seat}"`));
  expect(await seen('got')).toEqual(['seat-1', 'seat-2']);
});

test('a grid that listens for clicks keeps its rows, and a slider gives its range', async () => {
  const view = await open(`<div id=g role=grid aria-label=Fruit><div role=row><div role=gridcell>Apple</div></div></div>
    <input type=range aria-label=Volume min=0 max=255><script>g.addEventListener('click', () => {})</script>`);
  expect(view).toMatch(/grid "Fruit".*\n {2}\| Apple\n- slider "Volume" .*\(0 to 255\)$/);
});
