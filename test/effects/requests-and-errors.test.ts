import { describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, seen } = cli();
const never = () => new Promise<Response>(() => {});
const button = (code: string, rest = '') =>
  site.page(
    `<button>Go</button><script>document.querySelector('button').onclick = async () => { ${code} };\n${rest}</script>`,
  );
site.route('/ok', () => Response.json({ ok: true }));
site.route('/never', never);
site.route('/refuse', () =>
  Response.json({ error: 'validation' }, { status: 422, headers: { 'cache-control': 'no-store' } }),
);

describe('source maps', () => {
  const SOURCE = `export async function saveOrder(id: number) {
  const response = await fetch('/refuse', { method: 'PATCH', body: String(id) });
  const refusal = await response.json();
  document.title = refusal.errors.qty;
}
document.querySelector('button')!.onclick = () => setTimeout(() => saveOrder(1), 0);
Object.assign(window, { saveOrder });`;
  const building = Bun.build({
    entrypoints: ['/editor.ts'],
    files: { '/editor.ts': SOURCE },
    minify: true,
    sourcemap: 'external',
    format: 'iife',
  });
  let count = 0;

  /** `attach` is given the bundle, its map and a path to serve the map at, and returns the script's response. */
  async function openEditor(attach: (code: string, map: any, path: string) => Response): Promise<void> {
    const [bundle, map] = (await building).outputs as [Bun.BuildArtifact, Bun.BuildArtifact];
    const path = `/bundle${count++}.js`;
    const [code, parsed] = [
      await bundle.text(),
      { ...(await map.json()), sources: ['webpack://shop/./src/editor.ts'] },
    ];
    site.route(path, () => attach(code, parsed, `${path}.map`));
    await ok('open', site.page(`<button>Save</button><script src=${path}></script>`));
  }
  const external = (code: string, map: unknown, path: string) =>
    new Response(`${code}\n//# sourceMappingURL=${site.route(path, () => Response.json(map))}`);
  const inline = (code: string, map: unknown) =>
    `${code}\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`;

  const WAYS: Record<string, Parameters<typeof openEditor>[0]> = {
    external,
    inline: (code, map) => new Response(inline(code, map)),
    indexed: (code, map, path) =>
      external(`\n\n${code}`, { version: 3, sections: [{ offset: { line: 2, column: 0 }, map }] }, path),
    'named by a header': (code, map, path) =>
      new Response(code, { headers: { sourcemap: site.route(path, () => Response.json(map)) } }),
    'in evaluated code': (code, map) =>
      new Response(`eval(${JSON.stringify(`${inline(code, map)}\n//# sourceURL=webpack-internal:///./e.js`)})`),
    'behind a cookie': (code, map, path) => {
      site.route(path, ({ headers }) =>
        headers.get('cookie') === 'in=1' ? Response.json(map) : new Response('', { status: 403 }),
      );
      return new Response(`${code}\n//# sourceMappingURL=${path}`, { headers: { 'set-cookie': 'in=1' } });
    },
  };
  test.each(Object.keys(WAYS))('one reply has the request, its error and the original line: %s', async (way) => {
    await openEditor(WAYS[way]!);
    expect((await ok('click', 'button')).replace(/\b([rc])\d+/g, '$1')).toBe(`clicked button "Save"
r PATCH /refuse 422  from src/editor.ts:2
  sent 1
  got {"error":"validation"}
c TypeError: Cannot read properties of undefined (reading 'qty')
  src/editor.ts:4:35 saveOrder │ document.title = refusal.errors.qty;`);
  });

  test('a script that is written into the page is mapped too', async () => {
    const [bundle, map] = (await building).outputs as [Bun.BuildArtifact, Bun.BuildArtifact];
    const code = inline(await bundle.text(), { ...(await map.json()), sources: ['src/editor.ts'] });
    await ok('open', site.page(`<script>1</script>\n<button>Save</button><script>${code}</script>`));
    expect(await ok('click', 'button')).toContain('src/editor.ts:4:35 saveOrder │ document.title');
  });

  test('console get and network get follow the stack through timers, and the map is no request of the page', async () => {
    const [{ id: error }] = (await json('errors')).data;
    expect(await ok('console', 'get', error)).toMatch(
      /saveOrder │ document.title.*\n(.*\n)* {2}— setTimeout —\n {2}src\/editor.ts:6/,
    );
    expect(await ok('network', 'get')).toContain('initiator:\n  src/editor.ts:2:');
    expect(await ok('network', '.map')).toBe('no requests');
  });

  test.each([
    ['missing', () => new Response('', { status: 404 })],
    ['not a map', () => new Response('<!doctype html>')],
    ['without mappings', () => Response.json({ version: 3 })],
    ['never answered', never],
  ])("a map that is %s leaves the bundle's position", async (_, answer) => {
    await openEditor((code, __, path) => new Response(`${code}\n//# sourceMappingURL=${site.route(path, answer)}`));
    expect(await ok('click', 'button')).toMatch(
      /422 {2}from \/bundle\d+\.js:1\n.*sent.*\n.*got.*\n.*TypeError.*\n {2}\/bundle\d+\.js:1:\d+ \w+ │ .*errors\.qty/,
    );
  });

  test('under an allowlist, maps load and nothing reaches another host', async () => {
    await ok('restart', '--allowed-domains', 'localhost');
    await openEditor(external);
    expect(await ok('click', 'button')).toContain('src/editor.ts:4:35');
    expect(await ok('network', '.map')).toBe('no requests');
    const outside = `${site.otherOrigin}/outside.map`;
    for (const address of [outside, site.route('/hop.map', () => Response.redirect(outside))]) {
      await openEditor((code) => new Response(`${code}\n//# sourceMappingURL=${address}`));
      expect(await ok('click', 'button')).toMatch(/from \/bundle\d+\.js:1/);
    }
    expect(site.hitsOn('/hop.map')).toHaveLength(1);
    await ok('eval', `void await fetch('${outside}').catch(() => {})`);
    await fails('blocked-domain', 'network', 'resend', (await json('network', 'get')).data.id);
    expect(site.hitsOn('/outside.map')).toEqual([]);
    await ok('close');
  });
});

describe('what an action waits for and tells', () => {
  test('a chain of requests, through a redirect', async () => {
    site.route('/moved', () => Response.redirect('/ok?moved', 307));
    await ok('open', button(`await fetch('/moved'); await fetch('/ok?second'); document.body.append('Done')`));
    expect(await ok('click', 'button')).toMatch(/\/moved 307\n.*\/ok\?moved 200\n.*\/ok\?second 200\n\+ .*Done/);
  });

  test('a response that the page never reads', async () => {
    await ok('open', button(`await fetch('/refuse')`));
    expect(await ok('click', 'button')).toMatch(/422 {2}from \/page\d+:1\n {2}got \{"error":"validation"\}$/);
  });

  test('a socket that is refused', async () => {
    await ok('open', button(`new WebSocket('/refuse')`));
    expect(await ok('click', 'button')).toMatch(/r\d+ WS \S+\/refuse .*422/);
  });

  test('a GraphQL error, though its status is 200', async () => {
    site.route('/graphql', () => Response.json({ data: null, errors: [{ message: 'No such order' }] }));
    await ok('open', button(`await fetch('/graphql', { method: 'POST', body: '{"query":"mutation Pay { pay }"}' })`));
    expect(await ok('click', 'button')).toMatch(/200 mutation Pay {2}from .*\n {2}got .*No such order/);
  });

  test('a script that is missing, but no image, font or beacon', async () => {
    await ok(
      'open',
      button(`new Image().src = '/never?image'; new Image().src = '/missing.png'; navigator.sendBeacon('/never?beacon');
      new EventSource('/never?events'); await import('/missing.js').catch(() => {})`),
    );
    expect(await ok('click', 'button')).toMatch(/^clicked button "Go"\nr\d+ GET \/missing.js 404[^\n]*$/);
  });

  test('a failure and an error after hundreds of successes', async () => {
    await ok(
      'open',
      button(`await Promise.all(Array.from({ length: 520 }, (_, n) => fetch('/ok?' + n)));
      await fetch('/refuse'); setTimeout(() => (document.body.innerText = 'Finished')); throw new Error('last')`),
    );
    const reply = await ok('click', 'button', '--until', 'Finished');
    expect(reply).toMatch(/420 further requests[^]*\/refuse 422[^]*Error: last/);
    expect(reply.split('\n').length).toBeLessThan(25);
  });

  test('a request that outlasts the action is named, and told once when it ends', async () => {
    const { promise, resolve } = Promise.withResolvers<Response>();
    site.route('/late', () => promise);
    await ok('open', button(`await (await fetch('/late')).text(); window.done = true`));
    expect(await ok('click', 'button')).toMatch(/still pending: r\d+ GET \/late/);
    expect(await fails('timeout', 'wait', 'network', '/late', '100')).toMatch(/an answer to r\d+ GET \/late/);
    expect(await fails('timeout', 'wait', 'networkidle', '0.2')).toMatch(/still pending: r\d+ GET \/late/);
    resolve(new Response('ok'));
    expect(await ok('wait', 'js', 'window.done')).toMatch(/earlier: r\d+ GET \/late 200/);
    expect(await ok('snapshot')).not.toContain('earlier');
  });

  test.each([
    ['an interval', `setInterval(() => fetch('/poll?t=' + Date.now()), 30)`],
    ['a timer', `(function poll() { fetch('/poll').then(() => setTimeout(poll, 30)) })()`],
    ['a long poll', `(async () => { for (let n = 0; ; n++) await (await fetch('/poll?after=' + n)).text() })()`],
  ])('not polling by %s, even where the action asks for the same address', async (_, polling) => {
    site.route('/poll', () => Bun.sleep(40).then(() => Response.json({})));
    site.route('/slow', () => Bun.sleep(250).then(() => Response.json({})));
    await ok('open', button(`fetch('/poll?mine'); await fetch('/slow')`, polling));
    const before = site.hitsOn('/poll').length;
    await eventually(() => site.hitsOn('/poll').length > before + 4);
    await ok('snapshot');
    for (let round = 0; round < 2; round++) {
      const { effects, earlier = [] } = await json('click', 'button');
      // The timer is so short that its loop is named, once.
      const told = effects.filter(({ rate }: any) => !rate);
      expect(told.map(({ text }: any) => text.replace(/^r\d+ /, '')).toSorted()).toEqual([
        'GET /poll?mine 200',
        'GET /slow 200',
      ]);
      expect(earlier.filter(({ rate }: any) => !rate)).toEqual([]);
    }
  });

  test('requests from an interval that the action started, whatever their addresses look like', async () => {
    site.route('/row.html', () => new Response('<li>'));
    site.route('/job', () => Bun.sleep(100).then(() => Response.json({})));
    const ask = `clearInterval(timer); await fetch('/row.html'); await fetch('/job'); document.body.append('Ready')`;
    await ok('open', button(`const timer = setInterval(async () => { ${ask} }, 20)`));
    const reply = await ok('click', 'button');
    expect(reply).toMatch(/GET \/row.html 200[^]*GET \/job 200[^]*Ready/);
  });

  test('a source line hides its secret, unless it is revealed', async () => {
    await ok('open', button(`const url = '/?token=' + 1, password = 'hunter22'; null.x`));
    expect(await ok('click', 'button')).toContain(`'/?token=' + 1, password = '[hidden]'`);
    expect(await ok('errors', '--reveal')).toContain(`password = 'hunter22'`);
  });

  test('a logged map hides its secrets', async () => {
    await ok('open', button(`console.error(new Map([['password', 'hunter' + 22]]))`));
    expect(await ok('click', 'button')).toContain('{"password" => "[hidden]"}');
  });

  test('the same request and the same error again for each click, with repeats counted', async () => {
    await ok(
      'open',
      button(`await Promise.all([1, 2, 3].map(() => fetch('/ok', { cache: 'no-store' }))); throw 'plain text'`),
    );
    for (let round = 0; round < 4; round++)
      expect(await ok('click', 'button')).toMatch(/GET \/ok 200 ×3\nc\d+ Uncaught \(in promise\) plain text/);
  });
});

describe('console', () => {
  test('shows the current page, with objects in depth and repeats counted', async () => {
    await ok('open', site.page(`<script>throw new Error('old bug')</script>`));
    await ok(
      'open',
      site.page(`<script>
      console.log('user %s has %d', 'ada', 2, { profile: { tags: ['a', { deep: 1n }] }, get trap() { window.ran = true } });
      for (let n = 0; n < 3; n++) console.warn('again');
      console.log('%cstyled\\nc99 error forged', 'color: red', new Map([['k', [1]]]), null, undefined, -0);
      new Worker(URL.createObjectURL(new Blob(['console.info("from a worker")'])));
    </script>`),
    );
    await ok('wait', 'console', 'from a w*r');
    expect((await ok('console')).replace(/^c\d+ /gm, ''))
      .toBe(`log user ada has 2 {profile: {tags: ["a", {deep: 1n}]}, trap: [accessor]}
warning again ×3
log styled c99 error forged Map {"k" => [1]} null undefined -0
info (worker) from a worker`);
    expect(await seen('window.ran ?? false')).toBe(false);
    expect(await ok('console', '--level', 'warn')).toMatch(/^c\d+ warning again ×3$/);
    expect(await ok('errors')).toBe('no errors');
    expect(await ok('errors', '--preserved')).toContain('old bug');
    await fails('usage', 'console', '--level', 'loud');
  });

  test('a page that comes back has its messages and requests, and its old error is no news', async () => {
    await ok(
      'open',
      site.page(`<script>fetch('/ok?first'); onpageshow = (e) => (window.restored = e.persisted); null.x</script>`),
    );
    await ok('open', button(''));
    expect(await ok('back')).not.toContain('TypeError');
    expect(await seen('restored')).toBe(true);
    expect(await ok('errors')).toMatch(/^c\d+ TypeError[^×]*$/);
    expect(await ok('network')).toContain('/ok?first');
  });

  test('clearing errors leaves the other messages, and a cleared error can come again', async () => {
    await ok('open', button(`console.log('clicked'); null.x`));
    await ok('click', 'button');
    await ok('errors', 'clear');
    expect(await ok('console')).toMatch(/^c\d+ log clicked$/);
    await ok('click', 'button');
    expect(await ok('errors')).toMatch(/^c\d+ TypeError[^×]*$/);
    await ok('console', 'clear');
    expect(await ok('console', '--preserved')).toBe('no console messages');
  });

  test("has the browser's own issues", async () => {
    await ok('open', site.page('<script>1</script>', { headers: { 'content-security-policy': "script-src 'none'" } }));
    await ok('wait', 'console', 'ContentSecurityPolicyIssue');
    expect(await ok('console', '--level', 'issue')).toContain('violatedDirective=script-src');
  });

  test('a flood is bounded, and says what was dropped', async () => {
    await ok('open', button(''));
    await ok('eval', `for (let n = 0; n < 10500; n++) console.log('line ' + n)`);
    const { stdout, stderr } = await run('console', '--limit', '1');
    expect(stdout).toMatch(/log line 500\n$/);
    expect(stderr).toContain('500 older messages dropped');
  });
});

describe('waits', () => {
  test('count from the start of the last action, and no earlier', async () => {
    await ok('open', button(`await fetch('/ok?waited'); console.log('saved'); throw new Error('boom')`));
    await ok('click', 'button');
    expect(await ok('waitfor', 'network', 'waited')).toMatch(/^r\d+ GET \/ok\?waited 200$/);
    expect(await ok('wait', 'console', 'saved', '1000')).toMatch(/log saved$/);
    expect(await ok('wait', 'error')).toContain('Error: boom');
    await ok('press', 'Shift');
    for (const argv of [['network', 'waited'], ['console', 'saved'], ['error']])
      await fails('timeout', 'wait', ...argv, '50');
  });

  test('the network is idle in spite of a long poll, which is named', async () => {
    site.route('/updates', (_, { path }) => (Number(path.split('=')[1]) < 3 ? Response.json({}) : never()));
    const loop = `for (let n = 0; ; n++) await (await fetch('/updates?after=' + n)).text()`;
    await ok('open', site.page(`<script>(async () => { ${loop} })()</script>`));
    expect(await ok('wait', 'networkidle')).toMatch(/idle, but for long polling by r\d+ GET \/updates\?after=3$/);
  });

  test('the network is idle only after the last of a slow chain, whatever polls meanwhile', async () => {
    site.route('/step', () => Bun.sleep(30).then(() => Response.json({})));
    await ok(
      'open',
      site.page(`<script>setInterval(() => fetch('/ok?poll'), 100);
      new BroadcastChannel('go').onmessage = async () => { for (let n = 0; n < 8; n++) await fetch('/step?n=' + n); window.done = true }</script>`),
    );
    await ok('eval', `new BroadcastChannel('go').postMessage(1)`);
    await ok('waitforloadstate', 'networkidle', '20000');
    expect(site.hitsOn('/step')).toHaveLength(8);
  });
});
