import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { parsePortFile } from '../../src/launch/auto-connect.ts';
import { chromeArgs } from '../../src/launch/local/chrome-args.ts';
import { retryDelay } from '../../src/launch/cloud/api.ts';
import { withId } from '../../src/launch/cloud/cloud.ts';
import { preset } from '../../src/launch/cloud/presets.ts';
import { reachable } from '../../src/launch/connect.ts';
import { parseHeaders } from '../../src/launch/headers.ts';
import { dataFolders, knownBrowser, programPaths } from '../../src/launch/local/known-browsers.ts';
import { parseProxy } from '../../src/launch/proxy.ts';
import { inherit } from '../../src/session/launch-flags.ts';

const SEEDED = { seed: 7, numRuns: 300 };
const text = fc.string({ unit: 'grapheme', minLength: 1 });

test('the sandbox is off only for root, and the keychain is passed over only for our own profiles', () => {
  expect(chromeArgs({}, {}, { folder: '/p' }, true)).toContain('--no-sandbox');
  expect(chromeArgs({}, {}, { folder: '/p' }, false)).not.toContain('--no-sandbox');
  expect(chromeArgs({}, {}, { folder: '/p' })).toContain('--use-mock-keychain');
  expect(chromeArgs({}, {}, { folder: '/p', usesKeychain: true }).join()).not.toMatch(/keychain|password-store/);
});

test("a proxy's credentials come back whole and stay out of its address", () => {
  const roundTrip = fc.property(text, text, fc.domain(), (username, password, host) => {
    fc.pre(URL.canParse(`http://${host}`));
    const given = `${encodeURIComponent(username)}:${encodeURIComponent(password)}@${host}:8080`;
    expect(parseProxy(given)).toEqual({ server: `http://${host}:8080`, credentials: { username, password } });
  });
  fc.assert(roundTrip, SEEDED);
  expect(parseProxy('SOCKS5://[::1]:1080/')).toEqual({ server: 'socks5://[::1]:1080' });
  for (const bad of ['ftp://host', 'socks5://a:b@host:1', 'host:99999', 'http=a;https=b', 'http://'])
    expect(() => parseProxy(bad)).toThrow();
});

test('a header never carries a line break, and an id never leaves its place in a path', () => {
  const refusedOr = <T>(work: () => T, check: (result: T) => void): void => {
    let result: T;
    try {
      result = work();
    } catch (error) {
      return expect(error).toMatchObject({ code: 'usage' });
    }
    check(result);
  };
  const tricky = fc.string({ unit: fc.constantFrom('a', ':', '\n', '\r', '.', '/', '?', '#', '%2e', '{', '$&', ' ') });
  const holds = fc.property(tricky, (word) => {
    refusedOr(
      () => parseHeaders([`X:${word}`], 'header'),
      (headers) => expect(Object.entries(headers).join()).not.toMatch(/[\r\n]/),
    );
    refusedOr(
      () => new URL(withId('http://h/sessions/{id}/release', word)).pathname.split('/').map(decodeURIComponent),
      (parts) => expect(parts).toEqual(['', 'sessions', word, 'release']),
    );
  });
  fc.assert(holds, SEEDED);
});

test('a port file is read with any line ends, and refused without a port', () => {
  const reads = fc.property(fc.integer({ min: 1, max: 65_535 }), fc.constantFrom('\n', '\r\n', '\n\n'), (port, end) => {
    expect(parsePortFile(`\ufeff${port}${end}/devtools/browser/x${end}`)).toEqual({
      port,
      path: '/devtools/browser/x',
    });
  });
  fc.assert(reads, SEEDED);
  for (const bad of ['', '0', '70000', '9222\n@elsewhere']) expect(() => parsePortFile(bad)).toThrow();
});

test("a server's local name for itself gives way to the host that reached it", () => {
  const seen = (advertised: string, reached: string) => reachable(new URL(advertised), new URL(reached)).href;
  expect(seen('ws://localhost:4444/session/1/se/cdp', 'https://grid.test/wd/hub')).toBe(
    'wss://grid.test/session/1/se/cdp',
  );
  expect(seen('ws://0.0.0.0:3000/?a=1', 'http://localhost:4000')).toBe('ws://localhost:4000/?a=1');
  expect(seen('wss://connect.test/x', 'https://api.test')).toBe('wss://connect.test/x');
});

test("each service's own rule decides what is tried again, and when", () => {
  const delays = (name: string, status: number, headers = {}) =>
    [0, 1, 2, 3].map((attempt) =>
      retryDelay(preset(name, {}).provider.retry, attempt, { status, headers: new Headers(headers) }),
    );
  const never = [undefined, undefined, undefined, undefined];
  expect(delays('browser-use', 429, { 'retry-after': '9' })).toEqual([1000, 2000, 4000, undefined]);
  expect(delays('browser-use', 503)).toEqual(never);
  expect(delays('hyperbrowser', 429)).toEqual(never);
  expect(delays('steel', 409)).toEqual([500, 1000, undefined, undefined]);
  expect(delays('kernel', 500, { 'retry-after': '3' })[0]).toBe(3000);
  expect(delays('kernel', 500, { 'x-should-retry': 'false' })).toEqual(never);
  expect(delays('browserbase', 400, { 'x-should-retry': 'true', 'retry-after-ms': '7' })[0]).toBe(7);
});

test('browsers are looked for where macOS and Windows keep them', () => {
  const windows = { PROGRAMFILES: 'C:\\Program Files', LocalAppData: 'C:\\Users\\a\\AppData\\Local' };
  const canary = knownBrowser('canary');
  expect(programPaths(canary, windows, 'win32')).toContain(
    'C:\\Users\\a\\AppData\\Local\\Google\\Chrome SxS\\Application\\chrome.exe',
  );
  expect(programPaths(knownBrowser('msedge'), windows, 'win32')).toContain(
    'C:\\Program Files\\Microsoft\\Edge\\Application\\msedge.exe',
  );
  expect(dataFolders(knownBrowser('stable'), windows, 'win32')).toEqual([
    'C:\\Users\\a\\AppData\\Local\\Google\\Chrome\\User Data',
  ]);
  expect(programPaths(canary, { HOME: '/Users/a' }, 'darwin')).toEqual(
    ['', '/Users/a'].map((root) => `${root}/Applications/Google Chrome Canary.app/Contents/MacOS/Google Chrome Canary`),
  );
  expect(dataFolders(canary, { HOME: '/Users/a' }, 'darwin')).toEqual([
    '/Users/a/Library/Application Support/Google/Chrome Canary',
  ]);
  expect(dataFolders(knownBrowser('dev'), { XDG_CONFIG_HOME: '/x' }, 'linux')).toEqual(['/x/google-chrome-unstable']);
});

test("kept flags never carry one endpoint's headers or profile to another", () => {
  const attached = { flags: { cdp: 'ws://a', cdpHeader: ['K: v'], keepNavigations: 5 }, withheld: [] };
  expect(inherit(attached, {})).toEqual(attached.flags);
  expect(inherit(attached, { cdp: 'ws://a' })).toEqual({ cdpHeader: ['K: v'], keepNavigations: 5 });
  for (const given of [{ cdp: 'ws://b' }, { port: 1 }, { isolated: true }])
    expect(inherit(attached, given)).toEqual({ keepNavigations: 5 });
  expect(inherit({ flags: { profile: 'work', proxy: 'p' }, withheld: [] }, { provider: 'steel' })).toEqual({});
});
