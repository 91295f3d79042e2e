/** Sets up the script's world, runs it, and says how it ended. */
import { placeIn, type Ending, type Failure, type TabState, type ToGuest } from '../messages.ts';
import { textOf, traced, unheeded } from './api.ts';
import { globals, plain } from './globals.ts';
import { answer, drain, post, state, step, StepError } from './host.ts';
import { page } from './page.ts';
import { fire, sleep } from './timers.ts';

/** Declared by the function that this script is pasted into. */
declare let entry: { start(script: () => Promise<unknown>, tab: string): void; receive(message: string): void };

function pagehand(command: unknown): unknown {
  return traced(async () => step(textOf(command, 'the command line')));
}

function failureOf(error: unknown): Failure {
  if (error instanceof StepError) {
    const { code, message, next, place } = error;
    return { code, message, next, place };
  }
  if (!(error instanceof Error)) return { code: 'script-error', message: `it threw ${JSON.stringify(plain(error))}` };
  const next =
    error instanceof ReferenceError
      ? "a script runs outside the page, with page, pagehand, console and timers; the page's own names work in page.evaluate(() => …)"
      : undefined;
  return { code: 'script-error', message: String(error), next, place: placeIn(error.stack) };
}

const end = (ending: Ending): void => post({ end: ending });
const fail = (error: unknown): void => end({ failure: failureOf(error) });

async function run(script: () => Promise<unknown>): Promise<void> {
  const result = await script();
  const value: unknown = typeof result === 'function' ? await result(page) : result;
  // From here on nobody is left to catch a failure.
  state.onFailure = fail;
  await drain(() => sleep(0));
  for (const error of unheeded.values()) throw error;
  end({ value: plain(value) });
}

/** `forEach` drops the promises of an async callback, and QuickJS reports no unhandled rejection. */
function watchForEach(): void {
  const { forEach } = Array.prototype;
  Array.prototype.forEach = function (callback, self) {
    forEach.call(this, (...args) => {
      const result: unknown = callback.apply(self, args);
      if (result instanceof Promise) result.catch(fail);
    });
  };
}

entry = {
  start(script, tab) {
    state.tab = JSON.parse(tab) as TabState;
    Object.assign(globalThis, globals, { page, pagehand });
    watchForEach();
    run(script).catch(fail);
  },
  receive(json) {
    const message = JSON.parse(json) as ToGuest;
    if ('response' in message) answer(message.response);
    else void (async () => fire(message.timer))().catch(fail);
  },
};

export type Entry = typeof entry;
