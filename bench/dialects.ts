/** How each tool spells the steps that the suites share. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Bench, Timed, ToolName } from './harness.ts';

export const TOOLS: ToolName[] = ['pagehand', 'compiled', 'agent-browser', 'chrome-devtools', 'playwright-cli'];

export type Step = 'snapshot' | 'controls' | 'click' | 'fill' | 'press' | 'type' | 'select' | 'eval' | 'screenshot';
type Dialect = Partial<Record<Step, (...args: string[]) => string[]>>;

const plain = (...steps: Step[]): Dialect =>
  Object.fromEntries(steps.map((step) => [step, (...args: string[]) => [step, ...args]]));
const COMMON = plain('click', 'fill', 'press', 'type', 'select', 'eval', 'screenshot');
const OURS: Dialect = { ...COMMON, snapshot: () => ['snapshot', '--all'], controls: () => ['snapshot', '-i', '--all'] };

const DIALECTS: Record<ToolName, Dialect> = {
  pagehand: OURS,
  compiled: OURS,
  'agent-browser': { ...COMMON, snapshot: () => ['snapshot'], controls: () => ['snapshot', '-i'] },
  'chrome-devtools': {
    snapshot: () => ['take_snapshot', '1'],
    click: (ref) => ['click', '1', ref],
    fill: (...args) => ['fill', '1', ...args],
    select: (...args) => ['fill', '1', ...args],
    press: (key) => ['press_key', '1', key],
    eval: (js) => ['evaluate_script', `() => ${js}`, '--pageId', '1'],
    screenshot: (path) => ['take_screenshot', '1', '--filePath', path],
  },
  'playwright-cli': {
    ...COMMON,
    type: undefined,
    snapshot: () => ['snapshot'],
    screenshot: (path) => ['screenshot', '--filename', path],
  },
};

export const knows = (tool: ToolName, step: Step): boolean => DIALECTS[tool][step] !== undefined;

/** A snapshot that the tool left in a file counts as its output, since an agent must read it. */
export async function perform(bench: Bench, tool: ToolName, step: Step, ...args: string[]): Promise<Timed> {
  const timed = await bench.run(tool, ...(DIALECTS[tool][step]?.(...args) ?? []));
  const file = /\[Snapshot\]\((.*)\)/.exec(timed.output)?.[1];
  return file && step === 'snapshot' ? { ...timed, output: readFileSync(resolve(bench.dir, file), 'utf8') } : timed;
}

/** The ref of the first control of this role and name in the tool's own snapshot, as the tool wants it typed. */
export function refIn(tool: ToolName, snapshot: string, role: string, name: string): string {
  const line = snapshot.split('\n').find((each) => each.includes(`${role} "${name}`)) ?? '';
  const ref = /(?:ref|uid)=(\w+)/.exec(line)?.[1] ?? 'none';
  return tool === 'agent-browser' ? `@${ref}` : ref;
}

/** Runs `measure` for each tool in a browser of its own, one tool at a time, and gathers its figures by row. */
export async function eachTool(
  bench: Bench,
  measure: (tool: ToolName, record: (row: string, value: number | undefined) => void) => Promise<void>,
): Promise<(row: string) => Record<string, number | undefined>> {
  const rows = new Map<string, Record<string, number | undefined>>();
  const only = process.env.BENCH_TOOLS?.split(',');
  for (const tool of TOOLS.filter((each) => only?.includes(each) ?? true)) {
    await bench.open(tool, bench.route('/start', '<title>Start</title>'), true);
    await measure(tool, (row, value) => rows.set(row, { ...rows.get(row), [tool]: value }));
    await bench.close(tool);
  }
  return (row) => rows.get(row) ?? {};
}
