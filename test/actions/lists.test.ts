/** `select` in the lists of Ant Design and MUI, and in others whose ARIA does not say what is drawn. */
import { describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();
const pages = site.folder('/pages/', `${import.meta.dir}/pages`);
const open = (name: string) => ok('open', `${pages}${name}.html`);

const { outputs } = await Bun.build({
  entrypoints: [`${import.meta.dir}/widgets/lists.js`],
  define: { 'process.env.NODE_ENV': '"production"' },
});
const script = site.route('/lists.js', () => new Response(outputs[0]));
const app = site.page(`<div id=app></div><script type=module src="${script}"></script>`);

describe('Ant Design and MUI', () => {
  test('a single choice is made near the top and far down, and a miss leaves it', async () => {
    await ok('open', app);
    for (const name of ['plain', 'search', 'menu', 'auto']) {
      for (const city of name === 'plain' ? ['Town 41', 'Ulm'] : ['Town 41']) {
        expect(await ok('select', `role=combobox:${name}`, city)).not.toContain('unverified');
        expect(await seen(`state.${name}`)).toBe(city);
      }
      expect(await fails('no-option', 'select', `role=combobox:${name}`, 'Atlantis', '--wait', '0.3')).toContain(
        'it has "',
      );
    }
    const miss = await fails('no-option', 'select', 'role=combobox:plain', 'Town');
    expect(miss).toMatch(/no option "Town"; it has "Town 0", .* and 44 more \(the page is idle/);
    expect(await seen('state')).toMatchObject({ plain: 'Ulm', search: 'Town 41', menu: 'Town 41', auto: 'Town 41' });
    expect(await ok('get', 'value', 'role=combobox:auto')).toBe('Town 41');
    expect(await ok('get', 'count', '[role=combobox][aria-expanded=true]')).toBe('0');
  }, 60_000);

  test('a multiple choice is left with just those named, and a miss changes none', async () => {
    await ok('open', app);
    for (const name of ['tags', 'menus', 'chips']) {
      await ok('select', `role=combobox:${name}`, 'Ulm', 'Town 41', 'Kiel');
      await fails('no-option', 'select', `role=combobox:${name}`, 'Bonn', 'Atlantis', '--wait', '0.3');
      expect(await seen(`state.${name}`)).toEqual(['Ulm', 'Town 41', 'Kiel']);
    }
  }, 60_000);
});

test('a list whose ARIA is a mirror is worked by its drawn rows, and clicked through its value', async () => {
  await open('select-aria-mirror');
  for (const city of ['Kiel', 'Ulm']) {
    await ok('select', 'label=City', city);
    expect(await seen('shown.textContent')).toBe(city);
  }

  expect(await fails('no-option', 'select', 'label=City', 'Atlantis')).toContain('the page is idle');
  await seen('show(false)');
  await ok('click', 'label=City');
  expect(await seen('pop.hidden')).toBe(false);
});

test('a hidden native list is worked by what stands in for it', async () => {
  await open('select-hidden-native');
  await ok('select', 'label=Height', '6ft');
  expect(await seen('[s.value, v.textContent]')).toEqual(['6ft', '6ft']);
});

test('a popup that is a grid', async () => {
  await open('grid-popup-empty');

  await ok('select', 'role=combobox', 'Apple');
  expect(await seen('i.value')).toBe('Apple');
});

test('a miss puts back the text that the search replaced', async () => {
  await open('keyup-combobox');
  await ok('fill', 'role=combobox', 'Ohio');
  await fails('no-option', 'select', 'role=combobox', 'Atlantis');
  expect(await seen('i.value')).toBe('Ohio');
});

test('a label and the shape that it is drawn on take a click for each other', async () => {
  const node = (id: string, y: number, style: string) =>
    `<g transform="translate(0,${y})"><rect id=${id} width=120 height=30 fill=pink onclick="hits.push(id)" /><g><text x=20 y=20 style="${style}">Node ${id}</text></g></g>`;
  await ok(
    'open',
    site.page(`<script>hits = []</script><svg height=200>${node('a', 0, 'pointer-events:none')}${node('b', 50, 'pointer-events:none')}
    <rect y=45 width=150 height=40 onclick="hits.push('cover')" /></svg>`),
  );
  await ok('click', 'text=Node a');
  await fails('covered', 'click', 'text=Node b', '--wait', '0');
  expect(await seen('hits')).toEqual(['a']);
});

test("what is typed into a list's search box is no password", async () => {
  await ok('open', site.page('<input role=combobox aria-label=Town autocomplete=new-password>'));
  await ok('fill', 'Town', 'Town 41');
  expect(await ok('get', 'value', 'Town')).toBe('Town 41');
});

test('a list that stays open is closed, and its choice is proved by what is drawn and not by its options', async () => {
  const widget = (
    name: string,
    keeps: boolean,
  ) => `<div><div role=combobox aria-label=${name} aria-expanded=false aria-controls=${name}List tabindex=0
    onclick="toggle(this, event, ${keeps})">Choose<div id=${name}List hidden style="position:absolute;background:#fff">
    <a href=#>bug</a><br><a href=#>idea</a></div></div><span aria-label=Chosen></span></div>`;
  await ok(
    'open',
    site.page(`${widget('Labels', true)}${widget('Broken', false)}<script>picked = [];
    function toggle(list, { target }, keeps) {
      if (target !== list) return keeps && picked.push(target.text), target.blur();
      list.ariaExpanded = !(list.lastChild.hidden = !list.lastChild.hidden);
      if (keeps && list.lastChild.hidden) list.nextSibling.append(saved = picked.join(' '));
    }</script>`),
  );
  await ok('select', 'Labels', 'bug', 'idea');
  expect(await seen('saved')).toBe('bug idea');
  await fails('not-selected', 'select', 'Broken', 'bug');
});
