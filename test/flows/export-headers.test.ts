import { expect, test } from 'bun:test';
import { ensureBrowser } from '../../scripts/setup.ts';
import { cli, LOOPBACK_ONLY } from '../support/cli.ts';
import { playwrightProject } from '../support/playwright-test.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, cwd, env } = cli();
for (const name of ['fetched', 'near', 'far', 'popup', 'added']) site.route(`/saw/${name}`, () => html(name));
site.route('/stay', () => Response.redirect(`${site.origin}/saw/near`));
site.route('/leave', () => Response.redirect(`${site.otherOrigin}/saw/far`));
const page = site.page(`<script>document.cookie = 'seat=7'</script>
  <button onclick="fetch('/saw/fetched')">Fetch</button><button onclick="fetch('/stay')">Stay</button>
  <a href="/saw/popup" target=_blank>Popup</a><a href="/leave">Leave</a><ul></ul>
  <script>// The text nodes that JSX makes of <li>{name} {price} <button>.
  for (const name of ['Mug', '12" Lamp']) {
    const button = Object.assign(document.createElement('button'), { textContent: 'Add', onclick: () => fetch('/saw/added?' + name.length) });
    document.querySelector('ul').appendChild(document.createElement('li')).append(name, ' ', '$5.00', ' ', button);
  }</script>`);
const saw = (): string[] =>
  site.hits
    .splice(0)
    .filter(({ path }) => path.startsWith('/saw'))
    .map(({ path, headers }) => `${path} ${headers.get('x-team')} ${headers.get('cookie')}`);

test("an exported test's headers reach their origin alone, as in the session, and it finds a row by a text node", async () => {
  const clicks = ['Fetch', 'Stay', 'Popup', 'Leave'].map((name) => `click text=${name}`);
  await ok('batch', `open ${page}`, `set headers '{"X-Team":"qa"}'`, 'click Add --nth 1', ...clicks, 'record a.json');
  const expected = [
    '/saw/added?8 qa seat=7',
    '/saw/fetched qa seat=7',
    '/saw/near qa seat=7',
    '/saw/popup qa seat=7',
    '/saw/far null null',
  ];
  expect(saw()).toEqual(expected);

  await ok('export', 'a.json', 'a.spec.ts');
  const command = playwrightProject(cwd, { executablePath: await ensureBrowser(), args: [LOOPBACK_ONLY] });
  expect(await Bun.spawn(command, { cwd, env, stderr: 'inherit' }).stdout.text()).toContain('1 passed');
  expect(saw().toSorted()).toEqual(expected.toSorted());
});
