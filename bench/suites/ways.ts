/** MCP beside three other servers, all through the official client, and the cost of a command in each way in. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { ROOT, sample, tokens, type Bench, type Row, type Suite } from '../harness.ts';
import { COUNT_TODOS, TODOS } from '../todos.ts';
import { connectMcp, openWays, textOf } from '../ways.ts';

const BARE_RUNS = 300;

type Call = [tool: string, input: Record<string, unknown>];

/** Each server's shortest way to do each step. */
interface Dialect {
  command: string[];
  open(url: string): Call;
  snapshot: Call;
  add(ref: string, text: string): Call[];
  evaluate(js: string): Call;
}

function dialects({ programs, browser }: Bench): Record<string, Dialect> {
  const devtools: Omit<Dialect, 'command'> = {
    open: (url) => ['navigate_page', { pageId: 1, url }],
    snapshot: ['take_snapshot', { pageId: 1 }],
    add: (uid, value) => [
      ['fill', { pageId: 1, uid, value }],
      ['press_key', { pageId: 1, key: 'Enter' }],
    ],
    evaluate: (js) => ['evaluate_script', { pageId: 1, function: `() => ${js}` }],
  };
  const headless = ['--headless', '--isolated', '--executable-path', browser];
  return {
    pagehand: { ...devtools, command: [programs.pagehand, 'mcp'] },

    'chrome-devtools-mcp': {
      ...devtools,
      command: [
        `${ROOT}/node_modules/.bin/chrome-devtools-mcp`,
        ...headless,
        '--no-usage-statistics',
        '--no-performance-crux',
      ],
    },
    'playwright-mcp': {
      command: [`${ROOT}/bench/node_modules/.bin/playwright-mcp`, ...headless, '--no-sandbox'],
      open: (url) => ['browser_navigate', { url }],
      snapshot: ['browser_snapshot', {}],
      add: (target, text) => [['browser_type', { target, text, submit: true }]],
      evaluate: (js) => ['browser_evaluate', { function: `() => ${js}` }],
    },
    'agent-browser': {
      command: [programs['agent-browser'], 'mcp'],
      open: (url) => ['agent_browser_open', { url }],
      snapshot: ['agent_browser_snapshot', { interactive: false }],
      add: (ref, text) => [
        ['agent_browser_fill', { selector: `@${ref}`, text }],
        ['agent_browser_press', { key: 'Enter' }],
      ],
      evaluate: (script) => ['agent_browser_eval', { script }],
    },
  };
}

async function start(bench: Bench, command: string[]) {
  const client = await connectMcp(bench, command);
  const { tools } = await client.listTools();
  return {
    definitions: tokens(
      JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))),
    ),
    /** A snapshot that the server left in a file counts as its output, since an agent must read it. */
    async call([name, input]: Call): Promise<string> {
      const text = textOf(await client.callTool({ name, arguments: input }));
      const file = /\[Snapshot\]\((.*)\)/.exec(text)?.[1];
      return file ? text + readFileSync(resolve(bench.dir, file), 'utf8') : text;
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

/** Each to-do is seen to appear: in the action's reply where that tells, else in a snapshot. */
async function addTodos(
  bench: Bench,
  dialect: Dialect,
  call: (call: Call) => Promise<string>,
): Promise<number | undefined> {
  const page = dialect.open(`${bench.origin}/todomvc/react/`);
  for (const step of [page, dialect.evaluate('localStorage.clear()'), page]) await call(step);
  const began = performance.now();
  let snapshot = await call(dialect.snapshot);
  for (const todo of TODOS) {
    const field = snapshot.split('\n').find((line) => line.includes('textbox "What needs')) ?? '';
    let reply = '';
    for (const step of dialect.add(/(?:ref|uid)=(\w+)/.exec(field)?.[1] ?? 'none', todo)) reply = await call(step);
    // Playwright's reply repeats the code that it ran, which shows nothing of the page.
    const shown = reply.replace(/```js.*?```/s, '').includes(todo);
    if (!shown && !(snapshot = await call(dialect.snapshot)).includes(todo)) return undefined;
  }
  const ms = performance.now() - began;
  return (await call(dialect.evaluate(COUNT_TODOS))).includes('n5') ? ms : undefined;
}

async function bareCommands(bench: Bench): Promise<Row[]> {
  await bench.open('pagehand', bench.route('/bare', '<title>Bare</title>'));
  await using stack = new AsyncDisposableStack();
  const rows: Row[] = [];
  for (const [name, way] of Object.entries(await openWays(bench, stack))) {
    const pagehand = await sample(BARE_RUNS, async () => {
      const { ms, output } = await way(['get', 'title']);
      return output.includes('Bare') ? ms : undefined;
    });
    rows.push({ name: `get title through ${name}`, unit: 'ms', values: { pagehand }, limit: 3 });
  }
  return rows;
}

export const suite: Suite = async (bench) => {
  const [definitions, todos] = [{}, {}] as [Row['values'], Row['values']];
  for (const [name, dialect] of Object.entries(dialects(bench))) {
    await using server = await start(bench, dialect.command);
    definitions[name] = server.definitions;
    todos[name] = await sample(3, () => addTodos(bench, dialect, server.call));
    if (name === 'agent-browser') await bench.close(name);
  }
  await using slim = await start(bench, [bench.programs.pagehand, 'mcp', '--slim']);
  return [
    { name: 'MCP: add five to-dos, seeing each', unit: 'ms', values: todos, ratio: 0.5 },
    { name: 'MCP: tool definitions', unit: 'tokens', values: definitions, limit: 3400 },
    { name: 'MCP: tool definitions with --slim', unit: 'tokens', values: { pagehand: slim.definitions }, limit: 500 },
    ...(await bareCommands(bench)),
  ];
};
