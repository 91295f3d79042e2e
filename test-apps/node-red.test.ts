import { startNodeRed } from './support/apps.ts';
import { jobs } from './support/jobs.ts';
import { freePort, servers } from './support/servers.ts';

const { dir, start } = servers();
const port = freePort();
const url = `http://127.0.0.1:${port}`;

let stop: (() => Promise<void>) | undefined;

/** The editor keeps a user's settings in the server, which has no way to forget them. */
async function restart(): Promise<void> {
  await stop?.();
  stop = await startNodeRed(start, dir, port, FLOW, '/total');
}

const FLOW = [
  { id: 'a000000000000001', type: 'tab', label: 'Shop' },
  ...[
    {
      id: 'a000000000000002',
      type: 'http in',
      name: 'Ask',
      url: '/total',
      method: 'get',
      x: 120,
      wires: [['a000000000000003']],
    },
    {
      id: 'a000000000000003',
      type: 'function',
      name: 'Add up',
      func: 'return msg;',
      outputs: 1,
      x: 300,
      wires: [['a000000000000004']],
    },
    { id: 'a000000000000004', type: 'http response', name: 'Answer', x: 480, wires: [] },
  ].map((node) => ({ ...node, z: 'a000000000000001', y: 100 })),
];

const { job } = jobs(restart);

const CODE =
  'const { a, b } = msg.payload;\nif (a) {\n  msg.payload = { total: Number(a) + Number(b) };\n}\nreturn msg;';

job('Node-RED: rewrite a function and deploy it', {
  steps: [
    `open ${url}`,
    'dblclick "Add up"',
    ['fill', 'Name', 'Total', 'Editor content', CODE],
    'click Done',
    'click Deploy',
  ],
  async result() {
    const nodes = (await (await fetch(`${url}/flows`)).json()) as Record<string, string>[];
    const { name, func } = nodes.find(({ type }) => type === 'function') ?? {};
    return { name, func, answer: await (await fetch(`${url}/total?a=2&b=3`)).text() };
  },
  expected: { name: 'Total', func: CODE, answer: '{"total":5}' },
});
