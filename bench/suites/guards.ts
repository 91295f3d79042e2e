/** What pausing requests costs a page that makes many. */
import { sample, type Row, type Suite } from '../harness.ts';

const REQUESTS = 200;
const RUNS = 5;

const CONDITIONS: Record<string, string[]> = {
  'nothing paused': ['set', 'reset'],
  'an allowlist': ['get', 'url', '--allowed-domains', 'localhost'],
  'extra headers': ['set', 'headers', '{"X-Team":"qa"}'],
  'a mock that misses': ['intercept', 'mock', '/elsewhere', '{}'],
};

export const suite: Suite = async (bench) => {
  const url = bench.route('/guarded', '<title>Guarded</title>');
  bench.route('/item', () => new Response('ok', { headers: { 'cache-control': 'no-store' } }));
  const fetchAll = `(await Promise.all(Array.from({length: ${REQUESTS}}, (_, n) => fetch('/item?' + n).then((r) => r.text())))).filter((text) => text === 'ok').length`;

  const rows: Row[] = [];
  for (const [condition, setUp] of Object.entries(CONDITIONS)) {
    await bench.open('pagehand', url, true);
    const { ok } = await bench.run('pagehand', ...setUp);
    const pagehand = await sample(RUNS, async () => {
      const { ms, output } = await bench.run('pagehand', 'eval', fetchAll);
      return ok && output.startsWith(`${REQUESTS}\n`) ? ms : undefined;
    });
    rows.push({ name: `${REQUESTS} requests with ${condition}`, unit: 'ms', values: { pagehand } });
    await bench.close('pagehand');
  }
  return rows;
};
