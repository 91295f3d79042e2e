import { describe, expect, test } from 'bun:test';
import { encode } from 'gpt-tokenizer';
import { cli, refOf } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { html, serve } from '../support/site.ts';

const { ok, run, runWith, json, seen } = cli();
const site = serve({ message: () => {} });

const open = (body) => ok('open', site.page(`<script>got = []</script>${body}`));
const times = (count, item) => Array.from({ length: count }, (_, at) => item(at)).join('');

const MENU = `<nav>${times(6, (at) => `<div><button onclick="show(${at})">Folder ${at}</button></div>`)}</nav>`;
/** Each folder draws the whole pane anew. */
const APP = `${MENU}<main id=pane></main><dialog id=ask aria-label=Confirm><p>Sure?</p><button onclick="ask.close()">Yes</button></dialog><script>
  function show(folder, word = '') {
    const mails = Array.from({ length: folder === 5 ? 400 : 15 }, (_, at) => 'Mail ' + folder + '-' + at + ' of many').filter((mail) => mail.includes(word));
    pane.innerHTML = '<h1>Folder ' + folder + '</h1><div class=list>' + mails.map((mail) => '<div class=row><div>' + mail +
      '</div><div class=state>Open</div><button onclick="previousSibling.textContent = \\'Done\\'">Finish</button><button onclick="parentNode.remove()">Drop</button></div>').join('') +
      '</div><button onclick="show(' + folder + ', \\'-1\\')">Filter</button><button onclick="ask.showModal()">Empty</button>' +
      '<button onclick="fetch(\\'/missing\\'); fetch(\\'/fine\\'); note.textContent = \\'Could not save\\'">Save</button><p id=note role=alert></p>';
  }
  show(0)</script>`;
site.route('/fine', () => Response.json({}));

describe('a new view', () => {
  test('is what open prints', async () => {
    const reply = await open(APP);
    expect(reply.split('\n').slice(1).join('\n')).toBe(await ok('snapshot'));
  });

  test('has what came, and neither what stayed nor what went', async () => {
    const reply = await ok('click', 'Folder 1');
    for (let at = 0; at < 15; at++) expect(reply).toContain(`Mail 1-${at} of`);
    expect(reply).not.toMatch(/Mail 0-|Folder 2/);
    await ok('click', 'Finish', '--in', refOf(reply, 'Mail 1-3 '));
    expect(
      await seen(`[...document.querySelectorAll('.state')].findIndex((each) => each.textContent === 'Done')`),
    ).toBe(3);
  });

  test('is the rows that a filter has left', async () => {
    await ok('click', 'Folder 2');
    const reply = await ok('click', 'Filter');
    expect(reply.match(/Mail 2-\d+/g)).toEqual([1, 10, 11, 12, 13, 14].map((at) => `Mail 2-${at}`));
  });

  test('folds a long run and keeps the controls after it', async () => {
    const reply = await ok('click', 'Folder 5');
    expect(encode(reply).length).toBeLessThan(1650);
    expect(reply).toMatch(/button "Empty" \[ref=e\d+\]/);
    const [, more, list] = /… (\d+) more: pagehand snapshot -s (e\d+)/.exec(reply);
    expect(reply.match(/Mail 5-/g).length + Number(more)).toBe(400);
    expect(await ok('snapshot', '-s', list, '--max-output', '99999')).toContain('Mail 5-399 ');
  });

  test('is a dialog, and its closing is one line', async () => {
    await ok('click', 'Folder 3');
    expect(await ok('click', 'Empty')).toMatch(
      /^clicked .*\nview:\n- dialog "Confirm" \[ref=e\d+\]\n {2}Sure\?\n {2}- button "Yes" .*$/,
    );
    expect(await ok('click', 'Yes')).toMatch(/^clicked .*\n- dialog "Confirm" \(2 lines\)$/);
  });

  test('of a long text is cut, and no control that stands alone is', async () => {
    const text = times(300, (at) => `<p>Paragraph ${at} ${'with many words '.repeat(20)}</p>`);
    const reply = await open(`${text}<input aria-label=Comment><button>Send</button>`);
    expect(encode(reply).length).toBeLessThan(1650);
    for (const part of ['Paragraph 0 ', 'textbox "Comment"', 'button "Send"', ' more lines: '])
      expect(reply).toContain(part);
  });

  test("after a navigation leaves out the site's menu, and enters frames", async () => {
    const menu = `<nav>${times(5, (at) => `<div><a href=/second>Link ${at}</a></div>`)}</nav>`;
    site.route('/second', () => html(`${menu}<h1>Second</h1><iframe srcdoc="<button>Inner</button>"></iframe>`));
    await open(`${menu}<h1>First</h1>`);
    const reply = await ok('click', 'text=Link 0');
    expect(reply).toMatch(/navigation \(as before.*\n# Second\n- iframe.*\n {2}- button "Inner" \[ref/);
    expect(await ok('reload')).toContain('Link 4');
  });
});

describe('a modal with no role', () => {
  const PAGE = `<ul>${times(3, (at) => `<li>Key ${at} <button onclick="ask(${at})">Revoke</button></li>`)}</ul><div id=holder></div><script>
    ask = (at) => (holder.innerHTML = '<div style="position:fixed;inset:0;background:#0008"><div style="background:white"><h3>Sure?</h3>' +
      '<button>Cancel</button><button onclick="got.push(' + at + '); holder.innerHTML = \\'\\'">Revoke</button></div></div>')</script>`;

  test('is known by its backdrop, and wins over the page behind it', async () => {
    await open(PAGE);
    expect(await ok('click', 'Revoke', '--in', 'Key 1')).toMatch(
      /view:\n- dialog \[guessed, ref=e\d+\]\n {2}### Sure\?/,
    );
    expect(await ok('click', 'Revoke')).toMatch(/^clicked .*\n- dialog \[guessed\] \(3 lines: ### Sure\?\)$/);
    await ok('batch', 'click Revoke --in "Key 2"', 'click "dialog >> button >> nth=-1"');
    expect(await seen('got')).toEqual([1, 2]);
  });

  test('is not an app that fills the window', async () => {
    expect(await open('<div style="position:fixed;inset:0;background:white"><button>Go</button></div>')).not.toContain(
      'dialog',
    );
  });
});

describe('a list that is drawn anew', () => {
  const LIST = `<style>.job { cursor: pointer } .job .more { opacity: 0 } .job:hover .more { opacity: 1 }</style><div id=list></div><script>
    jobs = Array.from({ length: 9 }, (_, at) => ({ name: 'Job ' + 'ABCDEFGHI'[at], saved: false }));
    draw = () => (list.innerHTML = jobs.map(({ name, saved }, at) => '<div class=job><div>' + name + '</div><div>Remote</div><button class=more>More</button>' +
      '<button class=keep onclick="jobs[' + at + '].saved = true; draw()">' + (saved ? 'Kept' : 'Keep') + '</button>' +
      '<button onclick="jobs.splice(' + at + ', 1); draw()">Hide</button></div>').join(''));
    draw()</script>`;

  test("keeps its records' refs, and tells each change in its own row", async () => {
    const view = await open(LIST);
    for (const name of ['Job B', 'Job E']) {
      const reply = await ok('click', 'Keep', '--in', refOf(view, name));
      expect(new Set(reply.match(/Job \w/g))).toEqual(new Set([name]));
    }
    expect(await seen('jobs.filter((job) => job.saved).map((job) => job.name)')).toEqual(['Job B', 'Job E']);
    expect(await ok('click', 'Hide', '--in', refOf(view, 'Job C'))).toMatch(/^clicked .*\n- \| Job C \| Remote[^\n]*$/);
    expect((await run('click', 'Hide', '--in', refOf(view, 'Job C'))).stderr).toContain('error stale');
  });
});

test.each(['at once', 'after it was emptied'])(
  'a row that left a list drawn anew %s takes its own lines',
  async (how) => {
    await open(`<div id=list></div><script>jobs = [...'ABCDE'];
    draw = () => (list.innerHTML = jobs.map((name, at) => '<div class=job><div>Remote</div><div>Job ' + name + '</div><div>Full time</div>' +
      '<button onclick="hide(' + at + ')">Hide</button></div>').join(''));
    hide = (at) => (jobs.splice(at, 1), ${how === 'at once' ? 'draw()' : 'list.replaceChildren(), setTimeout(draw, 200)'});
    draw()</script>`);
    const reply = await ok('click', 'Hide', '--in', 'Job B');
    expect(reply.split('\n').filter((line) => line.startsWith('- '))).toEqual([
      expect.stringMatching(/^- \| Remote \| Job B \| Full time/),
    ]);
  },
);

test('a field that changed is told from its new twin, and a row keeps its refs as it gains one', async () => {
  const row = `<tr><td><input aria-label=Column oninput="grow(this)"><td><select aria-label=Type><option>integer</select><td><input type=radio aria-label=Key>`;
  const view =
    await open(`<p><select name=col0 onchange="this.before(Object.assign(this.cloneNode(true), { name: 'col1' }))"><option>any<option>city</select></p>
    <table><thead><tr><th>Name<th>Type<th>Key<tbody id=rows>${row}</table>
    <script>const blank = rows.innerHTML; grow = () => rows.insertAdjacentHTML('beforeend', blank)</script>`);
  await ok('fill', 'Column', 'id');
  await ok('check', refOf(view, 'radio "Key"'));
  expect(await seen('[...document.querySelectorAll("[type=radio]")].map((each) => each.checked)')).toEqual([
    true,
    false,
  ]);
  expect(await ok('select', '[name=col0]', 'city')).toMatch(/^\+ combobox "col1"/m);
});

describe('a small change', () => {
  test('comes with its record', async () => {
    await open(APP);
    expect(await ok('click', 'Finish', '--in', 'Mail 0-4')).toMatch(
      /\n~ \| Mail 0-4 of many \| Done \| button "Finish" \[ref=e\d+\] \| button "Drop" \[ref=e\d+\]$/,
    );
    expect(await ok('click', 'Drop', '--in', 'Mail 0-6')).toMatch(
      /\n- \| Mail 0-6 of many \| Open \| button "Finish" \| button "Drop"$/,
    );
  });

  test.each([
    [
      'the active option',
      `<div id=c role=combobox aria-label=Fruit tabindex=0 autofocus aria-activedescendant=a onkeydown="c.setAttribute('aria-activedescendant', 'b')">Choose</div>
       <ul role=listbox><li id=a role=option>Apple<li id=b role=option>Banana</ul>`,
      ['focus #c', 'press ArrowDown'],
      /~ option "Banana" \[ref=e\d+\].* is active/,
    ],
    [
      'the focus',
      '<input id=a aria-label=Name><button onclick="a.focus()">Edit</button>',
      ['click Edit'],
      /~ textbox "Name" \[ref=e\d+\].* has the focus/,
    ],
    ['selected text', '<p>Some words to select</p>', ['click p --clicks 3'], /~ selected "Some words to select"/],
    [
      'a class',
      `<span id=cell style="display:inline-block;width:40px;height:40px;cursor:pointer" onclick="className = 'mark-x'"></span>`,
      ['click #cell'],
      /mark-x/,
    ],
    [
      'a move to another list',
      `<ul role=listbox aria-label=Keep><li role=option id=o>Parks<li role=option>Schools</ul>
       <button onclick="b.append(o)">Drop</button><ul role=listbox aria-label=Dropped id=b></ul>`,
      ['click text=Drop'],
      /~ option "Parks" .*moved to listbox "Dropped"/,
    ],
    ['warnings', `<button onclick="console.warn('a'); console.warn('b')">Go</button>`, ['click Go'], /2 new warnings/],
  ])('may be %s', async (_, body, steps, expected) => {
    await open(body);
    const reply = await ok('batch', ...steps);
    expect(reply).toMatch(expected);
    expect(reply).not.toContain('no effect seen');
  });

  test('may be a message on a socket', async () => {
    site.route('/ws', (request, _, server) => void server.upgrade(request));
    await open(
      `<button onclick="ws.send('save')">Save</button><script>ws = new WebSocket('ws://' + location.host + '/ws')</script>`,
    );
    expect(await ok('click', 'Save')).toMatch(/sent a message on r\d+; its answer is still pending/);
  });

  test('gives refs to what only has a listener, and later replies do not list those again', async () => {
    await open(`<button onclick="show()">Open</button><button onclick="n.textContent++; box.classList.toggle('busy')">Count</button>
      <div id=box><h2>Tools</h2><p>Pick one</p></div><footer><span id=n>0</span></footer><script>function show() {
        box.insertAdjacentHTML('beforeend', '<div><a id=prev>Prev</a></div><div><span id=yes>Approve</span> <span id=no>Reject</span></div>');
        for (const each of [prev, yes, no]) each.addEventListener('click', () => got.push(each.id));
      }</script>`);
    const reply = await ok('click', 'Open');
    for (const name of ['Prev', 'Approve', 'Reject']) await ok('click', refOf(reply, `clickable "${name}"`));
    expect(await seen('got')).toEqual(['prev', 'yes', 'no']);
    await ok('snapshot', '-s', '#box');
    expect(await ok('click', 'Count')).toBe('clicked button "Count"\n~ 1');
  });

  test('that came late is told once, also when an action fails in between', async () => {
    await open(`<p id=out></p><i>a</i><i>b</i><button>Idle</button>`);
    await ok('click', 'Idle', '-q');
    await ok('eval', `void setTimeout(() => (out.textContent = 'Panel opened'), 50)`);
    await Bun.sleep(300);
    const replies = [await run('click', 'i'), await run('click', 'Idle')].map(({ stdout }) => stdout).join('');
    expect(replies.match(/.*Panel opened/g)).toEqual(['earlier: + Panel opened']);
  });
});

test('a request that repeats without pause is named, with its rate', async () => {
  await open(
    `<button onclick="(async () => { for (let turn = 0; turn < 400; turn++) await (await fetch('/fine')).text() })()">Go</button>`,
  );
  let replies = await ok('click', 'Go');
  await eventually(async () => (replies += await ok('wait', '50')).includes('without pause'));
  expect(replies).toMatch(/GET \/fine repeats without pause, [\d.]+ a second/);
});

describe('in a batch', () => {
  const steps = ['click "Folder 1"', 'click Save', 'click "Folder 2"', 'get text h1', 'click Finish --in "Mail 2-4"'];

  test('each action but the last takes a line, with its failures and alerts, and the last gives the view', async () => {
    await open(APP);
    const reply = await ok('batch', ...steps);
    expect(reply).toMatch(
      /^clicked button "Folder 1"\nclicked button "Save"\nr\d+ GET \/missing 404.*\n.*\n\+ alert "Could not save"\nclicked button "Folder 2"\nFolder 2\nclicked button "Finish".*\nview:\n/,
    );
    expect(reply).toMatch(/Mail 2-4 of many \| Done/);
    expect(reply).not.toMatch(/Mail [01]-|\/fine/);
    expect(await ok('click', 'Finish', '--in', 'Mail 2-5')).not.toContain('Mail 2-4');
  });

  test('the view comes too after a failure, after a reader, and from standard input', async () => {
    await open(APP);
    const failed = await run('batch', 'click "Folder 1"', 'click Nowhere', 'click "Folder 2"');
    expect([failed.exitCode, failed.stdout.match(/Mail 1-14/g)]).toEqual([1, ['Mail 1-14']]);
    expect(await ok('batch', 'click "Folder 2"', 'get url')).toContain('Mail 2-14');
    expect(
      (await runWith({ stdin: 'click "Folder 3"\nclick "Folder 4"\n' }, 'batch')).stdout.match(/Mail \d-14/g),
    ).toEqual(['Mail 4-14']);
  });

  test('a page that was opened on the way is shown once, also when a snapshot ends it', async () => {
    const url = site.page(APP);
    for (const last of ['click Finish --nth 0', 'snapshot'])
      expect((await ok('batch', `open ${url}`, 'click "Folder 1"', last)).match(/Folder 5|Mail \d-14/g)).toEqual([
        'Folder 5',
        'Mail 1-14',
      ]);
  });

  test('a step with no effect says so, and JSON keeps the effects of each step', async () => {
    await open(`${APP}<button>Idle</button>`);
    expect(await ok('batch', 'click Idle', 'click "Folder 1"', 'get url')).toMatch(
      /^clicked button "Idle"\nno effect seen\nclicked button "Folder 1"\nview:\n[^]*\nhttp.*$/,
    );
    const { data } = await json('batch', 'click "Folder 2"', 'click "Folder 3"');
    expect(data.map(({ effects }) => /Mail (\d)-14/.exec(JSON.stringify(effects))[1])).toEqual(['2', '3']);
  });
});
