/** Every command has one answer to whether an element can be seen, wherever in the page it stands. */
import { describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok } = cli();

const HIDDEN = [
  'display:none',
  'visibility:hidden',
  'opacity:0',
  'height:0;overflow:hidden',
  'max-height:var(--none);overflow:auto',
  'transform:scale(0)',
  'scale:1 0',
  'font-size:0;line-height:0',
  'position:absolute;left:-9999px',
  'position:relative;left:-9999px',
  'margin-left:-9999px;width:99px',
  'position:fixed;top:0;right:0;translate:110%',
];
const SHOWN = ['', 'opacity:.5', 'transform:scale(.8)', 'height:0', 'position:absolute;right:0', 'overflow:hidden'];
const STYLES = [...HIDDEN, ...SHOWN];

const rules = `<style>:root{--none:0}${STYLES.map((style, at) => `.all > :nth-child(${at + 1}){${style}}`).join('')}</style>`;
const cases = `${rules}<div class=all>${STYLES.map((_, at) => `<div id=c${at}>Case${at}x</div>`).join('')}</div>`;
const many = '<div><b></b></div>'.repeat(600);
const foreign = site.other(
  site.route('/foreign.css', () => new Response('', { headers: { 'content-type': 'text/css' } })),
);

test.each([
  ['at the top of a small page', ''],
  ['far down', '<p style="height:3000px"></p>'],
  ['after many elements', many],
  ['after many elements and a sheet of another origin', `<link rel=stylesheet href=${foreign}>${many}`],
  ['after many elements and a shadow root', `<p><template shadowrootmode=open>x</template></p>${many}`],
])('snapshot, text and is visible agree %s', async (_, before) => {
  await ok('open', site.page(before + cases));
  const expected = STYLES.map((style) => [style, SHOWN.includes(style)]);
  for (const command of ['snapshot', 'text']) {
    const output = await ok(command);
    expect(
      STYLES.map((style, at) => [style, output.includes(`Case${at}x`)]),
      command,
    ).toEqual(expected);
  }
  const answers = (await ok('batch', ...STYLES.map((_, at) => `is visible #c${at}`))).match(/true|false/g) ?? [];
  expect(STYLES.map((style, at) => [style, answers[at] === 'true'])).toEqual(expected);
});

test.each([
  ['on screen', ''],
  ['far down', '<p style="height:3000px"></p>'],
])('a section that waits to fade in and a clipped slide are listed as hidden %s', async (_, before) => {
  await ok(
    'open',
    site.page(`${before}<section id=story style="opacity:0"><h2>Our story</h2></section>
      <div style="display:flex;width:99px;overflow:hidden"><p style="flex:0 0 99px">First slide<p id=second style="flex:0 0 99px">Second slide</div>`),
  );
  expect(await ok('snapshot')).toBe('## Our story [hidden]\nFirst slide\nSecond slide [hidden]');
  expect(await ok('batch', 'is visible #story', 'is visible #second')).not.toContain('true');
  for (const command of ['text', 'read']) expect(await ok(command)).toMatch(/Our story\s+First slide\s+Second slide/);
});

describe('why explains the rarer ways to hide', () => {
  test.each([
    ['filter:blur(1px) opacity(0)', 'has filter: blur(1px) opacity(0)'],
    ['opacity:.001', 'has opacity: 0.001'],
    ['mask-image:linear-gradient(transparent,transparent)', 'has mask-image'],
    ['color:transparent', 'has color'],
    ['clip-path:inset(0 100% 0 0)', 'is clipped'],
    ['position:absolute;clip:rect(0,auto,0,0)', 'is clipped'],
    ['transform:rotateY(180deg);backface-visibility:hidden', 'is turned away'],
  ])('%s', async (style, cause) => {
    expect(await ok('batch', `open ${site.page(`<p style="${style}">Text</p>`)}`, 'why p')).toContain(
      `cannot be seen: it ${cause}`,
    );
  });

  test.each([
    'clip-path:circle(70%)',
    'filter:opacity(.5)',
    'color:transparent;background:linear-gradient(red,blue);background-clip:text',
  ])('and not %s', async (style) => {
    expect(await ok('batch', `open ${site.page(`<p style="${style}">Text</p>`)}`, 'why p')).toEndWith('can be clicked');
  });
});
