/** What a browser costs when it is far away, and when it is crowded. */
import { cdpProxy, type ProxyHooks } from '../../test/support/cdp-proxy.ts';
import { startChromium } from '../../test/support/chromium.ts';
import { eventually } from '../../test/support/eventually.ts';
import { median, sample, type Bench, type Row, type Suite } from '../harness.ts';

const LATENCY = 50;
const RUNS = 5;
const ATTACHES = 11;
const TABS = 30;

const COUNTER = `<!doctype html><title>Counter</title><button id=add>Add</button><p id=count>0 added</p>
<script>add.addEventListener('click', () => (count.textContent = parseInt(count.textContent) + 1 + ' added'))</script>`;

/** From now on, the longest chain of calls of which each was sent after the one before it had been answered. */
function countTrips(hooks: ProxyHooks): () => number {
  const depths = new Map<number, number>();
  let deepest = 0;
  hooks.onCall = ({ id }) => void depths.set(id, deepest + 1);
  hooks.rewrite = (message) => {
    deepest = Math.max(deepest, depths.get(JSON.parse(message).id) ?? 0);
    return message;
  };
  return () => deepest;
}

async function roundTrips(bench: Bench): Promise<Row[]> {
  await using chromium = await startChromium();
  using proxy = cdpProxy(chromium.wsUrl, { latency: LATENCY });
  const counter = bench.route('/counter', COUNTER);
  const cases = [
    { name: 'first snapshot of a small page', url: counter, argv: ['snapshot'], shows: 'button "Add"', limit: 3 },
    {
      name: 'first snapshot of a dashboard',
      url: `${bench.origin}/admin/index2.html`,
      argv: ['snapshot'],
      shows: 'Dashboard',
      limit: 3,
    },
    { name: 'click with its report', url: counter, argv: ['click', '#add'], shows: '1 added', limit: 5 },
  ];
  const rows: Row[] = [];
  for (const { name, url, argv, shows, limit } of cases) {
    const pagehand = await sample(RUNS, async () => {
      await bench.run('pagehand', '--cdp', proxy.wsUrl, 'open', url);
      const trips = countTrips(proxy.hooks);
      const { ok, output } = await bench.run('pagehand', ...argv);
      return ok && output.includes(shows) ? trips() : undefined;
    });
    rows.push({ name: `${name}, ${LATENCY} ms away`, unit: 'round trips', values: { pagehand }, limit });
  }
  await bench.close('pagehand');
  return rows;
}

/** The two browsers take turns, so that whatever else the machine is doing slows both alike. */
async function attachTimes(bench: Bench): Promise<(number | undefined)[]> {
  const url = bench.route('/counter', COUNTER);
  await using single = await startChromium({ url });
  await using crowded = await startChromium({ url });
  for (let index = 1; index < TABS; index++) await crowded.openTab(`${url}?${index}`);
  await eventually(async () => (await crowded.tabs()).every(({ title }) => title === 'Counter'));
  const browsers = [single, crowded].map(({ port }) => ({ port, times: [] as number[] }));
  for (let run = 0; run < ATTACHES; run++)
    for (const { port, times } of browsers) {
      const { ms, ok, output } = await bench.run('pagehand', '--port', String(port), 'snapshot');
      await bench.close('pagehand');
      if (ok && output.includes('button "Add"')) times.push(ms);
    }
  return browsers.map(({ times }) => (times.length === ATTACHES ? median(times) : undefined));
}

export const suite: Suite = async (bench) => {
  const rows = await roundTrips(bench);
  const [one, many] = await attachTimes(bench);
  return [
    ...rows,
    { name: 'attach and snapshot, 1 tab', unit: 'ms', values: { pagehand: one } },
    { name: `attach and snapshot, ${TABS} tabs`, unit: 'ms', values: { pagehand: many } },
    { name: `${TABS} tabs against 1`, unit: 'x', values: { pagehand: one && many && many / one }, limit: 1.5 },
  ];
};
