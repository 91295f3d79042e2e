import { afterAll, afterEach, expect, test } from 'bun:test';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Browser, detectBrowserPlatform, getDownloadUrl } from '@puppeteer/browsers';
import { EXECUTABLE, startChromium } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { processesWith } from '../support/processes.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, fails, json, seen, cwd, home } = cli();
const page = site.page('<title>Here</title>');
afterEach(() => run('close', '--all'));

function file(path: string, text: string): string {
  mkdirSync(dirname(`${cwd}/${path}`), { recursive: true });
  writeFileSync(`${cwd}/${path}`, text, { mode: 0o755 });
  return `${cwd}/${path}`;
}
const wrapper = (path: string): string =>
  file(path, `#!/bin/sh\nPATH='${process.env.PATH}' exec '${EXECUTABLE}' "$@"\n`);

test('a browser that is missing or stops at once is explained, with its own words and a remedy', async () => {
  expect(await fails('no-browser', 'open', page, '--executable-path', './none')).toMatch(
    /none\nnext: .*install --browser/,
  );
  const remedies = {
    'error while loading shared libraries: libnss3.so': 'install --with-deps',
    'No usable sandbox! See apparmor': '--chrome-arg=--no-sandbox',
    'DevTools remote debugging requires a non-default data directory': '--auto-connect',
    'something else': '--executable-path',
  };
  for (const [words, remedy] of Object.entries(remedies)) {
    const broken = file('broken', `#!/bin/sh\necho '${words}' >&2\nexit 7\n`);
    const output = await fails('browser-failed', 'open', page, '--executable-path', broken);
    expect(output).toMatch(new RegExp(`exit code 7.*\n${words}\nnext: .*${remedy}`));
  }
  const headed = await runWith({ env: { DISPLAY: undefined, WAYLAND_DISPLAY: undefined } }, 'open', page, '--headed');
  expect(headed.stderr).toContain('next: leave out --headed');
  expect(await ok('open', page)).toContain('"Here"');
});

test('a browser that never answers times out, and is not left running', async () => {
  const mute = file('mute', '#!/bin/sh\nsleep 600\n');
  expect(await fails('timeout', 'open', page, '--executable-path', mute, '--timeout', '500ms')).toContain(
    'the browser to start',
  );
  await eventually(() => processesWith(mute).length === 0);
});

test('a profile lasts, and one in use says by whom', async () => {
  await ok('open', page, '--profile', 'work');
  await ok('eval', 'document.cookie = "who=ada; max-age=999"; localStorage.theme = "dark"');
  await ok('eval', 'onpagehide = () => (localStorage.draft = "kept")');
  const taken = await fails('profile-in-use', 'open', page, '--session', 'b', '--profile', `${home}/profiles/work`);
  expect(taken).toContain('in use by the session default');
  await ok('close');
  await ok('open', page, '--session', 'b', '--profile', 'work');
  expect(await seen('[document.cookie, localStorage.theme, localStorage.draft]', '--session', 'b')).toEqual([
    'who=ada',
    'dark',
    'kept',
  ]);

  await using theirs = await startChromium();
  expect(await fails('profile-in-use', 'open', page, '--profile', theirs.profile)).toContain(`pid ${theirs.pid}`);
  expect(await theirs.tabs()).toHaveLength(1);
  await fails('usage', 'open', page, '--profile', 'a*b');
  const notes = dirname(file('notes/today.txt', ''));
  expect(await fails('no-profile', 'open', page, '--profile', notes)).toContain('it holds other files');
});

test('an extension runs, and a folder that holds none is named', async () => {
  const scripts = [{ matches: ['<all_urls>'], js: ['mark.js'], run_at: 'document_end' }];
  file(
    'ext/manifest.json',
    JSON.stringify({ manifest_version: 3, name: 'Mark', version: '1', content_scripts: scripts }),
  );
  file('ext/mark.js', 'document.title = "Marked"');
  expect(await fails('bad-extension', 'open', page, '--extension', 'nowhere')).toContain(`${cwd}/nowhere`);
  expect(await ok('open', page, '--extension', 'ext')).toContain('"Marked"');
});

const proxy = Bun.serve({
  hostname: '127.0.0.1',
  port: 0,
  fetch: ({ headers }) =>
    headers.get('proxy-authorization') === `Basic ${btoa('ada:s@id:100%')}`
      ? html(`<title>Proxied ${headers.get('host')}</title>`)
      : new Response('', { status: 407, headers: { 'Proxy-Authenticate': 'Basic realm="test"' } }),
});
afterAll(() => proxy.stop(true));

test('a proxy gets its password and all but the bypassed hosts, and is not dropped with its daemon', async () => {
  const flags = ['--proxy', `http://ada:s%40id:100%@127.0.0.1:${proxy.port}`, '--proxy-bypass', 'a.test, localhost'];
  expect(await ok('open', 'http://shop.test/', ...flags)).toContain('"Proxied shop.test"');
  expect(await ok('open', site.other(page))).toContain('"Proxied 127.0.0.1');
  expect(await ok('open', page)).toContain('"Here"');
  expect(
    processesWith(`${home}/run`)
      .map(({ command }) => command)
      .join(),
  ).not.toContain('ada:');

  process.kill((await json('status')).data.pid, 'SIGKILL');
  await eventually(() => processesWith(home).length === 0);
  expect(await fails('session-lost', 'open', page)).toContain('--proxy that held a secret');
  expect(await ok('open', 'http://shop.test/', ...flags.slice(0, 2))).toContain('Proxied');
});

test('--channel picks that browser, and says where it looked for one that is missing', async () => {
  const beta = wrapper('bin/google-chrome-beta');
  const env = { PATH: `${dirname(beta)}:${process.env.PATH}`, PAGEHAND_EXECUTABLE_PATH: '' };
  expect((await runWith({ env }, 'find-chrome', '--channel', 'Beta')).stdout).toBe(`${beta}\n`);
  await runWith({ env }, 'open', page, '--channel', 'beta');
  expect((await json('status')).data.endpoint).toBe(beta);
  expect(await fails('no-browser', 'find-chrome', '--channel', 'edge-canary')).toContain('microsoft-edge-canary');
  expect(await fails('usage', 'find-chrome', '--channel', 'nightly')).toContain('stable, chromium');
});

test('open fetches Chrome for Testing once when it finds no browser, and needs no unzip', async () => {
  const version = '156.0.1.2';
  const { pathname } = getDownloadUrl(Browser.CHROME, detectBrowserPlatform()!, version, site.origin);
  const folder = basename(pathname, '.zip');
  wrapper(`${folder}/chrome`);
  await Bun.$`zip -qr chrome.zip ${folder}`.cwd(cwd);
  mkdirSync(`${cwd}/path`);
  const env = {
    PATH: `${cwd}/path`,
    PAGEHAND_HOME: `${cwd}/fresh`,
    PAGEHAND_EXECUTABLE_PATH: '',
    PAGEHAND_CHROME_VERSION: version,
    PAGEHAND_DOWNLOAD_URL: site.origin,
  };
  try {
    expect((await runWith({ env }, 'open', page)).stderr).toMatch(
      /no-browser.*404.*\nnext: .*apt-get install chromium/,
    );
    site.route(pathname, () => new Response(readFileSync(`${cwd}/chrome.zip`)));
    site.hits.length = 0;
    expect((await runWith({ env }, 'open', page)).stdout).toContain('"Here"');
    expect((await runWith({ env }, 'restart')).exitCode).toBe(0);
    expect(site.hitsOn(pathname).filter(({ method }) => method === 'GET')).toHaveLength(1);
    expect((await runWith({ env }, 'find-chrome')).stdout).toStartWith(`${cwd}/fresh/browsers/`);
  } finally {
    await runWith({ env }, 'close');
  }
});

test('doctor passes here, and gives a remedy for each thing that is wrong', async () => {
  expect(await ok('doctor')).toMatch(
    /^ok +runtime.*\nok +folders.*\nok +browser: \S*Chrome\/\d+.*\nok +endpoint.*\nok +daemon/,
  );
  const broken = file('broken', '#!/bin/sh\necho "error while loading shared libraries" >&2\n');
  expect(await fails('unhealthy', 'doctor', '--executable-path', broken)).toMatch(
    /FAIL browser[^]*next: pagehand install --with-deps/,
  );
  const { stdout, exitCode } = await runWith(
    { env: { PAGEHAND_HOME: `${broken}/home` } },
    'doctor',
    '--cdp',
    site.origin,
  );
  expect(stdout).toMatch(/FAIL folders.*\n +next: set PAGEHAND_HOME[^]*FAIL endpoint.*\n +next: /);
  expect(exitCode).toBe(1);
});
