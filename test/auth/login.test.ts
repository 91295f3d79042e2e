/** `auth login` succeeds only on proof, and reads no words: every case runs with pages in three languages. */
import { beforeEach, describe, expect, test } from 'bun:test';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { cli, ROOT } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const { ok, fails, seen, cwd, home } = cli();
const site = serve();
const PASSWORD = 'c0rrect "horse" & <é>';
const WRONG = 'wrong-h0rse';
const TOKEN = 'b81f0c3e77d24a90';

// With a key file in place, no test reaches this machine's keychain.
cpSync(`${ROOT}/test/fixtures/vault-v1`, home, { recursive: true });

const LANGUAGES = {
  English: {
    go: 'Sign in',
    next: 'Next',
    show: 'Show',
    join: 'Create account',
    out: 'Sign out',
    home: 'Orders',
    greeting: 'Welcome back, ada',
    refusal: 'Hi, that did not work',
  },
  German: {
    go: 'Anmelden',
    next: 'Weiter',
    show: 'Zeigen',
    join: 'Konto erstellen',
    out: 'Abmelden',
    home: 'Bestellungen',
    greeting: 'Willkommen, ada',
    refusal: 'Falsches Passwort',
  },
  Korean: {
    go: '로그인',
    next: '다음',
    show: '보기',
    join: '가입하기',
    out: '로그아웃',
    home: '주문',
    greeting: 'ada 님 환영합니다',
    refusal: '비밀번호가 틀렸습니다',
  },
};

const save = (url: string, password = PASSWORD, ...flags: string[]) =>
  ok('auth', 'save', 'a', '--url', url, '--username', 'ada', '--password', password, ...flags);
const login = (...flags: string[]) => ok('auth', 'login', 'a', ...flags);
const refused = (code: string, ...flags: string[]) => fails(code, 'auth', 'login', 'a', '--wait', '0.3', ...flags);
const redirect = (location: string, headers = {}) =>
  new Response(null, { status: 303, headers: { location, ...headers } });
const status = (code: number) => new Response('', { status: code });
const isRight = (body: string): boolean => {
  const form = new URLSearchParams(body);
  return form.get('u') === 'ada' && form.get('p') === PASSWORD;
};
const hasCookie = ({ headers }: Request, cookie = 'k=ok') => headers.get('cookie')?.includes(cookie);
const signedIn = () => seen(`fetch('/me').then((reply) => reply.ok)`);
const SESSION = { 'set-cookie': 'k=ok; HttpOnly' };
const HALF_SESSION = { 'set-cookie': 'sessionid=4f9a2c71' };

let routes = 0;
const route = (handler: Parameters<typeof site.route>[1]): string => site.route(`/r${routes++}`, handler);
site.route('/me', (request) => status(hasCookie(request) ? 200 : 401));
site.route('/api', (_, { body }) => (isRight(body) ? new Response('', { headers: SESSION }) : status(401)));
site.route('/token', (_, { body }) => Response.json(isRight(body) ? { t: TOKEN } : { trace: TOKEN.toUpperCase() }));
site.route('/data', ({ headers }) =>
  status(headers.get('authorization') === `Bearer ${TOKEN}` || headers.get('x-key') === TOKEN ? 200 : 401),
);
site.route('/public', () => Response.json({}));

beforeEach(async () => {
  await ok('cookies', 'clear');
  site.hits.length = 0;
});

describe.each(Object.entries(LANGUAGES))('in %s', (_, words) => {
  const FIELDS = '<p><input name=u id=u></p><p><input name=p id=p type=password></p>';
  const FORM = `<form method=post>${FIELDS}<button>${words.go}</button></form>`;
  const HOME = route((request) => (hasCookie(request) ? html(`<h1>${words.home}</h1>`) : redirect('/public')));
  /** A page that takes its own form, and answers a wrong password with `refuse`. */
  const loginPage = (markup: string, refuse = (): Response => html(markup), landing = (): string => HOME): string =>
    route(({ method }, { body }) => {
      if (method === 'GET') return html(markup);
      return isRight(body) ? redirect(landing(), SESSION) : refuse();
    });
  /** A page that is served only to the session that a wrong password begins. */
  const halfway = (markup: () => string): Response =>
    redirect(
      route((request) => (hasCookie(request, 'sessionid') ? html(markup()) : redirect('/public'))),
      HALF_SESSION,
    );
  const post = (path: string) =>
    `fetch('${path}', { method: 'POST', body: new URLSearchParams({ u: u.value, p: p.value }) })`;
  /** An app that removes its form whatever the answer, and then calls `path`. */
  const tokenApp = (path: string, headers: string): string =>
    site.page(`<form id=f>${FIELDS}<button>${words.go}</button></form><script>f.onsubmit = (event) => {
      event.preventDefault();
      ${post('/token')}.then((reply) => reply.json()).then(({ t, trace }) => { f.remove(); fetch('${path}', { headers: ${headers} }) })
    }</script>`);
  const TWO_STEPS = `<main id=box><input id=u autocomplete=username><input id=p type=password hidden><button id=go>${words.next}</button></main><p id=says></p>
    <script>go.onclick = async () => {
      if (p.hidden) return setTimeout(() => { p.hidden = false; u.hidden = true }, 100);
      box.hidden = true;
      if ((await ${post('/api')}).ok) return fetch('/me');
      box.hidden = false;
      says.textContent = '${words.refusal}';
    }</script>`;

  test.each([
    [
      'among a search box, sign-up forms and other buttons',
      () =>
        loginPage(`<form><input name=q></form>
        <form method=post><input name=a><input type=password name=b autocomplete=new-password><button>${words.join}</button></form>
        <form method=post><input name=a><input name=c><input type=password name=b><button>${words.join}</button></form>
        <form method=post>${FIELDS}<button type=button>${words.show}</button><input type=submit value="${words.go}"></form>`),
    ],
    [
      'with no button',
      () => loginPage(`<form method=post onkeydown="event.key === 'Enter' && this.submit()">${FIELDS}</form>`),
    ],
    [
      'that keeps autofill away',
      () =>
        loginPage(
          FORM.replace('<form', '$& autocomplete=off').replace('type=password', '$& autocomplete=new-password'),
        ),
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
      'with no form element',
      () =>
        site.page(`<button>${words.join}</button><div><p><input id=u></p><p><input id=p type=password><button>${words.show}</button></p>
        <button id=go>${words.go}</button></div><script>go.onclick = () => ${post('/api')}.then(() => (go.parentNode.remove(), fetch('/me')))</script>`),
    ],
    ['of two steps in one page', () => site.page(TWO_STEPS)],
    [
      'of two steps on two pages',
      () => {
        const second = loginPage(
          `<form method=post><input type=hidden name=u value=ada><input type=password name=p><button>${words.go}</button></form>`,
        );
        return site.page(`<form action="${second}"><input name=a><button>${words.next}</button></form>`);
      },
    ],
    [
      'whose landing page has a hidden link to the form',
      () => {
        const landing = route((request) =>
          hasCookie(request) ? html(`${words.home} <a hidden href="${form}">${words.go}</a>`) : redirect(form),
        );
        const form: string = loginPage(FORM, undefined, () => landing);
        return form;
      },
    ],
    [
      'whose landing page strangers get too, with a link to the form',
      () => {
        const landing = route((request) =>
          html(hasCookie(request) ? words.home : `<a href="${form}?to=home">${words.go}</a>`),
        );
        const form: string = loginPage(FORM, undefined, () => landing);
        return form;
      },
    ],
  ])('signs in through a form %s', async (_, page) => {
    await save(page());
    expect(await login()).toContain('signed in as ada');
    expect(await signedIn()).toBe(true);
  });

  test.each(['{ authorization: `Bearer ${t}` }', '{ "x-key": t }'])(
    'takes an accepted token as proof: %s',
    async (headers) => {
      await save(tokenApp('/data', headers));
      expect(await login()).toContain('accepted with the token');
    },
  );

  test.each([
    ['shows the form again', () => loginPage(FORM), 'shown again'],
    [
      'writes the password back',
      () => loginPage(FORM, () => html(FORM.replace('type=password', `$& value=${WRONG}`))),
      'shown again',
    ],
    ['answers 401', () => loginPage(FORM, () => html(words.refusal, { status: 401 })), 'answered 401'],
    ['hides the form while it asks', () => site.page(TWO_STEPS), words.refusal],
    [
      'keeps the form and greets',
      () => site.page(FORM.replace('<form', `$& onsubmit="this.before('${words.refusal}'); return false"`)),
      `still there; the page says "${words.refusal}"`,
    ],
  ])('fails for a wrong password where the site %s', async (_, page, cause) => {
    await save(page(), WRONG);
    const output = await refused('login-failed');
    expect(output).toContain(cause);
    expect(output).not.toContain(WRONG);
    expect(await seen(`[...document.querySelectorAll('[type=password]')].map(({ value }) => value).join('')`)).toBe('');
  });

  test.each([
    ['a new cookie', () => loginPage(FORM, () => html(words.refusal, { headers: HALF_SESSION }))],
    ['a new cookie and another page', () => loginPage(FORM, () => redirect(site.page(words.refusal), HALF_SESSION))],
    [
      'a greeting and a way out',
      () => loginPage(FORM, () => html(`${words.greeting} <a href=/logout>${words.out}</a>`)),
    ],
    [
      'a stored token',
      () =>
        site.page(
          FORM.replace('<form', `$& onsubmit="localStorage.accessToken = '${TOKEN}'; this.remove(); return false"`),
        ),
    ],
    ['a token that was never handed out', () => tokenApp('/public', '{ authorization: `Bearer ${t}` }')],
    ['a trace id that is sent back', () => tokenApp('/public', '{ "x-trace": trace }')],
    [
      'a site that refuses everything without a cookie',
      () => {
        const gate = (markup: string) => (request: Request) =>
          request.headers.has('cookie')
            ? html(markup, { headers: request.method === 'POST' ? HALF_SESSION : {} })
            : html('<script>document.cookie = "gate=1"; location.reload()</script>', { status: 403 });
        return route(gate(FORM.replace('<form', `$& action="${route(gate(words.refusal))}"`)));
      },
    ],
    [
      'a private page that asks for more',
      () => loginPage(FORM, () => halfway(() => '<form method=post><input name=c></form>')),
    ],
    [
      'a private page that leads back to the form',
      () => {
        const form: string = loginPage(FORM, () => halfway(() => `${words.refusal} <a href="${form}">${words.go}</a>`));
        return form;
      },
    ],
  ])('takes no proof from %s', async (_, page) => {
    await save(page(), WRONG);
    expect(await refused('login-unconfirmed')).toContain('--until');
  });

  test('takes --until as proof, given or saved, unless the form showed it too', async () => {
    const page = site.page(
      `<h1>${words.go}</h1>${FORM.replace('<form', `$& onsubmit="this.outerHTML = '${words.home}'; return false"`)}`,
    );
    await save(page);
    expect(await refused('login-unconfirmed')).toContain(words.home);
    await refused('login-unconfirmed', '--until', words.go);
    await refused('login-unconfirmed', '--until', words.greeting, '--timeout', '3s');
    await login('--until', words.home);
    await save(page, PASSWORD, '--until', words.home);
    expect(await ok('auth', 'show', 'a')).toContain(`until: ${words.home}`);
    expect(await login()).toContain(words.home);
  });

  test('fails while the password field is there, whatever --until says', async () => {
    await save(site.page(FORM.replace('<form', `$& onsubmit="this.before('${words.greeting}'); return false"`)), WRONG);
    await refused('login-failed', '--until', words.greeting);
  });

  test.each(['<input autocomplete=one-time-code>', '<input maxlength=1>'.repeat(4)])(
    'says when the site wants a code: %s',
    async (field) => {
      await save(
        loginPage(FORM, () => halfway(() => field)),
        WRONG,
      );
      await refused('login-incomplete');
    },
  );

  test('says that someone is signed in already, and knows who only by --until', async () => {
    await save(
      route((request, { body }) => {
        if (isRight(body)) return redirect(request.url, SESSION);
        return html(hasCookie(request) ? words.greeting : FORM);
      }),
    );
    await login();
    expect(await refused('no-login-form')).toContain('signed in already');
    expect(await login('--until', words.greeting)).toContain('already');
  });

  test.each([
    ['a sign-up form', FORM.replace('type=password', '$& autocomplete=new-password')],
    ['one of two forms alike', FORM + FORM.replace(words.go, words.join)],
  ])('enters nothing in %s', async (_, markup) => {
    await save(loginPage(markup));
    await refused('no-login-form');
    expect(await seen(`[...document.querySelectorAll('input')].some(({ value }) => value)`)).toBe(false);
  });

  test.each([
    ['a redirect', 'wrong-origin', (other: string) => route(() => redirect(other))],
    ['a script', 'wrong-origin', (other: string) => site.page(`<script>location.replace('${other}')</script>`)],
    [
      'a second step',
      'wrong-origin',
      (other: string) =>
        site.page(`<form onsubmit="location = '${other}'; return false"><input><button>${words.next}</button></form>`),
    ],
    ["the form's action", 'wrong-origin', (other: string) => site.page(FORM.replace('<form', `$& action="${other}"`))],
    ['a frame', 'no-login-form', (other: string) => site.page(`<iframe src="${other}"></iframe>`)],
  ])('gives no password to another origin reached by %s', async (_, code, page) => {
    await save(
      page(
        site.other(
          loginPage(`${FORM}<script>oninput = ({ target }) => navigator.sendBeacon('/typed', target.value)</script>`),
        ),
      ),
    );
    await fails(code, 'auth', 'login', 'a', ...(code === 'wrong-origin' ? [] : ['--wait', '0.5']));
    expect(site.hitsOn('/typed')).toEqual([]);
    expect(site.hits.filter(({ body }) => body.includes('c0rrect'))).toEqual([]);
  });

  test('leaves the password in no file, and in no later output', async () => {
    await save(loginPage(FORM), WRONG);
    await refused('login-failed');
    const id = /(r\d+) POST(?![^]* POST)/.exec(await ok('network', 'list', '--preserved'))?.[1] as string;
    const sent = await ok('network', 'get', id);
    expect(sent).toContain('u=ada');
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
