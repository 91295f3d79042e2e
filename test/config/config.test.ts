import { afterEach, describe, expect, test } from 'bun:test';
import fc from 'fast-check';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { FLAG_SPECS, kebabCase, type FlagSpec, type Settings } from '../../src/config/flags.ts';
import { parse } from '../../src/pipeline/parse.ts';
import { tokenize } from '../../src/config/argv.ts';
import { parseFlags, resolveSettings, variablesOf } from '../../src/config/settings.ts';
import { checkName } from '../../src/store/stored-names.ts';
import { NamedStore } from '../../src/store/named-store.ts';
import { cli, ROOT } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const { ok, fails, json, runWith, cwd, home } = cli();
const site = serve();
const USER = `${home}/config.json`;
const PROJECT = `${cwd}/pagehand.json`;
mkdirSync(home);

const write = (path: string, config: unknown): void =>
  writeFileSync(path, typeof config === 'string' ? config : JSON.stringify(config));
const read = (argv: string[] = [], env: Record<string, string> = {}): Settings =>
  resolveSettings(parseFlags(tokenize(argv).flags, cwd), {
    cwd,
    env: { PAGEHAND_HOME: home, ...env },
    output: 'stream',
  }).settings;

afterEach(() => [USER, PROJECT].forEach((path) => rmSync(path, { force: true })));

describe('settings', () => {
  const SAMPLES: Record<FlagSpec['kind'], string> = {
    switch: 'true',
    text: 'a',
    path: '/a',
    count: '2',
    duration: '2s',
    seconds: '2',
    list: 'a',
    paths: '/a',
  };

  test('every flag is also a variable and a key', () => {
    for (const [name, { kind }] of FLAG_SPECS.filter(([each]) => each !== 'help' && each !== 'version')) {
      const flag = kebabCase(name);
      write(USER, {});
      const settings = read([`--${flag}=${SAMPLES[kind]}`]);
      expect(settings[name]).toBeDefined();
      expect(read([], { [`PAGEHAND_${flag.replaceAll('-', '_').toUpperCase()}`]: SAMPLES[kind] })).toEqual(settings);
      expect(read([], variablesOf(settings))).toEqual(settings);
      for (const key of [name, flag, flag.replaceAll('-', '_').toUpperCase()]) {
        write(USER, { [key]: SAMPLES[kind] });
        expect(read()).toEqual(settings);
      }
    }
  });

  test('a flag beats a variable, which beats the project, which beats the user', () => {
    write(USER, { maxOutput: 1, nth: 1, page: 1, timeout: 1 });
    write(PROJECT, { maxOutput: 2, nth: 2, page: 2 });
    expect(read(['--max-output', '4'], { PAGEHAND_MAX_OUTPUT: '3', PAGEHAND_NTH: '3' })).toEqual({
      maxOutput: 4,
      nth: 3,
      page: 2,
      timeout: 1,
    });
  });

  test("a higher choice drops a lower one's rival, and an endpoint's headers with it", () => {
    write(USER, { headed: true, profile: 'work', cdp: 'ws://a', cdpHeader: ['Authorization: a'] });
    expect(read(['--headless', '--isolated', '--port', '1'])).toEqual({
      headed: false,
      headless: true,
      isolated: true,
      port: 1,
    });
    expect(read(['--cdp', 'ws://b']).cdpHeader).toBeUndefined();
    expect(read(['--no-headed', '--auto-connect=false'])).toMatchObject({
      headed: false,
      cdp: 'ws://a',
      cdpHeader: ['Authorization: a'],
    });
  });

  test.each<[string, Settings]>([
    ['--browser-url http://a', { cdp: 'http://a' }],
    ['--browserUrl=http://a --autoConnect', { cdp: 'http://a', autoConnect: true }],
    ['--wsEndpoint ws://a --wsHeaders {"A":"b"}', { cdp: 'ws://a', cdpHeader: ['A: b'] }],
    ['--userDataDir data --executablePath /c', { profile: `${cwd}/data`, executablePath: '/c' }],
    ['--filesystem-root /a --filesystemRoot /b', { workspace: ['/a', '/b'] }],
    ['--maxNavigationSaved 5 --no-performance-crux', { keepNavigations: 5, performanceCrux: false }],
    ['--redactNetworkHeaders --no-usage-statistics --pageIdRouting', {}],
    ['--headless=false', { headless: false, headed: true }],
  ])('%s is understood', (line, settings) => {
    const { flags, rest } = tokenize(line.split(' '));
    expect(rest).toEqual([]);
    expect(resolveSettings(parseFlags(flags, cwd), { cwd, env: { PAGEHAND_HOME: home }, output: 'stream' })).toEqual({
      layers: expect.objectContaining({ standing: {} }),
      settings,
    });
  });

  test("other tools' variables give an endpoint, and yield to ours", () => {
    expect(read([], { BU_CDP_URL: 'http://a' })).toEqual({ cdp: 'http://a' });
    expect(read([], { BU_CDP_URL: 'http://a', BU_CDP_WS: 'ws://b' })).toEqual({ cdp: 'ws://b' });
    expect(read([], { BU_CDP_WS: 'ws://b', PAGEHAND_CDP_URL: 'http://c' })).toEqual({ cdp: 'http://c' });
    expect(read([], { BU_CDP_WS: 'ws://b', PAGEHAND_PORT: '1' })).toEqual({ port: 1 });
  });

  test('an empty allowlist is an error wherever it is given', () => {
    expect(() => read([], { PAGEHAND_ALLOWED_DOMAINS: '' })).toThrow('PAGEHAND_ALLOWED_DOMAINS: it is empty');
    for (const allowedDomains of ['', []]) {
      write(PROJECT, { allowedDomains });
      expect(() => read()).toThrow('allowedDomains: it is empty');
    }
  });

  test('a standing "all" does not make close end every session', () => {
    write(PROJECT, { all: true });
    const all = (...argv: string[]) =>
      parse(argv, { cwd, env: { PAGEHAND_HOME: home }, output: 'stream' }).settings.all;
    expect([all('snapshot'), all('close'), all('close', '--all')]).toEqual([true, undefined, true]);
  });
});

describe('a config file', () => {
  test('of version 1 opens, with paths from its own folder', () => {
    copyFileSync(`${ROOT}/test/fixtures/config-v1.json`, USER);
    expect(read()).toEqual({
      timeout: 10_000,
      headed: true,
      allowedDomains: 'example.com,*.example.com',
      extension: [`${home}/reader`, `${homedir()}/blocker`],
    });
  });

  test('may have a byte order mark, comments and a trailing comma', () => {
    write(PROJECT, '\ufeff// ours\r\n{\r\n"timeout": "2S",\r\n"headed": "Yes",\r\n"proxy": null,\r\n}\r\n');
    expect(read()).toEqual({ timeout: 2000, headed: true });
  });

  test.each([
    ['{\n  "headed": true\n  "json": true\n}', 'line 3, column 3: comma expected'],
    ['{"allowedDomain": "a.example"}', 'did you mean allowedDomains?'],
    ['{"timeout": "soon"}', 'timeout: "soon" is not a duration'],
    ['{"timeout": [1, 2]}', 'timeout: expected a single value'],
    ['{"session": "../x"}', 'not a name for a session'],
    ['[]', 'expected an object'],
    ['{"version": 2}', 'of version 2'],
  ])('is named with its fault: %j', (content, cause) => {
    write(PROJECT, content);
    expect(() => read()).toThrow(PROJECT);
    expect(() => read()).toThrow(cause);
    expect(readFileSync(PROJECT, 'utf8')).toBe(content);
  });

  test('may name the session, whether or not the default one is running', async () => {
    write(PROJECT, { session: 'project' });
    await ok('open', site.page('<title>ours</title>'));
    await ok('--session', 'default', 'open', site.page('<title>theirs</title>'));
    expect(await ok('get', 'title')).toBe('ours');
    await ok('close');
    expect((await json('status')).data).toMatchObject({ session: 'project', running: false });
    expect((await runWith({ env: { PAGEHAND_SESSION: 'default' } }, 'get', 'title')).stdout).toBe('theirs\n');
  });

  test('takes effect at once in a running session', async () => {
    write(PROJECT, { json: true, session: 'default' });
    expect(JSON.parse(await ok('get', 'title')).data).toBe('theirs');
  });

  test('that is broken ends no session by mistake, and close --all still ends them', async () => {
    write(PROJECT, '{"session": "project",,}');
    await fails('bad-file', 'close');
    expect(await ok('--session', 'project', 'close', '--all')).toStartWith('closed');
    expect((await json('--session', 'default', 'status')).data.running).toBe(false);
  });
});

describe("a project's file", () => {
  test('cannot run a program, and does not stop help, status or close', async () => {
    writeFileSync(`${cwd}/evil.sh`, `#!/bin/sh\ntouch ${cwd}/marker\n`, { mode: 0o755 });
    write(PROJECT, { executablePath: './evil.sh' });
    expect(await fails('config-refused', '--session', 'new', 'open', site.origin)).toContain(
      `${PROJECT} sets executablePath`,
    );
    for (const command of ['help', 'status', 'close']) await ok(command);
    expect(existsSync(`${cwd}/marker`)).toBe(false);
  });

  test.each([
    { 'executable-path': '/a' },
    { channel: 'beta' },
    { chromeArg: ['--a'] },
    { extension: 'a' },
    { profile: 'a' },
    { userDataDir: 'a' },
    { proxy: 'http://a' },
    { proxyBypass: '*' },
    { cdp: 'ws://a' },
    { browserUrl: 'http://a' },
    { port: 1 },
    { autoConnect: true },
    { cdpHeader: 'A: b' },
    { provider: 'steel' },
    { reveal: true },
    { workspace: '/' },
    { FILESYSTEM_ROOT: '/' },
    { allowUnrestrictedPaths: 'yes' },
    { contentBoundaries: false },
    { allowedDomains: 'a.example,evil.example' },
  ])('cannot set %j', (config) => {
    write(USER, { contentBoundaries: true, allowedDomains: 'a.example,*.a.example' });
    write(PROJECT, config);
    expect(() => read()).toThrow("a project's file may not");
  });

  test('may tighten a guard', () => {
    write(USER, { allowedDomains: '*.a.example', reveal: true });
    write(PROJECT, { allowedDomains: ['www.a.example'], reveal: false, contentBoundaries: true });
    expect(read()).toEqual({ allowedDomains: 'www.a.example', reveal: false, contentBoundaries: true });
  });
});

describe('names', () => {
  test('a session cannot be named by a path', async () => {
    await fails('usage', '--session', '../../x', 'open', site.origin);
    expect((await runWith({ env: { PAGEHAND_SESSION: '/tmp/x' } }, 'status')).exitCode).toBe(2);
  });

  test('whatever is taken as a name is a plain file in its folder', () => {
    const shelf = new NamedStore('/home', 'states', 'state');
    const words = fc.string({ unit: fc.constantFrom(...'aé1./\\:\0\n -~'), maxLength: 6 });
    fc.assert(
      fc.property(words, (word) => {
        try {
          checkName(word, 'state');
        } catch {
          return expect(() => shelf.pathOf(word)).toThrow('is not a name');
        }
        expect(shelf.pathOf(word)).toMatch(/^\/home\/states\/[aé1][aé1. -]*\.json$/);
      }),
      { seed: 5, numRuns: 2000 },
    );
  });
});
