import { describe, expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, json, seen } = cli();

const sheet = (path: string, css: string): string =>
  `<link rel=stylesheet href="${site.route(path, () => new Response(css, { headers: { 'content-type': 'text/css' } }))}">`;

/** Maps the first column of the first line to line 12 of the source. */
const mapTo = (source: string): string =>
  `/*# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify({ version: 3, sources: [source], names: [], mappings: 'AAWA' }))} */`;

interface Rule {
  declarations: { name: string; value: string; wins: boolean }[];
}

describe('styles', () => {
  test('a property gives its computed value', async () => {
    await ok('open', site.page('<p style="--Gap: 4px; background: red; margin-top: calc(var(--Gap) * 2)">Text</p>'));
    expect(await ok('styles', 'p', 'margin-top')).toBe('8px');
    expect(await ok('styles', 'p', 'backgroundColor')).toBe('rgb(255, 0, 0)');
    expect(await ok('styles', 'p', '--', '--Gap')).toBe('4px');
    await fails('usage', 'styles', 'p', 'colour');
  });

  test('rules come strongest first, with file and line, and winners marked', async () => {
    const css =
      ':root { --pad: 3px; --idle: 0 }\nmain { font-size: 20px; width: 50% }\n\np { color: red; margin: var(--pad); colr: x }';
    const url =
      site.page(`${sheet('/site.css', css)}\n<style>\n@media (min-width: 1px) {\n  .lead, h1 { color: blue; margin-top: 0 }\n}</style>
      <main><p class=lead style="opacity: .5">Text</p></main>`);
    await ok('open', url);
    expect((await ok('styles', 'p')).split('\n').slice(1)).toEqual([
      'style attribute',
      '  ✓ opacity: .5',
      `.lead  ${new URL(url).pathname}:4, in @media (min-width: 1px)`,
      '  ✓ color: blue',
      '  ✓ margin-top: 0',
      'p  /site.css:4',
      '    color: red (overridden)',
      '  ✓ margin: var(--pad) (but for margin-top)',
      'browser default',
      '  ✓ display: block',
      '  ✓ unicode-bidi: isolate',
      'main  /site.css:2, inherited from main',
      '  ✓ font-size: 20px',
      ':root  /site.css:1, inherited from html',
      '  ✓ --pad: 3px',
    ]);
  });

  test('the marked winner is the one that the browser uses', async () => {
    const host = (inner: string) => `<template shadowrootmode=closed><style>${inner}</style><slot></slot></template>`;
    const cases: [css: string, attributes?: string, content?: string][] = [
      ['#x { order: 1 } div { order: 2 }'],
      ['#x { order: 1 } div { order: 2 !important }', 'style="order: 3"'],
      ['#x { order: 1 !important }', 'style="order: 3 !important"'],
      ['div { order: 1; order: 2; order: x }'],
      ['@layer a, b; @layer b { div { order: 1 } } @layer a { #x { order: 2 } }'],
      ['@layer a { div { order: 1 !important } } @layer b { #x { order: 2 !important } } #x { order: 3 !important }'],
      ['@layer { div { order: 1 !important } } @layer { #x { order: 2 !important } }'],
      ['body { & > div { order: 1 } } div { order: 2 }'],
      ['div { order: 1 }', '', host(':host { order: 2 }')],
      ['#x { order: 1 !important }', 'style="order: 3 !important"', host(':host { order: 2 !important }')],
    ];
    for (const [css, attributes = '', content = ''] of cases) {
      await ok('open', site.page(`<style>${css}</style><div id=x ${attributes}>${content}Text</div>`));
      const { rules } = (await json('styles', '#x')).data as { rules: Rule[] };
      const winners = rules
        .flatMap(({ declarations }) => declarations)
        .filter(({ name, wins }) => wins && name === 'order');
      expect([css, ...winners.map(({ value }) => value)]).toEqual([css, await seen('getComputedStyle(x).order')]);
    }
  });

  test('source maps lead to the source, for a file and for a style that a script made', async () => {
    const injected = JSON.stringify(`p{top:0}\n${mapTo('src/card.scss')}`);
    await ok(
      'open',
      site.page(`${sheet('/built.css', `p{color:red}\n${mapTo('src/theme.scss')}`)}<p>Text</p><script>
        for (const textContent of [${injected}, 'p{left:0}']) document.head.append(Object.assign(document.createElement('style'), { textContent }));
        document.styleSheets[2].insertRule('p{right:0}');
      </script>`),
    );
    const listed = await ok('styles', 'p');
    expect(listed).toContain('src/theme.scss:12\n  ✓ color: red');
    expect(listed).toContain('src/card.scss:12\n  ✓ top: 0');
    expect(listed).toMatch(/made by script.*\n {2}✓ right: 0/);
  });

  test('it reaches into a closed root in a frame of another site', async () => {
    const inner = site.page(
      '<div><template shadowrootmode=closed><style>\nb { color: teal }</style><b>Text</b></template></div>',
    );
    await ok('open', site.page(`<iframe src="${site.other(inner)}"></iframe>`));
    expect(await ok('styles', 'b')).toContain(`${new URL(inner).pathname}:2\n  ✓ color: teal`);
  });
});

describe('why', () => {
  const BUTTON = '<button id=b>Save</button>';
  const inPanel = `<div class=panel><div>${BUTTON}</div></div>`;
  const FULL = 'position: fixed; inset: 0; z-index: 9';
  let sheets = 0;

  test.each([
    ['.panel { display: none }', inPanel, /seen: its ancestor div.panel.* display: none/, 'display: none'],
    ['.panel { visibility: hidden }', inPanel, /seen: its ancestor div.panel/, 'visibility: hidden'],
    ['.panel { opacity: 0 }', inPanel, /seen: its ancestor div.panel/, 'opacity: 0'],
    [
      '.panel { max-height: 0; overflow: hidden }',
      inPanel,
      /div.panel.* clips it away/,
      'max-height: 0; overflow: hidden',
    ],
    ['.panel { position: fixed; left: -900px }', inPanel, /div.panel.* off the page/, 'position: fixed; left: -900px'],
    ['.panel { transform: scale(0) }', inPanel, /div.panel.* scaled to nothing/, 'transform: scale(0)'],
    [
      '.panel { overflow: hidden auto } #b { margin-left: 200vw }',
      inPanel,
      /div.panel.* clips it away/,
      'overflow: hidden auto',
    ],
    ['.panel { pointer-events: none }', inPanel, /clicked: its ancestor div.panel/, 'pointer-events: none'],
    [
      `.veil { ${FULL} }`,
      `${BUTTON}<div class=veil><p style="margin:0;height:99px"></div>`,
      /covered by div.veil/,
      'position: fixed; z-index: 9',
    ],
    [
      `.panel::after { content: ""; ${FULL} }`,
      inPanel,
      /covered by the ::after of .*div.panel/,
      'position: fixed; z-index: 9',
    ],
  ])('%s is named with its file and line', async (rule, body, cause, declarations) => {
    const path = `/why${++sheets}.css`;
    await ok('open', site.page(sheet(path, `div { display: block }\n\n${rule}`) + body));
    const reply = await ok('why', '#b');
    expect(reply).toMatch(cause);
    expect(reply).toContain(`${declarations} }  ${path}:3`);
  });

  test.each([
    [`<fieldset disabled><legend>Billing</legend>${BUTTON}</fieldset>`, /its ancestor group "Billing".* is disabled/],
    [`<div inert>${BUTTON}</div>`, /is inert/],
    [`<details><summary>More</summary>${BUTTON}</details>`, /is closed/],
    [
      `${BUTTON}<dialog id=d aria-label=Terms></dialog><script>d.showModal()</script>`,
      /behind the modal dialog "Terms"/,
    ],
  ])('%s needs no rule', async (body, cause) => {
    await ok('open', site.page(body));
    expect(await ok('why', '#b')).toMatch(cause);
  });

  test("the cover's ref works, and with nothing in the way the page is left where it was", async () => {
    await ok(
      'open',
      site.page(`<p style="height:3000px"></p>${BUTTON}<div style="${FULL}" onclick="this.remove()">Cookies</div>`),
    );
    await ok('click', refOf(await ok('why', '#b'), 'covered by'));
    expect(await ok('why', '#b')).toEndWith('can be clicked, once scrolled to');
    expect(await seen('scrollY')).toBe(0);
  });

  test('what hides or covers a frame is found from within it', async () => {
    const frame = `<iframe src="${site.other(site.page(BUTTON))}"></iframe>`;
    await ok('open', site.page(`<style>.veil { ${FULL} }</style>${frame}<div class=veil></div>`));
    expect(await ok('why', '#b')).toMatch(/covered by div.veil.*\n {2}\.veil \{ position: fixed/);
    await ok('open', site.page(`<style>.tab { display: none }</style><div class=tab>${frame}</div>`));
    expect(await ok('why', '#b')).toMatch(
      /^button .* cannot be seen: its ancestor div.tab.*\n {2}\.tab \{ display: none \}.*$/,
    );
  });
});

test('styles says when an animation overrides the winning rule', async () => {
  const css = 'p { opacity: 0.9; animation: dim 99s forwards } @keyframes dim { to { opacity: 0.1 } }';
  await ok('open', site.page(`<style>${css}</style><p>Fading</p><b>Still</b>`));
  expect((await json('styles', 'p')).notes).toEqual(['an animation now overrides the rules for opacity']);
  expect((await json('styles', 'b')).notes ?? []).toEqual([]);
});
