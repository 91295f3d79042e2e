import { describe, expect, test } from 'bun:test';
import { cli, refOf } from './support/cli.ts';
import { eventually } from './support/eventually.ts';
import { serve } from './support/site.ts';

const site = serve();
const { ok, run, fails, seen } = cli();
const look = (body, flags = '') =>
  ok('batch', `open ${site.page(`<script>got = []</script>${body}`)}`, `snapshot ${flags}`);
const button = (name, script = '') => `<button onclick="got.push(textContent); ${script}">${name}</button>`;
/** `{Ann|Bob}` in a text or an attribute is Ann until `swap()` is called. Each case is a region of its own. */
const swapping = (cases) => `${cases.map((each) => `<aside>${each}</aside>`).join('')}<script>
  const walker = document.createTreeWalker(document.body), nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode, ...(walker.currentNode.attributes ?? []));
  const slots = nodes.filter((node) => node.nodeValue?.includes('|') && node.parentNode?.localName !== 'script').map((node) => [node, node.nodeValue]);
  swap = (side = '$2') => slots.forEach(([node, text]) => (node.nodeValue = text.replace(/{(.*?)\\|(.*?)}/g, side)));
  swap('$1')</script>`;
/** The names whose refs are stale, asked in one call. */
async function staleOf(snapshot, names) {
  const { stdout, stderr } = await run(
    'batch',
    '--keep-going',
    ...names.map((name) => `is enabled ${refOf(snapshot, `"${name}"`)}`),
  );
  return names.filter((name) => new RegExp(`stale: ${refOf(snapshot, `"${name}"`)}\\b`).test(stdout + stderr));
}

describe('a control outside any row', () => {
  const other = {
    'Delete a': '<h2>{Ann|Bob}</h2><p>Engineer</p>@',
    'Delete b': '<span>{Ann|Bob}</span> <button>Edit</button> @',
    'Delete c': '<h2>{Ann|Bob}</h2><section><h3>Danger zone</h3><p>For good.</p><div>@</div></section>',
    'Delete d': '<div role=toolbar>@</div><article><h2>{Lunch|Invoice}</h2></article>',
    'Delete e': '<div data-user-id={1|2}>@</div>',
    'Delete f': '<img width=80 height=80 alt={Cat|Owl}>@',
    'Remove g': '<h2>{Ann|Bob}</h2><ul><li>Admin @<li>Editor <button>Remove</button></ul>',
    Confirm: '<div role=dialog><h2>Are you sure?</h2><p><b>{Ann|Bob}</b> will be deleted.</p>@</div>',
    'Save h': '<h2>Contact</h2><form><label>Name <input value={Ann|Bob}></label>@</form>',
    'Archive p': '<div>@</div><div>{Lunch|Report}</div><div>{Ann|Bob}</div>',
    'Delete q': '<h2>Details</h2><table><tr><td>Name<td>{Ann|Bob} Lee<tr><td>Role<td>Dev</table>@',
    Print: '<h2>Invoice {1001|1002}</h2>@',
    Call: '<dl><dt>Name<dd>{Ann|Bob}<dt>City<dd>{Oslo|Rome}</dl>@',
    'Edit i': '<a href=/users/{1|2}/edit>Edit i</a>',
  };
  const same = {
    Add: '<h2>Count: {1|2}</h2><p>{1 item|2 items}</p>@',
    'Save j': '<h2>Profile</h2><p>{Unsaved changes|All saved}</p>@',
    'Delete k': '<h2>Inbox ({3|4})</h2><p>Seen {just now|2 minutes ago}</p>@',
    'Delete l': '<h2>Ann</h2><p role=status>{Red|Blue}</p>@<p>{Red|Blue}</p>',
    'Send m': '<form><input value={Hello|}><p class=error>{Too short|Too rude}</p>@</form>',
    Next: '<h2>{Ann|Bob}</h2><p>{Oslo|Rome}</p>@',
    'Add to cart': '<h2>Shirt</h2><img width=80 height=80 alt={Red|Blue}><p>Colour: {Red|Blue}</p>@',
    Like: '<h2>Likes {1|2}</h2>@',
    'Send r': '<h2>Chat</h2><div>{Hi|Tea}</div><div>{Morning|Lunch}</div><div>{Tea|Later}</div>@',
    Older: '<a href=/posts/{1|2}>Older</a>',
  };

  test('goes stale with another record, and not with a counter or a status', async () => {
    const cases = Object.entries({ ...other, ...same });
    const snapshot = await look(swapping(cases.map(([name, markup]) => markup.replace('@', button(name)))), '-i');
    await seen('swap()');
    const refusal = await fails('stale', 'click', refOf(snapshot, '"Delete a"'));
    expect(refusal).toContain('Bob');
    expect(
      await staleOf(
        snapshot,
        cases.map(([name]) => name),
      ),
    ).toEqual(Object.keys(other));
    await ok('click', refOf(refusal, 'button "Delete a" [ref'));
    expect(await seen('got')).toEqual(['Delete a']);
  });

  test('is judged by the whole of its name', async () => {
    const pressed = [
      'Save and close',
      'Confirm & next',
      'Finish and continue',
      'Mark completed',
      'Edit first name',
      'Pause plan',
    ];
    const fields = ['Sort code', 'Resort', 'Research budget'];
    const kept = ['Apply filters', 'Clear completed', 'Close dialog', 'Next customer'];
    const controls = [
      ...[...pressed, ...kept].map((name) => button(name)),
      ...fields.map((name) => `<input aria-label="${name}" value={Ab|Cd}>`),
    ];
    const snapshot = await look(swapping(controls.map((control) => `<h2>{Ann|Bob}</h2>${control}`)), '-i');
    await seen('swap()');
    expect(await staleOf(snapshot, [...pressed, ...fields, ...kept])).toEqual([...pressed, ...fields]);
  });

  test('steps from card to card, and decides on one card only', async () => {
    const next = `who.textContent = ['Bob', 'Cy', 'Dee'][got.length - 1]`;
    const snapshot = await look(`<div><p id=who>Ann</p>${button('Approve', next)}${button('Next', next)}</div>`);
    const step = `click ${refOf(snapshot, 'Next')}`;
    const approve = refOf(await ok('batch', step, step, 'snapshot'), 'Approve');
    await ok('click', approve);
    await fails('stale', 'click', approve);
    expect(await seen('got')).toEqual(['Next', 'Next', 'Approve']);
  });

  test('in a menu that rows share is for the row that opened it', async () => {
    const rows = ['Ann', 'Bob'].map((name) => `<li>${name} ${button('Actions', 'menu.hidden = false')}`).join('');
    const snapshot = await look(`<ul>${rows}</ul><div id=menu role=menu hidden>${button('Delete')}</div>`, '-i');
    const remove = refOf(await ok('click', refOf(snapshot, 'Ann')), 'Delete');
    await ok('click', refOf(snapshot, 'Bob'));
    await fails('stale', 'click', remove);
    expect(await seen('got')).toEqual(['Actions', 'Actions']);
  });

  test("outlasts the agent's own edits, and not a change of route", async () => {
    const snapshot = await look(`<nav>${button('Other', `history.pushState(0, '', '/users/2')`)}</nav>
      <script>history.replaceState(0, '', '/users/1')</script>
      <main><h1 id=h>Ann</h1><input aria-label=Name value=Ann oninput="h.textContent = value">
      <input aria-label=Zip oninput="city.value = 'Rome'"><input id=city value=Oslo>${button('Save')}${button('Delete')}</main>`);
    const [other_, name, zip, save] = ['Other', 'Name', 'Zip', 'Save'].map((each) => refOf(snapshot, each));
    await ok('batch', `fill ${name} Zoe ${zip} 001`, `click ${save}`, `fill ${name} Eve`, `click ${other_}`);
    await fails('stale', 'click', save);
    expect(await seen('got')).toEqual(['Save', 'Other']);
  });
});

test('rows keep their refs while they tick, and lose them when their data moves', async () => {
  const lists = {
    Field: '<input readonly value=N>',
    Counter: '<input value="N units">',
    Camera: '<img width=9 height=9 src="/camI.png?t=N">',
    Age: '<span>N seconds ago</span> <b>JobI</b>',
    Clock: 'Timer <span>N</span>',
  };
  const snapshot = await look(
    `${Object.keys(lists)
      .map(() => '<ul></ul>')
      .join('')}<script>
    order = [1, 2, 3], ticks = 0;
    const cell = (markup, id) => markup.replace('N', id * 1000 + ticks * 40).replace('I', id);
    function patch(node, fresh) {
      if (node.data) node.data = fresh.data;
      else if (node.localName === 'input') node.value = fresh.value;
      else if (node.src) node.src = fresh.src;
      node.childNodes.forEach((child, at) => patch(child, fresh.childNodes[at]));
    }
    draw = () => Object.entries(${JSON.stringify(lists)}).forEach(([name, markup], at) => {
      const list = document.querySelectorAll('ul')[at], fresh = document.createElement('ul');
      fresh.innerHTML = order.map((id) => '<li>' + cell(markup, id) + '<button>' + name + '</button>').join('');
      list.firstChild ? patch(list, fresh) : list.append(...fresh.children);
    });
    draw(); setInterval(() => draw(ticks++), 100)</script>`,
    '-i',
  );
  const from = await seen('ticks');
  await eventually(async () => (await seen('ticks')) > from + 4);
  expect(await staleOf(snapshot, Object.keys(lists))).toEqual([]);
  await seen('draw(order.reverse())');
  expect(await staleOf(snapshot, Object.keys(lists))).toEqual(Object.keys(lists));
});

describe('text that paints nothing', () => {
  const unseen = [
    'clip-path:inset(0 100% 0 0)',
    'clip-path:inset(40% 0 calc(60% + 1px))',
    'clip-path:polygon(0 0,0 0,0 100%,0 100%)',
    'clip-path:ellipse(0 50%)',
    'position:absolute;clip:rect(0,auto,0,0)',
    'filter:blur(1px) opacity(0)',
    'opacity:.001',
    'transform:scale(0)',
    'scale:1 0',
    'rotate:x 90deg',
    'transform:rotateY(180deg);backface-visibility:hidden',
    'mask-image:linear-gradient(transparent,transparent)',
    'color:transparent',
    'font-size:0',
  ];
  const shown = [
    'clip-path:inset(0 10% 0 0 round 4px)',
    'clip-path:circle(70%)',
    'filter:opacity(.5)',
    'transform:scale(.8)',
    'mask-image:linear-gradient(black,transparent)',
    'color:transparent;background:linear-gradient(red,blue);background-clip:text',
  ];
  const rules = [...unseen, ...shown].map((style, at) => `.c${at}{${style}}`).join('');
  const markup = `<style>div{line-height:12px}${rules}</style>${[...unseen, ...shown].map((_, at) => `<div class=c${at}>${at < unseen.length ? 'Unseen' : 'Shown'} ${at}</div>`).join('')}
    <p><span>a</span><span>b</span><span>c</span><span>d</span><span style="font-size:0">Unseen</span><span class=c12>Unseen</span></p>
    <div style="clip-path:inset(0 0 50% 0)"><div>Shown above</div><div id=below>Unseen below</div></div>`;
  const many = '<span></span>'.repeat(600);
  const sheet = (count, rule) =>
    `<style>${Array.from({ length: count }, (_, at) => `.x${at}{${rule}}`).join('')}</style>`;
  const nested = `<style>.n{i:last-child{top:0;b{top:0}font-size:0}}@scope(.n){u{color:transparent}}</style>
    <p class=n>${'<i>a</i>'.repeat(5)}<u>Unseen</u><i>Unseen</i></p>`;
  const foreign = site.other(
    site.route('/foreign.css', () => new Response('', { headers: { 'content-type': 'text/css' } })),
  );

  test.each([
    ['small', ''],
    ['large and nested', many + nested],
    ['large and much styled', sheet(2000, 'top:0') + many],
    ['large and much clipped', sheet(50, 'clip-path:inset(50%)') + many],
    ['large and unreadably styled', `<link rel=stylesheet href=${foreign}>${many}`],
    ['large', many],
  ])('is left out of a %s page', async (_, filler) => {
    const snapshot = await look(filler + markup);
    expect(snapshot).not.toContain('Unseen');
    expect(snapshot.match(/Shown/g)).toHaveLength(shown.length + 1);
  });

  test('is not visible', async () => {
    const targets = ['#below', ...[...unseen, ...shown].map((_, at) => `div.c${at}`)];
    const answers = await ok('batch', ...targets.map((target) => `is visible ${target}`));
    expect(answers.match(/true|false/g)).toEqual(targets.map((_, at) => String(at > unseen.length)));
    expect(await ok('why', '.c5')).toContain('has filter: blur(1px) opacity(0)');
  });
});

test('a grid, a flat tree and a card are outlined as they are drawn', async () => {
  const row = (index, name) => `<div role=row aria-rowindex=${index}><div role=gridcell>${name}</div></div>`;
  const snapshot = await look(`<div role=grid><div role=row><div role=columnheader aria-sort=ascending>Name</div></div>
    <div role=rowgroup>${row(3, 'Bob')}${row(2, 'Ann')}</div></div>
    <div role=tree><div role=treeitem aria-level=1>src</div><div role=treeitem aria-level=2>main.c</div></div>
    <div draggable=true><p>Fix bug</p><button>Menu</button></div>
    <iframe style="filter:opacity(0)" srcdoc=Unseen></iframe>
    <span style="display:inline-block;width:0;overflow:hidden">Unseen</span>`);
  expect(snapshot).toMatch(/Name \[ascending\]\s+\| Ann\s+\| Bob/);
  expect(snapshot).toMatch(/\n {2}- treeitem "src".*\n {4}- treeitem "main.c"/);
  expect(snapshot).not.toContain('Unseen');
  expect(await ok('snapshot', '-i')).toContain('clickable "Fix bug"');
});
