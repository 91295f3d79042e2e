/** The loop that agents spend their time in: start, open, act, and see what happened. */
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { eachTool, knows, perform, refIn, type Step } from '../dialects.ts';
import { memoryOf, sample, tokens, type Bench, type Row, type Suite, type Timed, type ToolName } from '../harness.ts';
import { COUNT_TODOS, TODOS } from '../todos.ts';

const RUNS = 11;
const FORM = `<title>Form</title><label>Name <input id=who></label><label>Size <select id=size><option>Small<option>Large</select></label>
  <button onclick="count.textContent++">Add</button> <p id=count>0</p>`;
const FILLER = '<section><h3>Heading</h3><p>Some <b>words</b> and a <a href="/x">link</a>.</p></section>';

/** Every process whose home is the benchmark's folder. Only one tool runs at a time. */
function processesOf({ dir }: Bench): number[] {
  const isOurs = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`HOME=${dir}\0`);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && isOurs(name))
    .map(Number);
}

/** Each to-do is seen to appear: in the action's reply where that tells, else in the tool's snapshot. */
async function addTodos(bench: Bench, tool: ToolName): Promise<{ ms: number; tokens: number } | undefined> {
  await bench.open(tool, `${bench.origin}/todomvc/react/`);
  await perform(bench, tool, 'eval', 'localStorage.clear()');
  await bench.open(tool, `${bench.origin}/todomvc/react/`);
  const steps: Timed[] = [];
  const step = async (name: Step, ...args: string[]): Promise<string> =>
    (steps[steps.push(await perform(bench, tool, name, ...args)) - 1] as Timed).output;
  let snapshot = await step('snapshot');
  for (const todo of TODOS) {
    await step('fill', refIn(tool, snapshot, 'textbox', 'What needs'), todo);
    if (!(await step('press', 'Enter')).includes(todo) && !(snapshot = await step('snapshot')).includes(todo))
      return undefined;
  }
  const stored = await perform(bench, tool, 'eval', COUNT_TODOS);
  if (!stored.output.includes('n5')) return undefined;
  return { ms: steps.reduce((sum, { ms }) => sum + ms, 0), tokens: tokens(steps.map(({ output }) => output).join('')) };
}

async function timeActions(
  bench: Bench,
  tool: ToolName,
  url: string,
  record: (step: string, ms?: number) => void,
): Promise<void> {
  await bench.open(tool, url);
  const { output } = await perform(bench, tool, 'snapshot');
  const [field, list, button] = [
    refIn(tool, output, 'textbox', 'Name'),
    refIn(tool, output, 'combobox', 'Size'),
    refIn(tool, output, 'button', 'Add'),
  ];
  const time = async (step: Step, args: (run: number) => string[], js: string, expected: string): Promise<void> => {
    if (!knows(tool, step)) return;
    const ms = await sample(RUNS, async (run) => (await perform(bench, tool, step, ...args(run))).ms);
    record(
      step,
      (await perform(bench, tool, 'eval', `"<" + ${js} + ">"`)).output.includes(`<${expected}>`) ? ms : undefined,
    );
  };
  await time('click', () => [button], 'count.textContent', String(RUNS));
  await time('fill', (run) => [field, `Ada ${run}`], 'who.value', `Ada ${RUNS - 1}`);
  await time('type', () => [field, 'hello world'], 'who.value.split("hello world").length', String(RUNS + 1));
  await time('select', (run) => [list, run % 2 ? 'Small' : 'Large'], 'size.value', 'Large');
}

async function timeTabs(
  bench: Bench,
  tool: ToolName,
  url: string,
): Promise<Record<'open' | 'switch', number | undefined>> {
  const [open, ...switches] = {
    pagehand: ['tab new', 'tab switch 0', 'tab switch 1'],
    compiled: ['tab new', 'tab switch 0', 'tab switch 1'],
    'agent-browser': ['tab new', 'tab t1', 'tab t2'],
    'chrome-devtools': ['new_page', 'select_page 1', 'select_page 2'],
    'playwright-cli': ['tab-new', 'tab-select 0', 'tab-select 1'],
  }[tool].map((line) => line.split(' '));
  const time = (runs: number, argv: (run: number) => string[]): Promise<number | undefined> =>
    sample(runs, async (run) => {
      const { ms, ok } = await bench.run(tool, ...argv(run));
      return ok ? ms : undefined;
    });
  return {
    open: await time(5, () => [...(open as string[]), url]),
    switch: await time(RUNS, (run) => switches[run % 2] as string[]),
  };
}

export const suite: Suite = async (bench) => {
  const small = bench.route('/form', FORM);
  const huge = bench.route('/huge', FORM + FILLER.repeat(7000));
  const docs = `${bench.origin}/python/tutorial/index.html`;
  const loaded = async (tool: ToolName, { ms }: Timed): Promise<number | undefined> =>
    (await perform(bench, tool, 'eval', 'document.title')).output.includes('Tutorial') ? ms : undefined;

  const figures = await eachTool(bench, async (tool, record) => {
    record(
      'cold',
      await sample(9, async () => (await bench.close(tool), loaded(tool, await bench.open(tool, docs, true)))),
    );
    await perform(bench, tool, 'snapshot');
    record('memory', memoryOf(...processesOf(bench)));
    record(
      'open',
      await sample(RUNS, async () => (await bench.open(tool, small), loaded(tool, await bench.open(tool, docs)))),
    );
    const picture = `${bench.dir}/picture.png`;
    record(
      'screenshot',
      await sample(RUNS, async () => {
        rmSync(picture, { force: true });
        const { ms } = await perform(bench, tool, 'screenshot', picture);
        return existsSync(picture) ? ms : undefined;
      }),
    );
    let used: number | undefined;
    record(
      'todos',
      await sample(3, async () => {
        const result = await addTodos(bench, tool);
        used = result?.tokens;
        return result?.ms;
      }),
    );
    record('todo tokens', used);
    const sizes = tool === 'pagehand' || tool === 'agent-browser' ? { '': small, 'huge ': huge } : { '': small };
    for (const [size, url] of Object.entries(sizes))
      await timeActions(bench, tool, url, (step, ms) => record(size + step, ms));
    for (const [step, ms] of Object.entries(await timeTabs(bench, tool, docs))) record(`tab ${step}`, ms);
  });

  const onHugePage = (step: string): Row[] => {
    const ratio = (figures(`huge ${step}`).pagehand ?? NaN) / (figures(step).pagehand ?? NaN);
    return [
      { name: `${step} on 35,000 elements`, unit: 'ms', values: figures(`huge ${step}`) },
      { name: 'the same, against a small page', unit: 'x', values: { pagehand: ratio || undefined }, limit: 2 },
    ];
  };
  return [
    { name: 'Cold start to a loaded page', unit: 'ms', values: figures('cold'), ratio: 0.7 },
    { name: 'Memory of daemon and browser', unit: 'MB', values: figures('memory'), ratio: 0.9 },
    { name: 'Add five to-dos, seeing each', unit: 'ms', values: figures('todos') },
    { name: 'Add five to-dos, seeing each', unit: 'tokens', values: figures('todo tokens'), ratio: 0.33 },
    ...['open', 'click', 'screenshot'].map((name): Row => ({ name, unit: 'ms', values: figures(name), ratio: 1 })),
    ...['fill', 'type', 'select'].map((name): Row => ({ name, unit: 'ms', values: figures(name) })),
    { name: 'tab new, with a page', unit: 'ms', values: figures('tab open'), ratio: 1 },
    { name: 'tab switch', unit: 'ms', values: figures('tab switch'), ratio: 1 },
    ...['click', 'fill'].flatMap(onHugePage),
  ];
};
