/** Refs of controls that stand in no list: in a panel, a form, a dialog or a menu. */
import { describe, expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, refOf } from '../support/cli.ts';
import { LANGUAGES } from '../support/languages.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, seen, cwd } = cli();
const button = (name: string, script = '') => `<button onclick="got.push(textContent); ${script}">${name}</button>`;

/** `{Ann|Bob}` in a text or an attribute is Ann until `swap()` is called. Each case is a landmark of its own. */
const swapping = (cases: string[]) => `${cases.map((each) => `<aside>${each}</aside>`).join('')}<script>
  const walker = document.createTreeWalker(document.body), nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode, ...(walker.currentNode.attributes ?? []));
  const slots = nodes.filter((node) => node.nodeValue?.includes('|') && node.parentNode?.localName !== 'script').map((node) => [node, node.nodeValue]);
  swap = (side = '$2') => slots.forEach(([node, text]) => (node.nodeValue = text.replace(/{(.*?)\\|(.*?)}/g, side)));
  swap('$1')</script>`;

describe.each(LANGUAGES)('in %s', (language, w) => {
  const look = (body: string) =>
    ok('batch', `open ${site.page(`<html lang=${language}><script>got = []</script>${body}`)}`, 'snapshot');
  const who = `{${w.ann}|${w.bob}}`;

  /** The cases whose control, which stands at `@`, is stale after the swap. */
  async function staleAmong(cases: Record<string, string>): Promise<string[]> {
    const nameOf = (at: number) => `${w.delete} ${String.fromCharCode(97 + at)}`;
    const snapshot = await look(
      swapping(Object.values(cases).map((markup, at) => markup.replace('@', button(nameOf(at))))),
    );
    const refs = Object.keys(cases).map((_, at) => refOf(snapshot, `"${nameOf(at)}"`));
    const { stdout, stderr } = await run(
      'batch',
      '--keep-going',
      'eval swap()',
      ...refs.map((ref) => `is enabled ${ref}`),
    );
    return Object.keys(cases).filter((_, at) => (stdout + stderr).includes(`stale: ${refs[at]},`));
  }

  test('a control is stale once its section shows another record', async () => {
    const cases = {
      heading: `<h2>${who}</h2><p>${w.sales}</p>@`,
      'first line': `<span>${who}</span> <button>${w.save}</button> @`,
      'outer heading': `<h2>${who}</h2><section><h3>${w.danger}</h3><p>${w.sure}</p><div>@</div></section>`,
      label: `<section aria-label="${who}">@</section>`,
      'heading under a toolbar': `<div role=toolbar>@</div><article><h2>${who}</h2></article>`,
      'lines under a toolbar': `<div>@</div><div>${who}</div><div>${w.sales}</div>`,
      'id of the page': '<div data-user-id={1|2}>@</div>',
      picture: `<img width=80 height=80 alt="${who}">@`,
      'heading over its list': `<h2>${who}</h2><ul><li>${w.sales} @<li>${w.ops} <button>${w.delete}</button></ul>`,
      'name in a question': `<div role=dialog><h2>${w.sure}</h2><p><b>${who}</b> ${w.willGo}</p>@</div>`,
      'first field': `<h2>${w.details}</h2><form><label>${w.name} <input value="${who}"></label>@</form>`,
      'table of details': `<h2>${w.details}</h2><table><tr><td>${w.name}<td>${who}<tr><td>${w.sales}<td>${w.open}</table>@`,
      'list of details': `<dl><dt>${w.name}<dd>${who}</dl>@`,
      'number in its heading': `<h2>${w.invoice} {7|8}</h2>@`,
      'number in its first line': `<b>${w.invoice} {7|8}</b> @`,
      'id under its heading': `<h2>${w.invoice}</h2><p>#{1001|1002}</p>@`,
      'word more in its heading': `<h2>{${w.ann}|${w.ann} ${w.draft}}</h2>@`,
    };
    expect(await staleAmong(cases)).toEqual(Object.keys(cases));
  });

  test('and is not when only a count, a message or what follows it changes', async () => {
    const age = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
    const cases = {
      age: `<h2>${w.ann}</h2><p>{${age.format(0, 'second')}|${age.format(-1, 'minute')}}</p>@`,
      count: `<h2>${w.ann}</h2><p>{1|2} ${w.votes}</p>@`,
      status: `<h2>${w.ann}</h2><p role=status>{${w.open}|${w.closed}}</p>@`,
      result: `<h2>${w.ann}</h2>@<p>{${w.open}|${w.closed}}</p>`,
      'error that comes': `<h2>${w.ann}</h2><p>{|${w.tooShort}}</p><p>${w.sales}</p>@`,
      'field that is emptied': `<form><input aria-label="${w.message}" value={${w.ann}|}>@</form>`,
      clock: '<p>12:00:{01|02}</p>@',
      'rows above a pager': `<h2>${w.sales}</h2><table>${`<tr><td>${who}<td>${w.open}<td>${w.ops}`.repeat(3)}</table>@`,
    };
    expect(await staleAmong(cases)).toEqual([]);
  });

  test("a panel that turns to another person ends its button's ref, and the reply gives the successor", async () => {
    const show = (name: string) => `<li><a href=# onclick="who.textContent = '${name}'">${name}</a>`;
    const snapshot = await look(`<ul>${show(w.ann)}${show(w.bob)}</ul>
      <div><h2 id=who>${w.ann}</h2><button onclick="got.push(who.textContent)">${w.revoke}</button></div>`);
    const anns = refOf(snapshot, w.revoke);
    const reply = await ok('click', refOf(snapshot, `"${w.bob}"`));
    const bobs = refOf(reply, w.revoke);
    expect(reply).toContain(`~ button "${w.revoke}" [ref=${bobs}] in "${w.bob}"`);
    expect(await fails('stale', 'click', anns)).toContain(`[ref=${bobs}] in "${w.bob}"`);
    expect(await seen('got')).toEqual([]);
    await ok('batch', `click ${bobs}`, `click ${refOf(snapshot, `"${w.ann}"`)}`, `click ${anns}`);
    expect(await seen('got')).toEqual([w.bob, w.ann]);
  });

  test('a panel that is blank between two records does not pass the second for the first', async () => {
    const snapshot = await look(`<div><p id=who>${w.ann}</p>${button(w.revoke)}</div>`);
    await ok('batch', `eval "who.textContent = ''"`, 'snapshot', `eval "who.textContent = '${w.bob}'"`);
    await fails('stale', 'click', refOf(snapshot, w.revoke));
  });

  test('a button that brings up the next card, or names the next thing, is for one only', async () => {
    const snapshot =
      await look(`<aside><p id=who>${w.ann}</p>${button(w.approve, `who.textContent = '${w.bob}'`)}</aside>
      <aside>${button(`${w.delete} 1`, `textContent = '${w.delete} 2'`)}</aside>`);
    for (const ref of [w.approve, w.delete].map((name) => refOf(snapshot, name))) {
      await ok('click', ref);
      await fails('stale', 'click', ref);
    }
    expect(await seen('got')).toEqual([w.approve, `${w.delete} 1`]);
  });

  test('a link is stale when its address is another', async () => {
    const snapshot = await look(swapping([`<a href=/users/{1|2}/edit>${w.details}</a>`]));
    await seen('swap()');
    await fails('stale', 'click', refOf(snapshot, w.details));
  });

  test('a menu that rows share is for the row that opened it', async () => {
    const rows = [w.ann, w.bob].map((name) => `<li>${name} ${button(w.actions, 'menu.hidden = false')}`).join('');
    const snapshot = await look(`<ul>${rows}</ul><div id=menu role=menu hidden>${button(w.delete)}</div>`);
    const anns = refOf(await ok('click', refOf(snapshot, w.ann)), w.delete);
    const bobs = refOf(await ok('click', refOf(snapshot, w.bob)), w.delete);
    await fails('stale', 'click', anns);
    await ok('click', bobs);
    expect(await seen('got')).toEqual([w.actions, w.actions, w.delete]);
  });

  test("the agent's own typing ends no ref", async () => {
    const snapshot =
      await look(`<aside><p id=state>${w.empty}</p><input aria-label="${w.message}" oninput="state.textContent = '${w.draft}: ' + value">
      ${button(w.send, `previousElementSibling.value = ''`)}</aside>
      <main><h1 id=h>${w.ann}</h1><input aria-label="${w.name}" value="${w.ann}" oninput="h.textContent = value">${button(w.save)}</main>`);
    const [message, send, name, save] = [w.message, w.send, w.name, w.save].map((each) => refOf(snapshot, `"${each}"`));
    await ok(
      'batch',
      `fill ${message} ${w.bob}`,
      `click ${send}`,
      `type ${message} ${w.cy}`,
      'press Backspace',
      `click ${send}`,
    );
    await ok('batch', `fill ${name} ${w.di}`, `click ${save}`);
    expect(await seen('got')).toEqual([w.send, w.send, w.save]);
  });

  test('but a search that brings up another record does', async () => {
    const snapshot =
      await look(`<input aria-label="${w.search}" value="${w.ann}" oninput="a.textContent = b.textContent = value">
      <aside><h2 id=a>${w.ann}</h2>${button(w.revoke)}</aside><aside><p id=b>${w.ann}</p>${button(w.delete)}</aside>`);
    await ok('fill', refOf(snapshot, w.search), w.bob);
    for (const name of [w.revoke, w.delete]) await fails('stale', 'click', refOf(snapshot, name));
  });

  test('an upload that replaces the text before Save leaves its ref', async () => {
    writeFileSync(join(cwd, 'sales.csv'), 'a');
    const snapshot =
      await look(`<section><div><input type=file id=f hidden><div id=chip><button onclick="f.click()">${w.upload}</button> <span>${w.limit}</span></div></div>
      <div>${button(w.save)}</div></section>
      <script>f.onchange = () => (chip.innerHTML = '<div>' + f.files[0].name + '</div><div>4.1KB</div><button>x</button>')</script>`);
    await ok('batch', `upload ${refOf(snapshot, w.upload)} sales.csv`, `click ${refOf(snapshot, w.save)}`);
    expect(await seen('got')).toEqual([w.save]);
  });

  test("a dialog's button does not take the ref of its namesake in the page that is redrawn behind it", async () => {
    const dialog = `<div style="position:fixed;inset:0;background:#0006"><div style="background:#fff;margin:99px"><h3>${w.sure}</h3>
      <button onclick="draw(false)">${w.cancel}</button><button onclick="got.push('voided'); draw(false)">${w.void}</button></div></div>`;
    const main = `<main><h1>INV-45</h1><button onclick="draw(true)">${w.void}</button></main>`;
    const snapshot = await look(`<div id=app></div><script>
      (draw = (asking) => (app.innerHTML = (asking ? ${JSON.stringify(dialog)} : '') + ${JSON.stringify(main)}))()</script>`);
    const own = refOf(snapshot, w.void);
    const confirm = refOf(await ok('click', own), `"${w.void}"`);
    expect(confirm).not.toBe(own);
    await ok('click', confirm);
    await fails('stale', 'click', confirm);
    expect(await ok('click', own)).toContain(w.sure);
    expect(await seen('got')).toEqual(['voided']);
  });

  test("one tab's Save is not another's", async () => {
    const pane = (label: string) => JSON.stringify(`<label>${label} <input></label>${button(w.save)}`);
    const snapshot = await look(
      `<h1>${w.details}</h1><div id=pane></div><script>pane.innerHTML = ${pane(w.name)}; turn = () => (pane.innerHTML = ${pane(w.message)})</script>`,
    );
    await seen('turn()');
    await fails('stale', 'click', refOf(snapshot, w.save));
  });
});
