/** A drag is done only when the DOM shows an effect of it. */
import { describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, json, seen } = cli();
site.route('/poll', () => new Response(String(Math.random())));

const open = (body: string) =>
  ok('open', site.page(`<style>p { user-select: none; min-height: 30px }</style><script>got = []</script>${body}`));
const CARD = '<div id=home><p id=from draggable=true>Card</p></div>';
const PLAIN = '<p id=from>Plain</p><p id=to>Other</p>';
const zone = (ondrop: string, inner = 'Zone') =>
  `<div id=to style="min-height:60px" ondragover="className = 'lit'; return false" ondrop="className = ''; got.push('drop'); ${ondrop}">${inner}</div>`;
const knob = (onmove: string) =>
  `<div id=track style="position:relative"><p id=from style="position:relative;width:40px">Knob</p></div><p id=to>End</p>
  <script>from.onpointerdown = (e) => from.setPointerCapture(e.pointerId); from.onpointermove = (e) => e.buttons && ${onmove}</script>`;

describe('is done when', () => {
  test.each([
    ['the drop moves the item', CARD + zone('this.append(from)'), 'from.parentNode === to'],
    [
      'the drop writes elsewhere',
      `${CARD}${zone("out.textContent = 'Filed'")}<p id=out></p>`,
      'out.textContent === "Filed"',
    ],
    ['the drop removes the item', CARD + zone('from.remove()'), 'home.children.length === 0'],
    ['the drop draws a task later', CARD + zone("setTimeout(() => this.append('!'))"), 'to.textContent === "Zone!"'],
    [
      'the release draws in the next frame',
      `${PLAIN}<svg id=wires></svg><script>to.onmouseup = () => requestAnimationFrame(() => (wires.innerHTML = '<path />'))</script>`,
      'wires.children.length === 1',
    ],
    [
      'the item is drawn anew after a request',
      CARD + zone("fetch('/poll').then(() => { home.innerHTML = ''; this.innerHTML = '<p>Card</p>' })"),
      'to.textContent === "Card"',
    ],
    ['a listener moves the item', knob(`(from.style.left = e.x + 'px')`), 'from.offsetLeft > 100'],
    ['a later task moves the item', knob(`setTimeout(() => (from.style.left = e.x + 'px'))`), 'from.offsetLeft > 100'],
    [
      'a native slider takes a value',
      '<input id=from type=range value=10 style="width:200px"><p id=to>End</p>',
      'from.value === "100"',
    ],
  ])('%s', async (_, body, check) => {
    await open(body);
    const reply = await json('drag', '#from', '#to');
    expect(await seen(check)).toBe(true);
    expect([reply.success, reply.verified]).toEqual([true, undefined]);
  });
});

describe('is unverified when', () => {
  const POLL = `async function poll() { news.textContent = await (await fetch('/poll')).text(); setTimeout(poll, 10) } poll()`;
  test.each([
    ['nothing listens', PLAIN],
    ['a clock ticks', `${PLAIN}<p id=clock>0</p><script>setInterval(() => clock.textContent++, 5)</script>`],
    [
      'a clock ticks in the zone',
      `${CARD}${zone('setTimeout(() => {})', '0')}<script>setInterval(() => to.textContent++, 5)</script>`,
    ],
    ['a poll writes in the zone', `${CARD}${zone("fetch('/poll')", '<p id=news></p>')}<script>${POLL}</script>`],
    [
      'a feed pushes the item down',
      `<div id=feed></div>${PLAIN}<script>onmouseup = () => { from.style.opacity = 0.5; from.style.opacity = '' }; onmousedown = () => setTimeout(() => feed.insertAdjacentHTML('beforeend', '<p>News</p>'))</script>`,
    ],
    [
      'a cursor follows the pointer',
      `<i id=dot style="position:fixed;pointer-events:none">+</i>${PLAIN}<script>onmousemove = (e) => (dot.style.left = e.x + e.y + 'px')</script>`,
    ],
    [
      'the target shows a tooltip',
      `${PLAIN}<p id=tip></p><script>to.onmousemove = (e) => (tip.textContent = e.y)</script>`,
    ],
    [
      'the press only selects the item',
      `${PLAIN}<p id=panel></p><script>from.onmousedown = () => { from.className = 'on'; panel.append('Details') }</script>`,
    ],
    ['the zone only takes note', CARD + zone('')],
    ['the zone is redrawn as it was', CARD + zone('this.innerHTML = this.innerHTML', '<p>Zone</p>')],
    ['the item is put back', CARD + zone('this.append(from); setTimeout(() => home.append(from), 50)')],
    [
      'a ghost comes and goes',
      `${PLAIN}<script>from.onmousedown = () => document.body.append(ghost = from.cloneNode(true)); onmouseup = () => ghost.remove()</script>`,
    ],
    [
      'the item slides back',
      `${knob(`(from.style.left = e.x + 'px')`)}<script>onpointerup = () => (from.style.left = 0)</script>`,
    ],
    [
      'only a screen reader is told',
      `${CARD}${zone("live.textContent = 'Returned'")}<div id=live aria-live=assertive style="position:fixed;width:1px;height:1px;overflow:hidden"></div>`,
    ],
  ])('%s', async (_, body) => {
    await open(body);
    expect(await json('drag', '#from', '#to')).toMatchObject({ success: true, verified: false });
  });

  test('a live list sorts itself', async () => {
    await open(`<div id=list ondragover="return false"><p id=from draggable=true>Card</p><p id=to>Other</p><p id=news>News</p></div>
      <script>setInterval(() => got.push(list.append(news)), 5); ondragend = () => setTimeout(() => to.after(from), 30)</script>`);
    await ok('click', '#from');
    await ok('batch', 'eval "got.length = 0"', 'wait js "got.length > 10"');
    expect(await json('drag', '#from', '#to')).toMatchObject({ success: true, verified: false });
    expect(await seen('to.nextSibling === from')).toBe(true);
  });

  test('it draws on a canvas', async () => {
    await open(`<canvas id=from onpointermove="event.buttons && got.push(event.y)"></canvas><p id=to>End</p>`);
    expect(await ok('drag', '#from', '#to', '-q')).toStartWith('unverified:');
    expect(await seen('got.length')).toBeGreaterThan(2);
  });
});

test('a native drag with no drop fails, whatever else the page does', async () => {
  await open(`${CARD}<p id=to>0</p><script>setInterval(() => to.textContent++, 5)</script>`);
  await fails('drop-refused', 'drag', '#from', '#to');
});

test('a native drag with no drop is done if it moved the item', async () => {
  await open(`${CARD}<p id=to ondragenter="this.after(from)">Last</p>`);
  expect(await ok('drag', '#from', '#to')).not.toContain('unverified');
  expect(await seen('to.nextSibling === from')).toBe(true);
});

test('nothing is dropped on what covers the drop zone, and the error tells of the press', async () => {
  await open(`<p id=card>Card</p><div style="position:relative"><p id=zone>Zone</p>
    <div style="position:absolute;inset:0;background:red" onmouseup="got.push('bin')">Bin</div></div>`);
  expect(await fails('covered', 'drag', '#card', '#zone', '--wait', '0')).toContain('was pressed');
  expect(await seen('got')).toEqual([]);
});
