/** Pages, frames, browsers and daemons that stop answering. */
import { describe, expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, seen } = cli({ env: { PAGEHAND_NO_TRACE: '1' } });
const fine = site.page('<title>Fine</title><script>ran = true</script>');
const framing = site.page(`<title>Fine</title><iframe src="${site.other(fine)}"></iframe>`);

test.concurrent('open, reload and back leave a page that loops, as the first command to meet it', async () => {
  await ok('open', fine);
  const cases: [string, ...string[]][] = [
    ['loop()', 'open', fine],
    ['loop()', 'reload'],
    ['setInterval(loop)', 'back'],
    ['onpagehide = loop', 'open', fine],
    ['onbeforeunload = loop', 'reload'],
    ['/* in a frame */ loop()', 'reload'],
  ];
  const leaving = cases.map(async ([script, ...argv], index) => {
    // The page is let go by its server, so that no command has seen it stuck.
    const [gate, begun] = [Promise.withResolvers<Response>(), Promise.withResolvers<void>()];
    site.route(`/gate${index}`, () => gate.promise);
    site.route(`/begun${index}`, () => (begun.resolve(), new Response()));
    const { id } = (await json('tab', 'new', fine, '--background')).data;
    const frame = script.includes('frame') ? ['--frame', '127.0.0.1'] : [];
    await ok('open', frame.length > 0 ? framing : `${fine}?looping`, '--tab', id);
    const arm = `const loop = () => { for (;;); }; void fetch('/gate${index}').then(() => {
      const request = new XMLHttpRequest(); request.open('GET', '/begun${index}', false); request.send(); ${script} })`;
    await ok('cdp', 'Runtime.evaluate', JSON.stringify({ expression: arm }), '--tab', id, ...frame);
    gate.resolve(new Response());
    await begun.promise;
    const reply = await ok(...argv, '--tab', id);
    expect(reply, script).toMatch(/"Fine"[^]*a script kept the page busy, and was ended/);
    expect(reply).not.toContain('crashed');
    expect(await seen('ran', '--tab', id, ...frame)).toBe(true);
  });
  await Promise.all(leaving);
});

const waiting = cli({ env: { PAGEHAND_NO_TRACE: '1' } });

test.concurrent('open leaves a loop that began while the server had yet to answer', async () => {
  const leave = async (name: string, answer: Response | undefined): Promise<string> => {
    const [asked, begun] = [Promise.withResolvers<Response>(), Promise.withResolvers<Response | undefined>()];
    const next = site.route(
      `/${name}`,
      () => (asked.resolve(new Response()), answer ? begun.promise : new Promise(() => {})),
    );
    site.route(`/${name}/asked`, () => asked.promise);
    site.route(`/${name}/begun`, () => (begun.resolve(answer), new Response()));
    const { id } = (await waiting.json('tab', 'new', fine, '--context', name)).data;
    await waiting.ok('set', 'media', 'dark', '--this-tab', '--tab', id);
    const script = `setTimeout(async () => { location = '${next}'; await fetch('/${name}/asked');
      const request = new XMLHttpRequest(); request.open('GET', '/${name}/begun', false); request.send(); for (;;); })`;
    await waiting.ok('eval', `document.cookie = 'kept=${name}'`, '--tab', id);
    await waiting.ok('cdp', 'Runtime.evaluate', JSON.stringify({ expression: script }), '--tab', id);
    await begun.promise;
    const reply = await waiting.ok('open', fine, '--tab', id);
    const state = await waiting.seen(
      `[ran, document.cookie, matchMedia('(prefers-color-scheme: dark)').matches]`,
      '--tab',
      id,
    );
    expect(state).toEqual([true, `kept=${name}`, true]);
    return reply;
  };
  const [unanswered, answered] = await Promise.all([leave('unanswered', undefined), leave('answered', html('Next'))]);
  expect(unanswered).toMatch(/"Fine"[^]*a script kept the page busy, and was ended/);
  expect(answered).toMatch(/"Fine"[^]*t\d was started afresh; its history and sessionStorage are lost/);
  expect(answered).not.toMatch(/new tab|closed/);
});

describe('a frame of another site', () => {
  const inner = site.page(`<button id=spin>Saving</button><script>onmessage = () => {
    const request = new XMLHttpRequest(); request.open('GET', '/hold', false); request.send() }</script>`);
  const outer = site.page(`<p id=own>Own</p><iframe src="${site.other(inner)}"></iframe>`);
  const MAX_REDIRECT_DELAY_S = ['--timeout', '500'];

  test('that is busy is not taken for empty', async () => {
    const [held, begun] = [Promise.withResolvers<Response>(), Promise.withResolvers<void>()];
    site.route('/hold', () => (begun.resolve(), held.promise));
    await ok('open', outer);
    await ok('cdp', 'Runtime.evaluate', '{"expression":"frames[0].postMessage(1, `*`)"}');
    await begun.promise;
    expect(await fails('timeout', 'wait', 'element', '#spin', '--gone', ...MAX_REDIRECT_DELAY_S)).toMatch(
      /frame .* did not answer/,
    );
    await fails('frame-silent', 'get', 'count', '#spin', ...MAX_REDIRECT_DELAY_S);
    await fails('frame-silent', 'is', 'visible', '#spin', ...MAX_REDIRECT_DELAY_S);
    expect(await ok('get', 'count', '#own', '--frame', outer)).toBe('1');
    const counting = ok('get', 'count', '#spin');
    held.resolve(new Response());
    expect(await counting).toBe('1');
  });

  test('that has crashed says so until it is loaded again', async () => {
    const ref = refOf(await ok('snapshot'), 'Saving');
    await run('cdp', 'Page.crash', '--frame', '127.0.0.1', '--timeout', '5s');
    expect(await ok('snapshot')).toMatch(/Own[^]*this frame has crashed/);
    for (const argv of [['text'], ['find', 'text', 'Own']]) {
      const { stdout, stderr, exitCode } = await run(...argv);
      expect([exitCode, stdout + stderr]).toEqual([
        0,
        expect.stringMatching(/not everything was read: .* has crashed/),
      ]);
    }
    expect(await fails('timeout', 'wait', 'element', ref, '--gone', ...MAX_REDIRECT_DELAY_S)).toContain('has crashed');
    expect(await fails('frame-silent', 'get', 'count', '#spin', '--wait', '0')).toContain('has crashed');
    await fails('crashed', 'eval', '1', '--frame', '127.0.0.1');
    await ok('click', '#own');
    await ok('reload');
    expect(await ok('get', 'count', '#spin')).toBe('1');
  });
});
