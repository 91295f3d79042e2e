import { describe, expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startChromium } from '../support/chromium.ts';
import { cli, refOf } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, seen, cwd } = cli();

const LOADERS = [['perf'], ['trace', 'start', '--reload', '--auto-stop'], ['audit']];
const tabs = async (): Promise<string[]> => (await json('tab', 'list')).data.map(({ id }: any) => id);
const selected = async (): Promise<string> => (await json('status')).data.selected;
site.route('/ok', () => Response.json({}));

const editor = site.page(`<html lang=en><title>Editor</title><main style="height:3000px"><h1>A long letter to Ada</h1>
  <textarea id=draft aria-label=Draft></textarea><button id=mute style="width:50px;height:50px"></button></main>
  <script>
  fetch('/ok?loaded&cart=' + sessionStorage.cart + '&width=' + innerWidth + '&dark=' + matchMedia('(prefers-color-scheme: dark)').matches);
  events = [];
  for (const type of ['resize', 'blur', 'visibilitychange', 'storage']) addEventListener(type, () => events.push(type));
  onbeforeunload = (event) => event.preventDefault();
  onpagehide = () => { localStorage.draft = draft.value; navigator.sendBeacon('/ok?left') };
  </script>`);

describe('a page with unsaved work', () => {
  const STATE =
    '[draft.value, scrollY, history.length, location.href, window.kept, document.activeElement.id, events, { ...localStorage }]';

  test.each(
    [...LOADERS, ['perf', site.page('<p>Another page')], ['audit', '--mode', 'snapshot']].map((argv) => [argv]),
  )('is as it was after %j', async (argv) => {
    await ok('tab', 'new', editor);
    await ok('type', '#draft', 'Dear Ada');
    await ok('eval', 'window.kept = 7; history.pushState(null, "", "#two"); scrollTo(0, 400)');
    const [before, open, tab] = [await seen(STATE), await tabs(), await selected()];
    await ok(...argv);
    expect(await seen(STATE)).toEqual(before);
    expect([await tabs(), await selected()]).toEqual([open, tab]);
    expect(site.hits.filter(({ path }) => path === '/ok?left')).toEqual([]);
  });

  test("is measured with its tab's session storage, emulation and headers, and in its context", async () => {
    await ok('tab', 'new', editor, '--context', 'ada');
    await ok('cookies', 'set', 'user', 'ada');
    await ok('eval', 'sessionStorage.cart = 3');
    await ok('set', 'viewport', '700x500', '--this-tab');
    await ok('set', 'media', 'dark', '--this-tab');
    await ok('set', 'headers', '{"X-Team":"qa"}', '--this-tab');
    for (const argv of [['perf'], ['audit']]) {
      site.hits.length = 0;
      await ok(...argv);
      const { path, headers } = site.hitsOn('/ok')[0]!;
      // Lighthouse has a viewport of its own.
      expect(path).toMatch(argv[0] === 'perf' ? 'cart=3&width=700&dark=true' : /cart=3&.*dark=true/);
      expect([headers.get('cookie'), headers.get('x-team')]).toEqual(['user=ada', 'qa']);
    }
  });

  test('gets the refs of the findings, where it has the same element', async () => {
    await ok('tab', 'new', editor);
    await ok('eval', 'document.body.prepend(document.createElement("aside"))');
    expect(await ok('text', refOf(await ok('perf'), 'LCP'))).toBe('A long letter to Ada');
    expect(await ok('text', refOf(await ok('trace', 'insight', 'LCPBreakdown'), 'letter'))).toContain('letter');
    expect(await ok('get', 'attr', refOf(await ok('audit'), 'id="mute"'), 'id')).toBe('mute');
    await ok('eval', 'document.querySelector("h1").textContent = "A letter to Bob"');
    expect(await ok('perf')).toMatch(/LCP .*"A long letter to Ada"\n/);
  });
});

test('the failed requests and the errors of the load are where the reply says', async () => {
  const script = `if (localStorage.broken) { fetch('/missing'); confirm('Delete all?') && fetch('/ok?deleted'); null.x }`;
  await ok('tab', 'new', site.page(`<title>Shop</title><p>Shop<script>${script}</script>`));
  await ok('eval', 'localStorage.broken = 1');
  for (const argv of [['perf'], ['audit']]) {
    const reply = await ok(...argv);
    expect(reply).toContain('dismissed confirm "Delete all?"');
    const [requests, errors] = [...reply.matchAll(/see: (.*)/g)].map(([, line]) => line!.split(' '));
    expect(await ok(...requests!)).toContain('GET /missing 404');
    expect(await ok(...errors!)).toContain('TypeError');
    await ok('batch', 'network clear', 'console clear');
  }
  expect(site.hits.filter(({ path }) => path === '/ok?deleted')).toEqual([]);
});

test('a trace with --reload selects the side tab, which goes again unless it was acted in', async () => {
  await ok('tab', 'new', editor);
  await ok('type', '#draft', 'Mine');
  const [own, open] = [await selected(), await tabs()];
  expect(await ok('trace', 'start', '--reload')).toContain(`tracing ${await selected()}, a side tab`);
  expect(await seen('draft.value')).toBe('');
  await ok('trace', 'stop');
  expect([await selected(), await tabs()]).toEqual([own, open]);

  await ok('trace', 'start', '--reload');
  await ok('type', '#draft', 'Traced');
  expect(await ok('trace', 'stop')).toContain(`${await selected()} stays open`);
  expect([await seen('draft.value'), await seen('draft.value', '--tab', own)]).toEqual(['Traced', 'Mine']);
});

test("in an attached browser the user's tab stays as it was, with the session storage that it had before", async () => {
  const chromium = await startChromium({
    url: site.page('<script>sessionStorage.cart = 9; location = ' + JSON.stringify(editor) + '</script>'),
  });
  const theirs = (...argv: string[]) => ok(...argv, '--session', 'attached', '--port', String(chromium.port));
  try {
    await eventually(() => site.hits.some(({ path }) => path.includes('cart=9')));
    await theirs('type', '#draft', 'Mine');
    site.hits.length = 0;
    expect(await theirs('perf')).toMatch(/LCP \d+ ms.*\[ref=/);
    expect(site.hitsOn('/ok')[0]?.path).toContain('cart=9');
    expect(await theirs('eval', 'draft.value')).toBe('Mine');
    expect(await chromium.tabs()).toHaveLength(1);
  } finally {
    await theirs('close');
    await chromium.stop();
  }
});

test('a load that fails leaves no side tab', async () => {
  const open = await tabs();
  await fails(
    'navigation-failed',
    'perf',
    site.route('/empty', () => new Response(null, { status: 204 })),
  );
  expect(await tabs()).toEqual(open);
});

describe('the answer to a form', () => {
  const AGAIN = 'the form was sent again';
  const orders = (): number => site.hits.filter(({ method }) => method === 'POST').length;
  async function order(path: string, answer: () => Response): Promise<string> {
    const action = site.route(path, ({ method }) => (method === 'POST' ? answer() : html('<p>No order')));
    await ok('tab', 'new', site.page(`<form method=post action="${action}"><button>Order</button></form>`));
    await ok('click', 'button');
    return action;
  }

  test('is not measured by sending the form again, even once the requests are forgotten', async () => {
    const address = await order('/order', () => html('<p>Thanks'));
    await ok('network', 'clear');
    const before = orders();
    for (const argv of [...LOADERS, ['trace', 'start', '--reload']])
      expect(await fails('form-result', ...argv)).toMatch(/perf <url>|--mode snapshot/);
    expect(await ok('perf', address)).toContain('No order');
    expect(await ok('open', address)).not.toContain(AGAIN);
    expect(orders()).toBe(before);
  });

  test('is measured when it was a redirect', async () => {
    await order('/moved', () => Response.redirect(site.page('<p>Receipt'), 303));
    const before = orders();
    expect(await ok('perf')).toContain('Receipt');
    expect(await ok('reload')).not.toContain(AGAIN);
    expect(orders()).toBe(before);
  });

  test.each(['no-store', 'max-age=60'])('with %s says so exactly when a move sends the form again', async (cache) => {
    await order(`/${cache}`, () => html('<p>Thanks', { headers: { 'cache-control': cache } }));
    let said = 0;
    for (const argv of [['reload'], ['back'], ['forward'], ['open', site.page('Next')], ['back'], ['reload']]) {
      const before = orders();
      const { stdout, stderr, exitCode } = await run(...argv);
      expect([argv, stdout.includes(AGAIN)]).toEqual([argv, orders() > before]);
      if (exitCode !== 0) expect(stderr).toContain('reload would send it');
      said += Number(stdout.includes(AGAIN));
    }
    expect(said).toBeGreaterThanOrEqual(2);
  });
});

test('a flow holds nothing of a side tab, and opens the page that perf loaded in a blank one', async () => {
  const page = site.page(`<button onclick="fetch('/ok?clicked', { method: 'POST' })">Save</button>`);
  await ok('restart');
  await ok('perf', page);
  await ok('click', 'button');
  await ok('perf', site.page(`<p>Other<script>fetch('/missing'); null.x</script>`));
  await ok('trace', 'start', '--reload');
  await ok('click', 'button');
  await ok('trace', 'stop');
  await ok('record', 'flow.json');
  const text = readFileSync(join(cwd, 'flow.json'), 'utf8');
  expect(JSON.parse(text).steps.map(({ command }: any) => command)).toEqual(['open', 'click', 'tab new', 'click']);
  expect(text).not.toMatch(/missing|TypeError/);
  expect(await ok('replay', 'flow.json')).toContain('no differences');
});
