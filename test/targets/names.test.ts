import { expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();
const LOG = '<script>addEventListener("click", (e) => { hit = e.target.closest("[id]")?.id }); hit = null</script>';
const open = (body: string): Promise<string> => ok('open', site.page(body + LOG));
async function clicked(...words: string[]): Promise<string> {
  await ok('click', ...words);
  return seen('hit');
}

test('a bare word is a name, a label or a text, among what the command can act on', async () => {
  await open(`<title>Order</title><h1>Save</h1><button id=save>Save</button><button id=draft>Save draft</button>
    <table><tr><th aria-label=Quantity>Quantity<th>Duration<tr><td id=ada>Ada<td><button id=del aria-label="Delete Ada">x</button></table>
    <label>Quantity * <input id=q></label><label>Title <input id=t></label><address>Here</address><input id=a placeholder=Address>
    <label>Duration <select id=d><option>30 minutes<option>60 minutes</select></label>
    <div><span>Notes</span><textarea id=n placeholder="Anything else?"></textarea></div>
    <input aria-label=Search><button id=go>Search</button><button id=order>#1042 (new)</button><code>x</code>
    <ul><li><input id=milk type=checkbox aria-label=Done><span>Buy milk</span><li><input type=checkbox aria-label=Done><span>Run</span></ul>`);
  expect(await clicked('Save')).toBe('save');
  expect(await clicked('save DRAFT')).toBe('draft');
  expect(await clicked('Search')).toBe('go');
  expect(await clicked('#1042 (new)')).toBe('order');
  expect(await clicked('Ada')).toBe('ada');
  await ok('fill', 'Quantity', '5', 'title', 'Dr', 'Address', 'Elm St', 'Notes', 'none');
  await ok('type', 'Quantity', '0');
  await ok('select', 'Duration', '60 minutes');
  await ok('check', 'Buy milk');
  expect(await seen('[q, t, a, n, d].map((each) => each.value).concat(milk.checked)')).toEqual([
    '50',
    'Dr',
    'Elm St',
    'none',
    '60 minutes',
    true,
  ]);
  await fails('not-found', 'click', 'Code');
  await fails('not-found', 'fill', 'Save', 'x');
  expect(await fails('not-found', 'fill', 'Title', 'Ada', 'King', 'Lovelace')).toContain('quote the text');
  expect(await fails('not-found', 'type', 'hello', 'world')).toContain('quote the text');
});

test('a word that is also a selector', async () => {
  await open(`<button id=named>select</button><select><option>a</select><select id=own aria-label=Select><option>a<option>b</select><button id=list>Open list dialog</button>
    <details><summary id=more>details</summary>x</details><p>the button</p>`);
  const both = await fails('ambiguous', 'click', 'select');
  expect(both).toMatch(/combobox.*\n.*button "select"/);
  expect(await clicked('css=#named')).toBe('named');
  await ok('select', 'Select', 'b');
  expect(await seen('own.value')).toBe('b');
  expect(await clicked('Details')).toBe('more');
  expect(await ok('get', 'count', 'button')).toBe('2');
  expect(await ok('get', 'count', 'li')).toBe('0');
  await ok('wait', 'element', 'dialog', '--gone', '--timeout', '2s');
  await fails('usage', 'wait', 'element', 'li:contains(x)', '--gone');
});

test('a landmark goes by tag or role, and --all reads every match', async () => {
  await open(`<p>Outside</p><div role=main><ul><li class=name>Ada<li class=name>Alan</ul></div>
    <dialog>Shut</dialog><div role=alertdialog>Sure?</div>`);
  const main = await ok('snapshot', '-s', 'main');
  expect(main).toContain('Alan');
  expect(main).not.toContain('Outside');
  expect(await ok('get', 'text', 'dialog')).toBe('Sure?');
  expect(await ok('get', 'text', '.name', '--all')).toBe('Ada\nAlan');
});

test('an open modal wins over the page behind it', async () => {
  await open(`<table><tr><th aria-label=Amount tabindex=0>Amount<tr><td>1</table><button>Save</button><button>Delete</button>
    <div style="position:fixed;inset:0;background:#0006"><div role=dialog aria-modal=true style="background:#fff;margin:60px">
    <p>Delete this?</p><label>Amount <input id=amount></label><button id=front>Save changes</button></div></div>`);
  await ok('fill', 'label=Amount', '3');
  expect(await seen('amount.value')).toBe('3');
  expect(await clicked('Save')).toBe('front');
  expect(await clicked('button')).toBe('front');
  const covered = await fails('covered', 'click', 'Delete');
  await seen('hit = null');
  expect(await clicked(refOf(covered, 'button "Save changes"'))).toBe('front');
});

test('matches that would do the same thing are one match', async () => {
  await open(`<nav><a id=top href="#/docs">Docs</a></nav><p><a href="#/docs" class=x>Docs</a> <a href=#>More</a> <a href=#>More</a></p>
    <form onsubmit="sent = true; return false"><button type=submit>Send</button><input><button type=submit>Send</button>
    <button type=submit name=to value=1>Move</button><button type=submit name=to value=2>Move</button></form>
    <ul><li>Ada <a href="/remove">Remove</a><li>Alan <a href="/remove">Remove</a></ul>`);
  expect(await clicked('Docs')).toBe('top');
  await ok('click', 'Send');
  expect(await seen('sent')).toBe(true);
  for (const name of ['More', 'Move', 'Remove']) await fails('ambiguous', 'click', name);
});

test('text is matched as it is drawn', async () => {
  await open(`<button id=soft>Ver&shy;siche&shy;rung</button><button id=cafe>Cafe&#x301;&#x200b; noir</button>
    <button id=quote onclick="out.textContent = 'It’s “do\u00adne”'">Don’t&nbsp;save</button><p id=out></p>
    <select id=s aria-label=Kind><option>a<option value=2>Men’s</select>`);
  expect(await clicked('text=Versicherung')).toBe('soft');
  expect(await clicked('role=button:Café noir')).toBe('cafe');
  expect(await clicked("Don't save", '--until', `It's "done"`)).toBe('quote');
  await ok('wait', 'text', 'Versicherung');
  await fails('timeout', 'wait', 'element', 'text=Versicherung', '--gone', '--timeout', '400ms');
  await ok('select', 'Kind', "Men's");
  expect(await seen('s.value')).toBe('2');
});

test('names hold what is drawn', async () => {
  await open(`<style>h2::before{content:"Sold out: "}</style><h2>Blue mug</h2>
    <label><input type=checkbox> Flash the screen <ul role=listbox aria-label="number of times"><li role=option aria-selected=true>3<li role=option>4</ul> times</label>
    <table role=grid aria-label=January><tr><td class=disabled tabindex=-1 onclick=0></td><td id=day tabindex=0 onclick=0>15</td></table>
    <div><div style="display:none"><h2>Inbox</h2><div>Allyson</div></div>
    <div><div><span id=send style="cursor:pointer;display:inline-block;width:20px;height:20px;background:teal" onclick=0></span></div></div></div>
    <ul><li><button>Open</button> Michel<ul hidden><li>Secret child</ul><li><button>Open</button> Tora<ul hidden><li>Other child</ul></ul>
    <div style="cursor:pointer;width:40px;height:60px;background:red"><span style="font-size:0">Ace of spades</span></div>
    <div style="font-size:0"><button style="font-size:12px">Deal</button></div>`);
  const snapshot = await ok('snapshot');
  expect(snapshot).toContain('Sold out: Blue mug');
  expect(snapshot).toContain('"Flash the screen 3 times"');
  expect(snapshot).toContain('"Deal"');
  expect(snapshot).not.toMatch(/"disabled"|Inbox|Allyson|child/);
  expect(snapshot).toContain('"Ace of spades" [text not drawn');
  expect(await clicked('role=gridcell:15')).toBe('day');
});
