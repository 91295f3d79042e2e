import { beforeEach, describe, expect, test } from 'bun:test';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { Task } from '../src/core/task.ts';
import type { Keychain } from '../src/devtools/vault/keys.ts';
import { Vault } from '../src/devtools/vault/vault.ts';
import { cli, ROOT } from './support/cli.ts';
import { html, serve } from './support/site.ts';

const { ok, fails, run, runWith, seen, cwd, home } = cli();
const site = serve();
const PASSWORD = 'c0rrect "horse" & <é>';
const WRONG = 'wrong-h0rse';

// With a key file in place, no test reaches this machine's keychain.
cpSync(`${ROOT}/test/fixtures/vault-v1`, home, { recursive: true });

const save = (name: string, url: string, password = PASSWORD) =>
  ok('auth', 'save', name, '--url', url, '--username', 'ada', '--password', password);
const redirect = (location: string, headers = {}) =>
  new Response(null, { status: 303, headers: { location, ...headers } });
const isRight = (body: string): boolean => {
  const form = new URLSearchParams(body);
  return form.get('user') === 'ada' && form.get('p') === PASSWORD;
};
const signedIn = async (): Promise<boolean> => (await seen(`fetch('/me').then((reply) => reply.ok)`)) as boolean;
const sawPassword = (): boolean => site.hits.some(({ body }) => body.includes('c0rrect'));

const FIELDS = '<label>Name <input name=user></label> <label>Secret <input name=p type=password></label>';
const SESSION = { 'set-cookie': 'sid=ok; HttpOnly' };
site.route('/me', ({ headers }) => new Response('', { status: headers.get('cookie')?.includes('sid=ok') ? 200 : 401 }));
site.route('/home', ({ headers }) =>
  headers.get('cookie')?.includes('sid=ok') ? html('<h1>Orders</h1>') : redirect('/login0'),
);
site.route('/api', (_, { body }) =>
  isRight(body) ? new Response('', { headers: SESSION }) : new Response('', { status: 401 }),
);

let pages = 0;
/** A page that takes its own form, and answers a wrong password with `refuse`. */
function loginPage(markup: string, refuse = (): Response => html(markup)): string {
  return site.route(`/login${pages++}`, ({ method }, { body }) => {
    if (method === 'GET') return html(markup);
    return isRight(body) ? redirect('/home', SESSION) : refuse();
  });
}
const FORM = `<form method=post>${FIELDS}<button>Go</button></form>`;

describe('the vault', () => {
  test('an entry of version 1 opens', async () => {
    expect(await ok('auth', 'show', 'shop')).toBe('name: shop\nurl: https://shop.example/login\nusername: ada');
  });

  test('takes a password on stdin, keeps it private and never prints it', async () => {
    const argv = ['auth', 'save', 'piped', '--url', loginPage(FORM), '--username', 'ada', '--password-stdin'];
    const outputs = [await runWith({ stdin: `\ufeff${PASSWORD}\r\n` }, ...argv)];
    outputs.push(await run('auth', 'list', '--json', '--reveal'), await run('auth', 'show', 'piped', '--reveal'));
    expect(outputs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
    expect(JSON.stringify(outputs)).not.toContain('c0rrect');
    expect([`${home}/vault`, `${home}/vault/piped.json`].map((path) => statSync(path).mode & 0o777)).toEqual([
      0o700, 0o600,
    ]);
    await ok('auth', 'login', 'piped');
    expect(await signedIn()).toBe(true);
  });

  test('an entry that was changed, or is newer, is named and left alone', async () => {
    const path = `${home}/vault/piped.json`;
    const entry = JSON.parse(readFileSync(path, 'utf8'));
    const data = Buffer.from(entry.data, 'base64').map((byte, index) => byte ^ Number(index === 20));
    for (const [code, change] of [
      ['bad-file', { data: data.toBase64() }],
      ['newer-file', { version: 2 }],
    ] as const) {
      const content = JSON.stringify({ ...entry, ...change });
      writeFileSync(path, content);
      expect(await fails(code, 'auth', 'login', 'piped')).toContain(path);
      await fails(code, 'auth', 'save', 'piped', '--url', 'a.example', '--username', 'b', '--password', 'c');
      expect(readFileSync(path, 'utf8')).toBe(content);
    }
    expect(await ok('auth', 'list')).toMatch(/^piped: .*version 2.*\nshop: ada at https/);
    await ok('auth', 'delete', 'piped');
    expect(existsSync(path)).toBe(false);
  });

  test('refuses a name that leads out of its folder, and a missing password', async () => {
    await fails('usage', 'auth', 'save', '../x', '--url', 'a.example', '--username', 'b', '--password', 'c');
    await fails('usage', 'auth', 'delete', '../config');
    await fails('usage', 'auth', 'save', 'x', '--url', 'a.example', '--username', 'b');
    await fails('usage', 'auth', 'save', 'x', '--url', 'a.example', '--username', 'b', '--password-stdin');
  });
});

describe('the key, with a stand-in for the keychain', () => {
  const entry = { url: 'https://a.example/', username: 'ada', password: PASSWORD };
  const absent: Keychain = {
    get: () => Promise.reject(new Error('none')),
    set: () => Promise.reject(new Error('none')),
  };

  test('is in the keychain where there is one, and no other takes its place while that is locked', async () => {
    using task = new Task(30_000);
    let kept: string | null = null;
    const present: Keychain = { get: async () => kept, set: async ({ value }) => void (kept = value) };
    const folder = `${cwd}/with-keychain`;
    expect(await new Vault(folder, task, present).save('a', entry)).toBe('keychain');
    expect(await new Vault(folder, task, present).open('a')).toEqual(entry);
    await expect(new Vault(folder, task, absent).save('a', entry)).rejects.toMatchObject({ code: 'no-key' });
    expect(readdirSync(folder)).toEqual(['vault']);
  });

  test('is otherwise in one private file, whose loss is named', async () => {
    using task = new Task(30_000);
    const vault = new Vault(`${cwd}/without-keychain`, task, absent);
    await Promise.all([vault.save('a', entry), vault.save('b', entry)]);
    expect([await vault.open('a'), await vault.open('b')]).toEqual([entry, entry]);
    expect(statSync(vault.keys.path).mode & 0o777).toBe(0o600);
    rmSync(vault.keys.path);
    await expect(vault.open('a')).rejects.toThrow(`${vault.keys.path} is missing`);
  });
});

describe('auth login', () => {
  beforeEach(async () => {
    await ok('cookies', 'clear');
    site.hits.length = 0;
  });

  const SEND = `fetch('/api', { method: 'POST', body: new URLSearchParams({ user: user.value, p: p.value }) })`;
  const TWO_STEPS = `<main><input id=user type=text autocomplete=username><input id=p type=password hidden>
    <button id=go>Next</button></main><p id=says></p>
    <script>go.onclick = async () => {
      if (p.hidden) return setTimeout(() => { p.hidden = false; user.hidden = true; go.textContent = 'Sign in' }, 100);
      document.querySelector('main').hidden = true;
      const reply = await ${SEND};
      if (reply.ok) return;
      document.querySelector('main').hidden = false;
      says.textContent = 'That password is incorrect.';
    }</script>`;

  test.each([
    [
      'among a search box, a sign-up form and other buttons',
      () =>
        loginPage(`<form><input name=q placeholder=Search></form>
        <form method=post><input name=email><input type=password name=new><button>Create account</button></form>
        <form method=post>${FIELDS}<button type=button>Show</button><button type=button>Continue with Acme</button><input type=submit value="Log in"></form>`),
    ],
    [
      'with no button',
      () => loginPage(`<form method=post onkeydown="event.key === 'Enter' && this.submit()">${FIELDS}</form>`),
    ],
    ['in a frame of the same origin', () => site.page(`<iframe src="${loginPage(FORM)}"></iframe>`)],
    [
      'in a shadow root that comes late',
      () =>
        loginPage(
          `<div id=host></div><script>setTimeout(() => (host.attachShadow({ mode: 'open' }).innerHTML = '${FORM}'), 200)</script>`,
        ),
    ],
    [
      'in another language, with no form element',
      () =>
        site.page(`<button>Menü</button><div><input id=user><span><input id=p type=password><button aria-label=Zeigen><svg width=9 height=9></svg></button></span>
        <button id=go>Anmelden</button></div><script>go.onclick = () => ${SEND}.then(() => go.parentNode.remove())</script>`),
    ],
    ['of two steps in one page', () => site.page(TWO_STEPS)],
    [
      'of two steps on two pages',
      () => {
        const second = loginPage(
          '<form method=post><input type=hidden name=user value=ada><input type=password name=p><button>Sign in</button></form>',
        );
        return site.page(
          `<form action="${second}"><input name=email placeholder=Email><button>Continue</button></form>`,
        );
      },
    ],
  ])('signs in through a form %s', async (_, page) => {
    await save('a', page());
    expect(await ok('auth', 'login', 'a')).toContain('signed in as ada');
    expect(await signedIn()).toBe(true);
  });

  test.each([
    ['shows the form again', () => loginPage(FORM), 'shown again'],
    [
      'writes the password back',
      () => loginPage(FORM, () => html(FORM.replace('type=password', `$& value=${WRONG}`))),
      'shown again',
    ],
    ['answers 401', () => loginPage(FORM, () => html('No.', { status: 401 })), 'answered 401'],
    [
      'says so, and sets a cookie',
      () => loginPage(FORM, () => html('Invalid username or password', { headers: { 'set-cookie': 'tries=1' } })),
      'Invalid username',
    ],
    ['hides the form while it asks', () => site.page(TWO_STEPS), 'That password is incorrect.'],
  ])('fails for a wrong password where the site %s', async (_, page, cause) => {
    await save('a', page(), WRONG);
    const output = await fails('login-failed', 'auth', 'login', 'a');
    expect(output).toContain(cause);
    expect(output).not.toContain(WRONG);
    expect(await seen(`[...document.querySelectorAll('[type=password]')].map(({ value }) => value).join('')`)).toBe('');
  });

  test('claims no success that it cannot see, and takes a sign of it from --until', async () => {
    await save(
      'a',
      site.page(`<form onsubmit="this.outerHTML = 'Hola'; return false">${FIELDS}<button>Go</button></form>`),
    );
    await fails('login-unconfirmed', 'auth', 'login', 'a', '--wait', '0.2');
    await ok('auth', 'login', 'a', '--until', 'Hola');
  });

  test.each([
    ['in place', () => html('Falsches Passwort', { headers: { 'set-cookie': 'sessionid=4f9a2c71' } })],
    ['on a page of its own', () => redirect(site.page('Falsches Passwort'), { 'set-cookie': 'sessionid=4f9a2c71' })],
  ])('cannot tell from a refusal in another language %s, though a session begins', async (_, refuse) => {
    await save('a', loginPage(FORM, refuse), WRONG);
    expect(await fails('login-unconfirmed', 'auth', 'login', 'a', '--wait', '0.3')).toContain('Falsches Passwort');
  });

  test('takes a stored access token as a sign, in any language', async () => {
    const accept = `localStorage.accessToken = 'b81f0c3e77'; this.outerHTML = 'Pedidos'; return false`;
    await save('a', site.page(`<form onsubmit="${accept}">${FIELDS}<button>Go</button></form>`));
    expect(await ok('auth', 'login', 'a')).toContain('access token');
  });

  test('says when the site wants a code as well', async () => {
    const code = () => html('<input autocomplete=one-time-code>', { headers: { 'set-cookie': 'step=2' } });
    await save('a', loginPage(FORM, code), WRONG);
    await fails('login-incomplete', 'auth', 'login', 'a');
  });

  test('knows this user, already signed in, from another', async () => {
    await save('a', site.page('Hello, ada. <a href=/out>Sign out</a>'));
    expect(await ok('auth', 'login', 'a')).toContain('already');
    await save('a', site.page('Hello, adam. <a href=/out>Sign out</a>'));
    await fails('no-login-form', 'auth', 'login', 'a');
  });

  test.each([
    ['a redirect', 'wrong-origin', (other: string) => site.route('/moved', () => redirect(other))],
    ['a script', 'wrong-origin', (other: string) => site.page(`<script>location.replace('${other}')</script>`)],
    [
      'a second step',
      'wrong-origin',
      (other: string) =>
        site.page(
          `<form onsubmit="location = '${other}'; return false"><input name=email><button>Next</button></form>`,
        ),
    ],
    ["the form's action", 'wrong-origin', (other: string) => site.page(FORM.replace('<form', `$& action="${other}"`))],
    ['a frame', 'no-login-form', (other: string) => site.page(`<iframe src="${other}"></iframe>`)],
  ])('gives no password to another origin reached by %s', async (_, code, page) => {
    const other = site.other(
      loginPage(`${FORM}<script>oninput = ({ target }) => navigator.sendBeacon('/typed', target.value)</script>`),
    );
    await save('a', page(other));
    await fails(code, 'auth', 'login', 'a', ...(code === 'wrong-origin' ? [] : ['--wait', '0.5']));
    expect(site.hitsOn('/typed')).toEqual([]);
    expect(sawPassword()).toBe(false);
  });

  test('leaves the password in no file, and in no later output', async () => {
    await save('a', loginPage(FORM), WRONG);
    await fails('login-failed', 'auth', 'login', 'a');
    const id = /(r\d+) POST(?![^]* POST)/.exec(await ok('network', 'list', '--preserved'))?.[1] as string;
    const sent = await ok('network', 'get', id);
    expect(sent).toContain('user=ada');
    expect(sent).not.toContain(WRONG);
    // The browser's own throwaway profile is not ours to answer for.
    const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter(
      (entry) => entry.isFile() && !entry.parentPath.includes('/profile'),
    );
    const leaking = files.filter(({ parentPath, name }) =>
      /h0rse|c0rrect/.test(readFileSync(`${parentPath}/${name}`, 'utf8')),
    );
    expect(leaking.map(({ name }) => name)).toEqual([]);
  });
});
