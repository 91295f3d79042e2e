/** The entry point in each document's isolated world. */
import { WORLD, type Implementation, type PageApi, type PageReply, type WatchingApi } from '../core/page-api.ts';
import { choosing } from './choosing.ts';
import { editing } from './editing.ts';
import { adopt, finding } from './finding.ts';
import * as guard from './guard.ts';
import { model } from './model.ts';
import { pointing } from './pointing.ts';
import { PageProblem } from './problem.ts';
import { reading } from './reading.ts';
import { peek, takeMarked } from './refs.ts';
import { arm, disarm, settle, takeLateChanges } from './watch.ts';
import { inspecting } from './inspecting.ts';
import { picturing } from './picturing.ts';
import { replaying } from './replaying.ts';
import { work } from './work.ts';

const watching: Implementation<WatchingApi> = {
  prepare: () => model.update(),
  arm: () => arm(),
  settle,
  disarm(reported) {
    guard.release();
    disarm(reported);
  },
  takeLateChanges,
};

const api: Implementation<PageApi> = {
  ...finding,
  ...reading,
  ...pointing,
  ...editing,
  ...choosing,
  ...watching,
  ...replaying,
  ...picturing,
  ...inspecting,
};

/** Replies are JSON text, which crosses the protocol much faster than an object. */
async function call(method: keyof PageApi, args: string): Promise<string> {
  let outcome: Omit<PageReply<unknown>, 'marked'>;
  try {
    const given = (JSON.parse(args) as unknown[]).map((arg) => arg ?? undefined);
    outcome = { value: await (api[method] as (...args: unknown[]) => unknown)(...given) };
  } catch (error) {
    if (!(error instanceof PageProblem)) throw error;
    outcome = { problem: error.problem };
  }
  return JSON.stringify({ ...outcome, marked: takeMarked() });
}

if (!Object.hasOwn(globalThis, WORLD)) {
  Object.defineProperty(globalThis, WORLD, { value: { call, adopt, peek } });
  guard.listen();
  work.listen();
}
