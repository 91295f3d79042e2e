/** What a person could and could not do with the pointer. Cases share a page, since opening one costs the most. */
import { describe, expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, ROOT } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen, cwd } = cli();
const npm = site.folder('/npm/', `${ROOT}/node_modules`);

/** Logs the id of whatever gets a real click. */
const LOG = `<script>got = []; addEventListener('click', (e) => got.push(e.composedPath().find((n) => n.id)?.id))</script>`;
const open = (body: string) => ok('open', site.page(LOG + body));
const refuses = (code: string, ...argv: string[]) => fails(code, ...argv, '--wait', '0');
const each = (command: string, ...targets: string[]) => ok('batch', ...targets.map((target) => `${command} ${target}`));
const shadow = (markup: string) => `<template shadowrootmode=open>${markup}</template>`;

test('a host or wrapper is as disabled as the control that it stands for', async () => {
  await open(`<x-b id=host>${shadow('<button disabled><slot></slot></button>')}Pay</x-b>
    <x-c id=box disabled>${shadow('<label><input type=checkbox disabled><slot></slot></label>')}Agree</x-c>
    <span id=wrapper><button disabled>Send</button></span>
    <x-tip id=tip disabled><button id=live>Help</button></x-tip>
    <p id=row onclick="1" style="text-align:center">Order <button disabled style="width:50%">Delete</button></p>`);
  for (const target of ['#host', '#box', '#wrapper']) await refuses('disabled', 'click', target);
  await each('click', '#tip', '#row');
  expect(await seen('got')).toEqual(['live', 'row']);
});

test('a double click fails when its second half lands elsewhere', async () => {
  await open(`<div id=bar hidden style="height:60px">1 selected</div><p id=shifts onclick="bar.hidden = false">Report</p>
    <div><p id=leaves onclick="this.remove()">One</p><p id=next onclick="this.remove()">Two</p></div>
    <div onclick="this.innerHTML = this.innerHTML"><p id=redrawn>Three</p></div>
    <div style="position:relative"><p id=cell onclick="ring.hidden = false">Four</p><i id=ring hidden style="position:absolute;inset:0"></i></div>`);
  await fails('click-lost', 'dblclick', '#shifts');
  await fails('click-lost', 'dblclick', '#leaves');
  await each('dblclick', '#redrawn', '#cell');
  expect(await seen('got')).toEqual(['shifts', 'leaves', 'redrawn', 'redrawn', 'cell', 'ring']);
});

test('a click fails when the pointer itself disables or covers its target', async () => {
  await open(`<p id=shy role=button onpointerenter="ariaDisabled = true">Send</p>
    <p id=menu onclick="1" onmousedown="veil.hidden = false">Open</p><div id=veil hidden style="position:fixed;inset:0"></div>`);
  await fails('disabled', 'click', '#shy', '--wait', '0.2');
  await fails('click-lost', 'click', '#menu');
  expect(await seen('got.filter(Boolean)')).toEqual([]);
});

test('what stays transparent under the pointer takes no click', async () => {
  await open(`<style>li span{opacity:0;transition:opacity .05s}li:hover span{opacity:1}.over{opacity:0;position:absolute;inset:0}</style>
    <div style="opacity:0"><button id=ghost>Confirm</button> <input id=ghostly></div>
    <li>Row <span><button id=fades>Edit</button></span></li>
    <p style="position:relative">Styled <input id=native type=checkbox class=over></p>`);
  expect(await refuses('hidden', 'click', '#ghost')).toContain('opacity: 0');
  await refuses('hidden', 'fill', '#ghostly', 'a');
  await each('click', '#fades', '#native');
  expect(await seen('got')).toEqual(['fades', 'native']);
});

test('a click reaches a line, a curve, a stretched link, and the gap between two bars', async () => {
  await open(`<svg width=400 height=150 stroke=blue fill=none><line id=line x1=10 y1=9 x2=390 y2=9 stroke-width=8 />
    <path id=curve d="M13 30 Q47 170 390 141" /></svg>
    <style>#more::after{content:'';position:absolute;inset:0}</style><div style="position:relative"><h3>Product</h3><a id=more href="#p">more</a></div>
    <div id=bars hidden><div style="position:fixed;top:0;height:55vh;width:100%"></div><div style="position:fixed;bottom:0;height:60px;width:100%"></div></div>
    <button id=between style="margin:2000px 0">Go</button>`);
  await each('click', '#line', '#curve', 'text=Product');
  await seen('bars.hidden = false');
  await ok('click', '#between');
  expect(await seen('got')).toEqual(['line', 'curve', 'more', 'between']);
});

test('the back of a card and a clipped slide take no click, and the error names the way on', async () => {
  await open(`<div id=card style="transform-style:preserve-3d"><p style="backface-visibility:hidden;rotate:y 180deg"><b id=back>Answer</b></p></div>
    <div style="width:99px;overflow:hidden;white-space:nowrap"><button id=slide style="margin-left:200px">Buy</button></div>
    <form inert><input name=parentNode><input name=hasAttribute><button id=inForm>Go</button></form>`);
  await refuses('covered', 'click', '#back');
  expect(await ok('why', '#back')).toContain('is turned away');
  await seen(`card.style.transform = 'rotateY(180deg)'`);
  expect(await ok('why', '#back')).toEndWith('can be clicked');
  const [, ref = ''] = /scrollintoview (e\d+)/.exec(await refuses('hidden', 'click', '#slide')) ?? [];
  await ok('batch', `scrollintoview ${ref}`, `click ${ref}`);
  expect(await seen('got')).toEqual(['slide']);
  expect(await ok('why', '#inForm')).toContain('is inert');
});

test('a cover that comes with the pointer does not get the click that is meant for a frame', async () => {
  await open(`<style>#veil{display:none;position:absolute;inset:0}div:hover>#veil{display:block}</style>
    <div style="position:relative"><iframe srcdoc="<button>Play</button>"></iframe><div id=veil></div></div>`);
  expect(await fails('covered', 'click', 'text=Play', '--wait', '0.2')).toContain('veil');
  expect(await seen('got')).toEqual([]);
});

test('a reply tells of a scripted animation, of scrolling, and of going back within a page', async () => {
  await open(`<button id=dismiss onclick="note.animate({ opacity: 0 }, 80).finished.then(() => note.remove())">Dismiss</button><p id=note>Notice</p>
    <button id=on onclick="history.pushState(0, '', '?2'); step.textContent = 'Two'">On</button><h1 id=step>One</h1>
    <button id=slide onclick="strip.scrollBy({ left: 30, behavior: 'smooth' })">Next</button><div id=strip style="overflow:auto"><p style="width:200%">Slides</div>
    <button id=idle style="margin-top:2000px">Idle</button><button id=up onclick="window.scrollTo(0, 0)">Top</button>
    <script>onpopstate = () => (step.textContent = 'One')</script>`);
  expect(await ok('click', '#dismiss')).toContain('- Notice');
  await ok('click', '#on');
  expect(await ok('back')).toContain('~ # One');
  expect(await ok('click', '#slide')).toContain('scrolled sideways to 30');
  expect(await ok('click', '#idle')).toContain('no effect seen');
  expect(await ok('click', '#up')).toContain('page scrolled to 0');
  expect(await ok('press', 'PageDown')).toContain('page scrolled to');
});

describe('a sortable list', () => {
  const order = (id: string) => seen(`${id}.textContent`);
  const list = (id: string, options: string) =>
    `<ul id=${id}><li style="height:40px">A<li style="height:40px">B</ul><script>Sortable.create(${id}, ${options})</script>`;

  test.each([true, false])('is held for as long as it asks, and may refuse (fallback: %p)', async (fallback) => {
    await open(`<script src="${npm}sortablejs/Sortable.js"></script>
      ${list('held', `{ delay: 100, forceFallback: ${fallback} }`)}${list('fixed', `{ sort: false, forceFallback: ${fallback} }`)}`);
    expect(await ok('drag', '#held :first-child', '#held :last-child')).not.toContain('unverified');
    expect(await order('held')).toBe('BA');
    expect(await ok('drag', '#fixed :first-child', '#fixed :last-child')).toContain('unverified:');
    expect(await order('fixed')).toBe('AB');
  });
});

test('files are dropped on a zone that has no input, and must be taken', async () => {
  writeFileSync(join(cwd, 'a.txt'), 'alpha');
  await open(`<p id=zone ondragover="return false" ondrop="event.dataTransfer.files[0].text().then((text) => zone.append(' ', text)); return false">Drop here</p>
    <p id=guarded ondragover="return false" ondrop="return false">Not here</p>
    <p id=plain ondragleave="left = true">Nor here</p>`);
  await refuses('no-chooser', 'upload', '#guarded', 'a.txt');
  await refuses('no-chooser', 'upload', '#plain', 'a.txt');
  expect(await ok('upload', '#zone', 'a.txt')).toContain('a.txt (5 B) to');
  await ok('wait', 'js', `left && zone.textContent === 'Drop here alpha'`, '--timeout', '1000');
  expect((await ok('tab', 'list')).split('\n')).toHaveLength(1);
});
