import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { BIN, cli, ROOT } from '../support/cli.ts';
import { mcpServers } from '../support/mcp.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { cwd, env, ok, seen } = cli();
const startServer = mcpServers();
const rows = ['Ada', 'Alan'].map((name) => `<li>${name} <button onclick="hit = '${name}'">Delete</button>`);
const url = site.page(`<ul>${rows.join('')}</ul>`);

test('MCP takes bare words, --in and chains', async () => {
  const mcp = await startServer({ command: BIN, args: ['mcp', '--slim'], cwd, env: env as Record<string, string> });
  const run = (...commands: string[]): Promise<string> => mcp.ok('run', { commands });
  await run(`open ${url}`, 'click Delete --in Alan');
  expect(await run('eval hit')).toContain('Alan');
  await run(`click 'li:has-text("Ada") >> Delete'`);
  expect(await run('eval hit')).toContain('Ada');
  expect(await mcp.fails('run', { commands: ['click Delte'] })).toMatch(/nearest:\n.*button "Delete" \[ref=e/);
});

test('the library takes them too', async () => {
  await ok('open', url);
  const source = `import { connect } from ${JSON.stringify(join(ROOT, 'library/index.js'))};
    await (await connect()).click('Delete', { in: 'Alan' });`;
  const child = Bun.spawn(['node', '--input-type=module', '-e', source], { cwd, env, stderr: 'inherit' });
  expect(await child.exited).toBe(0);
  expect(await seen('hit')).toBe('Alan');
});
