/** The fixture was recorded by 0.1.0, on this page with Ann, Bob and Cy in that order. */
import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { cli, LOOPBACK_ONLY, ROOT } from '../support/cli.ts';
import { playwrightProject } from '../support/playwright-test.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, cwd, env } = cli();
const FIXTURE = join(ROOT, 'test/fixtures/rows-v1.flow.json');

const each = (row: (name: string) => string) => ['Zed', 'Cy', 'Bob', 'Ann'].map(row).join('');
const button = (name: string, kind: string, label: string) =>
  `<button onclick="out.append(' ${kind}:${name}')">${label}</button>`;
const unfolded = '<ul><li>a</ul><p><b>x</b></p><h4>y</h4>';
site.route('/rows', () =>
  html(`<p id=out></p><table>${each((name) => `<tr><td>${name}<td>x<td>${button(name, 'table', 'Delete')}`)}</table>
    <div>${each((name) => `<div class=card><a href="/u/${name}"><h3>${name} Lee</h3><p>Engineer</p></a>${button(name, 'card', 'Follow')}</div>`)}</div>
    <div>${each((name) => `<div><span style="display:none">id-${name}</span>${button(name, 'hidden', 'Lock')}</div>`)}</div>
    <div>${each((name) => `<div class=mixed>${name === 'Bob' ? unfolded : ''}<span>${name}</span>${button(name, 'mixed', 'Ping')}</div>`)}</div>
    <ul><li>Solo ${button('Solo', 'lone', 'Open')}</ul>
    <ul>${each((name) => `<li><label><input type=checkbox onchange="out.append(' box:${name}')"> Done</label><div><b>${name}</b></div>`)}</ul>
    <section><h2>Billing</h2>${button('Billing', 'section', 'Save')}</section>
    <section><h2>Shipping</h2><p>Where</p><div>${button('Shipping', 'section', 'Save')}</div></section>
    <p>${button('x', 'age', 'Edited 12 minutes ago')}`),
);

// Its last step waits for the page to list just the clicks that were recorded.
test('a flow of 0.1.0 finds its rows and sections in another order', async () => {
  expect(await ok('replay', FIXTURE, '--base-url', site.origin)).toBe('ok rows-v1: 10 steps, no differences');
});

test('and so does its export', async () => {
  await Bun.write(
    join(cwd, 'rows.json'),
    (await Bun.file(FIXTURE).text()).replaceAll('http://localhost:3000', site.origin),
  );
  await ok('export', 'rows.json', 'rows.spec.ts');
  const command = playwrightProject(cwd, { executablePath: env.PAGEHAND_EXECUTABLE_PATH, args: [LOOPBACK_ONLY] });
  const { stdout } = Bun.spawn(command, { cwd, env });
  expect(await stdout.text()).toContain('1 passed');
}, 120_000);

test('a control in a section is recorded by its heading, and not by its position', async () => {
  await ok('batch', `open ${site.origin}/rows`, 'click role=button:Save --nth 1');
  expect(await ok('record', 'save.json')).not.toContain('doubt');
  expect((await Bun.file(join(cwd, 'save.json')).json()).steps.at(-1).args).toEqual([
    { role: 'button', name: 'Save', row: { tag: 'section', texts: ['Shipping'] } },
  ]);
});
