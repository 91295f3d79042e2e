import { describe, expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, seen } = cli();
const open = (body) => ok('open', site.page(body));

describe('open', () => {
  test('tells of redirects and error pages', async () => {
    site.route('/login', () => html('<title>Sign in</title>'));
    expect(
      await ok(
        'goto',
        site.route('/private', () => Response.redirect('/login', 302)),
      ),
    ).toBe(`302 → 200 ${site.origin}/login "Sign in"`);
    expect(await ok('navigate', site.page('Oops', { status: 500 }))).toStartWith('500 ');
    expect(
      await ok(
        'open',
        site.route('/empty', () => new Response('', { status: 404 })),
      ),
    ).toStartWith('404 ');
  });

  test('follows a redirect by script', async () => {
    const end = site.page('<title>End</title>');
    expect(await open(`<script>location.replace('${site.other(end)}')</script>`)).toContain(`${site.other(end)} "End"`);
  });

  test('fails when nothing answers', async () => {
    const closed = Bun.serve({ hostname: '127.0.0.1', port: 0, fetch: () => new Response() });
    const { href } = closed.url;
    await closed.stop(true);
    expect(await fails('navigation-failed', 'open', href)).toContain('CONNECTION_REFUSED');
    const silent = site.route('/silent', () => new Promise(() => {}));
    expect(await fails('timeout', 'open', silent, '--timeout', '700')).toContain('/silent');
    expect(await open('<title>Fine</title>')).toContain('Fine');
  });

  test('moves within a document', async () => {
    const url = site.page('<script>window.loads = (window.loads ?? 0) + 1</script>');
    await ok('open', `${url}#a`);
    expect(await ok('open', `${url}#b`)).toContain('#b');
    expect(await ok('back')).toContain('#a');
    expect(await ok('forward')).toContain('#b');
    await fails('no-history', 'forward');
  });
});

test('a page that comes back from the cache can be worked again', async () => {
  const inner = site.page('<button onclick="this.append(`!`)">Inner</button>');
  await open(
    `<button id=go onclick="this.append('!')">Go</button><iframe src="${site.other(inner)}"></iframe><a href="${site.other(site.page('Next'))}">Next</a>`,
  );
  await ok('snapshot');
  await ok('click', 'a');
  await ok('back');
  const outline = await ok('snapshot');
  expect(await ok('click', refOf(outline, 'Go'))).toContain('Go!');
  expect(await ok('click', refOf(outline, 'Inner'))).toContain('Inner!');
});

test('reload --hard goes past the cache', async () => {
  site.route('/kept.js', () => new Response('', { headers: { 'cache-control': 'max-age=999' } }));
  await open('<script src=/kept.js></script>');
  await ok('reload');
  expect(site.hitsOn('/kept.js')).toHaveLength(1);
  await ok('reload', '--hard');
  expect(site.hitsOn('/kept.js')).toHaveLength(2);
});

describe('dialogs', () => {
  test.each(['onclick', 'onmousedown'])(
    'one that opens %s is told at once, and blocks until answered',
    async (when) => {
      await open(
        `<button ${when}="out.append(confirm('Delete it?') ? 'Deleted' : 'Kept')">Go</button><p id=out></p><a href=#next>Next</a>`,
      );
      expect(await ok('click', 'button')).toContain('confirm "Delete it?"');
      expect(await fails('dialog', 'snapshot')).toContain('Delete it?');
      for (const argv of [['status'], ['tabs'], ['dialog', 'info'], ['wait', 'dialog']]) await ok(...argv);
      expect(await ok('dialog', 'accept')).toContain('Deleted');
      await ok('click', 'a');
      expect(await seen('[out.textContent, location.hash]')).toEqual(['Deleted', '#next']);
      await fails('no-dialog', 'dialog', 'dismiss');
    },
  );

  test('a checkbox that asks first is not said to be checked', async () => {
    await open(`<input id=box type=checkbox onclick="return confirm('Sure?')">`);
    await fails('dialog', 'check', '#box');
    await ok('dialog', 'dismiss');
    expect(await seen('box.checked')).toBe(false);
  });

  test('a prompt takes text, and one dialog may follow another', async () => {
    await open(
      `<button onclick="window.answers = [prompt('Name?', 'Ann'), prompt('Again?', 'Bo'), confirm('Sure?')]">Go</button>`,
    );
    await ok('click', 'button');
    expect(await ok('dialog', 'accept', 'Zoe')).toContain('Again?');
    await ok('dialog', 'accept');
    await ok('dialog', 'dismiss');
    expect(await seen('answers')).toEqual(['Zoe', 'Bo', false]);
  });

  test('a page that asks before it is left stays or goes as answered', async () => {
    const next = site.page('<title>Next</title>');
    await open('<title>Draft</title><input><script>onbeforeunload = (e) => e.preventDefault()</script>');
    await ok('type', 'input', 'x');
    await fails('dialog', 'open', next);
    await ok('dialog', 'dismiss');
    expect(await ok('get', 'title')).toBe('Draft');
    await fails('dialog', 'open', next);
    expect(await ok('dialog', 'accept')).toContain('Next');
  });

  test('one that opens as the page loads is told', async () => {
    expect(await open('<script>alert("Welcome")</script><p>Body')).toContain('Welcome');
    await ok('dialog', 'accept');
    expect(await ok('snapshot')).toContain('Body');
  });
});

describe('tabs', () => {
  const ids = async () => (await json('tab', 'list')).data.map(({ id }) => id);

  test('a popup is announced as it opens and closes, and is never selected', async () => {
    const popup = site.page(
      '<title>Pay</title><button onclick="opener.out.append(`Paid`); window.close()">Pay</button>',
    );
    await open(`<title>Shop</title><button onclick="window.open('${popup}')">Buy</button><p id=out></p>`);
    const [id] = /\bt\d+\b/.exec(await ok('click', 'button'));
    expect(await ok('get', 'title')).toBe('Shop');
    expect(await ok('click', 'button', '--tab', id)).toMatch(new RegExp(`${id}.*closed`));
    expect(await seen('out.textContent')).toBe('Paid');
    await fails('no-tab', 'get', 'url', '--tab', id);
  });

  test('a popup that alerts at once blocks nothing for long', async () => {
    await open(`<a target=_blank href="${site.page('<script>alert("First")</script>')}">Open</a>`);
    const reply = (await ok('click', 'a')) + (await run('wait', 'dialog', '--tab', (await ids()).at(-1))).stdout;
    expect(reply).toContain('First');
    await ok('dialog', 'accept');
    await ok('tab', 'close', (await ids()).at(-1));
  });

  test('--new-tab leaves the page where it is', async () => {
    const target = site.page('<title>Docs</title>');
    await open(`<title>Home</title><a href="${target}">Docs</a>`);
    expect(await ok('click', 'a', '--new-tab')).toContain(target);
    expect(await ok('get', 'title')).toBe('Home');
    await ok('close-tab', '1');
  });

  test('a named context has cookies of its own', async () => {
    const url = site.page('');
    await ok('open', url);
    await seen('document.cookie = "who=ann"');
    await ok('tab', 'new', url, '--context', 'guest');
    expect(await seen('document.cookie')).toBe('');
    await ok('window', 'new', url);
    expect(await seen('document.cookie')).toBe('who=ann');
  });

  test('ids do not drift, even over a restart', async () => {
    await ok('new-tab', site.page('<title>Last</title>'));
    const before = await ids();
    await ok('tab', 'close', before[0]);
    expect(await ids()).toEqual(before.slice(1));
    expect(await ok('get', 'title')).toBe('Last');
    await ok('switch-tab', '0');
    await ok('restart');
    expect(before).not.toContain((await ids())[0]);
  });
});
