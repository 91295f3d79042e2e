/** The entry point in each document's isolated world. */
import { listenForSecrets, reportSecrets } from './secret-fields.ts';
import { WORLD, type Implementation, type PageApi, type PageReply, type WatchingApi } from '../core/page-api.ts';
import { holdBackAppLinks } from './app-links.ts';
import { choosing } from './choosing.ts';
import * as clipboard from './clipboard.ts';
import { dragging, stopWatchingDrag } from './dragging.ts';
import { takeDescribed } from './describing.ts';
import { editing } from './editing.ts';
import { adopt, finding } from './finding.ts';
import * as guard from './guard.ts';
import { pointing } from './pointing.ts';
import { PageProblem } from './problem.ts';
import { reading } from './reading.ts';
import { peek, takeMarked } from './refs.ts';
import { scrolling } from './scrolling.ts';
import * as textGuard from './text-guard.ts';
import { arm, disarm, settle, takeLateChanges } from './watch.ts';
import { inspecting } from './inspecting.ts';
import { picturing } from './picturing.ts';
import { replaying } from './replaying.ts';
import { work } from './work.ts';

const watching: Implementation<WatchingApi> = {
  arm: () => arm(),
  settle,
  disarm(reported) {
    guard.release();
    textGuard.releaseText();
    stopWatchingDrag();
    disarm(reported);
  },
  takeLateChanges,
  inputsSeen: () => work.inputs,
  reportSecrets,
};

const api: Implementation<PageApi> = {
  ...finding,
  ...reading,
  ...pointing,
  ...editing,
  ...scrolling,
  ...dragging,
  ...clipboard.clipboard,
  ...choosing,
  ...watching,
  ...replaying,
  ...picturing,
  ...inspecting,
};

/** Replies are JSON text, which crosses the protocol much faster than an object. */
const reply = (outcome: Omit<PageReply<unknown>, 'marked'>): string =>
  JSON.stringify({ ...outcome, described: takeDescribed(), marked: takeMarked() });

function refusal(error: unknown): string {
  if (!(error instanceof PageProblem)) throw error;
  return reply({ problem: error.problem });
}

/** A promise only where the method needs one, since none settles in a paused page. */
function call(method: keyof PageApi, args: string): string | Promise<string> {
  try {
    const given = (JSON.parse(args) as unknown[]).map((arg) => arg ?? undefined);
    const value = (api[method] as (...args: unknown[]) => unknown)(...given);
    return value instanceof Promise
      ? value.then((later: unknown) => reply({ value: later }), refusal)
      : reply({ value });
  } catch (error) {
    return refusal(error);
  }
}

if (!Object.hasOwn(globalThis, WORLD)) {
  Object.defineProperty(globalThis, WORLD, { value: { call, adopt, peek } });
  clipboard.listen();
  guard.listen();
  textGuard.listen();
  work.listen();
  listenForSecrets();
  holdBackAppLinks();
  // The page may come back from the cache long after the action that left it.
  addEventListener('pagehide', () => watching.disarm(true));
}
