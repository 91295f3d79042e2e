/** Held and repeated keys, scrolling to a text, and places on a drop zone, by the CLI and in an exported test. */
import { expect, test } from 'bun:test';
import { ensureBrowser } from '../../scripts/setup.ts';
import { cli, LOOPBACK_ONLY, ROOT } from '../support/cli.ts';
import { playwrightProject } from '../support/playwright-test.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen, cwd, env } = cli();
const npm = site.folder('/npm/', `${ROOT}/node_modules`);
const pages = site.folder('/pages/', `${import.meta.dir}/pages`);
const open = (body: string) => ok('open', site.page(body));

const KEYS = `<button>Go</button><input id=field><script>log = [];
  for (const type of ['keydown', 'keyup', 'click'])
    addEventListener(type, (e) => log.push([type, e.key, e.shiftKey && 'S', e.ctrlKey && 'C'].filter(Boolean).join(' ')))</script>`;

test('modifiers are held for one click, or until they are released', async () => {
  await open(KEYS);
  await ok('click', 'Go', '--modifiers', 'Shift,ctrl');
  await ok('click', 'Go');
  expect(await seen('log.splice(0)')).toEqual([
    'keydown Shift S',
    'keydown Control S C',
    'click S C',
    'keyup Shift C',
    'keyup Control',
    'click',
  ]);
  await ok('keydown', 'Shift');
  await ok('click', 'Go', '--modifiers', 'Shift');
  await ok('press', 'ArrowDown');
  await ok('keyup', 'Shift');
  expect(await seen('log')).toEqual([
    'keydown Shift S',
    'click S',
    'keydown ArrowDown S',
    'keyup ArrowDown S',
    'keyup Shift',
  ]);
  await fails('usage', 'click', 'Go', '--modifiers', 'Enter');
});

test('keys of any script send key events, and a key is repeated', async () => {
  await open(KEYS);
  await ok('type', '#field', 'жé日कि😀👩🏽‍💻');
  expect(await seen('log.filter((each) => each.startsWith("keydown"))')).toEqual(
    ['ж', 'é', '日', 'ि', '😀', '👩'].map((key) => `keydown ${key}`),
  );
  await ok('press', 'a', 'b', '--times', '3');
  expect(await seen('field.value')).toBe('жé日कि😀👩🏽‍💻ababab');
});

const VIRTUAL = `<p>Row 150 is elsewhere</p><div id=pane style="height:300px;overflow:auto"><div id=rows style="height:6000px;position:relative"></div></div>
  <div style="height:5000px"></div><p>The end</p><script>(pane.onscroll = () => { const first = Math.floor(pane.scrollTop / 30);
  rows.innerHTML = Array.from({ length: Math.min(11, 200 - first) }, (_, at) => '<div style="position:absolute;top:' + (first + at) * 30 + 'px">Row ' + (first + at) + '</div>').join('') })()</script>`;

test('scroll counts exact screens, and goes on until a text is in sight', async () => {
  await open(VIRTUAL);
  await ok('scroll', 'down', '3');
  expect(await seen('scrollY / innerHeight')).toBe(3);
  await ok('scroll', 'down', '--until', 'The end');
  expect(await seen('document.querySelector("div + p").getBoundingClientRect().bottom - innerHeight')).toBeLessThan(1);
  expect(await ok('scroll', 'down', '--until', 'Row 150', '--at', 'text=Row 3')).toContain('is in sight');
  expect(await seen('pane.scrollTop')).toBeWithin(4200, 4501);
  expect(await fails('not-found', 'scroll', 'down', '--until', 'Row 999', '--at', '#pane')).toContain('up to the end');
});

test('a list that moves itself under the wheel is scrolled, and not the page', async () => {
  await ok('open', `${pages}scroll-at-wheel-list.html`);
  expect(await ok('scroll', '500', '--at', 'text=City 3')).toContain('down 500px');
  expect(await seen('[l.scrollTop, scrollY]')).toEqual([500, 0]);
});

test('a drag ends before or after its target, or at a point of it', async () => {
  await open(`<script src="${npm}sortablejs/Sortable.js"></script>
    <div id=list>${[...'ABCD'].map((name) => `<div id=${name} style="height:40px">${name}</div>`).join('')}</div>
    <div id=pad style="height:100px" onpointerup="window.at = [event.offsetX, event.offsetY]"></div><b id=pin>Pin</b><script>Sortable.create(list)</script>`);
  for (const [from, to, place, order] of [
    ['A', 'C', 'before', 'BACD'],
    ['B', 'C', 'after', 'ACBD'],
    ['D', 'A', 'after', 'ADCB'],
  ] as const) {
    await ok('drag', `#${from}`, `#${to}`, '--to', place);
    expect(await seen('list.textContent')).toBe(order);
  }
  await ok('drag', '#pin', '#pad', '--to', '30,70');
  expect(await seen('at')).toEqual([30, 70]);
  await fails('invalid-value', 'drag', '#pin', '#pad', '--to', '30,700');
  await seen('Sortable.get(list).option("sort", false)');
  expect(await fails('drop-refused', 'drag', '#A', '#B', '--to', 'after')).toContain('is not after');
});

test('a click on a placeholder that gives way to its field is done', async () => {
  await ok('open', `${pages}click-replaced-on-focus.html`);
  await ok('fill', 'label=Title', 'T');
  await ok('click', 'role=button:Add block');
  await ok('type', 'Hello');
  expect(await seen('document.activeElement.textContent')).toBe('Hello');
});

test('a checkbox whose role and state come from ElementInternals is checked', async () => {
  await open(`<x-box id=box tabindex=0>Agree</x-box><script>customElements.define('x-box', class extends HTMLElement {
    inner = Object.assign(this.attachInternals(), { role: 'checkbox', ariaChecked: 'false' });
    connectedCallback() { this.onclick = () => (this.inner.ariaChecked = String(this.inner.ariaChecked !== 'true')) } })</script>`);
  await ok('check', '#box');
  expect(await ok('check', 'role=checkbox')).toContain('already checked');
  expect(await seen('box.inner.ariaChecked')).toBe('true');
  await ok('uncheck', '#box');
  expect(await seen('box.inner.ariaChecked')).toBe('false');
});

test('a replay and an exported test do the same', async () => {
  const page =
    site.page(`<button onclick="log.push(event.shiftKey + ' ' + event.altKey)">Go</button><input aria-label=Word id=word>
    <button onclick="fetch('/told/' + [log, word.value, pane.scrollTop > 900].join('|'))">Tell</button><b id=pin>Pin</b>
    <div id=pad style="height:50px" onpointerup="log.push(event.offsetX)">Pad</div><script>log = []</script>${VIRTUAL}`);
  const steps = [
    `open ${page}`,
    'click Go --modifiers Shift',
    'keydown Alt',
    'click Go',
    'keyup Alt',
    'focus Word',
    'press a b --times 2',
    "drag '#pin' '#pad' --to 30,9",
    `scroll down --until "Row 45" --at '#pane'`,
    'click Tell',
  ];
  const heard = (): string[] =>
    site.hits.splice(0).flatMap(({ path }) => (path.startsWith('/told/') ? decodeURIComponent(path) : []));
  const expected = ['/told/true false,false true,30|abab|true'];
  await ok('batch', ...steps, `record a.json --last ${steps.length}`);
  expect(heard()).toEqual(expected);
  await ok('replay', 'a.json');
  expect(heard()).toEqual(expected);
  await ok('export', 'a.json', 'a.spec.ts');
  const command = playwrightProject(cwd, { executablePath: await ensureBrowser(), args: [LOOPBACK_ONLY] });
  expect(await Bun.spawn(command, { cwd, env, stderr: 'inherit' }).stdout.text()).toContain('1 passed');
  expect(heard()).toEqual(expected);
}, 60_000);
