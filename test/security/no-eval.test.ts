import { expect, test } from 'bun:test';
import { BIN, cli } from '../support/cli.ts';
import { mcpServers } from '../support/mcp.ts';
import { serve } from '../support/site.ts';

const { ok, run, runWith, fails, cwd, env } = cli();
const startMcp = mcpServers();
const site = serve();
const page = site.page(
  `<button onclick="fetch('/api').then((r) => r.json()).then((j) => (this.textContent = j.name))">Load</button>`,
);
const JS = `fetch('${site.origin}/ran', { mode: 'no-cors' })`;
const MARKUP = `<script>${JS}</script>`;

test('the guard says that earlier scripts are beyond it', async () => {
  await ok('open', page);
  await ok('eval', `${JS}.then(() => 1)`);
  expect(site.hitsOn('/ran')).toHaveLength(1);
  expect((await run('--no-eval', 'get', 'url')).stderr).toContain('given before --no-eval may still run');
});

test('no way to give a script reaches the page, though the flag is not repeated', async () => {
  await Bun.write(`${cwd}/page.html`, MARKUP);
  await Bun.write(`${cwd}/code.js`, JS);
  const recording = (step: object): string =>
    JSON.stringify({ title: 'x', steps: [{ type: 'navigate', url: page }, step] });
  await Bun.write(`${cwd}/wait.json`, recording({ type: 'waitForExpression', expression: JS }));
  await Bun.write(`${cwd}/go.json`, recording({ type: 'navigate', url: `data:text/html,${MARKUP}` }));
  for (const argv of [
    ['eval', JS],
    ['eval', '--file', 'code.js', '--no-eval=false'],
    ['wait', 'js', JS],
    ['cdp', 'Runtime.evaluate', JSON.stringify({ expression: JS })],
    ['open', ` JavaScript:${JS}`],
    ['tab', 'new', `data:text/html,${MARKUP}`],
    ['read', `file://${cwd}/page.html`],
    ['reload', '--init-script', JS],
    ['script', `await page.evaluate(() => ${JS})`],
    ['script', `await page.waitForFunction(() => ${JS})`],
    ['script', `await pagehand(${JSON.stringify(`eval "${JS}"`)})`],
    ['intercept', 'mock', '/page', MARKUP],
    ['intercept', 'mock', '/app.js', '--file', 'code.js'],
    ['intercept', 'mock', '/app.js', '--status', '302', '--header', `Location: ${site.otherOrigin}/code.js`],
    ['intercept', 'har', 'any.har'],
    ['intercept', 'redirect', '/app.js', site.otherOrigin],
    ['init-script', 'add', 'code.js'],
    ['debug', '--at', `app.js:1 ${JS}`],
    ['debug', `eval "${JS}"`],
    ['leak', `eval "${JS}"`],
    ['restart', '--extension', '.'],
  ])
    await fails('blocked-script', ...argv);
  for (const flow of ['./wait.json', './go.json']) {
    const { exitCode, stdout, stderr } = await run('replay', flow);
    expect(stdout + stderr).toContain('--no-eval forbids');
    expect(exitCode).toBe(1);
  }
  expect(site.hitsOn('/ran')).toHaveLength(1);
});

test('an MCP client is bound, and cannot take the guard off', async () => {
  const server = await startMcp({ command: BIN, args: ['mcp', '--no-eval'], cwd, env: env as Record<string, string> });
  expect(await server.fails('evaluate_script', { function: JS })).toContain('blocked-script');
  await server.ok('run', { commands: ['close'] });
  expect(await server.fails('navigate_page', { url: page, initScript: JS })).toContain('blocked-script');
  expect(await server.fails('set_logpoints', { logpoints: [`app.js:1 ${JS}`] })).toContain('blocked-script');
  expect(await server.fails('run', { commands: ['eval 1 --no-eval=false'] })).toContain('not-allowed');
  await server.client.close();
  expect(site.hitsOn('/ran')).toHaveLength(1);
});

test('actions, scripts made of them and JSON mocks still work', async () => {
  await ok('intercept', 'mock', '/api', '{"name":"Ada"}');
  expect(await ok('script', 'await page.getByRole("button").click(); return page.innerText("button")')).toContain(
    'Ada',
  );
});

test('it lasts through a restart and ends with the session, and no flag undoes a variable', async () => {
  await ok('restart');
  await fails('blocked-script', 'eval', '1');
  await ok('close');
  expect(await ok('eval', '1')).toBe('1');
  const { stderr, stdout } = await runWith({ env: { PAGEHAND_NO_EVAL: '1' } }, 'eval', '1', '--no-eval=false');
  expect(stdout + stderr).toContain('blocked-script');
});
