/** Scores runs, and prints their logs. */
import { basename } from 'node:path';
import { tokens } from '../harness.ts';
import { readRun, readTurns, serveTasks, type Turn } from './run.ts';
import { verdictsOf } from './suite.ts';

/** Judges the saved states, so a run can be scored while it goes on or after it has ended. */
async function resultsOf(dir: string) {
  const { suite, round, tool } = readRun(dir);
  const turns = readTurns(dir);
  const served = serveTasks(dir);
  try {
    const verdicts = await verdictsOf(suite, served);
    return served.map(({ task }, index) => ({
      ...task,
      ...verdicts[index]!,
      run: basename(dir),
      round,
      tool,
      turns: turns.filter((turn) => turn.task === task.number),
    }));
  } finally {
    await Promise.all(served.map(({ server }) => server.stop(true)));
  }
}

function costOf(turns: Turn[]) {
  const sum = (of: (turn: Turn) => number): number => turns.reduce((total, turn) => total + of(turn), 0);
  return {
    written: sum(({ input }) => tokens(input)),
    read: sum(({ output }) => tokens(output)),
    seconds: (sum(({ ms }) => ms) / 1000).toFixed(1),
  };
}

function describeCost(turns: Turn[]): string {
  const { written, read, seconds } = costOf(turns);
  return `${written} written, ${read} read, ${seconds} s`;
}

/** A row for each round and tool, in which the slices of a round are added up; then the failures. */
export async function score(dirs: string[]): Promise<string> {
  const results = (await Promise.all(dirs.map(resultsOf))).flat();
  const groups = Map.groupBy(results, ({ round, tool }) => `${round} | ${tool}`);
  const rows = [...groups].map(([name, tasks]) => {
    if (new Set(tasks.map(({ number }) => number)).size < tasks.length)
      throw new Error(`${[...new Set(tasks.map(({ run }) => run))].join(', ')} share tasks: score them apart`);
    const turns = tasks.flatMap((task) => task.turns);
    const { written, read, seconds } = costOf(turns);
    const passed = `${tasks.filter((task) => task.passed).length} of ${tasks.length}`;
    return `| ${[name, passed, turns.length, written, read, written + read, seconds].join(' | ')} |`;
  });
  const failures = results
    .filter(({ passed }) => !passed)
    .map(({ run, number, turns, reason }) => `- ${run}, task ${number}: ${turns.length > 0 ? reason : 'not tried'}`);
  return [
    '| Round | Tool | Passed | Turns | Tokens written | Tokens read | Tokens | Seconds in the tool |',
    '| --: | --- | --: | --: | --: | --: | --: | --: |',
    ...rows,
    '',
    ...failures,
  ].join('\n');
}

/** Every task, or those in `numbers`. Without `withTurns`, only each task's verdict and cost. */
export async function log(dir: string, numbers: number[], withTurns: boolean): Promise<string> {
  const results = (await resultsOf(dir)).filter(({ number }) => numbers.length === 0 || numbers.includes(number));
  return results
    .flatMap(({ number, app, id, instruction, passed, reason, turns }) => {
      const head = `## Task ${number} (${app} ${id}): ${passed ? 'passed' : 'FAILED'}, ${turns.length} turns, ${describeCost(turns)}`;
      if (!withTurns) return head;
      const shown = turns.map(
        (turn, index) =>
          `\n### Turn ${number}.${index + 1}: ${describeCost([turn])}\n${turn.input.trimEnd().replaceAll(/^/gm, '$ ')}\n${turn.output.trimEnd()}`,
      );
      return [head, instruction, ...(passed ? [] : [`Verifier: ${reason}`]), ...shown, ''];
    })
    .join('\n');
}
