/** Finding, reading and uploading, on a small page and on a large one. Each sample is a whole process. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PYTHON_DOCS } from '../../scripts/setup.ts';
import { sample, type Bench, type Row, type Suite, type Timed } from '../harness.ts';

const RUNS = 9;
const TOOLS = ['pagehand', 'agent-browser'] as const;
type Tool = (typeof TOOLS)[number];

/** One job as each tool spells it, and a text that a right answer holds. */
interface Job extends Record<Tool, string[]> {
  name: string;
  answer: string;
}

const BUTTON = 'Send the report';
const FORM = `<label>Report <input id=report type=file onchange="window.got = this.files[0].size"></label><button>${BUTTON}</button>`;

const PAGES = [
  { size: 'small', file: 'library/constants.html', question: 'Ellipsis', answer: 'ellipsis literal' },
  { size: 'large', file: 'library/stdtypes.html', question: 'removeprefix', answer: 'string[len(prefix):]' },
];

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

/** A file of a new size each time, so that the page's answer proves this upload. */
async function timeUpload(bench: Bench, tool: Tool, size: number): Promise<number | undefined> {
  const path = join(bench.dir, `report-${size}.txt`);
  writeFileSync(path, 'x'.repeat(size));
  const { ms, ok } = await bench.run(tool, 'upload', '#report', path);
  return ok && (await bench.run(tool, 'eval', 'window.got')).output.trim() === String(size) ? ms : undefined;
}

export const suite: Suite = async (bench) => {
  const rows: Row[] = [];
  for (const { size, file, question, answer } of PAGES) {
    const markup = (await Bun.file(`${PYTHON_DOCS}/${file}`).text()).replace('</body>', `${FORM}</body>`);
    const url = bench.route(`/python/library/${size}.html`, markup);
    for (const tool of TOOLS) await bench.open(tool, url);

    for (const job of jobsFor(question, answer)) {
      const run = async (tool: Tool): Promise<Timed | undefined> => {
        const result = await bench.run(tool, ...job[tool]);
        return result.ok && result.output.includes(job.answer) ? result : undefined;
      };
      const values = await byTool((tool) => sample(RUNS, async () => (await run(tool))?.ms));
      rows.push({ name: `${job.name}, ${size} page`, unit: 'ms', values, ratio: 1 });
      if (job.name !== 'read --find') continue;
      const lengths = await byTool(async (tool) => (await run(tool))?.output.length);
      rows.push({ name: `read --find output, ${size} page`, unit: 'chars', values: lengths, limit: 3000 });
    }
    const values = await byTool((tool) => sample(RUNS, (run) => timeUpload(bench, tool, run + 1)));
    rows.push({ name: `upload, ${size} page`, unit: 'ms', values, ratio: 1 });
  }
  return rows;
};
