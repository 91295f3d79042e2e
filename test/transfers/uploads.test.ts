import { expect, test } from 'bun:test';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, refOf } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen, cwd, runWith } = cli();

mkdirSync(join(cwd, 'album'));
const FILES = { 'a.txt': 'alpha', 'b é.txt': 'beta', 'photo.PNG': 'png', 'empty.txt': '', 'album/one.txt': 'one' };
for (const [name, content] of Object.entries(FILES)) writeFileSync(join(cwd, name), content);

const RECORDER = `<script>
  const reads = [];
  const take = (input) => reads.push(...[...input.files].map(async (file) => file.name + '=' + await file.text()));
  const pick = (options) => {
    const input = Object.assign(document.createElement('input'), { type: 'file' }, options);
    input.onchange = () => take(input);
    input.click();
  };
</script>`;
const open = (body: string) => ok('open', site.page(RECORDER + body));
const received = (...flags: string[]) => seen('Promise.all(reads)', ...flags);

test('an input gets several files, an empty one too, and the reply names them', async () => {
  await open('<label>Papers <input id=f type=file multiple onchange="take(this)"></label>');
  const reply = await ok('upload', '#f', 'a.txt', 'b é.txt', 'empty.txt');
  expect(reply).toContain('uploaded a.txt (5 B), b é.txt (4 B), empty.txt (0 B) to button "Papers"');
  expect(await received()).toEqual(['a.txt=alpha', 'b é.txt=beta', 'empty.txt=']);
});

test('a hidden input is reached by its selector or its label, and the same file twice is told twice', async () => {
  await open('<label for=f>Attach</label><input id=f type=file hidden onchange="take(this)">');
  await ok('upload', '#f', 'a.txt');
  await ok('upload', 'text=Attach', 'a.txt');
  expect(await received()).toEqual(['a.txt=alpha', 'a.txt=alpha']);
});

test.each([
  ['at once', 'pick()'],
  ['a moment later', 'setTimeout(pick, 150)'],
])('a button that clicks an input of its own making %s gets the file', async (_, handler) => {
  await open(`<button onclick="${handler}">Browse</button>`);
  expect(await ok('upload', 'button', 'a.txt')).not.toContain('file chooser');
  expect(await received()).toEqual(['a.txt=alpha']);
});

test('a drop zone that empties its input is unverified', async () => {
  await open(`<input id=f type=file onchange="take(this); this.value = ''">`);
  expect(await ok('upload', '#f', 'a.txt')).toContain('unverified: the page emptied the input');
  expect(await received()).toEqual(['a.txt=alpha']);
});

test('a chooser in a frame of another site, and an input in a closed shadow root, get their files', async () => {
  const inner = site.other(site.page(`${RECORDER}<button onclick="pick()">Inner</button>`));
  await open(`<iframe src="${inner}"></iframe><div id=host></div><script>
    const root = host.attachShadow({ mode: 'closed' });
    root.innerHTML = '<input type=file aria-label=Shut>';
    root.firstChild.onchange = (event) => take(event.target);
  </script>`);
  await ok('upload', 'text=Inner', 'a.txt');
  await ok('upload', 'label=Shut', 'b é.txt');
  expect(await received('--frame', '127.0.0.1')).toEqual(['a.txt=alpha']);
  expect(await received()).toEqual(['b é.txt=beta']);
});

test('a form that submits itself sends the file, and an alert in answer is reported', async () => {
  site.route('/sent', () => html('<title>Sent</title>'));
  await open(`<form method=post action=/sent enctype=multipart/form-data><input id=f name=f type=file onchange="form.submit()"></form>
    <input id=g type=file onchange="alert('Too small')">`);
  expect(await ok('upload', '#g', 'a.txt')).toContain('alert "Too small"');
  await ok('dialog', 'accept');
  expect(await ok('upload', '#f', 'a.txt')).toContain('"Sent"');
  expect(site.hitsOn('/sent')[0]?.body).toContain('alpha');
});

test('files that do not fit are refused, and the input keeps what it had', async () => {
  await open('<input id=f type=file accept="image/*,.pdf" onchange="take(this)"><input id=off type=file disabled>');
  await ok('upload', '#f', 'photo.PNG');
  expect(await fails('read-failed', 'upload', '#f', 'lost.png')).toContain(join(cwd, 'lost.png'));
  expect(await fails('wrong-files', 'upload', '#f', 'photo.PNG', 'photo.PNG')).toContain('takes one file');
  expect(await fails('wrong-files', 'upload', '#f', 'a.txt')).toContain('accepts image/*,.pdf');
  await fails('wrong-files', 'upload', '#f', 'album');
  await fails('disabled', 'upload', '#off', 'a.txt', '--wait', '0');
  expect(await seen('f.files[0].name')).toBe('photo.PNG');
  await ok('upload', '#f', 'a.txt', '--force');
  expect(await received()).toEqual(['photo.PNG=png', 'a.txt=alpha']);
});

test('a folder input takes a folder', async () => {
  await open('<input id=f type=file webkitdirectory onchange="take(this)">');
  await fails('wrong-files', 'upload', '#f', 'a.txt');
  expect(await ok('upload', '#f', 'album')).toContain('one.txt');
  expect(await received()).toEqual(['one.txt=one']);
});

test("a path is relative to the caller's folder", async () => {
  await open('<input id=f type=file onchange="take(this)">');
  expect((await runWith({ cwd: join(cwd, 'album') }, 'upload', '#f', 'one.txt')).exitCode).toBe(0);
  expect(await received()).toEqual(['one.txt=one']);
});

test('a button that opens no chooser, or one that takes no files, is a failure', async () => {
  await open(
    '<button id=idle>Idle</button><button id=picker onclick="showOpenFilePicker().catch(() => {})">Pick</button>',
  );
  await fails('no-chooser', 'upload', '#idle', 'a.txt', '--wait', '0.2');
  await fails('unsupported', 'upload', '#picker', 'a.txt');
});

test('a chooser that a plain click opens is reported, with the way to answer it', async () => {
  await open('<button id=b onclick="f.click()">Browse</button><input id=f type=file hidden onchange="take(this)">');
  const [, ref = ''] = /file chooser opened.*upload (e\d+) <file>/.exec(await ok('click', '#b')) ?? [];
  await ok('upload', ref, 'a.txt');
  expect(await received()).toEqual(['a.txt=alpha']);

  await open('<button onclick="pick()">Browse</button>');
  expect(await ok('click', refOf(await ok('snapshot'), 'Browse'))).toContain('file chooser opened');
});
