import { describe, expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, seen } = cli();
const look = async (body, ...flags) => {
  await ok('open', site.page(`<script>got = []</script>${body}`), '-q');
  return ok('snapshot', ...flags);
};
const withoutRefs = (text) => text.replace(/,? ?ref=e\d+/g, '').replaceAll(' []', '');

describe('an element is clickable by its listener', () => {
  const LISTENERS = `<div id=a>Added</div><div id=b>Assigned</div><div onmousedown="got.push('c')">Inline</div>
    <div id=d>Keys only</div><div id=host></div><script>
    a.addEventListener('click', () => got.push('a'));
    b.onpointerdown = () => got.push('b');
    d.addEventListener('keydown', () => {});
    d.onclick = null;
    const early = Object.assign(document.createElement('div'), { textContent: 'Before insertion' });
    early.addEventListener('dblclick', () => {});
    document.body.append(early);
    addEventListener('pagehand:listener', (event) => got.push(event.relatedTarget), true);
    const root = host.attachShadow({ mode: 'closed' });
    root.innerHTML = '<div>Closed</div>';
    root.firstChild.addEventListener('click', () => got.push('closed'))</script>`;
  const SHOWN = ['Added', 'Assigned', 'Inline', 'Closed', 'Before insertion'];
  const namesIn = (snapshot) => [...snapshot.matchAll(/clickable "(.*?)"/g)].map((match) => match[1]);

  test('however that was set, and the page learns of no element from us', async () => {
    const snapshot = await look(LISTENERS);
    expect(namesIn(snapshot)).toEqual(SHOWN);
    await ok('click', refOf(snapshot, 'Closed'));
    expect(await seen('got')).toEqual(['closed']);
    expect(await seen('String(EventTarget.prototype.addEventListener)')).toContain('[native code]');
  });

  test('also in a document that a script has written anew', async () => {
    await look('');
    await ok('eval', `document.open(); document.write(${JSON.stringify(LISTENERS)}); document.close()`);
    expect(namesIn(await ok('snapshot'))).toEqual(SHOWN);
  });
});

test('a button is one line, whatever listens around it and inside it', async () => {
  const slot = (name) => `<div class=slot style="display:inline-block"><x-button title="${name}"></x-button></div>`;
  const snapshot = await look(`${slot('Cut')}${slot('Paste')}
    <div id=card style="width:400px;height:80px"><button>Close</button></div><script>
    for (const host of document.querySelectorAll('x-button')) {
      host.attachShadow({ mode: 'open' }).innerHTML =
        '<button aria-label="' + host.title + '"><span class=content style="display:block;width:16px;height:16px"></span></button>';
      host.style.display = 'inline-block';
      host.shadowRoot.querySelector('span').addEventListener('click', () => got.push(host.title));
      host.parentNode.addEventListener('mousedown', () => {});
    }
    card.style.cursor = 'pointer'</script>`);
  expect(withoutRefs(snapshot)).toBe('- button "Cut"\n- button "Paste"\n- clickable\n  - button "Close"');
  await ok('click', refOf(snapshot, 'Paste'));
  expect(await seen('got')).toEqual(['Paste']);
});

test('a shape goes by the label drawn over it, and a run of nameless ones folds', async () => {
  const box = (name, at) => `<g transform="translate(0,${at * 40})"><rect class=box width=120 height=30 fill=silver />
    <text x=9 y=20 style="pointer-events:none">${name}</text></g>`;
  const wires = Array.from({ length: 12 }, (_, at) => `<rect class=wire x=200 y=${at * 9} width=50 height=4 />`);
  const snapshot = await look(`<div style="height:200px;overflow:auto"><svg width=5000 height=5000>
    ${wires.join('')}${['Read', 'Write'].map(box).join('')}</svg></div><script>
    for (const rect of document.querySelectorAll('rect')) rect.onmousedown = () => got.push(rect.parentNode.textContent.trim())</script>`);
  expect(
    withoutRefs(snapshot)
      .split('\n')
      .map((line) => line.trim()),
  ).toEqual([
    '- scrollable',
    ...Array(3).fill('- clickable "wire" [guessed]'),
    '… 9 more like it: pagehand snapshot --all',
    '- clickable "Read"',
    '- clickable "Write"',
  ]);
  expect((await ok('snapshot', '--all')).match(/"wire"/g)).toHaveLength(12);
  await ok('click', 'Write');
  expect(await seen('got')).toEqual(['Write']);
});

test('an editor that the browser skips while it is off screen still shows its text', async () => {
  const snapshot = await look(`<div style="height:9000px"></div><div style="content-visibility:auto">
    <div contenteditable aria-label=Code><div>x = 1</div><div>print(x)</div></div></div>`);
  expect(withoutRefs(snapshot)).toBe('- textbox "Code": "x = 1\\nprint(x)"');
});

test('what an app read between two commands takes one line, and its writes and failures keep theirs', async () => {
  for (const name of ['users', 'files', 'tags', 'jobs', 'notes']) site.route(`/api/${name}`, () => Response.json({}));
  site.route('/api/write', () => Response.json({}));
  const { promise, resolve } = Promise.withResolvers();
  site.route('/go', () => promise.then(() => new Response('')));
  // Chrome is late to end a request whose body is not read, which would change their order.
  await look(`<script>read = (...args) => fetch(...args).then((response) => response.text());
  start = () => read('/go').then(async () => {
    for (const name of ['users', 'files', 'tags', 'jobs', 'notes']) await read('/api/' + name);
    await read('/api/write', { method: 'PUT' });
    await read('/api/missing');
    new Image().src = '/done';
  })</script>`);
  await ok('cdp', 'Runtime.evaluate', '{"expression":"void start()"}');
  resolve();
  await eventually(() => site.hits.some(({ path }) => path === '/done'));
  const earlier = (await ok('snapshot')).split('\n').filter((line) => /^earlier: \S/.test(line));
  expect(earlier).toEqual([
    'earlier: 6 GET requests succeeded; see: network list',
    expect.stringMatching(/PUT \/api\/write 200/),
    expect.stringMatching(/GET \/api\/missing 404/),
  ]);
});
