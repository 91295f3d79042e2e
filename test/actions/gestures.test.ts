import { describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();
const open = (body) => ok('open', site.page(body));
const TALL = '<div style="height:9000px;width:9000px"></div>';

describe('scroll', () => {
  test('counts screens or pixels, and says how far it moved', async () => {
    await open(`<style>html{scroll-behavior:smooth}</style>${TALL}`);
    expect(await ok('scroll', 'down', '500')).toContain('down 500px');
    expect(await ok('scroll', '-100', '40')).toMatch(/up 100px.*right 40px/);
    expect(await ok('scroll', 'down', '5px')).toContain('down 5px');
    expect(await seen('[scrollY, scrollX]')).toEqual([405, 40]);
    await ok('scroll', 'down', '2');
    expect(await seen('(scrollY - 405) / innerHeight')).toBeGreaterThan(1.5);
    await ok('scroll', 'up', '10');
    expect(await ok('scroll', 'up')).toMatch(/did not scroll.*top/);
    await fails('usage', 'scroll', 'sideways');
  });

  test('finds the pane of an app, or takes the one given', async () => {
    await open(
      `<body style="margin:0;height:100vh;overflow:hidden;display:flex"><nav id=nav style="width:99px;overflow:auto">${TALL}</nav><main id=pane style="flex:1;overflow:auto">${TALL}</main>`,
    );
    await ok('scroll', 'down', '300');
    await ok('scroll', '--at', '20,20', '--', '70', '0');
    expect(await seen('[pane.scrollTop, nav.scrollTop]')).toEqual([300, 70]);
  });

  test('goes into a frame of another site', async () => {
    await open(`<iframe src="${site.other(site.page(TALL))}"></iframe>`);
    expect(await ok('scroll', '--at', 'iframe', '200')).toContain('down 200px');
    expect(await seen('scrollY', '--frame', '127.0.0.1')).toBe(200);
  });

  test('turns the wheel where nothing has a scroll bar', async () => {
    await open('<canvas id=map onwheel="window.turned = event.deltaY"></canvas>');
    expect(await ok('scroll', '--at', '#map', '120')).toContain('wheel');
    expect(await seen('turned')).toBe(120);
  });

  test('tells of what scrolling loaded', async () => {
    site.route('/more', () => new Response('Row 21'));
    await open(
      `${TALL}<p id=end>End</p><script>new IntersectionObserver(async ([e]) => e.isIntersecting && end.append(' ', await (await fetch('/more')).text())).observe(end)</script>`,
    );
    expect(await ok('scrollintoview', '#end')).toContain('Row 21');
  });
});

describe('drag', () => {
  const CARD = `<div id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card 7')">Card</div>`;
  const ZONE = `<div id=zone style="height:80px" ondragover="event.preventDefault()" ondrop="this.append(' got ', event.dataTransfer.getData('text/plain'))">Zone</div>`;

  test.each([
    ['near by', CARD + ZONE],
    ['out of sight', CARD + TALL + ZONE],
    [
      'that shows only during the drag',
      `<div ondragstart="setTimeout(() => (wrap.hidden = false))">${CARD}</div><div id=wrap hidden>${ZONE}</div>`,
    ],
  ])('carries data to a drop zone %s', async (_, body) => {
    await open(body);
    expect(await ok('drag', '#card', '#zone')).toContain('got card 7');
  });

  test('fails when the drop is not taken, and leaves the mouse free', async () => {
    await open(`${CARD}<p id=wall>Wall</p><button onclick="this.remove()">Go</button>`);
    await fails('drop-refused', 'drag', '#card', '#wall');
    await ok('click', 'button');
    expect(await seen('document.querySelector("button")')).toBe(null);
  });

  test('moves what follows the pointer', async () => {
    await open(`<div id=knob style="position:absolute;left:0;top:0;width:40px;height:40px">K</div><script>
      knob.onpointerdown = (e) => knob.setPointerCapture(e.pointerId);
      knob.onpointermove = (e) => e.buttons && (knob.style.translate = (e.x - 20) + 'px ' + (e.y - 20) + 'px')</script>`);
    await ok('drag', '#knob', '300,200');
    expect(await seen('knob.style.translate')).toBe('280px 180px');
  });

  test('can be made of single mouse steps', async () => {
    await open(`<body style="margin:0">${CARD}${ZONE}${TALL}`);
    for (const step of ['move 10 8', 'down', 'move 20 30', 'move 20 50', 'move 20 60', 'up', 'wheel 300'])
      await ok('mouse', ...step.split(' '));
    expect(await seen('[zone.textContent, scrollY]')).toEqual(['Zone got card 7', 300]);
  });
});

test('dispatch and addstyle change the page, and bad CSS is refused', async () => {
  await open('<p id=note onmouseover="this.append(`!`)">Hello</p>');
  expect(await ok('dispatch', '#note', 'mouseover')).toContain('Hello!');
  expect(await ok('addstyle', 'p { display: none }')).toContain('- Hello!');
  await fails('invalid-css', 'addstyle', 'p { colour: red }');
});

test('a paused page stands still, can be read, takes no input, and goes on again', async () => {
  await open('<button>Go</button><script>ticks = 0; (function tick() { ticks++; setTimeout(tick, 5) })()</script>');
  await ok('pause');
  const ticks = await seen('ticks');
  expect(await ok('snapshot')).toContain('button "Go"');
  await fails('paused', 'click', 'button');
  expect(await seen('({ ticks })')).toEqual({ ticks });
  await ok('resume');
  await ok('wait', 'js', `ticks > ${ticks + 3}`);
  await fails('not-paused', 'resume');
});
