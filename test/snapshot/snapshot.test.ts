import { describe, expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();
/** Opens the page and gives its snapshot. */
const look = (body, ...flags) =>
  ok('batch', `open ${site.page(`<script>got = []</script>${body}`)}`, `snapshot ${flags.join(' ')}`);

describe('rows told apart by fields or images', () => {
  /** A list keyed by index: the last row leaves, and the data moves up. */
  const list = (tag, cell, property, items) => `<div id=l></div><script>
    items = ${JSON.stringify(items)};
    l.innerHTML = items.map((_, at) => '<${tag} class=row>${cell}<button onclick="remove_(' + at + ')">Delete</button></${tag}>').join('');
    draw = () => items.forEach((item, at) => (l.querySelectorAll('.data')[at].${property} = item));
    remove_ = (at) => { got.push(...items.splice(at, 1)); l.lastChild.remove(); draw() };
    draw()</script>`;

  test.each([
    ['words', 'li', '<input class=data aria-label=Item>', 'value', ['Milk', 'Eggs', 'Tea']],
    ['numbers', 'div', `Guest ' + (at + 1) + ' <input class=data>`, 'value', ['555', '556']],
    ['images', 'li', '<img class=data width=9 height=9>', 'alt', ['Cat', 'Fox', 'Owl']],
  ])('a ref goes stale when its row shows other %s', async (_, tag, cell, property, items) => {
    const snapshot = await look(list(tag, cell, property, items), '-i');
    expect(snapshot).toMatch(new RegExp(`${items[0]}.* \\| button "Delete"|"Delete" .* in "${items[0]}"`));
    const ref = refOf(snapshot, '"Delete"');
    expect(await ok('click', ref)).toMatch(/^- .*(Milk|Cat)|^~ textbox "Guest 1".*556/m);
    await fails('stale', 'click', ref);
    expect(await seen('got')).toEqual([items[0]]);
  });

  test("the agent's own edits keep the refs, which follow the data when it moves", async () => {
    const cell = `<input class=data oninput="items[' + at + '] = value"><input type=number value=1><button onclick="previousSibling.stepUp()">More</button>`;
    const refs = (await look(list('li', cell, 'value', ['Milk', 'Eggs', 'Tea']), '-i')).match(/(?<=ref=)e\d+/g);
    const [name, , more, remove, nextName, , nextMore, nextRemove] = refs;
    const steps = [`fill ${name} Rice ${nextName} Figs`, `click ${more}`, `click ${nextMore}`, `click ${more}`];
    await ok('batch', ...steps);
    await ok('click', remove);
    await fails('stale', 'click', remove);
    await ok('click', nextRemove);
    expect(await seen('got')).toEqual(['Rice', 'Figs']);
  });

  test('a form that is reset keeps its refs, and a password is no context', async () => {
    const row = (value) =>
      `<li><input value=${value}><input type=password value=hunter2><button type=reset>Undo</button>`;
    const snapshot = await look(`<ul>${row('a')}${row('b')}</ul>`, '-i');
    expect(snapshot).not.toContain('hunter2');
    await ok('eval', `document.querySelectorAll('input').forEach((each) => (each.value = ''))`);
    await ok('fill', refOf(snapshot, 'textbox'), 'c');
  });
});

test('pieces that look separate stay separate, and those that look whole stay whole', async () => {
  const cases = [
    ['Price <del>100</del><ins>80</ins>', 'Price ~~100~~ 80'],
    ['$19<sup>99</sup>', '$19^99'],
    ['Qty <span style="margin-right:20px">12</span><span>34</span>', 'Qty 12 34'],
    ['<span style="padding:4px">red</span><span style="padding:4px">green</span>', 'red green'],
    ['Balance <span class=minus>50</span>', 'Balance -50'],
    ['<span style="text-decoration:line-through">Buy <b>milk</b></span>', '~~Buy milk~~'],
    ['<b>12</b>34 on the 1<sup>st</sup>, un<i>real</i>', '1234 on the 1st, unreal'],
    ['<a href=/x>Hat <s>$30</s><b>$25</b></a>', 'link "Hat ~~$30~~ $25"'],
    ['<svg><line x2=99 y1=9 y2=9 stroke=red stroke-width=8 id=edge onclick="1"/></svg>', 'clickable "edge"'],
    ['Status: <b>Done</b></p><div><input></div><p>', 'Status: Done\n- textbox [ref'],
  ];
  const snapshot = await look(
    `<style>.minus::before{content:'-'}</style>${cases.map(([body]) => `<p>${body}</p>`).join('')}`,
  );
  for (const [, line] of cases) expect(snapshot).toContain(line);
});

test('what is faded out or slid away is not shown until it comes, and what only waits stays in reach', async () => {
  const snapshot = await look(`<style>
      #toast, td button, .later, [type=checkbox] { opacity: 0 }
      #drawer { position: fixed; right: 0; top: 0; transform: translateX(100%); transition: transform 50ms }
      .on #toast, tr:hover button { opacity: 1 }
      .on #drawer { transform: none }
    </style><button id=go onclick="document.body.classList.toggle('on')">Go</button>
    <div id=toast role=alert>Payment failed</div><div id=drawer>Your cart ${'<div></div>'.repeat(500)}<p><button>Pay</button></div>
    <table><tr><td>Lamp<td><button>Edit</button></table><label><input type=checkbox>Agree</label>
    <p role=status style="position:absolute;left:-9999px">3 results</p>
    <section class=later style="margin-top:2000px"><h2>Our story</h2></section>`);
  expect(snapshot).not.toMatch(/Payment failed|Your cart/);
  for (const line of [
    '"Pay" [hidden, ref',
    'Lamp | button "Edit" [hidden, ref',
    '"Agree" [ref',
    '## Our story',
    '3 results',
  ])
    expect(snapshot).toContain(line);
  const opened = await ok('click', '#go');
  for (const line of ['+ alert "Payment failed"', '+ Your cart', '+ button "Pay"']) expect(opened).toContain(line);
  const shut = await ok('click', '#go');
  for (const line of ['- alert "Payment failed"', '- Your cart']) expect(shut).toContain(line);
  expect(await ok('hover', 'text=Lamp')).toContain('button "Edit" [ref');
});

test('a change among hundreds of siblings is told exactly, with no snapshot before it', async () => {
  const steps = [
    [`n.textContent = 2`, '~ Count 2'],
    [`document.body.insertAdjacentHTML('beforeend', '<p id=t>Saved')`, '+ Saved'],
    [`p9.remove(); p10.remove(); t.remove()`, '- Line 9\n- Line 10\n- Saved'],
    [`n.style.opacity = 0`, '~ Count'],
    [`p0.before(p299)`, '~ (the order changed, from here on:)\n~ Line 299'],
  ];
  const buttons = steps.map(([script], at) => `<button id=b${at} onclick="${script}">Go</button>`).join('');
  const lines = Array.from({ length: 300 }, (_, at) => `<p id=p${at}>Line ${at}</p>`).join('');
  await ok('open', site.page(`<div>${buttons}</div>Count <span id=n>1</span>${lines}`));
  await ok('wait', '400');
  for (const [at, [, report]] of steps.entries())
    expect(await ok('click', `#b${at}`)).toStartWith(`clicked button "Go"\n${report}`);
});

test('a reply tells of another image, and a change that is undone late', async () => {
  await look(`<img id=i alt=Cat width=9 height=9><input type=checkbox id=c>
    <button id=alt onclick="i.alt = 'Dog'">A</button><button id=src onclick="i.src = 'data:,'">B</button>`);
  expect(await ok('click', '#alt')).toContain('~ img "Dog"');
  expect(await ok('click', '#src')).toContain('shows another picture');
  await ok('check', '#c');
  expect(await ok('batch', 'eval "c.checked = false"', 'wait 200')).toMatch(/earlier: ~ checkbox "c" \[guessed, ref/);
});

test('a grid, a flat tree and a card are outlined as they are drawn', async () => {
  const row = (index, name) => `<div role=row aria-rowindex=${index}><div role=gridcell>${name}</div></div>`;
  const snapshot = await look(`<div role=grid><div role=row><div role=columnheader aria-sort=ascending>Name</div></div>
    <div role=rowgroup>${row(3, 'Bob')}${row(2, 'Ann')}</div></div>
    <div role=tree><div role=treeitem aria-level=1>src</div><div role=treeitem aria-level=2>main.c</div></div>
    <div draggable=true><p>Fix bug</p><button>Menu</button></div>
    <iframe style="opacity:0;height:20px" srcdoc=Unseen></iframe>
    <span style="display:inline-block;width:0;overflow:hidden">Unseen</span>`);
  expect(snapshot).toMatch(/Name \[ascending\]\s+\| Ann\s+\| Bob/);
  expect(snapshot).toMatch(/\n {2}- treeitem "src".*\n {4}- treeitem "main.c"/);
  expect(snapshot).not.toContain('Unseen');
  expect(await ok('snapshot', '-i')).toContain('clickable "Fix bug"');
});

test('rows that are written anew have their refs in the reply', async () => {
  const rows = (names) =>
    names.map((name) => `<li><p>${name}</p><div><button onclick=got.push(id) id=${name}>Add</button></div>`).join('');
  await ok(
    'open',
    site.page(
      `<script>got = []</script><button id=find onclick="l.innerHTML = '${rows(['Cap', 'Boot'])}'">Find</button><ul id=l>${rows(['Hat', 'Shoe'])}</ul>`,
    ),
  );
  const [, boot] = (await ok('click', '#find')).match(/(?<="Add" \[ref=)e\d+/g);
  await ok('click', boot);
  expect(await seen('got')).toEqual(['Boot']);
});
