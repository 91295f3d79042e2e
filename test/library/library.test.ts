import { beforeAll, expect, test } from 'bun:test';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generated } from '../../scripts/generate.ts';
import { cli, ROOT } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { cwd, env, ok } = cli();
site.route('/api', () => Response.json({}));
const page = site.page(`<title>Lib</title><label>Name <input></label>
  <button onclick="fetch('/api', { method: 'POST', body: document.querySelector('input').value })">Send</button>`);

/** A project outside the checkout that depends on the package. */
beforeAll(() => {
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/pagehand'));
});

async function inProject(file: string, source: string, ...command: string[]) {
  writeFileSync(join(cwd, file), source);
  const child = Bun.spawn([...command, file], { cwd, env, stderr: 'pipe' });
  const [stdout, stderr, exitCode] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return { output: stdout + stderr, exitCode };
}

test('the generated files are up to date; if not, run: npm run generate', async () => {
  for (const [path, content] of Object.entries(await generated()))
    expect({ path, content: readFileSync(join(ROOT, path), 'utf8') }).toEqual({ path, content });
});

test.each([
  ['Node', 'node'],
  ['Bun', process.execPath],
])('drives a page from %s, and lets the process end without being told', async (name, runtime) => {
  const source = `import { connect, PagehandError } from 'pagehand';
    const browser = await connect({ wait: 0 });
    const urls = [];
    browser.on('network', ({ url }) => urls.push(url));
    await browser.open(${JSON.stringify(page)});
    const waiting = browser.waitJs('window.done');
    await browser.fill('label=Name', '--${name}');
    const { effects } = await browser.click('text=Send', { button: 'left' });
    await browser.eval('window.done = true');
    await waiting;
    const { data, refs } = await browser.snapshot({ interactive: true });
    const error = await browser.click('#nope').catch((error) => error);
    console.log(JSON.stringify({
      urls, effects, data, refs: Object.values(refs),
      title: (await browser.getTitle()).data,
      sum: (await browser.cdp('Runtime.evaluate', { expression: '1 + 2' })).data.result.value,
      error: [error instanceof PagehandError, error.code],
    }));`;
  const { output, exitCode } = await inProject('use.mjs', source, runtime);
  expect(JSON.parse(output)).toMatchObject({
    urls: expect.arrayContaining([page, `${site.origin}/api`]),
    effects: expect.arrayContaining([expect.objectContaining({ kind: 'request', status: 200 })]),
    data: expect.stringContaining('button "Send"'),
    refs: expect.arrayContaining([{ role: 'button', name: 'Send' }]),
    title: 'Lib',
    sum: 3,
    error: [true, 'not-found'],
  });
  expect(exitCode).toBe(0);
  expect(site.hitsOn('/api').at(-1)?.body).toBe(`--${name}`);
  expect(await ok('get', 'title')).toBe('Lib');
});

test('bad options and use after disconnecting are errors', async () => {
  const source = `import { connect } from 'pagehand';
    console.log(await connect({ sesion: 'a' }).catch(({ next }) => next));
    const browser = await connect();
    const running = browser.status();
    await browser.disconnect();
    console.log((await running).success, await browser.status().catch(({ code }) => code));`;
  const { output } = await inProject('bad.mjs', source, 'node');
  expect(output).toContain('did you mean --session');
  expect(output).toEndWith('true disconnected\n');
});

test('its declarations type arguments and results, and need no other types', async () => {
  const source = `import { connect } from 'pagehand';
    const browser = await connect({ session: 'a', headed: true });
    const status: number | undefined = (await browser.open('example.com')).data.status;
    const role: string | undefined = (await browser.snapshot({ depth: 2 })).refs['e1']?.role;
    const tabs: string[] = (await browser.tabList()).data.map(({ id }) => id);
    const verified: false | undefined = (await browser.type('hello')).verified;
    await browser.type('e1', 'hello', { timeout: '5s' });
    await browser.press(['Tab', 'Enter']);
    browser.on('network', ({ status }) => status.toFixed());
    // @ts-expect-error
    await browser.click('e1', { button: 'third' });
    // @ts-expect-error
    await browser.fill('e1');
    // @ts-expect-error
    (await browser.getCount('li')).data.length;`;
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', '--ignoreConfig'];
  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  expect(await inProject('typed.mts', source, tsc, ...flags)).toEqual({ output: '', exitCode: 0 });
});
