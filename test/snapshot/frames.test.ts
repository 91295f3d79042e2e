import { expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();

const form = (name: string) =>
  `<label>${name} field <input id=f></label><button id=b onclick="fetch('/hit?${name}='+f.value);out.textContent='${name} done'">${name} button</button><p id=out></p>`;
const hitsFor = (name: string) =>
  site
    .hitsOn('/hit')
    .map(({ path }) => path)
    .filter((path) => path.includes(name));
site.route('/hit', () => new Response('ok'));

test('frames of alternating sites appear in place, and their controls work by ref', async () => {
  const third = site.page(form('Third'));
  const second = site.other(
    site.page(`${form('Second')}<iframe src="${third}" style="margin:30px;border:7px solid;padding:9px"></iframe>`),
  );
  await ok(
    'open',
    site.page(
      `${form('First')}<div style="height:1500px"></div><iframe src="${second}" width=600 height=400></iframe>`,
    ),
  );
  const outline = await ok('snapshot');
  expect(outline).toMatch(/- iframe.*\n {2}- textbox "Second field"[^]*\n {4}- button "Third button"/);
  for (const name of ['Third', 'Second', 'First']) {
    await ok('fill', refOf(outline, `${name} field`), 'x');
    expect(await ok('click', refOf(outline, `${name} button`))).toContain(`${name} done`);
    expect(hitsFor(name)).toEqual([`/hit?${name}=x`]);
  }
  expect(await seen('b.textContent', '--frame', '127.0.0.1')).toBe('Second button');
  expect(await ok('get', 'text', '#b')).toBe('First button');
  expect(await ok('get', 'count', '#b')).toBe('3');
});

test.each([
  ['Scaled', 'transform:scale(.5);transform-origin:0 0'],
  ['Rotated', 'transform:rotate(25deg);margin:90px'],
  ['Zoomed', 'zoom:1.6'],
])('%s frames are aimed at correctly', async (name, style) => {
  const inner = site.other(site.page(`<div style="padding:80px 0 0 120px">${form(name)}</div>`));
  await ok(
    'open',
    site.page(`<div style="${style};width:500px"><iframe src="${inner}" width=480 height=200></iframe></div>`),
  );
  await ok('click', `text=${name} button`);
  expect(hitsFor(name)).toHaveLength(1);
});

test('srcdoc, sandboxed and script-written frames can be read and worked', async () => {
  await ok(
    'open',
    site.page(`<iframe srcdoc="<button onclick='parent.n=1'>In srcdoc</button>"></iframe>
      <iframe sandbox srcdoc="<p>No scripts here</p><input type=checkbox aria-label=Quiet>"></iframe><iframe id=w></iframe>
      <script>w.contentDocument.write('<button onclick="parent.m=2">Written</button>');w.contentDocument.close()</script>`),
  );
  const outline = await ok('snapshot');
  expect(outline).toContain('No scripts here');
  await ok('click', refOf(outline, 'In srcdoc'));
  await ok('click', refOf(outline, 'Written'));
  await ok('check', refOf(outline, 'Quiet'));
  expect(await seen('[n, m]')).toEqual([1, 2]);
  expect(await ok('is', 'checked', refOf(outline, 'Quiet'))).toBe('true');
});

test('a cover in the parent stops a click in the frame', async () => {
  const inner = site.other(site.page(form('Behind')));
  await ok('open', site.page(`<iframe src="${inner}"></iframe><div id=veil style="position:fixed;inset:0"></div>`));
  expect(await fails('covered', 'click', 'text=Behind button', '--wait', '0.2')).toContain('div#veil');
  expect(hitsFor('Behind')).toEqual([]);
});

test('a frame that keeps coming and going, and one that never loads, leave the rest of the snapshot whole', async () => {
  const stalled = site.other(site.route('/stalled', () => new Promise(() => {})));
  await ok(
    'open',
    site.page(`<h1>Steady</h1><iframe src="${stalled}"></iframe><script>let f;setInterval(()=>{f?.remove();
      f=Object.assign(document.createElement('iframe'),{srcdoc:'<p>x'});document.body.append(f)},20)</script>`),
  );
  for (let round = 0; round < 5; round++) expect(await ok('snapshot')).toContain('# Steady');
});

test('a frameset shows each of its frames', async () => {
  const url = site.route('/frameset', () =>
    html(
      `<frameset cols="50%,50%"><frame src="${site.page(form('Left'))}"><frame src="${site.other(site.page(form('Right')))}"></frameset>`,
    ),
  );
  await ok('open', url);
  await ok('click', refOf(await ok('snapshot'), 'Right button'));
  expect(hitsFor('Right')).toHaveLength(1);
});

test('a link in a frame reports the navigation of that frame, across sites and back', async () => {
  const home = site.page('<p>Back home</p>');
  const away = site.other(site.page(`<a href="${home}">Return</a>`));
  await ok('open', site.page(`<iframe src="${site.page(`<a href="${away}">Leave</a>`)}"></iframe>`));
  expect(await ok('click', refOf(await ok('snapshot'), 'Leave'))).toContain(`frame navigated 200 ${away}`);
  expect(await ok('click', refOf(await ok('snapshot'), 'Return'))).toContain(home);
  expect(await ok('snapshot')).toContain('Back home');
});

test('keys go to the field that has focus in a frame', async () => {
  await ok('open', site.page(`<iframe src="${site.other(site.page(form('Keyed')))}"></iframe>`));
  await ok('focus', 'label=Keyed field');
  await ok('type', 'ab');
  await ok('press', 'Tab', 'Enter');
  expect(hitsFor('Keyed')).toEqual(['/hit?Keyed=ab']);
});

test('open, closed and nested shadow roots are read, searched and worked', async () => {
  const page = site.page(`<div id=a></div><div id=b></div><script>
    const field = (name) => '<input placeholder="' + name + '" oninput="window.typed=this.value"><button onclick="window.clicked=\\'' + name + '\\'"><slot>' + name + ' go</slot></button>';
    a.attachShadow({mode:'open'}).innerHTML = field('Open');
    const closed = b.attachShadow({mode:'closed'}); closed.innerHTML = field('Closed') + '<p></p>';
    closed.querySelector('p').attachShadow({mode:'closed'}).innerHTML = field('Nested');</script>`);
  for (const name of ['Open', 'Closed', 'Nested']) {
    await ok('open', page);
    await ok('fill', `placeholder=${name}`, `to ${name}`);
    await ok('click', `text=${name} go`);
    expect(await seen('[typed, clicked]')).toEqual([`to ${name}`, name]);
  }
  await ok('open', page);
  expect(await ok('snapshot')).toMatch(/"Open go"[^]*"Closed go"[^]*"Nested go"/);
  expect(await ok('get', 'count', '#b input')).toBe('2');
});

test('a frame in a row is still shown after the text of the row has changed', async () => {
  const row = (name) => `<li><b id=${name}>${name}</b><iframe srcdoc="In ${name}"></iframe>`;
  await ok(
    'batch',
    `open ${site.page(`<ul>${row('Ann')}${row('Bob')}</ul>`)}`,
    'snapshot',
    `eval "Ann.textContent = 'Cy'"`,
  );
  expect(await ok('snapshot')).toMatch(/Cy\n- iframe.*\n {2}In Ann/);
});
