/** Pictures, traces and audits beside the peers, and what a large trace costs the daemon. */
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readRecord } from '../../src/ipc/session-record.ts';
import { slowPage } from '../../test/support/slow-page.ts';
import { sample, type Bench, type Row, type Suite, type ToolName } from '../harness.ts';

const RUNS = { screenshot: 9, trace: 3, audit: 1 };
const LARGE_TRACE = 200e6;

const SCREENSHOT = {
  pagehand: (path: string) => ['screenshot', path],
  'agent-browser': (path: string) => ['screenshot', path],
  'chrome-devtools': (path: string) => ['take_screenshot', '1', '--filePath', path],
  'playwright-cli': (path: string) => ['screenshot', '--filename', path],
} satisfies Partial<Record<ToolName, unknown>>;

/** Both load the page again with an empty cache, and stop by themselves. */
const MEASURING = {
  pagehand: { trace: ['perf'], audit: ['audit'] },
  'chrome-devtools': { trace: ['performance_start_trace', '1', '--ignoreCache'], audit: ['lighthouse_audit', '1'] },
};

async function screenshotTime(bench: Bench, tool: keyof typeof SCREENSHOT): Promise<number | undefined> {
  const path = join(bench.dir, 'shot.png');
  return sample(RUNS.screenshot, async () => {
    rmSync(path, { force: true });
    const { ms } = await bench.run(tool, ...SCREENSHOT[tool](path));
    return existsSync(path) && (await new Bun.Image(path).metadata()).width >= 1000 ? ms : undefined;
  });
}

/** In MB, of the daemon alone. */
async function daemonMemory(bench: Bench): Promise<number> {
  const folder = join(bench.dir, '.pagehand/run');
  const [record] = readdirSync(folder).flatMap(
    (name) => (name.endsWith('.json') && readRecord(join(folder, name))) || [],
  );
  return Number(/^Pss:\s+(\d+)/m.exec(await Bun.file(`/proc/${record?.pid}/smaps_rollup`).text())?.[1]) / 1024;
}

async function largeTraceGrowth(bench: Bench): Promise<number | undefined> {
  const path = join(bench.dir, 'large.json');
  const trace = async (marks: number): Promise<boolean> => {
    const words = '`${n} `.padEnd(11_000, "some words ")';
    const script = `for (let n = 0; n < ${marks}; n++) { performance.mark(${words}); performance.clearMarks() }`;
    await bench.run('pagehand', 'trace', 'start', '--buffer', '400');
    await bench.run('pagehand', 'eval', script, '--timeout', '2m');
    return (await bench.run('pagehand', 'trace', 'stop', path)).ok;
  };
  await bench.open('pagehand', bench.route('/plain', '<title>Plain</title>'), true);
  // The first trace loads the code that all traces use.
  await trace(1);
  const before = await daemonMemory(bench);
  const done = await trace(10_000);
  return done && statSync(path).size >= LARGE_TRACE ? (await daemonMemory(bench)) - before : undefined;
}

export const suite: Suite = async (bench) => {
  const shop = await slowPage((path, handler) => bench.route(path, handler));
  const screenshot: Row = { name: 'screenshot', unit: 'ms', values: {}, ratio: 1 };
  const trace: Row = { name: 'trace with summary', unit: 'ms', values: {}, ratio: 0.5 };
  const summary: Row = { name: 'its summary', unit: 'chars', values: {}, limit: 2000 };
  const audit: Row = { name: 'audit', unit: 'ms', values: {}, ratio: 1 };

  for (const tool of Object.keys(SCREENSHOT) as (keyof typeof SCREENSHOT)[]) {
    await bench.open(tool, `${bench.origin}/admin/pages/forms/general.html`, true);
    screenshot.values[tool] = await screenshotTime(bench, tool);
    if (tool === 'pagehand' || tool === 'chrome-devtools') {
      // We must name all four faults. The peer counts once it has measured the LCP.
      const wanted =
        tool === 'pagehand' ? [/hero\.png took/, /crunchPrices/, /theme\.css/, /div#promo/] : [/LCP: [\d,]+ ms/];
      await bench.open(tool, shop);
      trace.values[tool] = await sample(RUNS.trace, async () => {
        const { ms, output } = await bench.run(tool, ...MEASURING[tool].trace);
        summary.values[tool] = output.length;
        return wanted.every((pattern) => pattern.test(output)) ? ms : undefined;
      });
      audit.values[tool] = await sample(RUNS.audit, async () => {
        const { ms, output } = await bench.run(tool, ...MEASURING[tool].audit);
        return /accessibility\W+100/i.test(output) ? ms : undefined;
      });
    }
    await bench.close(tool);
  }
  const values = { pagehand: await largeTraceGrowth(bench) };
  return [
    screenshot,
    trace,
    summary,
    audit,
    { name: "daemon's growth over a 200 MB trace", unit: 'MB', values, limit: 10 },
  ];
};
