import { afterAll, expect, test } from 'bun:test';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { join } from 'shlex';
import { completeUrl } from '../../src/base/url.ts';
import { splitLine } from '../../src/command/split-line.ts';
import { installLibraries } from '../../src/features/setup/system-libraries.ts';
import { chromeArgs } from '../../src/launch/local/chrome-args.ts';
import { shouldFetch, systemBrowser } from '../../src/launch/local/find-browser.ts';
import { knownBrowser, programPaths } from '../../src/launch/local/known-browsers.ts';
import { remedyFor } from '../../src/launch/local/remedies.ts';

const SEEDED = { seed: 19, numRuns: 300 };
const folder = realpathSync(mkdtempSync(`${tmpdir()}/ph-`));
afterAll(() => rmSync(folder, { recursive: true }));

function file(path: string, text = ''): string {
  mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
  writeFileSync(`${folder}/${path}`, text, { mode: 0o755 });
  return `${folder}/${path}`;
}

test('on Windows a path keeps its backslashes, bare or quoted', () => {
  const path = fc
    .tuple(
      fc.constantFrom('C:\\', '\\\\server\\', '.\\', ''),
      fc.array(fc.stringMatching(/^[\w.-]+$/), { minLength: 1 }),
    )
    .map(([start, names]) => start + names.join('\\'));
  const kept = fc.property(path, fc.constantFrom('', '"', "'"), (typed, quote) => {
    expect(splitLine(`upload e3 ${quote}${typed}${quote} x`, 'win32')).toEqual(['upload', 'e3', typed, 'x']);
  });
  fc.assert(kept, SEEDED);
  expect(splitLine(String.raw`eval "a\"b\\c" it\'s shots\ x`, 'win32')).toEqual([
    'eval',
    'a"b\\c',
    "it's",
    'shots\\',
    'x',
  ]);
  expect(splitLine(String.raw`upload my\ file`, 'linux')).toEqual(['upload', 'my file']);
});

test('on Windows the lines that we write are read back as they were meant', () => {
  const roundTrip = fc.property(fc.array(fc.string()), (words) => {
    expect(splitLine(join(['fill', ...words]), 'win32')).toEqual(['fill', ...words]);
  });
  fc.assert(roundTrip, SEEDED);
});

test('a Windows path is no URL', () => {
  for (const path of ['C:\\site\\index.html', 'c:/site', '\\\\server\\share'])
    expect(() => completeUrl(path)).toThrow('not a URL');
  expect(completeUrl('a:8080/x')).toBe('https://a:8080/x');
});

test('Edge is found when an MCP client passes on only ProgramFiles', () => {
  expect(programPaths(knownBrowser('edge'), { PROGRAMFILES: 'D:\\Program Files' }, 'win32')).toContain(
    'D:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
  );
});

test("on macOS the user's own Chrome is started only when it is asked for, and leaves no copy of itself", () => {
  const env = { PATH: dirname(file('mac/google-chrome')) };
  expect(shouldFetch({}, env, folder, 'linux')).toBe(false);
  for (const settings of [{}, { profile: 'work' }]) expect(shouldFetch(settings, env, folder, 'darwin')).toBe(true);
  for (const settings of [{ channel: 'stable' }, { executablePath: '/x' }, { profile: '/Users/a/chrome' }])
    expect(shouldFetch(settings, env, folder, 'darwin')).toBe(false);
  expect(chromeArgs({}, {}, { folder }).join(' ')).toMatch(/--disable-features=\S*MacAppCodeSignClone/);
});

test('a snap is the last choice, and none if only its script is there', () => {
  const snap = file('path/chromium-browser', `#!/bin/sh\nexec ${folder}/snap/bin/chromium "$@"\n`);
  expect(systemBrowser({ PATH: dirname(snap) })).toBeUndefined();
  file('snap/bin/chromium');
  expect(systemBrowser({ PATH: dirname(snap) })).toBe(snap);
  const brave = file('path/brave-browser');
  expect(systemBrowser({ PATH: dirname(snap) })).toBe(brave);
});

test('a refused sandbox is mended with its helper where that can work, and only elsewhere turned off', () => {
  const [chrome, shipped] = [file('fetched/chrome'), file('fetched/chrome_sandbox')];
  const helper = `${folder}/fetched/chrome-sandbox`;
  const said = 'FATAL: No usable sandbox! If you are running on Ubuntu 23.10+';
  expect(remedyFor(said, chrome, true)).toEndWith(`sudo install -m 4755 ${shipped} ${helper}`);
  expect(remedyFor(said, chrome, false)).toEndWith('--chrome-arg=--no-sandbox');
  file('fetched/chrome-sandbox');
  expect(remedyFor('The SUID sandbox helper binary was found', chrome, true)).toEndWith(`sudo chmod 4755 ${helper}`);
  const debian = 'No usable sandbox! If this is a Debian system, please install the chromium-sandbox package';
  expect(remedyFor(debian, file('debian/chromium'), true)).toEndWith('apt-get install chromium-sandbox');
});

test("the system's libraries are installed through sudo, and without that the line for root is given", async () => {
  const chrome = file('deps/chrome');
  file('deps/deb.deps', 'libnss3 (>= 2)\nlibgbm1\n');
  const aptGet = file('tools/apt-get', '#!/bin/sh\necho "E: no room" >&2; exit 100\n');
  const env = { PATH: dirname(aptGet) };
  await expect(installLibraries(chrome, env, false)).rejects.toMatchObject({
    next: expect.stringContaining('as root: apt-get'),
  });
  await expect(installLibraries(chrome, env, true)).rejects.toThrow('E: no room');
  file('tools/sudo', `#!/bin/sh\necho "$@" > ${folder}/asked\n`);
  await installLibraries(chrome, env, false);
  expect(readFileSync(`${folder}/asked`, 'utf8')).toBe(
    `${aptGet} -qq satisfy -y --no-install-recommends libnss3 (>= 2),libgbm1\n`,
  );
});
