import { expect, test } from 'bun:test';
import { BIN, cli } from '../support/cli.ts';
import { mcpServers } from '../support/mcp.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, seen, cwd, env } = cli();
const start = mcpServers();

test('--page continues a cut output after other commands, and never runs a script again', async () => {
  await ok('open', site.page('<p>a'));
  const script = [
    'eval',
    `window.runs = (window.runs ?? 0) + 1; 'a'.repeat(100) + 'b'.repeat(100)`,
    '--max-output',
    '100',
  ];
  await fails('usage', ...script, '--page', '2');
  await ok(...script);
  await ok('click', 'p');
  expect(await run(...script, '--page', '2')).toMatchObject({
    stdout: `${'b'.repeat(100)}\n`,
    stderr: expect.stringContaining('may have changed since'),
  });
  await fails('usage', ...script, '--page', '3');
  expect(await seen('runs')).toBe(1);
});

test('half a surrogate pair leaves as a replacement character', async () => {
  await ok('open', site.page(String.raw`<p id=p></p><script>p.textContent = 'a\ud83d b \\ud83d 😀'</script>`));
  const expected = String.raw`a� b \ud83d 😀`;
  expect(JSON.parse(await ok('get', 'text', 'p', '--json')).data).toBe(expected);
  const mcp = await start({ command: BIN, args: ['mcp', '--session', 'default'], cwd, env });
  expect(await mcp.ok('take_snapshot')).toContain('a� b');
});
