/** A recorded flow against the Playwright test that it exports. Both start their own browser, as they would in CI. */
import { playwrightProject } from '../../test/support/playwright-test.ts';
import { sample, type Bench, type Suite } from '../harness.ts';

const RUNS = 3;
import { TODOS as FIVE } from '../todos.ts';

const TODOS = [...FIVE, 'Pay the rent'];
const STEPS = [
  ...TODOS.flatMap((todo) => [
    ['fill', '#new-todo', todo],
    ['press', 'Enter'],
  ]),
  ['check', '#todo-list .toggle', '--nth', '1'],
  ['check', '#todo-list .toggle', '--nth', '3'],
  ['click', 'role=link:Active'],
  ['click', 'role=link:Completed'],
  ['click', 'role=link:All'],
  ['click', '#clear-completed'],
  ['wait', 'text', '4 items left'],
];

async function timePlaywright({ dir, env }: Bench, command: string[]): Promise<number | undefined> {
  const start = performance.now();
  const child = Bun.spawn(command, { cwd: dir, env, stderr: 'inherit' });
  const [output] = await Promise.all([child.stdout.text(), child.exited]);
  return output.includes('1 passed') ? performance.now() - start : undefined;
}

export const suite: Suite = async (bench) => {
  const pagehand = (...argv: string[]) => bench.run('pagehand', ...argv);
  for (const step of [['open', `${bench.origin}/todomvc/react/`], ...STEPS]) await pagehand(...step);
  await pagehand('record', 'todos.json');
  await pagehand('export', 'todos.json', 'todos.spec.ts');
  const replay = async (): Promise<number | undefined> => {
    const { ms, output } = await pagehand('replay', 'todos.json');
    return output.includes('20 steps, no differences') ? ms : undefined;
  };
  const warm = await sample(RUNS, replay);
  const cold = await sample(RUNS, () => bench.close('pagehand').then(replay));
  await bench.close('pagehand');
  const command = playwrightProject(bench.dir, { executablePath: bench.browser });
  const playwright = await sample(RUNS, () => timePlaywright(bench, command));
  return [
    {
      name: 'replay 20 steps, browser start included',
      unit: 'ms',
      values: { pagehand: cold, 'playwright test': playwright },
      ratio: 0.5,
    },
    { name: 'replay 20 steps in a running session', unit: 'ms', values: { pagehand: warm } },
  ];
};
