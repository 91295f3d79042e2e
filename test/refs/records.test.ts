/** Refs in lists, on pages that Vue patches in place, so that its row elements are recycled. */
import { describe, expect, test } from 'bun:test';
import { join } from 'node:path';
import { cli, refOf, ROOT } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { LANGUAGES } from '../support/languages.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();
const vue = `${site.folder('/vue/', join(ROOT, 'node_modules/vue/dist'))}vue.global.prod.js`;
const button = (name: string, script: string) => `<button @click="${script}">${name}</button>`;

describe.each(LANGUAGES)('in %s', (language, w) => {
  /** Returns what gives the ref of the control with a name, or of the nth of them. */
  async function app(template: string, data: object) {
    const page =
      site.page(`<html lang=${language}><div id=app>${template}</div><script src=${vue}></script><script>got = [];
      vm = Vue.createApp({ data: () => (${JSON.stringify(data)}), methods: { log: (what) => got.push(what) } }).mount('#app')</script>`);
    const lines = (await ok('batch', `open ${page}`, 'snapshot -i')).split('\n');
    return (name: string, nth = 0) =>
      refOf(lines.filter((line) => line.includes(`"${name}" [`))[nth] ?? '', `"${name}"`);
  }
  const click = (...refs: string[]) => ok('batch', ...refs.map((ref) => `click ${ref}`));
  const people = () => [w.ann, w.bob, w.cy, w.di].map((name) => ({ name, n: 0 }));
  const pick = button(w.pick, 'row.n++; log(row.name)');

  test.each([
    ['votes', `<b>{{row.n}} ${w.votes}</b> <b>{{row.name}}</b>`],
    ['a count in its name', '{{row.name}}: {{row.n}}'],
    ['a status before its name', `<b>{{row.n ? '${w.shipped}' : '${w.onHold}'}}</b> <b>{{row.name}}</b>`],
    ['a badge that goes', `<b v-if=!row.n>${w.draft}</b> <b>{{row.name}}</b>`],
    ['a tick', `<b>{{row.n ? '✓' : '○'}}</b> <b>{{row.name}}</b>`],
    ['a text of its own', `<b>{{row.name}}</b> <b>{{row.n ? '${w.sales}' : row.name + ' ${w.ops}'}}</b>`],
  ])('a row keeps its refs through a change of %s', async (_, cells) => {
    const ref = await app(`<ul><li v-for="row in rows">${cells} ${pick}</li></ul>`, { rows: people() });
    await click(ref(w.pick), ref(w.pick, 1), ref(w.pick), ref(w.pick, 1));
    expect(await seen('got')).toEqual([w.ann, w.bob, w.ann, w.bob]);
  });

  test('the headers of an accordion and the fields of a form go by their own names', async () => {
    const ref = await app(
      `<aside><div v-for="row in rows">${button('{{row.name}}', 'log(open = row.name)')}<p v-if="open == row.name">${w.details} {{open}}</p><i v-else>▼</i></div></aside>
      <form><div v-for="row in fields"><p v-if="sent && !row.text">${w.tooShort} {{row.name}}</p><label>{{row.name}} <input v-model=row.text></label></div></form>${button(w.send, 'sent = true')}`,
      { rows: people(), open: w.ann, fields: [w.sales, w.ops, w.legal].map((name) => ({ name })), sent: false },
    );
    await click(ref(w.di), ref(w.ann), ref(w.di), ref(w.send));
    await ok('batch', `fill ${ref(w.sales)} a`, `fill ${ref(w.ops)} b`, `fill ${ref(w.sales)} c`);
    expect(await seen('[got, vm.fields.map((row) => row.text).join()]')).toEqual([[w.di, w.ann, w.di], 'c,b,']);
  });

  test.each([
    ['list items', `<ul><li v-for="row in rows"><b>{{row.name}}</b> <i>{{row.n}}</i> ${pick}</li></ul>`],
    [
      'striped divs',
      `<div><div v-for="(row, at) in rows" :class="at % 2 ? 'odd' : 'even'">{{row.name}} ${pick}</div></div>`,
    ],
    [
      'rows that differ only in a late cell',
      `<table><tr v-for="row in rows"><td v-for="cell in 'abcdefg'">${w.open} {{cell}}</td><td>{{row.name}}</td><td>{{row.n}}</td><td>${pick}</td></tr></table>`,
    ],
    [
      'rows with no element of their own',
      `<div style="display:grid"><template v-for="row in rows"><span>{{row.name}}</span><span>{{row.n}}</span>${pick}</template></div>`,
    ],
    [
      'rows that begin with the control and have no element',
      `<div><template v-for="row in rows">${pick} {{row.name}} <i>{{row.n}}</i><br></template></div>`,
    ],
    [
      'rows whose links share one address',
      `<div><div v-for="row in rows"><p>{{row.name}}</p><p>{{row.n}} <a href=/pick @click.prevent="row.n++; log(row.name)">${w.pick}</a></p></div></div>`,
    ],
  ])('in %s a ref follows its record, and fails once that has gone', async (_, list) => {
    const ref = await app(`<p>${button(w.turn, 'rows.reverse()')}${button(w.delete, 'rows.pop()')}</p>${list}`, {
      rows: people(),
    });
    const [ann, bob] = [ref(w.pick), ref(w.pick, 1)];
    await click(bob, ref(w.turn), bob, ann, ref(w.delete), bob);
    await fails('stale', 'click', ann);
    expect(await seen('got')).toEqual([w.bob, w.bob, w.ann, w.bob]);
  });

  test.each([
    [
      'sorted by name',
      [
        [w.sales, w.ann],
        [w.ops, w.bob],
        [w.sales, w.cy],
      ],
    ],
    [
      'sorted by amount',
      [
        [w.ann, '$10'],
        [w.bob, '$20'],
        [w.ann, '$30'],
      ],
    ],
  ])('a row that begins like another is not taken for it when %s', async (_, rows) => {
    const ref = await app(
      `${button(w.turn, 'rows.reverse()')}<ul><li v-for="row in rows"><p v-for="cell in row">{{cell}}</p>${button(w.delete, 'log([...row])')}</li></ul>`,
      { rows },
    );
    expect(await click(ref(w.turn), ref(w.delete))).not.toContain('gone again');
    expect(await seen('got')).toEqual([rows[0]]);
  });

  test.each([
    [
      'no one cell tells it',
      [
        [w.open, 100],
        [w.closed, 250],
        [w.closed, 100],
        [w.open, 250],
      ],
      'rows.reverse()',
    ],
    [
      'the page is turned',
      [
        [w.sales, w.ann],
        [w.ops, w.bob],
      ],
      `rows = [['${w.sales}', '${w.cy}'], ['${w.legal}', '${w.di}']]`,
    ],
    [
      'only its number is another',
      [
        [1, w.rent],
        [2, w.power],
      ],
      `rows = [[3, '${w.rent}'], [4, '${w.power}']]`,
    ],
    [
      'only its amount is another',
      [
        [w.ann, '$10'],
        [w.bob, '$20'],
      ],
      `rows = [['${w.ann}', '$30'], ['${w.cy}', '$40']]`,
    ],
    [
      'its name follows the same initial',
      [
        ['A', w.ann],
        ['B', w.bob],
      ],
      `rows[0][1] = '${w.abe}'`,
    ],
    ['its name has lost a word', [[`${w.ann} ${w.draft}`], [w.bob]], `rows[0][0] = '${w.ann}'`],
  ])('a row is another when %s, and the reply gives the successor', async (_, rows, change) => {
    const ref = await app(
      `${button(w.turn, change)}<ul><li v-for="row in rows"><p v-for="cell in row">{{cell}}</p>${button(w.delete, 'log(row == rows[0])')}</li></ul>`,
      { rows },
    );
    const successor = refOf(await click(ref(w.turn)), `button "${w.delete}"`);
    expect(refOf(await fails('stale', 'click', ref(w.delete)), `button "${w.delete}" [`)).toBe(successor);
    expect(await seen('got')).toEqual([]);
    await click(successor);
    expect(await seen('got')).toEqual([true]);
  });

  test.each([
    ['is a button', `<button>{{row}}</button>${button(w.delete, 'log(row)')}`],
    ['is beside a link to nowhere', `{{row}} <a href=#delete @click="log(row)">${w.delete}</a>`],
    [
      'is only the address of a picture',
      `<img :src="'/' + row + '.png'" width=9 height=9>${button(w.delete, 'log(row)')}`,
    ],
  ])('a row is another when its name %s and changes', async (_, cells) => {
    const ref = await app(`<ul><li v-for="row in rows">${cells}</li></ul>`, { rows: [w.di, w.ann, w.bob] });
    await seen(`vm.rows[1] = '${w.abe}'`);
    await fails('stale', 'click', ref(w.delete, 1));
    expect(await seen('got')).toEqual([]);
  });

  test('rows that cannot be told apart lose their refs when one of them goes', async () => {
    const ref = await app(
      `<ul><li v-for="(id, at) in rows">${w.draft} ${button(w.delete, 'log(id); rows.splice(at, 1)')}</li></ul>`,
      { rows: [1, 2, 3] },
    );
    await click(ref(w.delete));
    await fails('stale', 'click', ref(w.delete, 1));
    expect(await seen('got')).toEqual([1]);
  });

  test('a list that is drawn anew, after a spinner, keeps its refs', async () => {
    const ref = await app(
      `${button(w.turn, 'shown = !shown')}<p v-if=!shown>…</p><div v-else><div v-for="row in rows"><p>{{row.name}}</p>${pick}</div></div>`,
      { rows: people(), shown: true },
    );
    await click(ref(w.turn));
    await fails('stale', 'click', ref(w.pick, 1));
    expect(await click(ref(w.turn))).toContain(`[ref=${ref(w.pick, 1)}]`);
    await click(ref(w.pick, 1));
    expect(await seen('got')).toEqual([w.bob]);
  });

  test('a row keeps its refs while its age ticks', async () => {
    const ref = await app(
      `<ul><li v-for="(row, at) in rows"><b>{{row.name}}</b> <i>{{at * 2 + (ticks % 50)}} ${w.ago}</i> ${pick}</li></ul>`,
      { rows: people(), ticks: 0 },
    );
    await seen('void setInterval(() => vm.ticks++, 20)');
    await eventually(async () => (await seen('vm.ticks')) > 5);
    await click(ref(w.pick, 1));
    await seen('void vm.rows.reverse()');
    await click(ref(w.pick, 1));
    expect(await seen('got')).toEqual([w.bob, w.bob]);
  });

  test('an item of a tree that reuses its elements keeps its ref', async () => {
    const files = [w.sales, w.ops, w.legal, `${w.ann}.txt`, `${w.bob}.txt`];
    const pane = (title: string, body = '') =>
      `<div class=pane><div class=head>${title}</div><div class=body>${body}</div></div>`;
    const tree = `<div role=tree aria-label="${w.details}"><div v-for="name in files" role=treeitem :aria-label=name @click=log(name)>{{name}}</div></div>`;
    const ref = await app(
      `${button(w.newFile, `files.splice(3, 0, 'a.txt')`)}<div>${pane(w.search, tree)}${pane(w.draft)}${pane(w.actions)}</div>`,
      { files },
    );
    await click(ref(w.newFile), ref(files[3]), ref(files[4]));
    expect(await seen('got')).toEqual(files.slice(3));
  });

  test('a card that is moved to another list keeps its ref', async () => {
    const card = (name: string) => `<li><button onclick="got.push(textContent)">${name}</button>`;
    const ref = await app(
      `<h2>${w.open}</h2><ul id=a v-pre>${card(w.ann)}${card(w.bob)}</ul><h2>${w.closed}</h2><ul id=b v-pre></ul>`,
      {},
    );
    await seen('b.append(a.firstChild)');
    await click(ref(w.ann));
    expect(await seen('got')).toEqual([w.ann]);
  });

  test("a flow finds a row's control by the same text, whatever its place and its age", async () => {
    const age = (minutes: number) => new Intl.RelativeTimeFormat(language).format(-minutes, 'minute');
    const rows = (names: string[], minutes: number) =>
      names
        .map(
          (name) =>
            `<div><b>${name}</b> <button onclick="fetch('/picked/${language}?${encodeURIComponent(name)}')">${w.pick} ${age(minutes)}</button></div>`,
        )
        .join('');
    let body = rows([w.ann, w.bob, w.cy], 1);
    const page = site.route(`/flow-${language}`, () => html(`<html lang=${language}>${body}`));
    site.route(`/picked/${language}`, () => new Response());
    await ok('click', refOf(await ok('open', page, '-i'), `in "${w.bob}"`));
    await ok('record', `pick-${language}`, '--last', '2');
    body = rows([w.di, w.cy, w.ann, w.bob], 12);
    await ok('replay', `pick-${language}`);
    expect(site.hitsOn(`/picked/${language}`).map(({ path }) => decodeURIComponent(path.split('?')[1]))).toEqual([
      w.bob,
      w.bob,
    ]);
  });
});
