import { describe, expect, test } from 'bun:test';
import { createHmac, createPublicKey, verify } from 'node:crypto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { cli, ROOT } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const { ok, fails, run, seen, cwd, home } = cli();
const site = serve();
// With a key file in place, no test reaches this machine's keychain.
cpSync(`${ROOT}/test/fixtures/vault-v1`, home, { recursive: true });

describe('one-time codes', () => {
  /** RFC 6238's key, and its algorithm written out. */
  const KEY = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';
  function codeAt(time: number): string {
    const counter = Buffer.alloc(8);
    counter.writeUInt32BE(Math.floor(time / 30_000), 4);
    const mac = createHmac('sha1', '12345678901234567890').update(counter).digest();
    return String((mac.readUInt32BE(mac[19]! & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
  }
  const FORM = '<form method=post><input name=u><input name=p type=password><button>Go</button></form>';
  const FIELD = '<form method=post action=/code><input name=c autocomplete=one-time-code><button>Go</button></form>';
  const BOXES = `${'<input maxlength=1 size=1>'.repeat(6)}<button onclick=send()>Go</button><script>
    const boxes = [...document.querySelectorAll('input')];
    const send = () => fetch('/code', { method: 'POST', body: 'c=' + boxes.map((box) => box.value).join('') }).then((r) => r.ok && (location = '/home'));
    boxes.forEach((box, index) => (box.oninput = () => (index < 5 ? boxes[index + 1].focus() : send())));
  </script>`;
  site.route('/code', (_, { body }) =>
    [0, 30_000].some((ago) => body === `c=${codeAt(Date.now() - ago)}`)
      ? new Response(null, { status: 303, headers: { location: '/home', 'set-cookie': 'k=ok' } })
      : html(FIELD, { status: 401 }),
  );
  site.route('/home', ({ headers }) => html('Orders', { status: headers.get('cookie') ? 200 : 401 }));
  async function save(step: string, key: string): Promise<void> {
    const url = site.route(`/login${step.length}`, ({ method }) => html(method === 'GET' ? FORM : step));
    await ok('auth', 'save', 'a', '--url', url, '--username', 'ada', '--password', 'c0rrect horse', '--totp', key);
    await ok('cookies', 'clear');
    site.hits.length = 0;
  }

  test.each([
    ['a field', FIELD, KEY.toLowerCase().replace(/.{4}/g, '$& ')],
    ['boxes that send themselves', BOXES, `otpauth://totp/Shop:ada?secret=${KEY}`],
  ])('are entered once, into %s', async (_, step, key) => {
    await save(step, key);
    expect(await ok('auth', 'login', 'a')).toContain('signed in as ada');
    expect(site.hitsOn('/code')).toHaveLength(1);
  });

  test('a wrong one is a failure, and another origin gets none', async () => {
    await save(FIELD, 'A'.repeat(32));
    expect(await fails('login-failed', 'auth', 'login', 'a')).toContain(
      'one-time code was sent, and the site answered 401',
    );
    await save(FIELD.replace('/code', `${site.otherOrigin}/code`), KEY);
    expect(await fails('wrong-origin', 'auth', 'login', 'a')).toContain('the code was not entered');
    expect(site.hitsOn('/code')).toEqual([]);
  });

  test('the key is never shown, nor quoted when it is wrong', async () => {
    expect(await ok('auth', 'show', 'a', '--json', '--reveal')).not.toContain(KEY);
    const argv = ['auth', 'save', 'b', '--url', site.origin, '--username', 'a', '--password', 'b', '--totp'];
    for (const key of ['234567', `${KEY}1!`]) expect(await fails('usage', ...argv, key)).not.toContain(key);
  });
});

describe('passkeys and prompts', () => {
  const page =
    site.page(`<button onclick=make()>Make</button><button onclick=use()>Use</button><button onclick=print()>Print</button>
    <button onclick="showSaveFilePicker().catch(say)">Export</button><p></p><script>
    const say = (what) => (document.querySelector('p').textContent = what.name ?? what);
    const base64 = (bytes) => new Uint8Array(bytes).toBase64();
    const post = (body) => fetch('/webauthn', { method: 'POST', body: JSON.stringify(body) }).then((r) => r.text()).then(say);
    const challenge = new Uint8Array(16);
    const make = () => navigator.credentials.create({ publicKey: { challenge, rp: { name: 'Shop' }, user: { id: new Uint8Array([251, 255]), name: 'ada', displayName: 'Ada' },
      pubKeyCredParams: [{ type: 'public-key', alg: -7 }], authenticatorSelection: { residentKey: 'required' } } })
      .then(({ response }) => post({ key: base64(response.getPublicKey()) }), say);
    const use = () => navigator.credentials.get({ publicKey: { challenge } })
      .then(({ response: r }) => post({ data: base64(r.authenticatorData), client: base64(r.clientDataJSON), signature: base64(r.signature) }), say);
  </script>`);
  let key: ReturnType<typeof createPublicKey>;
  let count = 0;
  site.route('/webauthn', (_, { body }) => {
    const sent = JSON.parse(body);
    const bytes = (name: string) => Buffer.from(sent[name], 'base64');
    if (sent.key) key = createPublicKey({ key: bytes('key'), format: 'der', type: 'spki' });
    if (sent.key) return new Response('Registered');
    const signed = Buffer.concat([bytes('data'), Bun.SHA256.hash(bytes('client')) as Uint8Array]);
    const before = count;
    count = bytes('data').readUInt32BE(33);
    return new Response(
      verify('sha256', signed, key, bytes('signature')) && count > before ? `Welcome ${count}` : 'Refused',
    );
  });

  test('a pending prompt is named, blocks input by name, and can be dismissed', async () => {
    await ok('open', page);
    expect(await ok('click', 'Use')).toContain('a passkey prompt is open');
    expect(await fails('dialog', 'click', 'Print')).toContain('passkey prompt');
    expect(await ok('dialog', 'dismiss')).toContain('NotAllowedError');
  });

  test('print() and a save picker are named', async () => {
    expect(await ok('click', 'Print')).toContain('the page asked to print');
    const reply = await ok('click', 'Export');
    expect(reply).toContain('save picker');
    expect(reply).not.toContain('upload');
  });

  test('a passkey that one tab makes signs in from every tab, with a rising count', async () => {
    await ok('click', 'Make');
    await ok('passkey', 'on');
    expect(await ok('click', 'Make')).toMatch(/made a passkey for localhost[^]*Registered/);
    await ok('tab', 'new', page);
    expect(await ok('click', 'Use')).toContain('Welcome');
    await ok('tab', 'close');
    expect(await ok('click', 'Use')).toContain('Welcome');
    expect(await ok('passkey', 'list')).toBe('localhost "ada"');
    await ok('passkey', 'off');
    expect(await ok('click', 'Use')).toContain('a passkey prompt is open');
  });

  test('a state keeps it, and its private key shows nowhere else', async () => {
    expect(await ok('state', 'save', 'auth.json')).toContain('1 passkey');
    await ok('restart');
    await ok('state', 'load', 'auth.json');
    await ok('open', page);
    expect(await ok('click', 'Use')).toContain('Welcome');

    const [{ privateKey }] = (await Bun.file(`${cwd}/auth.json`).json()).credentials;
    // The secret scalar, in whole Base64 groups.
    const marks = [privateKey, Buffer.from(privateKey, 'base64').toBase64()].map((text) => text.slice(48, 88));
    await seen(`say('key ${privateKey}'), 0`);
    const lines = ['passkey list --json --reveal', 'set --json', 'get text p', 'events', 'journal', 'click Nothing'];
    const outputs = await Promise.all(lines.map((line) => run(...line.split(' '))));
    const files = readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.parentPath.includes('/profile'))
      .map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, 'latin1'));
    for (const mark of marks) expect(JSON.stringify([outputs, files])).not.toContain(mark);
  });
});
