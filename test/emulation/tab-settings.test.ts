import { beforeAll, describe, expect, test } from 'bun:test';
import { ensureBrowser } from '../../scripts/setup.ts';
import { cli, LOOPBACK_ONLY } from '../support/cli.ts';
import { playwrightProject } from '../support/playwright-test.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, cwd, env } = cli();
site.route('/saw', () => Response.json({}));
const page = site.page(`<button onclick="report()">Report</button><script>
  const scheme = () => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
  const report = () => fetch('/saw', { method: 'POST', body: [location.hash, innerWidth, scheme()].join(' ') });
</script>`);
/** What the pages have reported since the last call, each with its X-Team header. */
const saw = (): string[] =>
  site.hits
    .splice(0)
    .flatMap(({ path, body, headers }) => (path === '/saw' ? `${body} ${headers.get('x-team') ?? ''}`.trim() : []));
const batch = (...lines: string[]): Promise<string> => ok('batch', ...lines);

describe("a flow keeps which tab a setting was for, and gives the session's to every tab", () => {
  const expected = ['#a 800 light', '#b 500 dark', '#c 800 dark', '#a 700 light', '#b 700 dark'];

  beforeAll(async () => {
    await batch(
      'set viewport 800 600',
      `open ${page}#a`,
      'set media dark',
      `tab new ${page}#b`,
      'set viewport 500 600 --tab t2',
      'set media light --tab t1',
      `tab new ${page}#c`,
      ...['t1', 't2', 't3'].map((tab) => `click button --tab ${tab}`),
      'set viewport 700 600',
      ...['t1', 't2'].map((tab) => `click button --tab ${tab}`),
      'record all.json',
      'record late.json --last 6',
    );
    expect(saw()).toEqual(expected);
  });

  test.each(['all.json', 'late.json'])('in a replay of %s', async (flow) => {
    await ok('replay', flow);
    expect(saw()).toEqual(expected);
  });

  test('as a Playwright test', async () => {
    await ok('export', 'all.json', 'all.spec.ts');
    const command = playwrightProject(cwd, { executablePath: await ensureBrowser(), args: [LOOPBACK_ONLY] });
    expect(await Bun.spawn(command, { cwd, env, stderr: 'inherit' }).stdout.text()).toContain('1 passed');
    expect(saw()).toEqual(expected);
  });
});

test("headers keep their tab and origin, one tab's reset spares the rest, and a named context gets the settings", async () => {
  await batch(
    `set headers '{"X-Team":"all"}' --tab t1`,
    `set headers '{"X-Team":"own"}' --tab t2 --this-tab`,
    'set reset --tab t3',
    'set viewport 900 600',
    `tab new ${site.other(page)}#d --context other`,
    'click button',
    ...['t1', 't2', 't3'].map((tab) => `click button --tab ${tab}`),
    'record headers.json --last 5',
  );
  const expected = ['#d 900 dark', '#a 900 light all', '#b 900 dark own', '#c 900 light all'];
  expect(saw()).toEqual(expected);
  await ok('replay', 'headers.json');
  expect(saw()).toEqual(expected);
});
