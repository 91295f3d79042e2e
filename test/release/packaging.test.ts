/** Pagehand as users get it, outside the checkout. */
import { describe, expect, test } from 'bun:test';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { cli, ROOT } from '../support/cli.ts';
import { mcpServers } from '../support/mcp.ts';
import { lockedRegistry } from '../support/registry.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { runWith, cwd, env: cliEnv } = cli();
const start = mcpServers();
const url = site.page('<title>Installed</title><button onclick="fetch(`/pressed`, { method: `POST` })">Go</button>');
const env = {
  ...process.env,
  npm_config_registry: lockedRegistry(),
  npm_config_noproxy: '127.0.0.1',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
};
const $ = (strings, ...values) =>
  Bun.$(strings, ...values)
    .env(env)
    .quiet();
const SLOW = 240_000;

async function works(bin, options = {}) {
  const run = async (...argv) => {
    const { stdout, stderr, exitCode } = await runWith({ bin, ...options }, ...argv);
    expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
    return stdout;
  };
  expect(await run('open', url)).toContain('"Installed"');
  expect(await run('snapshot')).toContain('button "Go"');
  expect(await run('script', 'page.getByRole("button").innerText()')).toBe('Go\n');
  await run('screenshot', 'here.png');
  expect(existsSync(`${cwd}/here.png`)).toBe(true);
  return run;
}

const tarball = `${cwd}/${(await $`npm pack --silent --pack-destination ${cwd} ${ROOT}`.text()).trim()}`;

const prefix = `${cwd}/with space`;
await $`npm install --global --ignore-scripts --prefix ${prefix} ${tarball}`;
const bin = `${prefix}/bin/pagehand`;

// Root can become a user who may not write to the prefix.
describe.if(process.getuid?.() === 0)('as a user who is not root', () => {
  const own = `${cwd}/nobody`;
  const user = { HOME: own, PAGEHAND_HOME: '', PAGEHAND_CHROME_ARG: cliEnv.PAGEHAND_CHROME_ARG };
  const as =
    (limits: string[], more: Record<string, string>) =>
    (...argv: string[]) =>
      runWith(
        { bin: process.execPath, env: { ...user, ...more } },
        `${ROOT}/test/platforms/confine.ts`,
        'nobody',
        ...limits,
        '--',
        bin,
        ...argv,
      );
  chmodSync(cwd, 0o755);
  mkdirSync(own);
  chmodSync(own, 0o777);

  test('install needs no right to the prefix, and Node starts each command', async () => {
    const { exitCode, stdout, stderr } = await as([], {})('install');
    expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: expect.stringMatching(/\nbrowser \//) });
    expect(stderr).toContain('the client was not compiled');
    expect(readlinkSync(bin)).toEndWith('pagehand.mjs');
  });

  test('with no home to write to and the sandbox refused, as in a container, each remedy leads on', async () => {
    const noHome = { HOME: prefix };
    expect((await as(['namespaces'], noHome)('open', url)).stderr).toContain('next: set PAGEHAND_HOME');
    const run = as(['namespaces'], { ...noHome, PAGEHAND_HOME: `${own}/data` });
    try {
      expect((await run('open', url)).stderr).toMatch(
        /^error browser-failed[^]*\nnext: .*--chrome-arg=--no-sandbox\n/m,
      );
      expect((await run('open', url, '--chrome-arg=--no-sandbox')).stdout).toContain('"Installed"');
    } finally {
      await run('close');
    }
  });
});

test(
  'from the tarball with install scripts off: by Node, by launcher once it has run, and compiled',
  async () => {
    const first = await Promise.all([1, 2, 3].map(() => runWith({ bin }, '--version')));
    expect(first.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
    // The Node of a second command may follow the link only after the first has changed it.
    expect(await runWith({ bin: 'node' }, bin, '--version')).toEqual(first[0]!);
    expect(await runWith({ bin, env: { PATH: `${cwd}/nothing` } }, '--version')).toEqual(first[0]!);
    const run = await works(bin);
    await works(`${bin}-node`);
    const piped = await runWith({ bin: 'bash' }, '-c', '"$0" eval --file /dev/fd/5 5< <(echo 6*7)', `${bin}-node`);
    expect(piped.stdout).toBe('42\n');
    await run('close');

    await run('install');
    expect(statSync(bin).size).toBeGreaterThan(1e6);
    await Bun.write(`${cwd}/.env`, 'PAGEHAND_JSON=1');
    await Bun.write(`${cwd}/bunfig.toml`, 'preload = ["./missing.ts"]');
    await works(bin);
    expect(await run('get', 'title')).toBe('Installed\n');
    expect((await runWith({ bin, stdin: 'get title' }, 'batch')).stdout).toContain('Installed');
    expect(await run('batch', 'close', `open ${url}`, 'eval 6*7')).toMatch(/"Installed"\n.*\n42/);
    await Bun.write(`${cwd}/package.json`, '{ broken');
    const { ok } = await start({ command: bin, args: ['mcp'], cwd, env: cliEnv as Record<string, string> });
    expect(await ok('new_page', { url })).toContain('"Installed"');
    expect(await run('get', 'title')).toBe('Installed\n');
    rmSync(`${cwd}/package.json`);
    expect((await runWith({ bin }, 'clik')).exitCode).toBe(2);

    const { pid } = JSON.parse(await run('--json', 'status')).data;
    site.route('/pressed', () => (process.kill(pid, 'SIGKILL'), new Response()));
    expect((await runWith({ bin }, 'click', 'button')).stderr).toContain('error daemon-lost');
    expect(site.hitsOn('/pressed')).toHaveLength(1);
    await runWith({ bin }, 'close');

    await $`npm uninstall --global --prefix ${prefix} pagehand`;
    expect(readdirSync(`${prefix}/bin`)).toEqual([]);
  },
  SLOW,
);

test(
  'from a git URL',
  async () => {
    const repository = `${cwd}/repository`;
    const files = (await $`git -C ${ROOT} ls-files --cached --others --exclude-standard`.text()).trim().split('\n');
    for (const file of files.filter((each) => existsSync(`${ROOT}/${each}`)))
      cpSync(`${ROOT}/${file}`, `${repository}/${file}`);
    await $`git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm test`.cwd(
      repository,
    );
    await $`npm install --global --prefix ${cwd}/from-git git+file://${repository}`;
    await (
      await works(`${cwd}/from-git/bin/pagehand`)
    )('close');
  },
  SLOW,
);

test(
  'from a standalone archive, with no Node on the path',
  async () => {
    await $`npm run archives -- linux-${process.arch} --out ${cwd}/dist --fast`.cwd(ROOT);
    const [archive] = readdirSync(`${cwd}/dist`).toSorted();
    const PATH = `${cwd}/tools`;
    mkdirSync(PATH);
    const tools = readdirSync('/usr/bin').filter((name) => !/^(node|npm|npx|bun)/.test(name));
    for (const name of tools) symlinkSync(`/usr/bin/${name}`, `${PATH}/${name}`);
    const install = (from) => runWith({ bin: '/bin/sh', env: { PATH } }, `${ROOT}/install.sh`, from, `${cwd}/local`);

    expect((await install(site.folder('/dist/', `${cwd}/dist`) + archive)).exitCode).toBe(0);
    await Bun.write(`${cwd}/dist/${archive}`, 'damaged');
    expect((await install(`${cwd}/dist/${archive}`)).stderr).toContain('does not match its checksum');
    await (
      await works(`${cwd}/local/bin/pagehand`, { env: { PATH } })
    )('close');
  },
  SLOW,
);
