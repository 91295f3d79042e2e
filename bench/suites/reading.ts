/** Finding and reading on a large page. Each sample is a whole process. */

import { PYTHON_DOCS } from '../../scripts/setup.ts';
import { sample, type Row, type Suite, type Timed } from '../harness.ts';

const RUNS = 9;
const TOOLS = ['pagehand', 'agent-browser'] as const;
type Tool = (typeof TOOLS)[number];

/** One job as each tool spells it, and a text that a right answer holds. */
interface Job extends Record<Tool, string[]> {
  name: string;
  answer: string;
}

const BUTTON = 'Send the report';
const FORM = `<button>${BUTTON}</button>`;

function jobsFor(question: string, answer: string): Job[] {
  return [
    {
      name: 'find role',
      pagehand: ['find', 'role', 'button', '--name', BUTTON],
      'agent-browser': ['find', 'role', 'button', 'text', '--name', BUTTON],
      answer: BUTTON,
    },
    {
      name: 'find text',
      pagehand: ['find', 'text', BUTTON],
      'agent-browser': ['find', 'text', BUTTON, 'text'],
      answer: BUTTON,
    },
    { name: 'text', pagehand: ['text', '--all'], 'agent-browser': ['get', 'text', 'body'], answer },
    { name: 'read', pagehand: ['read', '--all'], 'agent-browser': ['read'], answer },
    {
      name: 'read --find',
      pagehand: ['read', '--find', question],
      'agent-browser': ['read', '--filter', question],
      answer,
    },
  ];
}

async function byTool(measure: (tool: Tool) => Promise<number | undefined>): Promise<Row['values']> {
  const values: Row['values'] = {};
  for (const tool of TOOLS) values[tool] = await measure(tool);
  return values;
}

export const suite: Suite = async (bench) => {
  const markup = (await Bun.file(`${PYTHON_DOCS}/library/stdtypes.html`).text()).replace('</body>', `${FORM}</body>`);
  const url = bench.route('/python/library/large.html', markup);
  for (const tool of TOOLS) await bench.open(tool, url);

  const rows: Row[] = [];
  for (const job of jobsFor('removeprefix', 'string[len(prefix):]')) {
    const run = async (tool: Tool): Promise<Timed | undefined> => {
      const result = await bench.run(tool, ...job[tool]);
      return result.ok && result.output.includes(job.answer) ? result : undefined;
    };
    const values = await byTool((tool) => sample(RUNS, async () => (await run(tool))?.ms));
    rows.push({ name: job.name, unit: 'ms', values, ratio: 1 });
    if (job.name !== 'read --find') continue;
    const lengths = await byTool(async (tool) => (await run(tool))?.output.length);
    rows.push({ name: 'read --find output', unit: 'chars', values: lengths, limit: 3000 });
  }
  return rows;
};
