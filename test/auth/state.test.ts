import { describe, expect, test } from 'bun:test';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { EXECUTABLE } from '../support/chromium.ts';
import { cli, LOOPBACK_ONLY, ROOT } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const { ok, fails, json, seen, cwd, home } = cli();
const site = serve();

/** Reports what its first script finds. `write` fills every kind of storage. */
const APP = `<script>
  window.first = { local: { ...localStorage }, session: { ...sessionStorage } };
  const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const connect = (version = 3) => {
    const opening = indexedDB.open('app', version);
    opening.onupgradeneeded = ({ oldVersion }) => {
      if (oldVersion > 0) return;
      opening.result.createObjectStore('tokens');
      opening.result.createObjectStore('people', { keyPath: 'id', autoIncrement: true }).createIndex('byName', ['last', 'first']);
    };
    return done(opening);
  };
  async function put(key, value) {
    const db = await connect();
    await done(db.transaction('tokens', 'readwrite').objectStore('tokens').put(value, key));
    db.close();
  }
  async function get(key) {
    const db = await connect();
    const value = await done(db.transaction('tokens').objectStore('tokens').get(key));
    db.close();
    return value;
  }
  async function write(who) {
    await fetch('/sign-in?who=' + who);
    localStorage.setItem('who', who + ' </' + 'script> \u2028 é');
    sessionStorage.setItem('draft', who.repeat(8000));
    const rich = { who, at: new Date(5), bytes: new Uint8Array([1, 2]), big: 7n, none: undefined, tags: new Set(['a']), map: new Map([[1, NaN]]) };
    rich.self = rich;
    await put([1, new Date(9)], rich);
    const db = await connect();
    await done(db.transaction('people', 'readwrite').objectStore('people').add({ first: who, last: 'L' }));
    db.close();
  }
  async function read() {
    const rich = await get([1, new Date(9)]);
    const db = await connect();
    const people = await done(db.transaction('people').objectStore('people').index('byName').getAll());
    db.close();
    const kept = rich && [rich.who, rich.at.getTime(), [...rich.bytes], typeof rich.big, 'none' in rich, [...rich.tags], String(rich.map.get(1)), rich.self === rich];
    return { local: first.local, kept, people, cookies: await (await fetch('/who')).text() };
  }
</script>`;
const app = site.page(APP);
const otherApp = site.other(app);
site.route('/sign-in', (request) => {
  const who = new URL(request.url).searchParams.get('who');
  const headers = new Headers([
    ['set-cookie', `sid=${who}; HttpOnly; SameSite=Strict`],
    ['set-cookie', `keep=${who}; Max-Age=3600`],
  ]);
  return new Response('', { headers });
});
site.route('/who', ({ headers }) => new Response((headers.get('cookie') ?? '').split('; ').toSorted().join('; ')));

const held = (who: string) => ({
  local: { who: `${who} </script> \u2028 é` },
  kept: [who, 5, [1, 2], 'bigint', true, ['a'], 'NaN', true],
  people: [{ id: 1, first: who, last: 'L' }],
  cookies: `keep=${who}; sid=${who}`,
});

let contexts = 0;
/** Selects a tab with no cookies or storage. */
async function fresh(url?: string): Promise<void> {
  await ok('tab', 'new', ...(url ? [url] : []), '--context', `clean${contexts++}`);
}

async function signIn(url: string, who: string): Promise<void> {
  await ok('open', url);
  await seen(`write('${who}')`);
}

describe('a saved state', () => {
  test('signs a new browser in on every origin visited, before the first script and with no request', async () => {
    await signIn(app, 'ada');
    await signIn(otherApp, 'bob');
    const hits = site.hits.length;
    expect(await ok('state', 'save', 'both')).toBe(
      `saved 4 cookies, 2 origins (2 local items, 2 session items, 4 IndexedDB records) to ${home}/states/both.json`,
    );
    await ok('close');
    expect(await ok('state', 'load', 'both')).toStartWith('loaded 4 cookies, 2 origins (2 local items, 2 session');
    expect(site.hits.length).toBe(hits);
    expect((await json('tab', 'list')).data).toHaveLength(1);

    for (const [url, who] of [
      [app, 'ada'],
      [otherApp, 'bob'],
    ] as const) {
      await ok('open', url);
      expect(await seen('read()')).toEqual(held(who));
      expect(await seen('first.session')).toEqual({ draft: who.repeat(8000) });
    }
    expect(await seen('document.cookie')).toBe('keep=bob');
  });

  test('is readable by its owner only, and is listed', async () => {
    const modes = [home, `${home}/states`, `${home}/states/both.json`].map((path) => statSync(path).mode & 0o777);
    expect(modes).toEqual([0o700, 0o700, 0o600]);
    expect(await ok('state', 'list')).toStartWith('both: 4 cookies, 2 origins');
  });

  test('gives session storage once, so what the page removes stays removed', async () => {
    await fresh();
    await ok('state', 'load', 'both');
    await ok(
      'open',
      site.page(`<script>sessionStorage.removeItem('draft'); location.replace('${app}')</script>`),
      '--until',
      'css=html',
    );
    await ok('wait', 'url', app);
    expect(await seen('first.session')).toEqual({});
    await ok('open', otherApp);
    await ok('open', app);
    expect(await seen('first.session')).toEqual({});
  });

  test('loses nothing when it is saved again before any page has opened, and reaches a later tab', async () => {
    await fresh();
    await ok('state', 'load', 'both');
    await ok('state', 'save', 'again.json');
    const origins = (path: string) => JSON.parse(readFileSync(path, 'utf8')).origins;
    expect(origins(`${cwd}/again.json`)).toEqual(origins(`${home}/states/both.json`));
    await ok('tab', 'new', app, '--context', `clean${contexts - 1}`);
    expect(await seen('first.session.draft.length')).toBe(24_000);
  });

  test('replaces what an open page holds, even in a database that the page keeps open', async () => {
    await fresh();
    await signIn(app, 'eve');
    await seen('connect().then((db) => void (window.db = db))');
    await ok('state', 'load', 'both');
    await ok('reload');
    expect(await seen('read()')).toEqual(held('ada'));
    expect(await seen('first.session.draft.slice(0, 3)')).toBe('ada');
  });

  test('fails, and harms nothing later, where an open database has another version', async () => {
    await seen('connect(4).then((db) => void (window.db = db))');
    expect(await fails('storage-failed', 'state', 'load', 'both')).toContain('holds the database app open');
    await ok('reload');
    expect(await seen('indexedDB.databases()')).toEqual([{ name: 'app', version: 4 }]);
    await ok('state', 'load', 'both');
    expect(await seen('read()')).toEqual(held('ada'));
  });

  test('keeps files and keys, and says which records the browser will not give up', async () => {
    await fresh(app);
    await seen(`const make = (extractable) => crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, extractable, ['sign']);
      await put('file', new File(['hello'], 'a.txt', { type: 'text/plain' }));
      await put('open', await make(true));
      await put('sealed', await make(false));`);
    const signature = `crypto.subtle.sign('HMAC', await get('open'), new Uint8Array(1)).then((bytes) => new Uint8Array(bytes).join())`;
    const signed = await seen(signature);
    expect(await ok('state', 'save', 'keys')).toContain(
      'left out: 1 of the records in app/tokens (a key that the site made unextractable)',
    );
    await fresh();
    await ok('state', 'load', 'keys');
    await ok('open', app);
    expect(await seen(`const file = await get('file'); [file.name, file.type, await file.text()]`)).toEqual([
      'a.txt',
      'text/plain',
      'hello',
    ]);
    expect(await seen(signature)).toBe(signed);
  });

  test("keeps what a frame stored within another site apart from that origin's own", async () => {
    const outer = site.page(`<iframe src="${otherApp}"></iframe>`);
    await fresh(outer);
    await ok('wait', 'load');
    await seen(
      `sessionStorage.step = 2; localStorage.setItem('framed', 'yes'); document.cookie = 'chips=1; Secure; SameSite=None; Partitioned'`,
      '--frame',
      '127.0.0.1',
    );
    await ok('open', otherApp);
    expect(await ok('state', 'save', 'framed')).toContain(`left out: the session storage of ${site.otherOrigin}`);
    await fresh();
    await ok('state', 'load', 'framed');
    await ok('open', otherApp);
    expect(await seen('[first.local, document.cookie]')).toEqual([{}, '']);
    await ok('open', outer);
    await ok('wait', 'load');
    expect(await seen('[first.local, document.cookie]', '--frame', '127.0.0.1')).toEqual([
      { framed: 'yes' },
      'chips=1',
    ]);
  });

  test("is taken without running the site's service worker", async () => {
    const worker = `onfetch = (event) => event.respondWith(new Response('<script>localStorage.clear()</script>', { headers: { 'content-type': 'text/html' } }))`;
    site.route('/worker.js', () => new Response(worker, { headers: { 'content-type': 'text/javascript' } }));
    await fresh(app);
    await seen(
      `localStorage.setItem('a', '1'); await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready; 0`,
    );
    await ok('open', otherApp);
    expect((await json('state', 'save', 'worker')).data.localStorage).toBe(1);
  });
});

test("Playwright's storageState goes both ways", async () => {
  await using browser = await chromium.launch({ executablePath: EXECUTABLE, args: [LOOPBACK_ONLY] });
  const context = await browser.newContext({ storageState: `${home}/states/both.json` });
  const page = await context.newPage();
  await page.goto(app);
  expect(await page.evaluate('read()')).toEqual(held('ada'));
  await page.goto(otherApp);
  expect(await page.evaluate('read()')).toEqual(held('bob'));

  const theirs = await browser.newPage();
  await theirs.goto(app);
  await theirs.evaluate('write("cy")');
  await theirs.context().storageState({ path: `${cwd}/playwright.json`, indexedDB: true });
  await fresh();
  await ok('state', 'load', 'playwright.json');
  await ok('open', app);
  expect(await seen('read()')).toEqual(held('cy'));
});

describe('state files', () => {
  test('one of version 1 opens', async () => {
    const fixture = readFileSync(`${ROOT}/test/fixtures/state-v1.json`, 'utf8');
    writeFileSync(
      `${cwd}/v1.json`,
      `\ufeff${fixture.replaceAll('http://localhost:3000', site.origin).replaceAll('\n', '\r\n')}`,
    );
    await fresh();
    await ok('state', 'load', 'v1.json');
    await ok('open', app);
    expect(await seen(`[first, (await get('access')).at.getTime(), await (await fetch('/who')).text()]`)).toEqual([
      { local: { who: 'ada' }, session: { step: '2' } },
      5,
      'sid=fixture',
    ]);
  });

  test('an http origin is kept apart from its https twin', async () => {
    const origins = ['http://www.shop-example.com', 'https://www.shop-example.com', 'http://shop-example.com'].map(
      (origin) => ({
        origin,
        localStorage: [{ name: origin, value: '1' }],
      }),
    );
    writeFileSync(`${cwd}/twins.json`, JSON.stringify({ origins }));
    await fresh();
    await ok('state', 'load', 'twins.json');
    await ok('state', 'save', 'twins-again.json');
    expect(JSON.parse(readFileSync(`${cwd}/twins-again.json`, 'utf8')).origins).toMatchObject(origins);
  });

  test('an empty state never replaces a saved one', async () => {
    const before = readFileSync(`${home}/states/both.json`, 'utf8');
    await fresh(site.route('/plain', () => html('plain')));
    await fails('empty-state', 'state', 'save', 'both');
    expect(readFileSync(`${home}/states/both.json`, 'utf8')).toBe(before);
  });

  test.each([
    ['bad-file', '{"cookies": [\n{"name": "a", "value": hunter2', 'line 2, column 24'],
    ['bad-file', '{"cookies": [{"name": "a", "value": "hunter2"}]}', 'cookies[0]: expected a domain or a url'],
    ['bad-file', '{"name": "my-package"}', 'expected the lists cookies and origins'],
    ['bad-file', '['.repeat(100_000), 'nested over 500 levels'],
    ['newer-file', '{"version": 2, "cookies": []}', 'of version 2'],
  ])('a %s is named and left alone (%#)', async (code, content, cause) => {
    const path = `${home}/states/odd.json`;
    writeFileSync(path, content);
    for (const verb of ['load', 'save']) {
      const output = await fails(code, 'state', verb, 'odd');
      expect(output).toContain(path);
      expect(output).toContain(cause);
      expect(output).not.toContain('hunter2');
    }
    expect(readFileSync(path, 'utf8')).toBe(content);
  });

  test('a damaged one does not hide the others, and can be deleted', async () => {
    expect(await ok('state', 'list')).toMatch(/^both: 4 cookies[^]*^odd: .*odd\.json/m);
    await ok('state', 'delete', 'odd');
    expect(existsSync(`${home}/states/odd.json`)).toBe(false);
    expect(await fails('not-found', 'state', 'load', 'odd')).toContain('there are: both');
  });

  test('a cookie that the browser refuses fails the load, and an expired one is counted', async () => {
    const cookie = { name: 'old', value: '1', domain: 'localhost', path: '/', expires: 1000 };
    writeFileSync(`${cwd}/old.json`, JSON.stringify({ cookies: [cookie] }));
    expect(await ok('state', 'load', 'old.json')).toContain('left out: 1 expired cookie');
    writeFileSync(
      `${cwd}/bad.json`,
      JSON.stringify({ cookies: [{ ...cookie, name: '__Host-x', expires: -1, secure: false }] }),
    );
    expect(await fails('cookie-refused', 'state', 'load', 'bad.json')).toContain('__Host-x for localhost');
  });

  test('a name cannot leave its folder', async () => {
    writeFileSync(`${home}/keep.json`, '{}');
    const before = readdirSync(home);
    for (const name of ['../keep', '..', 'a/../../b', '..\\keep', '']) {
      await fails('usage', 'state', 'save', name);
      await fails('usage', 'state', 'delete', name);
    }
    await fails('usage', 'state', 'delete', '../keep.json');
    expect(readdirSync(home)).toEqual(before);
  });
});
