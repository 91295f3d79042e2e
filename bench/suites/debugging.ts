/** What a logpoint adds to a page, and what looking for a leak takes. */
import { ownMemoryOf, sample, type Bench, type Suite } from '../harness.ts';

const RUNS = 5;
const HEAP_BYTES = 20e6;

const SCRIPT = `function add(order, index) {
  window.sum = (window.sum ?? 0) + order.quantity * index;
}
function addAll() {
  for (let index = 0; index < 1000; index++) add({ id: index, quantity: 2, tags: ['a', 'b'] }, index);
  out.textContent = sum;
}
const rows = (count) => Array.from({ length: count }, (_, id) => ({ id, name: 'row ' + id, cells: [id, id + 1] }));
function show() {
  const shown = rows(2000);
  addEventListener('resize', () => shown.reverse());
  out.textContent = performance.now();
}`;

/** With setting and removing it. */
async function logpointCost(bench: Bench): Promise<number | undefined> {
  return sample(RUNS, async () => {
    const plain = await bench.run('pagehand', 'click', 'Add');
    const { ms, output } = await bench.run('pagehand', 'debug', '--at', 'orders.js:2', 'click Add');
    return plain.ok && output.includes('ran 1,000 times') ? ms - plain.ms : undefined;
  });
}

async function leakTime(bench: Bench): Promise<number | undefined> {
  const { ms, output } = await bench.run('pagehand', 'leak', 'click Show');
  const held = Number(/the page holds ([\d.]+) MB/.exec(output)?.[1]) * 1e6;
  return held >= HEAP_BYTES && /^listener: .*\n.*\n {2}at \/orders\.js:11/m.test(output) ? ms : undefined;
}

export const suite: Suite = async (bench) => {
  bench.route('/orders.js', () => new Response(SCRIPT, { headers: { 'content-type': 'text/javascript' } }));
  const buttons = '<button onclick="addAll()">Add</button><button onclick="show()">Show</button>';
  await bench.open('pagehand', bench.route('/orders', `<script src=/orders.js></script>${buttons}<p id=out>`), true);
  const logpoint = await logpointCost(bench);
  await bench.run('pagehand', 'eval', 'void (window.kept = rows(240_000))');
  const daemon = await bench.daemon();
  const before = ownMemoryOf(daemon);
  const leak = await leakTime(bench);
  const after = ownMemoryOf(daemon);
  await bench.close('pagehand');
  return [
    { name: 'a logpoint that is hit 1,000 times adds', unit: 'ms', values: { pagehand: logpoint }, limit: 1000 },
    { name: 'leak on a 20 MB heap', unit: 'ms', values: { pagehand: leak }, limit: 15_000 },
    { name: "daemon's memory before it", unit: 'MB', values: { pagehand: before } },
    { name: "daemon's growth over it", unit: 'MB', values: { pagehand: after - before }, limit: 10 },
  ];
};
