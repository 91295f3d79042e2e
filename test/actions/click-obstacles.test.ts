/** Controls that hide until wanted, and pages that bend the way to them. */
import { expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen } = cli();

/** Logs the id of whatever gets a real click. */
const LOG = `<script>got = []; addEventListener('click', (e) => got.push(e.target.id))</script>`;
const open = (body: string) => ok('open', site.page(LOG + body));
const refuses = (code: string, ...argv: string[]) => fails(code, ...argv, '--wait', '0');
const click = (...targets: string[]) => ok('batch', ...targets.map((target) => `click ${target}`));

test('a control that shows on focus or on hover of its row is clicked, and one that never shows is not', async () => {
  await open(`<style>#skip,#trap{position:absolute;left:-999px}#clear{opacity:0}#skip:focus{left:0}#clear:focus{opacity:1}
    li button{display:none}li:hover :is(#edit,ul){display:block}li ul{display:none}#tip{display:none}b:hover #tip{display:block}</style>
    <a id=skip href=#m>Skip</a><a id=trap href=#m>Trap</a><p><a id=clear href=#m>Skip on</a></p>
    <ul><li>Row<ul><li>Inner <button id=edit>Edit</button></ul><li>Other <button id=never>Never</button></ul>
    <p style="position:relative"><i>Shut</i><button id=spot style="position:absolute;left:0;opacity:0">Close</button></p>
    <b id=help style="position:relative">Help<i id=tip style="position:absolute;top:100%;width:99px;height:60px"></i></b><br><button id=below>Go</button>`);
  await click('#skip', '#clear', '#edit', '#spot', '#help', '#below');
  for (const target of ['#trap', '#never']) await refuses('hidden', 'click', target);
  expect(await seen('got')).toEqual(['skip', 'clear', 'edit', 'spot', 'help', 'below']);
});

test('a frame that is inserted under the pointer does not get the click', async () => {
  await open(`<p><button id=play>Play</button></p><p><iframe srcdoc="<button onclick='top.got.push(1)'>Inner</button>"></iframe></p>
    <style>p{position:relative}.ad{position:absolute;inset:0;border:0}</style><script>
    for (const p of document.querySelectorAll('p')) p.addEventListener('mouseover', () => {
      const ad = p.appendChild(Object.assign(document.createElement('iframe'), { className: 'ad' }));
      ad.contentDocument.onmousedown = () => got.push('ad') }, { once: true })</script>`);
  // The first try is stopped as a miss, and only the second finds the cover.
  for (const target of ['#play', 'text=Inner']) await fails('covered', 'click', target, '--wait', '1');
  expect(await seen('got')).toEqual([]);
});

test('a click gets past frozen columns, perspective, a lasting animation and the bends of an image map', async () => {
  await open(`<style>@keyframes out{to{translate:0 99px}}</style><button id=undo style="animation:out .3s 20s">Undo</button>
    <div style="width:500px;overflow:auto;display:flex"><b style="position:sticky;left:0;flex:0 0 380px"></b>
    <button id=cell style="margin:0 600px">Go</button><b style="position:sticky;right:0;flex:0 0 50px"></b></div>
    <div style="perspective:300px;margin-left:200px"><iframe style="rotate:y 50deg" srcdoc="<button onclick='top.got.push(1)'>Tilted</button>"></iframe></div>
    <img usemap=#m width=400 height=3000 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
    <map name=m><area id=bend href=# shape=poly coords="0,2000,300,2000,300,2009,9,2009,9,2300,0,2300"></map>`);
  await click('#undo', '#cell', 'text=Tilted', '#bend');
  expect(await seen('got')).toEqual(['undo', 'cell', 1, 'bend']);
});

test('a log that counts from its end says where it is', async () => {
  await open(
    `<div style="height:100px;overflow:auto;display:flex;flex-direction:column-reverse"><b style="flex:0 0 500px"></b></div>`,
  );
  expect(await ok('scroll', 'up', '50')).toContain('to 350 of 400');
});

test('a tap finds its target on a page that is wider than the phone', async () => {
  await ok('set', 'viewport', '390x660,mobile,touch');
  await open(`<meta name=viewport content="width=device-width,initial-scale=1">
    <div style="width:1200px;height:2500px"><button id=far style="margin:1200px 700px">Go</button></div>`);
  await ok('batch', 'tap #far', 'set reset');
  expect(await seen('got')).toEqual(['far']);
});

test('a popup that gets no page is not waited for', async () => {
  await open(
    `<button onclick="window.open('${site.route('/nothing', () => new Response(null, { status: 204 }))}')">Go</button>`,
  );
  const reply = await ok('click', 'button');
  expect(reply).toContain('got no page');
  expect(reply).not.toContain('pending');
});
