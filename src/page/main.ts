/** The entry point in each document's isolated world. */
import './dom/built-ins.ts';
import {
  WORLD,
  type Implementation,
  type InPage,
  type PageApi,
  type Problem,
  type EffectsApi,
} from '../protocol/page-api.ts';
import { a11yApi } from './a11y/focus-walk.ts';
import { holdBackAppLinks } from './features/app-links.ts';
import { listenForClickListeners } from './aria/click-listeners.ts';
import { chooseApi } from './forms/choose.ts';
import * as clipboard from './forms/clipboard.ts';
import { clearCaches } from './dom/cache.ts';
import { dragApi } from './pointer/drag.ts';
import { extractApi } from './extract/api.ts';
import { editApi } from './forms/edit.ts';
import { arm, disarm, dropDeferred, settle, takeLateChanges } from './effects/settle.ts';
import { activity, listenForWork } from './effects/work.ts';
import { adopt, locatorApi } from './locators/api.ts';
import * as guard from './pointer/guard.ts';
import { inspectApi } from './features/inspect.ts';
import { dismissPrompt, listenForPrompts } from './features/prompts.ts';
import { screenshotApi } from './features/screenshot.ts';
import { personApi } from './features/person.ts';
import { pointerApi } from './pointer/aim.ts';
import { PageProblem } from './rpc/problem.ts';
import { readApi } from './read-api.ts';
import { takeDescribed } from './refs/describe.ts';
import { peek, takeIssued } from './refs/refs.ts';
import { replayApi } from './features/replay.ts';
import { scrollApi } from './pointer/scroll.ts';
import { listenForSecrets, reportSecrets } from './aria/secret-fields.ts';
import { pageTree } from './snapshot/page-tree.ts';
import * as textGuard from './forms/text-guard.ts';

const watching: Implementation<EffectsApi> = {
  arm: () => void arm(),
  settle,
  disarm,
  takeLateChanges,
  dropDeferred,
  inputsSeen: () => activity.inputs,
  reportSecrets,
  dismissPrompt,
};

const api: Implementation<PageApi> = {
  ...locatorApi,
  ...readApi,
  ...pointerApi,
  ...editApi,
  ...scrollApi,
  ...dragApi,
  ...clipboard.clipboard,
  ...chooseApi,
  ...watching,
  ...replayApi,
  ...personApi,
  ...a11yApi,
  ...screenshotApi,
  ...inspectApi,
  ...extractApi,
};

/** Replies are JSON text, which crosses the protocol much faster than an object. */
const reply = (outcome: { value?: unknown; problem?: InPage<Problem> }): string =>
  JSON.stringify({ ...outcome, described: takeDescribed(), refs: takeIssued() });

function refusal(error: unknown): string {
  if (!(error instanceof PageProblem)) throw error;
  return reply({ problem: error.problem });
}

/** A promise only where the method needs one, since none settles in a paused page. */
function call(method: keyof PageApi, args: string): string | Promise<string> {
  // In a paused page, no microtask has done so.
  clearCaches();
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
  listenForWork();
  listenForSecrets();
  listenForClickListeners();
  listenForPrompts();
  holdBackAppLinks();
  // The page may come back from the cache long after the action that left it.
  addEventListener('pagehide', () => disarm(true));
  if (window === top) addEventListener('load', () => pageTree.buildWhenIdle());
}
