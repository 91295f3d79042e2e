import { Database } from 'bun:sqlite';
import { expect, test } from 'bun:test';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { EXECUTABLE, startChromium } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { fakeProvider } from '../support/provider.ts';

const { runWith, cwd, home } = cli();
const clouds = {
  'browser-use': fakeProvider('browser-use'),
  steel: fakeProvider('steel'),
  kernel: fakeProvider('kernel'),
};
const local = { HOME: cwd, XDG_CONFIG_HOME: '', CHROME_CONFIG_HOME: '', PAGEHAND_EXECUTABLE_PATH: EXECUTABLE };
const run = (provider: keyof typeof clouds, ...argv: string[]) =>
  runWith({ env: { ...local, ...clouds[provider].env } }, '--provider', provider, ...argv);

const data = `${cwd}/.config/chromium`;
{
  await using chromium = await startChromium({ profile: data, args: ['--profile-directory=Profile 2'] });
  const expires = Date.now() / 1000 + 3600;
  const domains = ['.shop.test', 'id.shop.test', 'notshop.test', 'bank.test'];
  await chromium.send('Storage.setCookies', {
    cookies: domains.map((domain) => ({
      name: 'sid',
      value: `for-${domain}`,
      domain,
      path: '/',
      httpOnly: true,
      expires,
    })),
  });
  void chromium.send('Browser.close');
  await chromium.exited;
}
const state = await Bun.file(`${data}/Local State`).json();
state.profile.info_cache['Profile 2'].name = 'Work';
await Bun.write(`${data}/Local State`, JSON.stringify(state));
const store = [`${data}/Profile 2/Network/Cookies`, `${data}/Profile 2/Cookies`].find(existsSync) as string;

test('local profiles are listed by name and folder', async () => {
  expect((await run('steel', 'local-profiles')).stdout).toContain('chromium "Work" (Profile 2)');
  expect((await run('steel', 'sync-profile', 'Play')).stderr).toContain('next: pagehand local-profiles');
});

test('only the chosen domains are copied, into a profile that a session can then use', async () => {
  const cloud = clouds['browser-use'];
  cloud.profiles.push(...['a', 'b', 'c'].map((id) => ({ id, cookies: [] })));
  const original = readFileSync(store);
  const { stdout } = await run('browser-use', 'sync-profile', 'work', '--browser', 'chromium', '--domain', 'shop.test');
  expect(stdout).toContain('copied 2 cookies into the profile profile-4 on browser-use, for id.shop.test, shop.test\n');
  expect(cloud.profiles[3]?.cookies.map(({ value }) => String(value)).toSorted()).toEqual([
    'for-.shop.test',
    'for-id.shop.test',
  ]);
  expect(readFileSync(store)).toEqual(original);
  expect(readdirSync(`${home}/run`)).toEqual([]);

  expect((await run('browser-use', 'cloud', 'profiles')).stdout).toBe('a\nb\nc\nprofile-4 "Work"\n');
  await run('browser-use', 'launch', '--profile', 'Work');
  await run('browser-use', 'close');
  expect(cloud.sessions).toMatchObject([1, 2].map(() => ({ stopped: true, body: { profileId: 'profile-4' } })));
});

test('cookies that cannot be decrypted are counted, and with none left nothing is started', async () => {
  {
    using database = new Database(store);
    database.run(
      `UPDATE cookies SET encrypted_value = CAST('v11' || hex(randomblob(16)) AS BLOB) WHERE host_key = 'bank.test'`,
    );
  }
  const { stdout } = await run('steel', 'sync-profile', 'Work');
  expect(stdout).toMatch(
    /copied 3 cookies into the profile made-by-session.*\nleft out 1 cookie that could not be decrypted/,
  );
  expect((await run('kernel', 'sync-profile', 'Work', '--domain', 'bank.test')).stderr).toContain(
    'error cookies-unreadable',
  );
  expect(clouds.kernel.calls).toEqual([]);
});
