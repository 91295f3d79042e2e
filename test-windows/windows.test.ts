/** Pagehand as Windows' users get it, under Wine. The browser is this machine's Chromium. */
import { afterAll, expect, test } from 'bun:test';
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';

import { WINDOWS_NODE } from '../scripts/wine.ts';
import { startChromium } from '../test/support/chromium.ts';
import { ROOT } from '../test/support/cli.ts';
import { eventually } from '../test/support/eventually.ts';
import { processesWith } from '../test/support/processes.ts';
import { lockedRegistry } from '../test/support/registry.ts';
import { serve } from '../test/support/site.ts';
import { outside, windowsMachine } from './machine.ts';

const WORK = 'C:\\my work';
const PREFIX = 'C:\\npm prefix';
const PACKAGE = `${PREFIX}\\node_modules\\pagehand`;
const UNPACKED = 'C:\\my tools';
const HOME = `C:\\home ${process.pid}`;
const SYSTEM = 'C:\\windows\\system32';
const NPM = outside(dirname(realpathSync(Bun.which('npm') as string)));

const site = serve();
const page = site.page(`<title>Shop</title><input aria-label=Name><input type=file aria-label=File
  onchange="this.files[0].text().then((body) => fetch('/file', { method: 'POST', body }))">
  <button onclick="fetch('/saved', { method: 'POST', body: document.querySelector('input').value })">Save</button>`);
const chromium = await startChromium();
afterAll(chromium.stop);
const registry = lockedRegistry();
const { run, ok, local, prefix } = await windowsMachine(WORK, {
  // As Windows spells it.
  Path: [PREFIX, outside(dirname(WINDOWS_NODE)), SYSTEM].join(';'),
  PAGEHAND_HOME: HOME,
  // Wine is slow, and so may be the machine.
  PAGEHAND_TIMEOUT: '90s',
  npm_config_prefix: PREFIX,
  npm_config_registry: registry,
  npm_config_update_notifier: 'false',
});
const ATTACH = `--port ${chromium.port}`;
const inWork = (path: string): string => local(`${WORK}\\${path}`);
const lastBody = (path: string): string | undefined => site.hitsOn(path).at(-1)?.body;
const nothingRuns = (): Promise<boolean> => eventually(() => processesWith(HOME).length === 0);

const npmEnv = { ...process.env, npm_config_registry: registry, npm_config_noproxy: '127.0.0.1' };
// It is made while npm installs.
const archiving = Bun.$`npm run --silent archives -- windows-x64 --out ${prefix}/dist --fast`
  .cwd(ROOT)
  .env(npmEnv)
  .nothrow()
  .quiet()
  .then((made) => made);

test('npm installs it, with shims that start Node', async () => {
  const tarball = (await Bun.$`npm pack --silent --pack-destination ${inWork('')} ${ROOT}`.text()).trim();
  await ok(`node "${NPM}\\npm-cli.js" install --global --no-audit --no-fund ${tarball}`);
  const version = await ok('pagehand --version');
  expect(version).toMatch(/\d+\.\d+\.\d+/);
  expect(await ok('pagehand-node --version')).toBe(version);
  expect(await ok(`node "${NPM}\\npx-cli.js" --offline pagehand --version`)).toBe(version);
  // PowerShell's and Git Bash's, which there is nothing to run with.
  for (const shim of ['pagehand.ps1', 'pagehand'])
    expect(readFileSync(local(`${PREFIX}\\${shim}`), 'utf8')).toMatch(
      /(exec|&) "?node\S* +"\$basedir\/.*pagehand\.mjs"/,
    );
  expect(await run('pagehand clik')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('click') });
}, 1_200_000);

test('the core loop runs through one daemon, on its named pipe', async () => {
  expect(await ok(`pagehand open ${page} ${ATTACH}`)).toContain('"Shop"');
  const ref = /textbox "Name".*?ref=(e\d+)/.exec(await ok('pagehand snapshot'))?.[1];
  await ok(`pagehand fill ${ref} "Zoë & co"`);
  expect(await ok('pagehand click Save')).toContain('/saved');
  expect(lastBody('/saved')).toBe('Zoë & co');
  expect(processesWith(HOME)).toHaveLength(1);
  expect((await run('pagehand open C:\\site\\index.html')).stderr).toContain('is not a URL');
});

test('batch, script and run take paths with backslashes and spaces', async () => {
  await Bun.write(inWork('in\\note.txt'), 'first');
  await Bun.write(inWork('in box\\note.txt'), 'second');
  const steps = ['upload File in\\note.txt', 'screenshot shots\\home.png', `screenshot "${WORK}\\my shots\\new.png"`];
  await ok('pagehand batch', { stdin: steps.join('\r\n') });
  await eventually(() => lastBody('/file') === 'first');
  for (const shot of ['shots\\home.png', 'my shots\\new.png'])
    expect(readFileSync(inWork(shot)).toString('latin1', 1, 4)).toBe('PNG');

  const upload = `await page.getByLabel('File').setInputFiles(${JSON.stringify(`${WORK}\\in box\\note.txt`)})`;
  await Bun.write(inWork('my scripts\\upload.js'), `${upload}\r\nreturn page.title()`);
  expect(await ok('pagehand script --file "my scripts\\upload.js"')).toContain('Shop');
  await eventually(() => lastBody('/file') === 'second');

  // Node is found only if the script has the caller's Path.
  const program = `import { execSync } from 'node:child_process';
    for (const line of ['node -p 6*7', '"%PAGEHAND_BIN%" get title']) console.log(String(execSync(line)).trim());`;
  await Bun.write(inWork('my scripts\\check.ts'), program);
  expect(await ok('pagehand run "my scripts\\check.ts"')).toMatch(/^42\r?\n.*Shop/);
});

test('close ends the daemon, and open starts another that takes the saved state', async () => {
  await ok('pagehand batch "cookies set sid ada" "storage local set theme dark" "state save shop" "cookies clear"');
  expect(await ok('pagehand close')).toBe('closed');
  await nothingRuns();
  expect(readdirSync(local(`${HOME}\\run`))).toEqual([]);
  await ok(`pagehand open ${page} ${ATTACH}`);
  expect(site.hits.at(-1)?.headers.get('cookie')).toBeNull();
  await ok('pagehand batch "state load shop" reload');
  expect(site.hits.at(-1)?.headers.get('cookie')).toBe('sid=ada');
  await ok('pagehand close');
});

test('an MCP client starts it by name, with no shell', async () => {
  const client = outside(`${import.meta.dir}/mcp-client.mjs`);
  expect(await ok(`node "${client}" ${chromium.port} ${page}`)).toContain('"Shop"');
  // The client did not pass PAGEHAND_HOME on.
  await ok('pagehand close --all', { env: { PAGEHAND_HOME: '' } });
});

const standIn = {
  PAGEHAND_EXECUTABLE_PATH: 'C:\\Program Files\\Stand In\\chrome.exe',
  STAND_IN_SOCKET: chromium.wsUrl,
  STAND_IN_REPORT: `${WORK}\\args.json`,
};

test('a browser is started on descriptors 3 and 4, and close ends its whole tree and removes its folder', async () => {
  const executablePath = local(`${PACKAGE}\\node_modules\\@oven\\bun-windows-x64\\bin\\bun.exe`);
  await Bun.build({
    entrypoints: [`${import.meta.dir}/stand-in-browser.ts`],
    compile: { target: 'bun-windows-x64', executablePath, outfile: local(standIn.PAGEHAND_EXECUTABLE_PATH) },
  });
  expect(await ok(`pagehand open ${page}`, { env: standIn })).toContain('"Shop"');
  expect(await Bun.file(local(standIn.STAND_IN_REPORT)).json()).toEqual(
    expect.arrayContaining(['--remote-debugging-pipe', '--do-not-de-elevate', '--edge-skip-compat-layer-relaunch']),
  );
  // More than a pipe holds, each way.
  const long = `"${'x'.repeat(300_000)}".repeat(2)`;
  expect((await ok('pagehand eval --file - --all', { stdin: long })).length).toBe(600_000);
  await eventually(() => processesWith(HOME).some(({ command }) => command.includes('--type=renderer')));
  expect(await ok('pagehand close')).toBe('closed');
  await nothingRuns();
  expect(readdirSync(local(`${HOME}\\run`))).toEqual([]);
});

test('install compiles pagehand.exe, also over itself while it runs', async () => {
  const exe = `${PACKAGE}\\bin\\pagehand.exe`;
  expect(await ok('pagehand install', { env: standIn })).toContain(`client ${exe}`);
  expect(await ok(`"${exe}" install`, { env: standIn })).toContain(`client ${exe}`);
  expect(await ok(`"${exe}" open ${page} ${ATTACH}`)).toContain('"Shop"');
  expect(await ok(`"${exe}" get title`)).toBe('Shop');
  expect(await ok(`"${exe}" close`)).toBe('closed');
});

test('the archive works with no Node', async () => {
  const { stdout, stderr, exitCode } = await archiving;
  expect(exitCode, String(stderr)).toBe(0);
  await Bun.$`mkdir ${local(UNPACKED)} && tar -xzf ${String(stdout).trim()} -C ${local(UNPACKED)}`;
  const options = { env: { Path: `${UNPACKED}\\pagehand\\bin;${SYSTEM}` } };
  expect(await ok(`pagehand open ${page} ${ATTACH}`, options)).toContain('"Shop"');
  await ok('pagehand screenshot here.png', options);
  expect(existsSync(inWork('here.png'))).toBe(true);
  expect((await run('pagehand clik', options)).exitCode).toBe(2);
  expect(await ok('pagehand close', options)).toBe('closed');
  await nothingRuns();
});
