import { afterAll, beforeAll, expect, test } from 'bun:test';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { BIN, cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { cwd, env, runWith } = cli();

function folder(name: string): string {
  mkdirSync(join(cwd, name));
  writeFileSync(join(cwd, name, 'note.txt'), `note in ${name}`);
  return join(cwd, name);
}
const [working, workspace, root, temp] = [folder('work'), folder('space'), folder('root'), folder('temp')];
/** Its name starts like that of an allowed folder. */
const outside = folder('work-not');
const note = (parent: string) => join(parent, 'note.txt');
const fileUrl = (path: string) => pathToFileURL(path).href;
symlinkSync(outside, join(working, 'linked'));
symlinkSync(join(outside, 'new.png'), join(working, 'dangling.png'));

async function server(...flags: string[]) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: fileUrl(root) }] }));
  const variables = { ...env, TMPDIR: temp, PAGEHAND_HOME: join(working, '.home') };
  await client.connect(
    new StdioClientTransport({ command: BIN, args: ['mcp', ...flags], cwd: working, env: variables }),
  );
  return {
    close: () => client.close(),
    async run(...commands: string[]): Promise<string> {
      const { content } = await client.callTool({ name: 'run', arguments: { commands } });
      return (content as { text?: string }[]).map(({ text }) => text).join('\n');
    },
  };
}

let mcp: Awaited<ReturnType<typeof server>>;
beforeAll(async () => void (mcp = await server('--workspace', workspace)), 60_000);
afterAll(() => mcp.close());

test("files in the workspace, the client's roots, the working folder and the temp folder can be used", async () => {
  for (const parent of [workspace, root, working, temp]) {
    expect(
      await mcp.run(`open ${fileUrl(note(parent))}`, 'get text body', `screenshot ${parent}/new/shot.png`),
    ).toContain('note in');
    expect(existsSync(`${parent}/new/shot.png`)).toBe(true);
  }
});

test.each([
  ['an absolute path', `screenshot ${outside}/new.png`],
  ['a relative path', 'screenshot ../work-not/new.png'],
  ['a linked folder', 'screenshot linked/new.png'],
  ['a dangling link', 'screenshot dangling.png'],
  ['a file to read', 'intercept mock /a --file linked/note.txt'],
  ['a file: URL', `open ${fileUrl(note(outside))}`],
  ['a file: URL through a link', `tab new ${fileUrl(note(join(working, 'linked')))}`],
  ['view-source', `open view-source:${fileUrl(note(outside))}`],
  ['cdp', `cdp Page.navigate '{"url":"${fileUrl(note(outside))}"}'`],
  ['a protocol call that takes paths', `cdp DOM.setFileInputFiles '{"files":["${note(outside)}"]}'`],
  ["Pagehand's own folder", 'screenshot .home/new.png'],
])('%s does not lead out', async (_, line) => {
  expect(await mcp.run(line)).toContain('blocked-path');
  expect(existsSync(join(outside, 'new.png'))).toBe(false);
});

test("a line's own flags do not lift the guard", async () => {
  for (const flag of ['--allow-unrestricted-paths', `--workspace ${outside}`])
    expect(await mcp.run(`screenshot ${outside}/new.png ${flag}`)).toContain('error');
  expect(existsSync(join(outside, 'new.png'))).toBe(false);
});

test('a local page can neither frame nor go to a file outside', async () => {
  const page = join(working, 'page.html');
  writeFileSync(
    page,
    `<iframe src=note.txt></iframe><iframe src=linked/note.txt></iframe><a href="${fileUrl(note(outside))}">out</a>`,
  );
  const output = await mcp.run(`open ${fileUrl(page)}`, 'wait load', 'snapshot', 'click a', 'snapshot');
  expect(output).toContain('note in work');
  expect(output).toContain('outside the allowed folders');
  expect(output).not.toContain('note in work-not');
});

test("a CLI command in the same session frees its own local page, and not the client's", async () => {
  const shared = await server('--session', 'shared');
  const page = join(working, 'shared.html');
  writeFileSync(page, `<a href="${fileUrl(note(outside))}">out</a>`);
  try {
    await shared.run(`open ${fileUrl(page)}`);
    const direct = { env: { PAGEHAND_HOME: join(working, '.home'), PAGEHAND_SESSION: 'shared', TMPDIR: temp } };
    const output = async (...lines: string[]) => (await runWith(direct, 'batch', ...lines)).stdout;
    expect(await output(`tab new ${fileUrl(page)}`, 'click a', 'get text body')).toContain('note in work-not');
    expect(await output('tab close', 'click a')).toContain('outside the allowed folders');
  } finally {
    await shared.run('close').finally(shared.close);
  }
});

test('--allow-unrestricted-paths lifts the guard', async () => {
  const free = await server('--allow-unrestricted-paths');
  const output = await free.run(`open ${fileUrl(note(outside))}`, 'get text body').finally(free.close);
  expect(output).toContain('note in work-not');
});

test("a client cannot shed the server's allowlist by closing the session", async () => {
  const bound = await server('--allowed-domains', 'localhost');
  const output = await bound.run('close', `open ${site.otherOrigin}/page`).finally(bound.close);
  expect(output).toContain('blocked-domain');
  expect(site.hits).toEqual([]);
});
