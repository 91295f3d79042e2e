import { describe, expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PYTHON_DOCS } from '../../scripts/setup.ts';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, seen, cwd } = cli();

const SAYS_ARTICLE = '<meta property="og:type" content="article">';
const paragraphs = (word: string, length = 5) =>
  Array.from(
    { length },
    (_, at) =>
      `<p>${word} ${at} runs on, clause after clause, until it is as long as the sentences that a paper prints.</p>`,
  ).join('');
const around = (story: string) => `<title>Tides</title><div class=menu><a href=/a>Sport</a> <a href=/b>Weather</a></div>
  <main><h1>Tides</h1><div class=story>${story}</div>
  <div class=related><a href=/c>Teaser one</a><a href=/d>Teaser two</a></div><div id=comments>${paragraphs('Comment', 3)}</div></main>`;

describe('articles', () => {
  test.each([
    ['a long one', 8],
    ['a short one, for which the library tries again', 4],
  ])('%s comes alone, the page is untouched, and the note leads to the rest', async (_, length) => {
    const story = `${paragraphs('Story', length)}<p>Related: <a href=/e>Teaser three, in the midst of it all</a></p><p>See <a href=/moon>the <b>moon</b></a>, for more.<span class=gone> Unseen</span></p>`;
    const headers = { 'content-security-policy': "require-trusted-types-for 'script'" };
    await ok('open', site.page(`${SAYS_ARTICLE}<style>.gone{display:none}</style>${around(story)}`, { headers }));
    await seen(
      'void new MutationObserver(() => (window.changed = true)).observe(document, { subtree: true, childList: true, attributes: true })',
    );
    const { stdout, stderr } = await run('read');
    expect(stdout).toStartWith('# Tides\n\nStory 0 runs on');
    expect(stdout).toContain('See [the **moon**](/moon), for more.');
    expect(stdout).not.toMatch(/Sport|Teaser|Unseen/);
    if (length === 8) expect(stdout).not.toContain('Comment');
    expect(stderr).toContain('read -s body');
    expect(await seen('[window.changed, typeof findArticle].join()')).toBe(',undefined');
    expect(await ok('read', '-s', 'body')).toMatch(/Sport.*Story 0.*Teaser two.*Comment 2/s);
    expect(await ok('read', '--find', 'comment 2')).toContain('Comment 2');
  });

  test('a page that does not say it is one keeps all its main content', async () => {
    const { stdout, stderr } = await run('read', site.page(around(paragraphs('Story', 8))));
    expect(stdout).toMatch(/Story 7.*Teaser two.*Comment 2/s);
    expect(stderr).toContain('main content; for all the page: read -s body');
    expect(await ok('read', '-s', '.related')).toBe('[Teaser one](/c)[Teaser two](/d)');
    expect((await run('read', site.page('<main>All there is</main>'))).stderr).not.toContain('-s body');
  });

  test.each(['library/json.html', 'tutorial/index.html', 'howto/logging.html'])(
    '%s loses nothing when it says it is one',
    async (path) => {
      const url = site.folder('/python/', PYTHON_DOCS) + path;
      const plain = await ok('read', url, '--all');
      await seen(`document.head.insertAdjacentHTML('beforeend', '${SAYS_ARTICLE}')`);
      expect(plain.length).toBeGreaterThan(5000);
      expect(await ok('read', '--all')).toBe(plain);
    },
  );
});

test('--find gives the whole record once, with refs that work', async () => {
  const card = (name: string) => `<div class=card><div>${name}</div><div>${name} is due today</div><div>$4</div>
    <button onclick="window.paid = '${name}'">Pay</button></div>`;
  const row = (name: string) => `<tr><td>${name}<td><button onclick="window.paid = '${name}'">Pay</button>`;
  await ok(
    'open',
    site.page(
      `<div>${['Ada', 'Bo', 'Cy'].map(card).join('')}</div><table><tr><th>Who<th>Do${['Di', 'Ed'].map(row).join('')}</table>`,
    ),
  );
  const found = await ok('read', '--find', 'Bo');
  expect(found).toMatch(/^\|.*Bo \| Bo is due today \| \$4 \| button "Pay" \[ref=e\d+\].*$/);
  await ok('click', refOf(found, 'Pay'));
  expect(await seen('window.paid')).toBe('Bo');
  const inTable = await ok('read', '--find', 'Ed');
  expect(inTable).toStartWith('| Who | Do |');
  await ok('click', refOf(inTable, 'Pay'));
  expect(await seen('window.paid')).toBe('Ed');
});

describe('a PDF in the viewer', () => {
  const file = join(cwd, 'invoice.pdf');
  const pdf = site.route(
    '/invoice.pdf',
    () => new Response(Bun.file(file), { headers: { 'cache-control': 'no-store' } }),
  );
  const app =
    site.page(`<form method=post action=/invoice.pdf><button id=post>Post</button></form><button id=blob>Blob</button>
    <script>blob.onclick = async () => (location = URL.createObjectURL(await (await fetch('/invoice.pdf')).blob()))</script>`);
  const TEXT = '## Page 1\n\nInvoice 42\n\n## Page 2\n\nTotal: 17 €';

  test('gives its text, also in a frame', async () => {
    await ok('open', site.page('<meta charset=utf-8><p>Invoice 42<p style="break-before:page">Total: 17 €'));
    await ok('pdf', file);
    expect((await json('read', pdf)).data).toBe(TEXT);
    expect(await ok('read', '--find', 'total')).toContain('17 €');
    expect((await json('read', site.page(`<p>Before</p><iframe src=${pdf}></iframe>`))).data).toBe(`Before\n\n${TEXT}`);
  });

  test.each(['#post', '#blob'])('from %s gives its text and its bytes, and is asked for once', async (button) => {
    await ok('open', app);
    const before = site.hitsOn('/invoice.pdf').length;
    await ok('click', button);
    expect(await ok('read')).toBe(TEXT);
    const { data: documents } = await json('network', 'list', '--type', 'document');
    expect(documents).toHaveLength(1);
    await ok('network', 'get', documents[0].id, '--response-file', 'saved.pdf');
    expect(readFileSync(join(cwd, 'saved.pdf')).equals(readFileSync(file))).toBe(true);
    expect(site.hitsOn('/invoice.pdf')).toHaveLength(before + 1);
  });

  test('that is broken is an error', async () => {
    const broken = site.route(
      '/broken.pdf',
      () => new Response('%PDF-1.4 nothing', { headers: { 'content-type': 'application/pdf' } }),
    );
    await fails('bad-file', 'read', broken);
  });
});
