import { describe, expect, test } from 'bun:test';
import { PYTHON_DOCS } from '../../scripts/setup.ts';
import { cli, refOf } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, seen } = cli();
const python = site.folder('/python/', PYTHON_DOCS);

const shadow = (mode: string, markup: string, light = '') =>
  `<div><template shadowrootmode=${mode}>${markup}</template>${light}</div>`;
const part = (name: string) =>
  `<p>${name} words</p><button data-testid=go onclick="window.clicked = '${name}'">${name} go</button><label>${name} field <input placeholder="${name} hint"></label>`;
const PLACES = ['Top', 'Open', 'Closed', 'Nested', 'Far', 'Deep', 'Inline'];
const everywhere = site.page(
  part('Top') +
    shadow('open', part('Open')) +
    shadow('closed', part('Closed') + shadow('closed', part('Nested'))) +
    `<iframe name=far src="${site.other(site.page(`${part('Far')}<iframe src="${site.page(shadow('closed', part('Deep')))}"></iframe>`))}" width=600 height=300></iframe>` +
    `<iframe srcdoc="${part('Inline').replaceAll('"', '&quot;')}"></iframe>` +
    `<iframe hidden srcdoc="<p>Unseen words</p><button data-testid=go>Unseen go</button>"></iframe><p>Last words</p>`,
);

describe('through frames and shadow roots', () => {
  test.each(['text', 'read'])('%s has every part once, in its place', async (command) => {
    await ok('open', everywhere);
    expect((await ok(command)).match(/\w+(?= words)/g)).toEqual([...PLACES, 'Last']);
  });

  test.each([
    [['role', 'button', '--name', 'go'], 'go'],
    [['text', 'go'], 'go'],
    [['testid', 'go'], 'go'],
    [['label', 'field'], 'field'],
    [['placeholder', 'hint'], 'field'],
  ])('find %j has every match', async (query, word) => {
    await ok('open', everywhere);
    const listed = await ok('find', ...query);
    for (const place of PLACES) expect(listed.split(`"${place} ${word}"`)).toHaveLength(2);
    expect(listed).not.toMatch(/Unseen go"(?!.*hidden)/);
  });

  test('a ref from find works, in a closed root two frames down', async () => {
    await ok('click', refOf(await ok('find', 'text', 'Deep go'), 'Deep go'));
    expect(await seen('window.clicked', '--frame', '/page0')).toBe('Deep');
  });

  test('frames lists the tree, and --frame narrows the others', async () => {
    expect(await ok('frames')).toMatch(
      /^- http:\/\/localhost.*\n {2}- http:\/\/127.* "far" \(cross-site\)\n {4}- http:\/\/localhost/,
    );
    expect((await ok('text', '--frame', 'far')).match(/\w+(?= words)/g)).toEqual(['Far', 'Deep']);
  });

  test('frames that come and go, and a frameset, do not break a reading', async () => {
    const churn = `setInterval(() => { spot.innerHTML = '<iframe src="${site.other(site.page('Brief'))}"></iframe>' }, 20)`;
    await ok('open', site.page(`<p>Steady</p><div id=spot></div><script>${churn}</script>`));
    for (const command of [['text'], ['read'], ['find', 'text', 'Steady']])
      expect(await ok(...command)).toContain('Steady');
    await ok(
      'open',
      site.page(
        `<frameset cols="*,*"><frame src="${site.page('Left')}"><frame src="${site.page('Right')}"></frameset>`,
      ),
    );
    for (const command of ['text', 'read']) expect(await ok(command)).toMatch(/Left\s+Right/);
  });
});

test('text leaves out what is hidden, and keeps slotted content, cells and preformatted lines', async () => {
  const slotted = shadow('closed', '<b>Hello</b> <slot></slot>!', 'Ada');
  await ok(
    'open',
    site.page(`<p hidden>Gone</p><style>p {}</style><details><summary>More</summary>Folded${slotted}</details>
      <table id=t><tr><td>One<td>${slotted}<tr><td>Three<td>Four</table><pre>a\n  b</pre>`),
  );
  expect(await ok('text')).toMatch(/^More\nOne\sHello Ada!\nThree\tFour\na\n {2}b$/);
  expect(await ok('text', '#t tr:last-child')).toBe('Three\tFour');
});

test('what the browser has put off drawing is read all the same', async () => {
  const section = '<section style="content-visibility:auto"><p>Late <b>words</b></p><pre>late  code</pre></section>';
  await ok('open', site.page(`<p style="height:9000px">Early</p>${section}`));
  expect(await ok('text')).toBe('Early\n\nLate words\n\nlate  code');
  expect(await ok('read')).toBe('Early\n\nLate **words**\n\n```\nlate  code\n```');
});

test('no reading shows a password', async () => {
  await ok(
    'open',
    site.page(`<main><label>Password <input id=p type=password value=hunter2></label>
      <label>New password <input autocomplete=new-password value=hunter2></label><a href="/reset?token=hunter2">Reset</a></main>`),
  );
  const commands = [
    ['text'],
    ['text', '#p'],
    ['read'],
    ['read', '--find', 'password reset'],
    ['find', 'label', 'password'],
    ['find', 'role', 'textbox'],
    ['styles', '#p'],
    ['why', '#p'],
    ['cdp', 'DOM.getDocument', '{"depth":-1}'],
  ];
  for (const command of commands) expect(await ok('--json', ...command)).not.toContain('hunter2');
  expect(await ok('find', 'label', 'password', '--reveal')).toContain('hunter2');
});

describe('find', () => {
  test('namesakes carry their row, and a long list says what is left', async () => {
    const rows = Array.from({ length: 60 }, (_, row) => `<tr><td>Order ${row}<td><button>Delete</button>`);
    await ok('open', site.page(`<table>${rows.join('')}</table>`));
    const { stdout, stderr } = await run('find', 'role', 'button');
    expect(stdout).toMatch(/- button "Delete" \[ref=e\d+\] in \| Order 7 \| button "Delete"/);
    expect(stderr).toContain('50 of 60');
    expect((await json('find', 'role', 'button')).data).toHaveLength(60);
  });

  test('no match is a failure, and --wait waits for one', async () => {
    await ok('open', site.page('<p>Soon</p>'));
    await fails('not-found', 'find', 'text', 'Arrived');
    await ok('eval', 'void setTimeout(() => document.body.append("Arrived"), 300)');
    expect(await ok('find', 'text', 'arrived', '--wait', '20')).toContain('Arrived');
  });
});

describe('read', () => {
  const article = site.page(`<header><a href=/>Home</a></header><nav><a href=/about>About us</a></nav>
    <h1>Guide<a href="#guide">¶</a></h1>
    <p>Some <strong>bold </strong>text, <code>a_b</code> and <a href="/next?x=1">a link</a>.<span hidden>No.</span></p>
    <p># not a heading</p>
    <ol start=3><li>Three<ul><li>Inner</ul><li><input type=checkbox checked> Four</ol>
    <pre><code class=language-js>if (a)\n  b();</code></pre><blockquote><p>Quoted</blockquote>
    <h2>Prices</h2>
    <table><thead><tr><th>Plan<th>Term<th>Price<tbody><tr><td rowspan=2>Team<td>Month<td>$5<tr><td>Year<td>$50 | net</table>
    <details><summary>Can I cancel?</summary>Until the last day.</details>
    <footer>Call 555-0100 for support</footer>`);

  test('writes the main content as Markdown', async () => {
    expect(await ok('read', article)).toBe(
      [
        '# Guide',
        'Some **bold** text, `a_b` and [a link](/next?x=1).',
        '\\# not a heading',
        '3. Three\n   - Inner\n4. [x] Four',
        '```js\nif (a)\n  b();\n```',
        '> Quoted',
        '## Prices',
        '| Plan | Term | Price |\n|---|---|---|\n| Team | Month | $5 |\n| Team | Year | $50 \\| net |',
        'Can I cancel?',
        'Until the last day.',
      ].join('\n\n'),
    );
  });

  test('--find gives a row under its header, an answer with its question, and looks in the footer last', async () => {
    await ok('open', article);
    expect(await ok('read', '--find', 'year')).toBe(
      '## Guide › Prices\n| Plan | Term | Price |\n|---|---|---|\n| Team | Year | $50 \\| net |',
    );
    expect(await ok('read', '--find', 'cancelling')).toContain('Until the last day.');
    expect(await ok('read', '--find', 'support')).toContain('555-0100');
    await fails('not-found', 'read', '--find', 'zebra');
    await fails('usage', 'read', '--find', '?');
  });

  test('says what the server answered, and does not read the old page for a download', async () => {
    const { stdout, stderr } = await run(
      'read',
      site.route('/busy', () => html('<p>Slow down</p>', { status: 429 })),
    );
    expect([stdout, stderr]).toEqual(['Slow down\n', expect.stringContaining('429')]);
    const headers = { 'content-disposition': 'attachment' };
    await fails(
      'not-a-page',
      'read',
      site.route('/file', () => new Response('x', { headers })),
    );
  });

  test('a long page is cut, and its pages make the whole', async () => {
    const first = await run('read', `${python}library/stdtypes.html`);
    expect(first.stdout).toStartWith('# Built-in Types');
    expect(first.stdout.length).toBeLessThanOrEqual(20_001);
    expect(first.stderr).toContain('--page 2');
    expect(await ok('read', '--all')).toStartWith(first.stdout + (await ok('read', '--page', '2')));
  });

  test.each([
    ['removeprefix', 'return `string[len(prefix):]`'],
    ['What does str.zfill do with a sign prefix?', 'inserting the padding *after* the sign character'],
    ['default tab size of expandtabs', 'default is 8'],
    ['which characters does splitlines treat as line boundaries', 'Line Feed'],
    ['in what order does popitem return pairs', 'LIFO'],
    ['default limit on integer string conversion', '4300'],
  ])('--find answers "%s" from a long page in little space', async (question, answer) => {
    const { stdout, stderr } = await run('read', '--find', question);
    expect(stdout).toContain(answer);
    expect(stdout).toStartWith('## Built-in Types › ');
    expect(stdout.length + stderr.length).toBeLessThan(3000);
  });
});

describe('the state of the page', () => {
  test('page-info agrees with the page, and shows a dialog in its place', async () => {
    const url = site.page(
      '<title>Tall</title><body style="margin:0;height:3000px"><button onclick="confirm(\'Sure?\')">Ask</button>',
    );
    await ok('open', url);
    const [width, height] = await seen('scrollTo(0, 5); [innerWidth, innerHeight]');
    expect((await json('page-info')).data).toMatchObject({
      url,
      title: 'Tall',
      width,
      height,
      scrollY: 5,
      pageHeight: 3000,
    });
    await ok('click', 'button');
    expect(await ok('page-info')).toContain('confirm "Sure?"');
  });

  test('cdp can answer a dialog, and fails clearly on what the dialog blocks', async () => {
    await fails('dialog', 'cdp', 'Runtime.evaluate', '{"expression":"1"}');
    await ok('cdp', 'Page.handleJavaScriptDialog', '{"accept":true}');
    expect(await ok('events')).toMatch(/t\d+ navigation .*\n[^]*confirm "Sure\?"[^]*dialog accepted$/);
  });

  test('cdp reaches the page, a frame and the browser, and hides HttpOnly cookies', async () => {
    const call = async (...argv: string[]) => JSON.parse(await ok('cdp', ...argv));
    await ok('open', site.page('', { headers: { 'set-cookie': 'who=ada-77; HttpOnly' } }));
    await ok('open', everywhere);
    const host = await call('Runtime.evaluate', '{"expression":"location.hostname"}', '--frame', 'far');
    expect(host.result.value).toBe('127.0.0.1');
    expect((await call('Browser.getVersion')).product).toContain('Chrome');
    expect((await call('SystemInfo.getProcessInfo')).processInfo.length).toBeGreaterThan(1);
    expect((await call('Network.getCookies')).cookies).toMatchObject([{ name: 'who', value: '[hidden]' }]);
    expect((await call('Storage.getCookies', '--reveal')).cookies[0].value).toBe('ada-77');
    await fails('unsupported', 'cdp', 'Page.noSuchThing');
    await fails('protocol', 'cdp', 'Page.navigate');
    await fails('usage', 'cdp', 'Page.navigate', '[1]');
  });
});
