/** WebArena-Infinity's tasks: which of them make a round, and what its verifiers say. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Task {
  app: string;
  id: string;
  instruction: string;
  /** The verifier's path in the app's folder. */
  verify: string;
}

export interface Verdict {
  passed: boolean;
  reason: string;
}

const PRACTICE_APPS = [
  'gmail-accounts-and-contacts',
  'linear-account-settings',
  'paypal-my-wallet',
  'handshake-career-exploration',
  'elation-clinical-records',
  'figma-slides',
];
/** Of the first four rounds' tasks, those whose verifier passes an untouched app. */
const PASS_UNTOUCHED = new Set(['handshake-career-exploration/task_h17']);
const SEED = 'model-run-1';
export const ROUND_SIZE = 20;

function shuffledHardTasks(suite: string, app: string): Task[] {
  const listed = readFileSync(join(suite, app, 'real-tasks.json'), 'utf8');
  const rank = ({ id }: Task): string => createHash('sha256').update(`${SEED}/${app}/${id}`).digest('hex');
  return (JSON.parse(listed) as (Omit<Task, 'app'> & { difficulty: string })[])
    .filter(({ id, difficulty }) => difficulty === 'hard' && !PASS_UNTOUCHED.has(`${app}/${id}`))
    .map(({ id, instruction, verify }) => ({ app, id, instruction, verify }))
    .toSorted((a, b) => rank(a).localeCompare(rank(b)));
}

/** Dealt from each app in turn, so that rounds share no task and any slice of one is spread over the apps. */
export function tasksOfRound(suite: string, round: number): Task[] {
  const decks = PRACTICE_APPS.map((app) => shuffledHardTasks(suite, app));
  return Array.from({ length: ROUND_SIZE }, (_, index) => {
    const dealt = (round - 1) * ROUND_SIZE + index;
    const task = decks[dealt % decks.length]?.[Math.floor(dealt / decks.length)];
    if (!task) throw new Error(`the suite has no tasks for a round ${round}`);
    return task;
  });
}

/** A verifier that trips over the state fails its task. One that cannot be loaded fails the scoring. */
const VERIFY = `
import json, runpy, sys
verdicts = []
for path, url in json.loads(sys.argv[1]):
    verify = runpy.run_path(path)["verify"]
    try:
        passed, reason = verify(url)
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        passed, reason = False, f"the verifier raised {error!r}"
    verdicts.append({"passed": bool(passed), "reason": reason})
print(json.dumps(verdicts))
`;

export async function verdictsOf(suite: string, served: { task: Task; origin: string }[]): Promise<Verdict[]> {
  const checks = JSON.stringify(served.map(({ task, origin }) => [join(suite, task.app, task.verify), origin]));
  const python = Bun.spawn(['python3', '-B', '-c', VERIFY, checks], { env: { ...process.env, no_proxy: '127.0.0.1' } });
  const [output, exitCode] = await Promise.all([python.stdout.text(), python.exited]);
  if (exitCode !== 0) throw new Error('the verifiers did not run; they need Python 3 with `requests`');
  return JSON.parse(output) as Verdict[];
}
