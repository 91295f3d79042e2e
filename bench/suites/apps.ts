/** Snapshots of real apps: the first one after the app has drawn itself, and one after a key press. */
import { writeFileSync } from 'node:fs';
import { startJupyterLab, startNodeRed } from '../../test-apps/support/apps.ts';
import { freePort, starter } from '../../test-apps/support/processes.ts';
import { eachTool, perform } from '../dialects.ts';
import { median, tokens, type Bench, type Row, type Suite, type ToolName } from '../harness.ts';

const RUNS = 3;
const TOKEN = 'benchmark';
/** For the app's own work after it shows its content, such as starting a kernel. */
const REST_MS = 1500;
const READY_TIMEOUT_MS = 15_000;

const steps = Array.from({ length: 12 }, (_, step) => step);
const NOTEBOOK = {
  nbformat: 4,
  nbformat_minor: 4,
  metadata: { kernelspec: { name: 'python3', display_name: 'Python 3' } },
  cells: steps.flatMap((step) => [
    { cell_type: 'markdown', metadata: {}, source: `## Step ${step}\nWhat this step is for.` },
    { cell_type: 'code', metadata: {}, execution_count: null, source: `print(sum(range(${step})))`, outputs: [] },
  ]),
};
const FLOW = [
  { id: 'tab', type: 'tab', label: 'Jobs' },
  ...steps.slice(0, 8).flatMap((step) =>
    ['inject', 'function', 'debug'].map((type, column, types) => ({
      id: `${type}${step}`,
      type,
      z: 'tab',
      name: `${type} ${step}`,
      x: 120 + 200 * column,
      y: 60 + 50 * step,
      outputs: Number(column < 2),
      wires: column < 2 ? [[`${types[column + 1]}${step}`]] : [],
    })),
  ),
];

async function openAndRest(bench: Bench, tool: ToolName, url: string, text: string): Promise<void> {
  // An app may ask before it is left.
  await bench.close(tool);
  await bench.open(tool, url, true);
  const shows = async (): Promise<boolean> =>
    (await perform(bench, tool, 'eval', `"is" + document.body.textContent.includes("${text}")`)).output.includes(
      'istrue',
    );
  for (const deadline = Date.now() + READY_TIMEOUT_MS; !(await shows()) && Date.now() < deadline;) await Bun.sleep(200);
  await Bun.sleep(REST_MS);
}

export const suite: Suite = async (bench) => {
  await using stack = new AsyncDisposableStack();
  const start = starter(bench.dir, stack);
  const [jupyter, red] = [freePort(), freePort()];
  await startJupyterLab(start, bench.dir, jupyter, TOKEN);
  writeFileSync(`${bench.dir}/work/report.ipynb`, JSON.stringify(NOTEBOOK));
  await startNodeRed(start, bench.dir, red, FLOW, '/flows');
  const pages = [
    ['JupyterLab', `http://127.0.0.1:${jupyter}/lab/tree/report.ipynb?token=${TOKEN}`, 'Step 1'],
    ['Node-RED', `http://127.0.0.1:${red}/`, 'function 7'],
    ['AdminLTE dashboard', `${bench.origin}/admin/index.html`, 'Quick Email'],
    ['AdminLTE mailbox', `${bench.origin}/admin/pages/mailbox/mailbox.html`, '15 days ago'],
  ] as const;

  const figures = await eachTool(bench, async (tool, record) => {
    for (const [name, url, text] of pages) {
      const [first, again]: [number[], number[]] = [[], []];
      let output = '';
      for (let run = 0; run < RUNS; run++) {
        await openAndRest(bench, tool, url, text);
        for (const times of [first, again]) {
          const timed = await perform(bench, tool, 'snapshot');
          ({ output } = timed);
          if (timed.ok && output.includes(text)) times.push(timed.ms);
          await perform(bench, tool, 'press', 'Shift');
        }
      }
      record(`first ${name}`, first.length === RUNS ? median(first) : undefined);
      record(`again ${name}`, again.length === RUNS ? median(again) : undefined);
      record(`tokens ${name}`, output.includes(text) ? tokens(output) : undefined);
    }
  });
  return pages.flatMap(([name]): Row[] => [
    { name: `First snapshot: ${name}`, unit: 'ms', values: figures(`first ${name}`), ratio: 0.7 },
    { name: `Next snapshot: ${name}`, unit: 'ms', values: figures(`again ${name}`), ratio: 0.7 },
    { name: `Snapshot: ${name}`, unit: 'tokens', values: figures(`tokens ${name}`), ratio: 0.6 },
  ]);
};
