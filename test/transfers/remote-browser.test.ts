/** Uploads and downloads in a browser that is someone else's, or that cannot see our disk. */
import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cdpProxy, type Call, type CdpProxy } from '../support/cdp-proxy.ts';
import { startChromium, type Chromium } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { fakeProvider } from '../support/provider.ts';
import { serve } from '../support/site.ts';

const site = serve();
const cloud = fakeProvider('custom');
const { ok, fails, json, seen, cwd } = cli({ env: { ...cloud.env, PAGEHAND_CHROME_ARG: undefined } });

/** More than one chunk, either way. */
const LARGE = randomBytes(4_500_000);
writeFileSync(join(cwd, 'large.png'), LARGE);
writeFileSync(join(cwd, 'note.txt'), 'note');

const attachment = (name: string, body: BodyInit) => () =>
  new Response(body, { headers: { 'content-disposition': `attachment; filename="${name}"` } });
site.route('/large', attachment('large.bin', LARGE));
site.route('/small', attachment('small.txt', 'small'));
let posted: File[] = [];
site.route('/post', async (request) => {
  posted = (await request.formData()).getAll('f') as File[];
  return new Response('ok');
});
const url = site.page(`<a id=large href=/large>Large</a><a id=small href=/small>Small</a>
  <form id=form><input id=f name=f type=file multiple hidden></form><button id=pick onclick="f.click()">Pick</button>
  <script>f.onchange = () => window.sent = fetch('/post', { method: 'POST', body: new FormData(form) }).then(() => true)</script>`);

describe('a browser on another machine', () => {
  const calls = (): Call[] => cloud.sessions[0]?.proxy?.calls ?? [];
  beforeAll(() => ok('open', url, '--provider', 'custom'), 60_000);
  afterAll(() => ok('close'));

  test('hands over a trace compressed', async () => {
    await ok('trace', 'start');
    await seen('performance.mark("far away").name');
    await ok('trace', 'stop', 'far.json');
    expect(readFileSync(join(cwd, 'far.json'), 'utf8')).toContain('far away');
    expect(JSON.stringify(calls())).toContain('"streamCompression":"gzip"');
  });

  test('is sent the bytes of an upload, and never its path', async () => {
    await ok('upload', '#pick', 'large.png', 'note.txt');
    await seen('sent');
    expect(posted.map(({ name, size }) => [name, size])).toEqual([
      ['large.png', LARGE.length],
      ['note.txt', 4],
    ]);
    expect(LARGE.equals(await (posted[0] as File).bytes())).toBe(true);
    expect(await seen('f.files[0].type')).toBe('image/png');
    expect(JSON.stringify(calls())).not.toContain(cwd);
  });

  test('hands a download back over the protocol', async () => {
    await ok('download-path', 'fetched');
    await ok('click', '#large');
    const { path } = (await json('wait', 'download')).data;
    expect(path).toBe(join(cwd, 'fetched/large.bin'));
    expect(LARGE.equals(readFileSync(path))).toBe(true);
    expect(calls().filter(({ params }) => params?.arguments?.[0]?.value === 'readFile')).toHaveLength(2);
  });

  test('cannot be sent a folder', async () => {
    await seen('f.webkitdirectory = true');
    await fails('unsupported', 'upload', '#f', 'fetched');
  });
});

describe("a user's browser", () => {
  const theirs = join(cwd, 'theirs');
  let chromium: Chromium;
  let proxy: CdpProxy;
  beforeAll(async () => {
    mkdirSync(theirs);
    chromium = await startChromium();
    await chromium.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: theirs });
    proxy = cdpProxy(chromium.wsUrl);
    await ok('open', url, '--cdp', proxy.wsUrl);
  }, 60_000);
  afterAll(async () => {
    await ok('close');
    proxy.stop();
    await chromium.stop();
  });

  test('keeps its download folder; ours gets a copy only when asked', async () => {
    await ok('click', '#small');
    expect((await json('wait', 'download')).data.path).toBe(join(theirs, 'small.txt'));
    await ok('download-path', 'copies');
    await ok('click', '#large');
    await ok('wait', 'download');
    expect(readdirSync(join(cwd, 'copies'))).toEqual(['large.bin']);
    expect(readdirSync(theirs).toSorted()).toEqual(['large.bin', 'small.txt']);
  });

  test('has its file choosers taken only while an action runs', async () => {
    expect(await ok('click', '#pick')).toContain('file chooser opened');
    await ok('get', 'title');
    const last = proxy.calls.findLast(({ method }) => method === 'Page.setInterceptFileChooserDialog');
    expect(last?.params).toEqual({ enabled: false });
  });

  test('is sent the bytes when it cannot see the file, as in a container', async () => {
    proxy.hooks.onCall = ({ method }) => (method === 'DOM.setFileInputFiles' ? { result: {} } : undefined);
    await ok('upload', '#f', 'note.txt');
    await seen('sent');
    expect(await posted[0]?.text()).toBe('note');
  });
});
