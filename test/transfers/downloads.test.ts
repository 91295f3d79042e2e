import { beforeEach, expect, test } from 'bun:test';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, cwd, home } = cli();

const attachment = (name: string, body: BodyInit, headers = {}) =>
  new Response(body, {
    headers: { 'content-type': 'application/zip', 'content-disposition': `attachment; filename="${name}"`, ...headers },
  });
const report = site.route('/report', () => attachment('report.csv', 'a,b\n1,2\n'));

/** A download whose body the test ends. */
function held(path: string) {
  const { promise, resolve } = Promise.withResolvers<ReadableStreamDefaultController<string>>();
  const start = (stream: ReadableStreamDefaultController<string>): void => {
    stream.enqueue('x'.repeat(4000));
    resolve(stream);
  };
  return { url: site.route(path, () => attachment('held.zip', new ReadableStream({ start }))), stream: promise };
}

let folder = '';
let folders = 0;
beforeEach(async () => {
  folder = join(cwd, `saved${++folders}`);
  await ok('download-path', `saved${folders}`);
});

test.each([
  ['a link to an attachment', `<a id=go href=/report>Get</a>`],
  ['a link to a new tab', `<a id=go href=/report target=_blank>Get</a>`],
  ['a popup', `<button id=go onclick="window.open('/report')">Get</button>`],
  ['a form', `<form method=post action=/report><button id=go>Get</button></form>`],
  ['a frame of another site', `<iframe src="${site.other(site.page('<a id=go href=/report>Get</a>'))}"></iframe>`],
  ['a link with a download attribute', `<a id=go href=/report download>Get</a>`],
  [
    'a blob',
    `<button id=go onclick="Object.assign(document.createElement('a'), { download: 'report.csv', href: window.URL.createObjectURL(new Blob(['a,b\\n1,2\\n'])) }).click()">Get</button>`,
  ],
])('the click on %s reports the file', async (_, body) => {
  await ok('open', site.page(body));
  const reply = await ok('click', '#go');
  expect(reply).toContain(`downloaded ${join(folder, 'report.csv')} (8 B)`);
  expect(readFileSync(join(folder, 'report.csv'), 'utf8')).toBe('a,b\n1,2\n');
  expect(readdirSync(folder)).toEqual(['report.csv']);
});

test('no file is overwritten, and a name cannot leave the folder', async () => {
  writeFileSync(join(folder, 'report.csv'), 'mine');
  expect(await ok('open', report)).toContain(join(folder, 'report (1).csv'));
  expect(readFileSync(join(folder, 'report.csv'), 'utf8')).toBe('mine');

  await ok(
    'open',
    site.route('/sly', () => attachment('../../.profile', 'sly')),
  );
  const { path } = (await json('wait', 'download')).data;
  expect(path).toMatch(new RegExp(`^${folder}/[^./][^/]*$`));
  expect(readFileSync(path, 'utf8')).toBe('sly');
});

test('a slow download is pending, shows no file, and is waited for', async () => {
  const { url, stream } = held('/slow');
  await ok('open', site.page(`<a href="${url}">Get</a>`));
  expect(await ok('click', 'a')).toContain('still pending: download of "held.zip"');
  expect(await fails('timeout', 'wait', 'download', '100')).toContain('held.zip');
  expect(readdirSync(folder)).toEqual([]);
  (await stream).close();
  expect(await ok('waitdownload')).toBe(`downloaded ${join(folder, 'held.zip')} (4.0 kB)`);
  expect(await ok('events')).toMatch(/download began "held.zip"[^]*downloaded .*held.zip/);
});

test("an action waits for a link's download whose server is slow to answer", async () => {
  site.route('/export', () => Bun.sleep(300).then(() => attachment('export.csv', 'late')));
  await ok('open', site.page('<a href=/export download>Get</a>'));
  expect(await ok('click', 'a')).toMatch(/downloaded .*export.csv|still pending: .*download/);
  expect(await ok('wait', 'download')).toContain(join(folder, 'export.csv'));
});

test('a download that is cancelled midway says so', async () => {
  await ok('open', site.page(`<a href="${held('/endless').url}">Get</a>`));
  const { effects } = await json('click', 'a');
  expect(effects).toMatchObject([{ kind: 'pending' }]);
  const [guid] = readdirSync(join(home, 'run'), { recursive: true, encoding: 'utf8' }).flatMap(
    (path) => /downloads\/([\da-f-]{36})/.exec(path)?.[1] ?? [],
  );
  await ok('cdp', 'Browser.cancelDownload', JSON.stringify({ guid }));
  expect(await fails('download-failed', 'wait', 'download')).toContain('"held.zip" failed or was cancelled');
  expect(readdirSync(folder)).toEqual([]);
});

test('a download that fails says so and leaves no file', async () => {
  await ok('open', site.page('<a href=/missing download=lost.zip>Get</a>'));
  await ok('click', 'a');
  expect(await fails('download-failed', 'wait', 'download')).toContain('no file was saved');
  expect(readdirSync(folder)).toEqual([]);
});

test('a wait gives each download of the last action in turn, and none from before it', async () => {
  site.route('/second', () => attachment('second.csv', '2'));
  const both = `for (const href of ['/report', '/second']) Object.assign(document.createElement('a'), { href, download: '' }).click()`;
  await ok('open', site.page(`<button onclick="${both}">Both</button>`));
  await ok('click', 'button');
  const names = [await json('wait', 'download'), await json('wait', 'download')].map(({ data }) => data.name as string);
  expect(names.toSorted()).toEqual(['report.csv', 'second.csv']);
  await ok('hover', 'button');
  expect(await fails('timeout', 'wait', 'download', '100')).toContain('none has begun');
});

test('a tab in a named context downloads to the same folder', async () => {
  await ok('tab', 'new', site.page('<a href=/report>Get</a>'), '--context', 'guest');
  expect(await ok('click', 'a')).toContain(join(folder, 'report.csv'));
  await ok('tab', 'close');
});

test('a folder that cannot be used is refused, or named when it is lost later', async () => {
  writeFileSync(join(cwd, 'plain'), '');
  await fails('write-failed', 'download-path', 'plain');
  rmSync(folder, { recursive: true });
  writeFileSync(folder, '');
  expect(await ok('open', report)).toContain(`could not be saved in ${folder}`);
});

test('by default files go under the home folder, and outlive the session', async () => {
  expect(await ok('download-path', 'off')).toContain(join(home, 'downloads'));
  await ok('open', report);
  await ok('close');
  expect(readdirSync(join(home, 'downloads'))).toEqual(['report.csv']);
});

test('close lets a download end, and names one that does not', async () => {
  const [late, stalled] = [held('/late'), held('/stalled')];
  await ok('batch', `open ${late.url}`, `open ${stalled.url}`);
  const closing = run('close');
  // Nothing shows that close has begun to wait.
  await Bun.sleep(300);
  (await late.stream).close();
  expect((await closing).stderr).toMatch(/cancelled after 4\.0 kB; no file was saved/);
  expect(readdirSync(folder)).toEqual(['held.zip']);
});
