/** A run's folder: one model's go at some tasks with one tool. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveApp } from './server.ts';
import type { Task } from './suite.ts';
import type { Tool } from './tools.ts';

export interface Run {
  round: number;
  tool: Tool;
  suite: string;
  tasks: (Task & { number: number })[];
  /** The whole environment of a turn. */
  env: Record<string, string>;
}

export interface Turn {
  task: number;
  started: string;
  input: string;
  /** All that the model was shown. */
  output: string;
  ms: number;
}

export function readRun(dir: string): Run {
  return JSON.parse(readFileSync(join(dir, 'run.json'), 'utf8')) as Run;
}

export function readTurns(dir: string): Turn[] {
  const lines = readFileSync(join(dir, 'log.jsonl'), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line) as Turn);
}

/** Each task has its own port, so its own state and its own storage in the browser. */
export function serveTasks(dir: string) {
  const { suite, tasks } = readRun(dir);
  return tasks.map((task) => {
    const server = serveApp(join(suite, task.app), { stateFile: join(dir, 'state', `${task.number}.json`) });
    return { task, server, origin: server.url.origin };
  });
}
