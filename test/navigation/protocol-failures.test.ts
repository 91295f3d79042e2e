/** Fails the Nth protocol call of a command, for every N. */
import { afterAll, expect, test } from 'bun:test';
import { cdpProxy } from '../support/cdp-proxy.ts';
import { startChromium } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const chromium = await startChromium();
const proxy = cdpProxy(chromium.wsUrl);
const { ok, json, seen } = cli({ env: { PAGEHAND_CDP: proxy.wsUrl, PAGEHAND_NO_TRACE: '1' } });
afterAll(async () => {
  proxy.stop();
  await chromium.stop();
});

const form =
  site.page(`<title>Form</title><input id=who><input id=box type=checkbox><select id=size><option>S<option>M</select>
  <button onclick="window.clicks++">Go</button><script>clicks = 0</script>`);
const next = site.page('<title>Next</title>');

async function withFailure(nth: number, argv: string[]) {
  // The calls that the last command did not wait for must not take the planted failure.
  await json('get', 'title');
  let calls = 0;
  proxy.hooks.onCall = () => (++calls === nth ? { error: 'Planted failure' } : undefined);
  const reply = await json(...argv, '--timeout', '10s');
  proxy.hooks.onCall = undefined;
  return { ...reply, reached: calls >= nth };
}

const UNTOUCHED = [0, '', false, 'S'];
const DONE: Record<string, unknown> = {
  click: [1, '', false, 'S'],
  fill: [0, 'Ada', false, 'S'],
  type: [0, 'A', false, 'S'],
  check: [0, '', true, 'S'],
  select: [0, '', false, 'M'],
};

/** With each, what must hold in the page if the command says that it worked. */
test.each([
  [['open', next], 'document.title === "Next"'],
  [['reload'], 'performance.getEntriesByType("navigation")[0].type === "reload"'],
  [['snapshot'], (data) => data.includes('button "Go"')],
  [['click', 'button'], 'clicks === 1'],
  [['fill', '#who', 'Ada'], 'who.value === "Ada"'],
  [['type', '#who', 'A'], 'who.value === "A"'],
  [['press', 'Tab'], 'document.activeElement === who'],
  [['check', '#box'], 'box.checked'],
  [['select', '#size', 'M'], 'size.value === "M"'],
  [['eval', '({ id: el.id })', '#who'], (data) => data.id === 'who'],
  [['text'], (data) => data.includes('Go')],
  [['tab', 'list'], (data) => data.some(({ title }) => title === 'Form')],
  [['cookies', 'set', 'flavour', 'oat'], 'document.cookie === "flavour=oat"'],
  [['intercept', 'mock', '/api', '7'], 'fetch("/api").then((reply) => reply.text()).then((text) => text === "7")'],
  [['screenshot', 'shot.png'], ({ path }) => Bun.file(path).size > 1000],
])(
  '%j fails cleanly or truly works, and the session goes on',
  async (argv, holds) => {
    let failures = 0;
    for (let nth = 1, reached = true; reached; nth++) {
      expect(await ok('open', form)).toContain('"Form"');
      const reply = await withFailure(nth, argv);
      ({ reached } = reply);
      const where = `call ${nth}: ${JSON.stringify(reply)}`;
      if (reply.success) expect(typeof holds === 'string' ? await seen(holds) : holds(reply.data), where).toBe(true);
      else {
        failures++;
        expect(reply.code, where).not.toMatch(/internal|timeout/);
        // Whatever a failed command did, it did at most once, and only to its own target.
        const state = await seen('window.who ? [clicks, who.value, box.checked, size.value] : null');
        expect([UNTOUCHED, null, DONE[argv[0] as string]], where).toContainEqual(state);
      }
      if (argv[0] === 'intercept') await ok('intercept', 'clear');
    }
    expect(failures).toBeGreaterThan(0);
  },
  120_000,
);

test('a start fails cleanly or truly works, and the next one works', async () => {
  for (let nth = 1, reached = true; reached; nth++) {
    const reply = await withFailure(nth, ['restart']);
    ({ reached } = reply);
    expect(reply.code ?? '', `call ${nth}: ${JSON.stringify(reply)}`).not.toMatch(/internal|timeout/);
    expect(await ok('open', form), `call ${nth}`).toContain('"Form"');
  }
}, 120_000);
