/** Refs from one snapshot, used over several actions on pages that Vue patches in place. */
import { describe, expect, test } from 'bun:test';
import { join } from 'node:path';
import { cli, refOf, ROOT } from './support/cli.ts';
import { serve } from './support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();
const vue = `${site.folder('/vue/', join(ROOT, 'node_modules/vue/dist'))}vue.global.prod.js`;

/** Returns a function that turns `{Name}` and `{Name 2}`, the third of that name, into refs. */
async function app(template: string, data: object) {
  const page = site.page(`<meta charset=utf-8><div id=app>${template}</div><script src=${vue}></script><script>got = [];
    vm = Vue.createApp({ data: () => (${JSON.stringify(data)}), methods: { log: (what) => got.push(what) } }).mount('#app')</script>`);
  const lines = (await ok('batch', `open ${page}`, 'snapshot -i')).split('\n');
  return (step: string): string =>
    step.replace(/{(.+?)(?: (\d))?}/g, (_, name: string, nth = '0') =>
      refOf(lines.filter((line) => line.includes(`"${name}" [`))[Number(nth)] ?? '', `"${name}"`),
    );
}
const button = (name: string, script: string) => `<button @click="${script}">${name}</button>`;

describe('a row keeps its refs', () => {
  const rows = ['Cats', 'Dogs', 'Owls', 'Eels'].map((name) => ({ name, n: 0 }));
  test.each([
    ['votes', '<b>{{row.n}} votes</b> <b>{{row.name}}</b>'],
    ['a count in its name', '{{row.name}}: {{row.n}}'],
    ['a status before its name', `<b>{{row.n ? 'Shipped' : 'On hold'}}</b> <b>{{row.name}}</b>`],
    ['a status after its name', `{{row.name}} - {{row.n ? 'done' : 'pending'}}`],
    ['a badge that goes', '<b v-if=!row.n>New</b> <b>{{row.name}}</b>'],
    ['a tick', `<b>{{row.n ? '✓' : '○'}}</b> <b>{{row.name}}</b>`],
    ['a role', `<b>{{row.name}}</b> <b>{{row.n ? 'Admin' : row.name + ' fan'}}</b>`],
  ])('with %s', async (_, cells) => {
    const refs = await app(`<ul><li v-for="row in rows">${cells} ${button('Go', 'row.n++; log(row.name)')}</li></ul>`, {
      rows,
    });
    await ok('batch', ...['{Go}', '{Go 1}', '{Go}', '{Go 1}'].map((ref) => refs(`click ${ref}`)));
    expect(await seen('got')).toEqual(['Cats', 'Dogs', 'Cats', 'Dogs']);
  });

  test('in an accordion', async () => {
    const refs = await app(
      `<div v-for="row in rows">${button('{{row.name}}', 'log(open = row.name)')}<p v-if="open == row.name">About {{open}}</p><i v-else>▼</i></div>`,
      { rows, open: 'Cats' },
    );
    await ok('batch', ...['Eels', 'Cats', 'Eels'].map((name) => refs(`click {${name}}`)));
    expect(await seen('got')).toEqual(['Eels', 'Cats', 'Eels']);
  });

  test('in a form whose errors come and go', async () => {
    const refs = await app(
      `<div v-for="row in rows"><p v-if="sent && !row.text">Enter the {{row.name}}</p><label>{{row.name}} <input v-model=row.text></label></div>${button('Send', 'sent = true')}`,
      { rows, sent: false },
    );
    await ok('batch', ...['click {Send}', 'fill {Cats} a', 'fill {Dogs} b', 'fill {Cats} c'].map(refs));
    expect(await seen('vm.rows.map((row) => row.text).join()')).toBe('c,b,,');
  });
});

test.each([
  ['sorted by name', 'Sales Ann,Ops Bob,Sales Cy', 'rows.reverse()'],
  ['sorted by amount', 'Ann $10,Bob $20,Ann $30', 'rows.reverse()'],
  ['sorted by status', 'Open 100,Closed 250,Closed 100', 'rows.reverse()'],
  ['paged', 'Sales Ann,Ops Bob', `rows = [['Sales', 'Cy'], ['Legal', 'Di']]`],
  ['paged, by number', '1 Rent,2 Power', `rows = [['3', 'Rent'], ['4', 'Power']]`],
  ['paged, by amount', 'Ann $10,Bob $20', `rows = [['Ann', '$30'], ['Cy', '$40']]`],
])('a row that begins like the last one is another when %s', async (_, list, change) => {
  const refs = await app(
    `${button('Turn', change)}<ul><li v-for="row in rows"><p v-for="cell in row">{{cell}}</p>${button('Delete', 'log(row == rows[0])')}</li></ul>`,
    { rows: list.split(',').map((row) => row.split(' ')) },
  );
  const reply = await ok(...refs('click {Turn}').split(' '));
  expect(reply).not.toContain('gone again');
  await fails('stale', 'click', refs('{Delete}'));
  expect(await seen('got')).toEqual([]);
});

describe.each([
  [
    'that differ only in a late cell',
    `<table><tr v-for="row in rows"><td v-for="cell in 'abcdefg'">Same {{cell}}</td><td>{{row.name}}</td><td>{{row.n}}</td><td>CONTROL</td></tr></table>`,
  ],
  [
    'with no element of their own',
    `<div style="display:grid"><b>Name</b><template v-for="row in rows"><span>{{row.name}}</span><span>{{row.n}}</span>CONTROL</template></div>`,
  ],
  [
    'with no element of their own, that begin with the control',
    `<div><template v-for="row in rows">CONTROL {{row.name}} <i>{{row.n}}</i><br></template></div>`,
  ],
  [
    'whose links share one address',
    `<div v-for="row in rows"><p>{{row.name}}</p><p>{{row.n}} <a href=/pick @click.prevent="row.n++; log(row.name)">Pick</a></p></div>`,
  ],
])('rows %s', (_, list) => {
  test.each(['rows.reverse()', 'rows.shift()'])(
    'keep their refs through a count, and not through %s',
    async (change) => {
      const rows = ['Ann', 'Bob', 'Cy', 'Di'].map((name) => ({ name, n: 0 }));
      const picks = list.replace('CONTROL', button('Pick', 'row.n++; log(row.name)'));
      const refs = await app(`<p>${button('Turn', change)}</p>${picks}`, { rows });
      await ok('batch', ...['{Pick 1}', '{Pick 1}', '{Pick}', '{Turn}'].map((ref) => refs(`click ${ref}`)));
      for (const ref of ['{Pick}', '{Pick 1}']) await fails('stale', 'click', refs(ref));
      expect(await seen('got')).toEqual(['Bob', 'Bob', 'Ann']);
    },
  );
});

test('rows that are written anew have their refs in the reply', async () => {
  const refs = await app(
    `${button('Find', `rows = ['Cap', 'Boot']`)}<ul><li v-for="row in rows"><p>{{row}}</p><div>${button('Add', 'log(row)')}</div></li></ul>`,
    { rows: ['Hat', 'Shoe'] },
  );
  await ok('click', refOf(await ok('click', refs('{Find}')), 'in "Boot"'));
  expect(await seen('got')).toEqual(['Boot']);
});

describe('a form keeps its refs', () => {
  const rest = (finish: string) => `<label>Card <input v-model=card></label>${button(finish, 'log(plan + card)')}`;
  const pro = `{{plan == 'Pro' ? 'Unlimited seats' : 'Three users'}}`;
  test.each([
    [
      'toggles',
      `<p>${['Basic', 'Pro'].map((name) => `<button aria-pressed=false @click="plan = '${name}'">${name}</button>`).join('')}</p><div><h2>{{plan}} plan</h2><p>${pro}</p></div>`,
      'click {Pro}',
    ],
    [
      'a list',
      `<select aria-label=Plan v-model=plan><option>Basic<option>Pro</select><main><h2>{{plan}} plan</h2><p>${pro}</p>`,
      'select {Plan} Pro',
    ],
    [
      'a radio button',
      `<h1>Order</h1><p><label><input type=radio v-model=plan value=Pro>Pro</label></p><div><p>${pro}</p><p>You chose {{plan}}</p>`,
      'check {Pro}',
    ],
    [
      'a wizard',
      `<h1>Order</h1><h2>Step {{plan == 'Pro' ? '2: Payment' : '1: Account'}}</h2>${button('Next', `plan = 'Pro'`)}`,
      'click {Next}',
    ],
  ])('when its summary follows %s', async (_, start, choice) => {
    // What commits takes another heading for another record.
    const finish = start.includes('{{plan}} plan') ? 'Add to cart' : 'Pay';
    const refs = await app(start + rest(finish), { plan: 'Basic', card: '' });
    await ok('batch', ...[choice, 'fill {Card} 42', `click {${finish}}`].map(refs));
    expect(await seen('got')).toEqual(['Pro42']);
  });
});

test.each([
  ['h2', 'New laptop', 'Old phone', 'Delete'],
  ['h2', 'Pay rent', 'Failed build', 'Delete'],
  ['h2', 'Boston', 'New York', 'Save'],
  ['h2', 'IMG_001.jpg', 'IMG_002.jpg', 'Delete'],
  ['h2', 'Backup 2026-01-03', 'Backup 2026-01-04', 'Delete'],
  ['h2', 'Release 1.2.0', 'Release 1.3.0', 'Publish'],
  ['h2', '10482', '10483', 'Refund'],
  ['h2', 'Step 1: Fetch', 'Step 2: Build', 'Delete'],
  ['b', 'web-prod', 'db-prod', 'Restart'],
])('%s "%s" and "%s" are two records', async (tag, name, other, action) => {
  const refs = await app(`<div><${tag}>{{name}}</${tag}> ${button(action, 'log(name)')}</div>`, { name });
  await seen(`vm.name = '${other}'`);
  await fails('stale', 'click', refs(`{${action}}`));
  expect(await seen('got')).toEqual([]);
});

test.each([
  ['Loading…', 'Continue'],
  ['Resend in 2s', 'Resend'],
])('a button that says "%s" is the one that then says "%s"', async (name, later) => {
  const refs = await app(button('{{name}}', 'log(name)'), { name });
  await seen(`vm.name = '${later}'`);
  await ok('click', refs(`{${name}}`));
  expect(await seen('got')).toEqual([later]);
});

test('a text means the button, and not the heading over it', async () => {
  await app(
    `<h1>Sign in</h1>${button('Sign in', 'log(1)')}<h2 style=cursor:pointer>Help</h2>${button('Help', '')}`,
    {},
  );
  await ok('click', 'text=Sign in');
  await fails('ambiguous', 'click', 'text=Help');
  expect(await seen('got')).toEqual([1]);
});

const remove = button('Delete', 'log(row)');
test.each([
  ['is a button', `<li v-for="row in rows"><button>{{row}}</button>${remove}</li>`, 'Ann', 'Abe'],
  ['follows its initial', `<li v-for="row in rows"><i>{{row[0]}}</i><b>{{row}}</b>${remove}</li>`, 'Ann', 'Abe'],
  ['has a status word', `<li v-for="row in rows">{{row}} ${remove}</li>`, 'Report draft', 'Report'],
  [
    'is beside a link to nowhere',
    `<li v-for="row in rows">{{row}} <a href=#delete @click="log(row)">Delete</a></li>`,
    'Ann',
    'Abe',
  ],
  [
    'is in a striped row',
    `<div v-for="(row, at) in rows" :class="at % 2 ? 'odd' : 'even'">{{row}} ${remove}</div>`,
    'Ann',
    'Abe',
  ],
])('a row is another when its name %s and changes', async (_, list, name, other) => {
  const refs = await app(`<ul>${list}</ul>`, { rows: ['Zed', name, 'Bob'] });
  await seen(`vm.rows[1] = '${other}'`);
  await fails('stale', 'click', refs('{Delete 1}'));
  expect(await seen('got')).toEqual([]);
});

test.each([
  ['order 1001', 'order 1002'],
  ['Ann', 'Bob'],
])('a button that deleted %s is not the one that deletes %s', async (name, other) => {
  const refs = await app(`<p>${button('Delete {{name}}', `log(name); name = '${other}'`)}</p>`, { name });
  const ref = refs(`{Delete ${name}}`);
  await ok('click', ref);
  await fails('stale', 'click', ref);
  expect(await seen('got')).toEqual([name]);
});
