/** What capture costs in time and memory, and how it answers when it holds a lot. */
import { readFileSync } from 'node:fs';
import { bareLoads, LOAD_TIME } from '../bare-protocol.ts';
import { median, sample, type Bench, type Row, type Suite } from '../harness.ts';

const REQUESTS = 10_000;
const ASSETS = 500;
const RUNS = 5;
const LOADS = 9;
const LATENCY_MS = 20;
const PIXEL = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');

async function data(bench: Bench, ...argv: string[]): Promise<any> {
  const { ok, output } = await bench.run('pagehand', '--json', '--timeout', '170s', ...argv);
  if (!ok) throw new Error(`pagehand ${argv[0]} failed: ${output}`);
  return JSON.parse(output).data;
}

const row = (name: string, unit: Row['unit'], limit: number, value: number | undefined): Row => ({
  name,
  unit,
  limit,
  values: { pagehand: value },
});

/** A script that fetches `count` addresses, a few at a time. */
const fetching = (path: string, count: number): string => `let next = 0;
  await Promise.all(Array.from({ length: 12 }, async () => {
    while (next < ${count}) await (await fetch('${path}?n=' + next++)).text();
  })); next`;

async function manyRequests(bench: Bench, blank: string): Promise<Row[]> {
  bench.route('/item', ({ url }) => {
    const number = Number(new URL(url).searchParams.get('n'));
    return Response.json({ id: number, name: `Item ${number}`, cents: 4_800_000 + number });
  });
  await bench.open('pagehand', blank);
  await data(bench, 'eval', fetching('/item', REQUESTS));
  const seen = new Set((await data(bench, 'network', 'list', '/item')).map(({ url }: { url: string }) => url));
  const time = (expected: string, ...argv: string[]) =>
    sample(RUNS, async () => {
      const { ms, output } = await bench.run('pagehand', ...argv);
      return output.includes(expected) ? ms : undefined;
    });
  const bare = (await time('/blank', 'get', 'url')) ?? NaN;
  const list = await time('/item?n=1 200', 'network', 'list');
  const search = await time('/item?n=7350 200\n  $.cents = 4807350', 'network', 'search', '$48,073.50');
  await bench.close('pagehand');
  return [
    row('10,000 requests: missing from the list', '%', 0, (1 - seen.size / REQUESTS) * 100),
    row('network list over them, beyond a bare command', 'ms', 100, list && list - bare),
    row('network search over them, beyond a bare command', 'ms', 100, search && search - bare),
  ];
}

async function memory(bench: Bench, blank: string): Promise<Row> {
  bench.route('/page-of-rows', ({ url }) => Response.json({ url, rows: crypto.randomUUID().repeat(555) }));
  await bench.open('pagehand', blank);
  const { pid } = await data(bench, 'status');
  const daemon = (): number =>
    Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]) / 1024;
  const before = daemon();
  await data(bench, 'eval', `for (let n = 0; n < 50000; n++) console.log('line', n, { n }); 1`);
  await data(bench, 'eval', fetching('/page-of-rows', 5000));
  await data(bench, 'wait', 'networkidle');
  const growth = daemon() - before;
  const [first] = await data(bench, 'network', 'list', '/page-of-rows', '--limit', '1');
  const kept = (await data(bench, 'network', 'get', first.id)).responseBody.length > 20_000;
  await data(bench, 'wait', 'console', 'line 49999');
  await bench.close('pagehand');
  return row(
    "50,000 console lines and 5,000 bodies of 20 KB: the daemon's growth",
    'MB',
    60,
    kept ? growth : undefined,
  );
}

/** Against the same Chrome without Pagehand. */
async function pageLoad(bench: Bench, blank: string): Promise<Row[]> {
  const kinds = [
    ['image/gif', PIXEL, (url: string) => `<img src=${url}>`],
    ['text/javascript', 'window.ran = 1'.padEnd(2000), (url: string) => `<script async src=${url}></script>`],
    ['text/css', 'p { color: red }'.padEnd(2000), (url: string) => `<link rel=stylesheet href=${url}>`],
  ] as const;
  for (const [index, [type, body]] of kinds.entries()) {
    const headers = { 'content-type': type, 'cache-control': 'no-store' };
    bench.route(`/asset${index}`, async () => {
      await Bun.sleep(LATENCY_MS);
      return new Response(body, { headers });
    });
  }
  const tags = Array.from({ length: ASSETS }, (_, n) => kinds[n % 3]?.[2](`/asset${n % 3}?n=${n}`));
  const page = bench.route('/heavy', `<!doctype html>${tags.join('')}`);
  await bench.open('pagehand', blank);
  const captured: number[] = [];
  for (let run = 0; run < LOADS; run++) {
    await data(bench, 'open', `${page}?run=${run}`);
    await data(bench, 'wait', 'load');
    captured.push(await data(bench, 'eval', LOAD_TIME));
  }
  const isRight = (await data(bench, 'network', 'list', '/asset')).length === ASSETS;
  await bench.close('pagehand');
  const plain = await bareLoads(bench, page, LOADS);
  const name = `a 500-request page's load, slowed by capture, at ${LATENCY_MS} ms a response`;
  return [row(name, '%', 10, isRight ? (median(captured) / median(plain) - 1) * 100 : undefined)];
}

export const suite: Suite = async (bench) => {
  const blank = bench.route('/blank', '<!doctype html><title>Blank</title>');
  return [...(await manyRequests(bench, blank)), await memory(bench, blank), ...(await pageLoad(bench, blank))];
};
