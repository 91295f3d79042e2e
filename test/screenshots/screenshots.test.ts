import { afterEach, expect, test } from 'bun:test';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inlineScreenshot } from '../../src/features/screenshots/capture.ts';
import { cli } from '../support/cli.ts';
import { pixelsOf } from '../support/pixels.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, seen, json, cwd, home } = cli();

const [RED, BLUE, INK] = ['#ff0000', '#0000ff', '#d6006c'];
const box = (id: string, colour: string, width: number, height: number, style = '') =>
  `<div id=${id} style="background:${colour};width:${width}px;height:${height}px;${style}"></div>`;
const gap = (height: number) => `<div style="height:${height}px"></div>`;
const open = (body: string) => ok('open', site.page(`<body style="margin:0">${body}`));

async function shot(...flags: string[]) {
  const { data, error } = await json('screenshot', 'shot.png', ...flags);
  expect(error).toBeUndefined();
  return { ...pixelsOf(data.path), data };
}

afterEach(() => ok('set', 'reset'));

test.each([1, 2])('an element below the fold is all of the picture, at pixel ratio %d', async (ratio) => {
  await ok('set', 'viewport', `800x640x${ratio}`);
  await open(`${gap(700)}${box('red', RED, 120, 50, 'margin-left:30px')}${gap(2000)}`);
  for (const scroll of [0, 400, 1500]) {
    await ok('eval', `scrollTo(0, ${scroll})`);
    const { size, count } = await shot('-s', '#red');
    expect(size).toEqual([120 * ratio, 50 * ratio]);
    expect(count(RED)).toBe(120 * 50 * ratio ** 2);
    expect(await seen('scrollY')).toBe(scroll);
  }
});

test('a touch screen stays one in a picture of the whole page, and after it', async () => {
  await ok('set', 'viewport', '400x600,mobile,touch');
  await open(`<meta name=viewport content="width=device-width">
    <style>body { background: ${RED} } @media (pointer: coarse) { body { background: ${BLUE} } }</style>${gap(2000)}`);
  for (let round = 0; round < 3; round++) expect((await shot('--full')).at(200, 1900)).toBe(BLUE);
  expect(await seen(`matchMedia('(pointer: coarse)').matches`)).toBe(true);
});

test('a section that is drawn only near the screen is in a picture of the whole page, laid out as on screen', async () => {
  const badge = box('badge', BLUE, 20, 20, 'position:absolute;top:0;left:200px');
  await open(`${gap(5000)}<section style="content-visibility:auto;contain-intrinsic-size:50px">
    ${box('red', RED, 100, 300, 'margin:10px 0')}${badge}</section>`);
  const { size, count, at } = await shot('--full');
  expect([size[1], count(RED), at(210, 5005)]).toEqual([5320, 100 * 300, BLUE]);
  expect(await seen(`[getComputedStyle(red.parentNode).contentVisibility, scrollY]`)).toEqual(['auto', 0]);
});

test('a centred element taller than the viewport is exact, and the page keeps its scrollbar', async () => {
  await open(`${gap(300)}${box('red', RED, 200, 1500, 'margin:auto')}${gap(300)}`);
  const width = await seen('document.documentElement.clientWidth');
  expect(width).toBeLessThan(await seen('innerWidth'));
  const { size, count } = await shot('-s', '#red');
  expect([...size, count(RED)]).toEqual([200, 1500, 200 * 1500]);
  expect(await seen('[document.documentElement.clientWidth, scrollY]')).toEqual([width, 0]);
});

test('an element in a scrolled frame of another site, below the fold, is exact and is in the whole page too', async () => {
  const inner = site.other(
    site.page(`<body style="margin:0">${box('top', BLUE, 40, 40)}${gap(900)}${box('red', RED, 80, 30)}${gap(900)}`),
  );
  await open(`${gap(2500)}<iframe src="${inner}" style="border:5px solid;margin-left:40px"></iframe>${gap(500)}`);
  expect((await shot('--full')).count(BLUE, { x: 45, y: 2505, width: 40, height: 40 })).toBe(1600);
  const { size, count } = await shot('-s', '#red');
  expect([...size, count(RED)]).toEqual([80, 30, 2400]);
  expect(await seen('scrollY', '--frame', '127.0.0.1')).toBe(0);
});

test('the whole page has the images that load on scrolling, and stays where it was', async () => {
  const image = (colour: string) =>
    site.route(`/${colour.slice(1)}.svg`, () => {
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" style="background:${colour}"/>`;
      return new Response(svg, { headers: { 'content-type': 'image/svg+xml' } });
    });
  await open(`${gap(6000)}<img loading=lazy width=40 height=40 src=${image(RED)}>${gap(1500)}<img id=late width=40 height=40>
    <script>new IntersectionObserver(([seen]) => seen.isIntersecting && (late.src = '${image(BLUE)}')).observe(late)</script>`);
  const { count } = await shot('--full');
  expect([count(RED), count(BLUE), await seen('scrollY')]).toEqual([1600, 1600, 0]);
});

test('an element of a zoomed-out phone page is exact', async () => {
  await ok('set', 'viewport', '390x844x2,mobile');
  await open(`${gap(3000)}${box('red', RED, 100, 60, 'margin-left:700px')}${gap(3000)}`);
  const { size, count } = await shot('-s', '#red');
  expect(size).toEqual([200, 120]);
  expect(count(RED)).toBeGreaterThan(200 * 120 * 0.95);
});

test('an element that its container clips says so, and a hidden one is an error', async () => {
  await open(`<div style="height:100px;overflow:auto">${box('red', RED, 50, 400)}</div><p id=gone hidden>x</p>`);
  const { size, data } = await shot('-s', '#red');
  expect(size).toEqual([50, 100]);
  expect(data.cut).toContain('50x400');
  await ok('eval', 'red.parentNode.style.height = "90vh"; red.style.height = "3000px"');
  expect((await shot('--full')).data.cut).toContain('the content scrolls within');
  await fails('hidden', 'screenshot', '-s', '#gone', '--wait', '0');
});

test('a page too tall for one image says what was cut, and shrinks to fit a conversation', async () => {
  await ok('set', 'viewport', '200x400x2');
  await open(`${gap(8000)}${box('red', RED, 200, 100)}${gap(11_900)}`);
  const { stderr } = await run('screenshot', 'tall.png', '--full');
  expect(stderr).toMatch(/200x20000 px.*200x8191 px was cut/);
  const { size, at } = pixelsOf(join(cwd, 'tall.png'));
  expect([...size, at(10, 16_100)]).toEqual([400, 16_382, RED]);
  const inline = await inlineScreenshot(readFileSync(join(cwd, 'tall.png')), 'png');
  expect([inline.width, inline.height]).toEqual([49, 2000]);
});

test('annotation marks the controls that can be seen, in frames too, and never touches the page', async () => {
  const place = (left: number, top: number) => `position:absolute;left:${left}px;top:${top}px;width:120px;height:40px`;
  const inner = site.other(site.page(`<button style="${place(10, 30)}">Inner</button>`));
  const body = `<button style="${place(100, 100)}">Save [draft]</button><button style="${place(100, 3000)}">Far</button>
    <button style="${place(500, 100)}">Under</button>${box('cover', BLUE, 200, 100, 'position:absolute;left:480px;top:80px')}
    <iframe src="${inner}" style="position:absolute;left:300px;top:300px;border:0"></iframe>
    <script>changes = 0; new MutationObserver(() => changes++).observe(document, {subtree: true, childList: true, attributes: true})</script>`;
  await ok('open', site.page(body, { headers: { 'content-security-policy': "img-src 'none'" } }));
  const before = await seen('changes');
  const { count, data } = await shot('--annotate');
  expect(data.legend.map(({ line }: { line: string }) => line)).toEqual(['button "Save [draft]"', 'button "Inner"']);
  expect(count(INK, { x: 100, y: 139, width: 120, height: 1 })).toBe(120);
  expect(count(INK, { x: 310, y: 369, width: 120, height: 1 })).toBe(120);
  expect(count(INK, { x: 470, y: 60, width: 220, height: 130 })).toBe(0);
  expect(await ok('get', 'text', data.legend[1].ref)).toBe('Inner');

  const whole = await shot('--annotate', '--full');
  expect(whole.count(INK, { x: 100, y: 3039, width: 120, height: 1 })).toBe(120);
  const { stderr } = await run('snapshot', '--annotate');
  expect(pixelsOf(/annotated screenshot: (.*)/.exec(stderr)![1]!).count(INK)).toBeGreaterThan(0);
  expect(await seen('[changes, document.getAnimations().length]')).toEqual([before, 0]);
  expect((await shot()).count(INK)).toBe(0);
});

test('the format follows the name or the flag, and a default or a folder gets a new name', async () => {
  await open('Hello');
  mkdirSync(join(cwd, 'shots'));
  const formatOf = async (...argv: string[]) =>
    (await new Bun.Image((await json('screenshot', ...argv)).data.path).metadata()).format;
  expect([await formatOf('a.JPG'), await formatOf('--format', 'webp'), await formatOf('shots')]).toEqual([
    'jpeg',
    'webp',
    'png',
  ]);
  expect(readdirSync(join(cwd, 'shots'))).toHaveLength(1);
  expect(statSync(join(home, 'captures')).mode & 0o077).toBe(0);
  await fails('usage', 'screenshot', 'a.png', '--format', 'jpeg');
  await fails('write-failed', 'screenshot', 'a.JPG/b.png');
});

test('a tab at the back and a minimised window are captured', async () => {
  await open(box('red', RED, 50, 50));
  const { data: tabs } = await json('tab', 'list');
  await ok('tab', 'new', site.page('front'));
  expect((await shot('--tab', tabs[0].id)).at(5, 5)).toBe(RED);
  await ok('tab', 'close');
  await ok('tab', 'switch', tabs[0].id);
  const { windowId } = (await json('cdp', 'Browser.getWindowForTarget')).data;
  const setState = (windowState: string) =>
    ok('cdp', 'Browser.setWindowBounds', JSON.stringify({ windowId, bounds: { windowState } }));
  await setState('minimized');
  expect((await shot()).at(5, 5)).toBe(RED);
  await setState('normal');
});

test('a page that draws nothing fails in time, names the call, and leaves the session working', async () => {
  await open('busy');
  await ok('eval', 'void setTimeout(() => { for (;;); })');
  expect(await fails('timeout', 'screenshot', 'none.png', '--timeout', '1s')).toContain('Page.captureScreenshot');
  expect(existsSync(join(cwd, 'none.png'))).toBe(false);
  await open(box('red', RED, 50, 50));
  expect((await shot()).at(5, 5)).toBe(RED);
});

test('a diff gives the share and place of the change, and exits 1 only on one', async () => {
  await ok('set', 'viewport', '400x250');
  await open(`${box('red', RED, 100, 50, 'margin:20px')}<input autofocus>`);
  await ok('screenshot', 'before.png');
  expect(await ok('diff-screenshot', 'before.png')).toStartWith('0% of pixels changed');
  await ok('eval', 'red.style.background = "#fa0000"');
  const { stdout, exitCode } = await run('diff-screenshot', 'before.png', '--output', 'diff.png');
  expect([exitCode, stdout.split('\n')[0]]).toEqual([
    1,
    '5% of pixels changed (5,000 of 100,000), within 100x50 at 20,20',
  ]);
  expect(pixelsOf(join(cwd, 'diff.png')).count(RED)).toBe(5000);
  await ok('diff-screenshot', 'before.png', '--threshold', '0.1');
  await ok('screenshot', 'part.png', '-s', '#red');
  expect(await fails('different', 'diff-screenshot', 'before.png', 'part.png')).toContain('400x250 and 100x50');
});

test('a diff refuses what is not a PNG, and will not overwrite its input', async () => {
  writeFileSync(join(cwd, 'text.png'), 'not a picture');
  writeFileSync(join(cwd, 'cut.png'), readFileSync(join(cwd, 'before.png')).subarray(0, 200));
  for (const name of ['text.png', 'cut.png', 'a.JPG'])
    expect(await fails('not-png', 'diff-screenshot', 'before.png', name)).toContain(name);
  await fails('read-failed', 'diff-screenshot', 'missing.png', 'before.png');
  await fails('file-exists', 'diff-screenshot', 'before.png', '--output', 'before.png');
  await fails('no-page', 'diff-screenshot', 'before.png', '--session', 'unstarted');
});

test('a PDF has the pages that print styles ask for', async () => {
  await open('<style>@media print{p+p{break-before:page}}</style><p>One<p>Two<p>Three');
  expect(await ok('pdf', 'three.pdf')).toContain(join(cwd, 'three.pdf'));
  const pdf = readFileSync(join(cwd, 'three.pdf'), 'latin1');
  expect(pdf).toMatch(/^%PDF-[^]*%%EOF\s*$/);
  expect(pdf.match(/\/Type \/Page\b/g)).toHaveLength(3);
});
