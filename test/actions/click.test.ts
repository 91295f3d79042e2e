import { describe, expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();

/** Logs the id of whatever gets a real click. */
const LOG = `<script>window.clicks = []; addEventListener('click', (e) => e.isTrusted && clicks.push(e.composedPath().find((n) => n.id)?.id ?? 'nothing'))</script>`;
const open = (body) => ok('open', site.page(LOG + body));
const GO = '<button id=go>Go</button>';
const gap = (px) => `<div style="height:${px}px"></div>`;

describe('a click reaches its element', () => {
  test.each(
    Object.entries({
      'below the fold': gap(2000) + GO,
      'with only its top in view': `<button id=go style="position:absolute;top:calc(100vh - 10px);height:200px">Go</button>`,
      'far to the right': `<div style="margin-left:4000px">${GO}</div>`,
      'wrapped over two lines': `<p id=para style="width:30ch;font:16px/3 monospace">aaaaaaaaaaaaaaaaaaaaaaaa <a id=go href="#x">bbbb cccc</a> dddddddddddddddddddd</p>`,
      'under a sticky header': `<div id=bar style="position:fixed;top:0;height:60vh;width:100%;background:red"></div>${gap(1500)}${GO}${gap(1500)}`,
      'under a sticky footer': `<div id=bar style="position:fixed;bottom:0;height:60vh;width:100%;background:red"></div>${gap(1500)}${GO}${gap(1500)}`,
      'in nested smooth scrollers': `<style>*{scroll-behavior:smooth}</style>${gap(1500)}<div style="height:200px;overflow:auto">${gap(900)}<div style="height:90px;overflow:auto">${gap(700)}${GO}</div></div>`,
      'in a zoomed page': `<style>html{zoom:1.75}</style>${gap(900)}${GO}`,
      'scaled and rotated': `<div style="margin:200px;width:99px;transform:rotate(50deg) scale(.5)">${GO}</div>`,
      'clipped to a corner': `<button id=go style="width:200px;height:200px;clip-path:polygon(0 0,40% 0,0 40%)">Go</button>`,
      'half covered': `<button id=go style="width:200px">Go</button><div id=bar style="position:absolute;top:0;left:0;width:150px;height:99px"></div>`,
      'taller than the viewport': `<button id=go style="height:5000px">Go</button>`,
      'sliding in': `<style>@keyframes in{from{translate:600px}}#go{animation:in 1.2s}</style>${GO}`,
      'moved by a script': `<button id=go style="position:absolute">Go</button><script>let x = 0; (function step() { go.style.left = (x += 9) + 'px'; if (x < 500) requestAnimationFrame(step) })()</script>`,
      'pulsing for ever': `<style>@keyframes p{to{scale:1.2}}#go{animation:p .3s infinite alternate}</style>${GO}`,
      'that shifts when hovered': `<div onpointerenter="extra.hidden = false"><button id=extra hidden style="display:revert-layer;width:300px">Delete</button>${GO}</div>`,
      'covered for a moment': `${GO}<div id=veil style="position:fixed;inset:0"></div><script>setTimeout(() => veil.remove(), 1200)</script>`,
      'enabled late': `<button id=go disabled>Go</button><script>setTimeout(() => (go.disabled = false), 1200)</script>`,
      'added late': `<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '${GO}'), 1200)</script>`,
      'with no box of its own': `<a id=go href="#x" style="display:contents"><span>Go</span></a>`,
      'drawn in SVG': `<svg width=300 height=300><circle id=go cx=150 cy=150 r=100 fill=none stroke=red stroke-width=30 /></svg>`,
      'in an image map': `<img usemap=#m width=200 height=200 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><map name=m><area id=go href="#x" alt=Go coords="150,150,190,190"></map>`,
      'in a skipped section': `${gap(3000)}<section style="content-visibility:auto">${gap(900)}${GO}</section>`,
      'on a page that overrides built-ins': `${gap(2000)}${GO}<script>Element.prototype.getBoundingClientRect = Element.prototype.scrollIntoView = Document.prototype.querySelectorAll = Array.prototype.map = () => { throw 1 }</script>`,
      'in a form whose fields shadow its properties': `<form><input name=children><input name=id><input name=title><input name=role><input name=style><input name=hidden><input name=labels><input name=className><img name=body><button id=go type=button>Go</button></form><img name=querySelectorAll><img name=documentElement>`,
    }),
  )('%s', async (_, body) => {
    await open(body);
    await ok('click', '#go');
    expect(await seen('clicks')).toEqual(['go']);
  });

  test('under a strict content security policy with Trusted Types', async () => {
    site.route('/strict.js', () => new Response(`go.onclick = () => (go.textContent = 'Gone')`));
    const headers = { 'content-security-policy': "default-src 'self'; require-trusted-types-for 'script'" };
    await ok('open', site.page(`${GO}<script src=/strict.js></script>`, { headers }));
    expect(await ok('click', refOf(await ok('snapshot'), 'Go'))).toContain('Gone');
    await ok('addstyle', '#go { display: none }');
    expect(await seen('go.checkVisibility()')).toBe(false);
  });

  test('and not the button in the middle of it', async () => {
    await open(
      `<div id=go onclick="1" style="text-align:center">Row <button id=remove style="width:50%">Delete</button></div>`,
    );
    await ok('click', '#go');
    expect(await seen('clicks')).toEqual(['go']);
  });

  test('that has only a listener', async () => {
    await open(`<span id=go>Open menu</span><script>go.addEventListener('click', () => {})</script>`);
    await ok('click', refOf(await ok('snapshot', '-i'), 'Open menu'));
    expect(await seen('clicks')).toEqual(['go']);
  });
});

describe('a click that cannot happen fails, and nothing is clicked', () => {
  test.each([
    [
      'a transparent cover',
      'covered',
      `${GO}<div id=veil style="position:fixed;inset:0"></div>`,
      /covered by div#veil.*ref=e/,
    ],
    [
      'a modal',
      'covered',
      `${GO}<dialog aria-label=Cookies>Hi</dialog><script>document.querySelector('dialog').showModal()</script>`,
      /dialog "Cookies" \[ref=e\d+\][^]*next: pagehand snapshot -s e/,
    ],
    ['no pointer events', 'covered', '<button id=go style="pointer-events:none">Go</button>', /pointer-events: none/],
    ['an inert part', 'covered', `<div inert>${GO}</div>`, /inert/],
    ['a disabled button', 'disabled', '<button id=go disabled>Go</button>', /disabled/],
    ['a disabled fieldset', 'disabled', `<fieldset disabled>${GO}</fieldset>`, /disabled/],
    ['aria-disabled', 'disabled', '<div id=go role=button aria-disabled=true>Go</div>', /disabled/],
    ['a hidden ancestor', 'hidden', `<nav style="display:none">${GO}</nav>`, /display: none/],
    ['a collapsed ancestor', 'hidden', `<div style="height:0;overflow:hidden">${GO}</div>`, /clips it away/],
    [
      'an off-canvas drawer',
      'hidden',
      `<div style="position:fixed;left:-300px;width:200px">${GO}</div>`,
      /off the page/,
    ],
    [
      'a cover that comes with the pointer',
      'covered',
      `<button id=go onpointerover="veil.hidden = false">Go</button><div id=veil hidden style="position:fixed;inset:0"></div>`,
      /veil/,
    ],
    ['two matches', 'ambiguous', `<li>Ann ${GO}<li>Bob ${GO}`, /ref=e\d+\] in \| Ann[^]*ref=e\d+\] in \| Bob/],
    ['no match', 'not-found', '<p>Nothing', /nothing matches #go/],
  ])('%s', async (_, code, body, cause) => {
    await open(body);
    expect(await fails(code, 'click', '#go', '--wait', '0.3')).toMatch(cause);
    expect(await seen('clicks')).toEqual([]);
  });

  test('a button that is replaced between press and release', async () => {
    await open(`<div onpointerdown="this.innerHTML = this.innerHTML">${GO}</div>`);
    await fails('click-lost', 'click', '#go');
    expect(await seen('clicks')).not.toContain('go');
  });
});

test('--force clicks by script, and says so', async () => {
  await open(`<button id=go onclick="window.done = true">Go</button><div style="position:fixed;inset:0"></div>`);
  expect(await ok('click', '#go', '--force')).toContain('by script');
  expect(await seen('done')).toBe(true);
});

test('every kind of target finds its element', async () => {
  await open(`<button id=a data-testid=save>Save</button><button id=b>Save all</button><label>Email <input id=c></label>
    <button id=d style="position:fixed;left:300px;top:300px">At</button><i id=e>x</i><i id=f>x</i>`);
  for (const target of [
    ['text=Save'],
    ['role=button:Save all'],
    ['label=Email'],
    ['305,305'],
    ['testid=save'],
    ['i', '--nth', '1'],
  ])
    await ok('click', ...target);
  expect(await seen('clicks')).toEqual(['a', 'b', 'c', 'd', 'a', 'f']);
});

test('a text means the button, and not the heading over it', async () => {
  await open('<h1>Sign in</h1><button id=go>Sign in</button><h2 style=cursor:pointer>Help</h2><button>Help</button>');
  await ok('click', 'text=Sign in');
  await fails('ambiguous', 'click', 'text=Help');
  expect(await seen('clicks')).toEqual(['go']);
});

test('other buttons, double clicks, taps and hovers arrive as such', async () => {
  await open(
    `${GO}<script>window.log = []; for (const type of ['contextmenu', 'auxclick', 'dblclick', 'touchstart', 'mouseenter']) go.addEventListener(type, (e) => log.push(type))</script>`,
  );
  await ok('hover', '#go');
  await ok('click', '#go', '--button', 'middle');
  await ok('dblclick', '#go');
  await ok('tap', '#go');
  await ok('click', '#go', '--button', 'right');
  expect(await seen('log.slice(0, 5)')).toEqual(['mouseenter', 'auxclick', 'dblclick', 'touchstart', 'contextmenu']);
  expect(await seen('clicks')).toEqual(['go', 'go', 'go']);
});

describe('refs', () => {
  const rows = (names) => names.map((name) => `<li><span>${name}</span> <button id=${name}>Delete</button>`).join('');

  test('stay with their elements when others come before them', async () => {
    await open(`<ul id=list>${rows(['Ann', 'Bob'])}</ul>`);
    const bob = refOf(await ok('snapshot'), 'Bob');
    await seen(`list.insertAdjacentHTML('afterbegin', '${rows(['Zoe'])}')`);
    expect(refOf(await ok('snapshot'), 'Bob')).toBe(bob);
    expect(await ok('click', `@${bob}`)).toContain('Bob');
    expect(await seen('clicks')).toEqual(['Bob']);
  });

  test.each([
    ['rebuilt', `list.innerHTML = '${rows(['Bob', 'Cy'])}'`],
    ['recycled', `list.querySelectorAll('span').forEach((span, i) => (span.textContent = ['Bob', 'Cy', 'Dee'][i]))`],
  ])('follow their record when the list is %s', async (_, change) => {
    await open(`<ul id=list>${rows(['Ann', 'Bob', 'Cy'])}</ul>`);
    const snapshot = await ok('snapshot');
    const [ann, bob] = [refOf(snapshot, 'Ann'), refOf(snapshot, 'Bob')];
    await seen(change);
    expect(await fails('stale', 'click', ann)).toContain(`button "Delete" [ref=${bob}] in "Bob"`);
    expect(await seen('clicks')).toEqual([]);
    await ok('click', bob);
    expect(await seen(`clicks.map((id) => document.getElementById(id).previousElementSibling.textContent)`)).toEqual([
      'Bob',
    ]);
  });

  test('fail when recycled rows differ only in their numbers', async () => {
    await open(
      `<ul id=list>${[1, 2, 3].map((n) => `<li><span>Item ${n}</span> <button id=b${n}>Delete</button>`).join('')}</ul>`,
    );
    const second = refOf(await ok('snapshot'), 'Item 2');
    await seen(`list.querySelectorAll('span').forEach((span, i) => (span.textContent = 'Item ' + (i + 40)))`);
    await fails('stale', 'click', second);
  });

  test('do not outlive their document, or cross tabs', async () => {
    const next = site.page(LOG + GO);
    await open(`${GO}<a href="${next}">Next</a>`);
    const old = refOf(await ok('snapshot'), 'Go');
    await ok('click', 'a');
    await fails('stale', 'click', old);
    const current = refOf(await ok('snapshot'), 'Go');
    expect(current).not.toBe(old);
    await ok('tab', 'new', next);
    await fails('wrong-tab', 'click', current);
    expect(await seen('clicks')).toEqual([]);
    await ok('tab', 'close');
  });
});

test('what our own scrolling moved out of a pane with no scroll bar can still be clicked', async () => {
  await ok(
    'open',
    site.page(`<script>got = []</script><div style="height:2000px"></div>
      <div style="height:300px;overflow:hidden" onclick="got.push(event.target.textContent)">
      <button>Design</button><div style="height:250px"></div><button>Remove</button><div style="height:600px"></div></div>`),
  );
  await ok('click', 'Remove');
  await ok('click', 'Design');
  expect(await seen('got')).toEqual(['Remove', 'Design']);
});
