/** The script's one way out: steps, which the daemon runs. This folder runs in QuickJS, with no Bun and no DOM. */
import type { ErrorCode } from '../../../base/error-codes.ts';
import type { Dialog } from '../../../browser/tabs/dialogs.ts';
import { placeIn } from '../messages.ts';
import type { Failure, GuestMessage, Place, StepRequest, StepResponse, TabState } from '../messages.ts';

/** Declared by the function that this script is pasted into. */
declare const send: (json: string) => void;

export const post = (message: GuestMessage): void => send(JSON.stringify(message));

export class StepError extends Error {
  readonly code: ErrorCode;
  readonly next?: string;
  place?: Place;

  constructor({ code, message, next, place }: Failure) {
    super(message);
    this.name = code === 'timeout' || code === 'not-found' ? 'TimeoutError' : 'Error';
    this.code = code;
    this.next = next;
    this.place = place;
  }
}

/** For a call that the script got wrong. */
export function misuse(message: string, next?: string): StepError {
  return new StepError({ code: 'script-error', message, next, place: placeIn(new Error().stack) });
}

export const state: {
  tab: TabState;
  /** Of the script's latest call. */
  place?: Place;
  /** In place of each command's own. */
  timeout?: number;
  onDialog?: (dialog: Dialog) => Promise<void>;
  /** Told of each step that fails. */
  onFailure?: (error: StepError) => void;
} = { tab: { url: '' } };

type StepOptions = Pick<StepRequest, 'expected' | 'silent'>;

const open = new Map<number, (response: StepResponse) => void>();
let lastId = 0;
let lastInLine: Promise<unknown> = Promise.resolve();
let waiting = 0;

export function answer(response: StepResponse): void {
  state.tab = response.tab;
  open.get(response.id)?.(response);
  open.delete(response.id);
}

async function request(step: Omit<StepRequest, 'id'>): Promise<unknown> {
  const id = ++lastId;
  const { value, failure } = await new Promise<StepResponse>((resolve) => {
    open.set(id, resolve);
    post({ step: { id, ...step } });
  });
  if (!failure) return value;
  if (step.expected?.includes(failure.code)) return null;
  const error = new StepError({ ...failure, place: step.place });
  state.onFailure?.(error);
  throw error;
}

/** Runs a command once those before it are done, awaited or not. An expected failure gives `null`. */
export async function step<T = unknown>(command: string[] | string, options: StepOptions = {}): Promise<T> {
  const { place } = state;
  const done = lastInLine.then(() => request({ command, place, ...options }));
  lastInLine = done.catch(() => {});
  waiting++;
  const value = await done.finally(() => waiting--);
  if (state.tab.dialog) await state.onDialog?.(state.tab.dialog);
  return value as T;
}

/** As `step`, but later steps do not wait for it: one of them may be what it waits for. */
export async function watch(command: string[]): Promise<void> {
  const { place } = state;
  await lastInLine;
  await request({ command, place });
}

/** Until no step is left that the script began and did not await. */
export async function drain(tick: () => Promise<unknown>): Promise<void> {
  do {
    await lastInLine;
    await tick();
  } while (waiting > 0);
}
