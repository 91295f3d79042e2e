/** One script's sandbox: QuickJS in a thread of its own. All that the script can do is pass messages. */
import variant from '@jitl/quickjs-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle } from 'quickjs-emscripten-core';
import { formatDuration } from '../../base/duration.ts';
import { MAX_BUSY_MS, MAX_LOGGED, MAX_MEMORY_MB, MAX_OPEN_STEPS } from './limits.ts';
import { placeIn, SCRIPT_FILE } from './messages.ts';
import type { Failure, FromWorker, GuestMessage, Place, ToGuest, ToWorker } from './messages.ts';

declare const self: Worker;

const PAGES_PER_MB = 16;
/** Less than WebAssembly's own stack, whose overflow QuickJS could not catch. */
const MAX_STACK_BYTES = 256 * 1024;
const MAX_TIMERS = 10_000;

/** QuickJS's own limit misses most allocations, so the limit is that of the memory it lives in. */
class BoundedMemory extends WebAssembly.Memory {
  isFull = false;

  override grow(pages: number): number {
    this.isFull = true;
    const before = super.grow(pages);
    this.isFull = false;
    return before;
  }
}

const memory = new BoundedMemory({ initial: 16 * PAGES_PER_MB, maximum: MAX_MEMORY_MB * PAGES_PER_MB });
const loading = newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory: memory }));

const post = (message: FromWorker): void => self.postMessage(message);

function urlParts(address: string, base?: string): string {
  const url = URL.parse(address, base);
  if (!url) return 'null';
  const { href, origin, protocol, host, hostname, port, pathname, search, hash, searchParams } = url;
  return JSON.stringify({
    href,
    origin,
    protocol,
    host,
    hostname,
    port,
    pathname,
    search,
    hash,
    query: [...searchParams],
  });
}

/** Handles that live as long as the script are not disposed of, since the thread ends with it. */
class Guest {
  readonly #vm;
  readonly #timers = new Map<number, Timer>();
  #exports?: QuickJSHandle;
  #openSteps = 0;
  #logged = 0;
  #busyUntil = Infinity;
  #wasInterrupted = false;

  #hasEnded = false;

  constructor(quickJs: Awaited<typeof loading>) {
    this.#vm = quickJs.newContext();
    this.#vm.runtime.setMaxStackSize(MAX_STACK_BYTES);
    this.#vm.runtime.setInterruptHandler(() => {
      this.#wasInterrupted ||= performance.now() > this.#busyUntil;
      return this.#wasInterrupted || this.#hasEnded;
    });
  }

  start({ api, source, tab }: Extract<ToWorker, { start: unknown }>['start']): void {
    const vm = this.#vm;
    this.#turn(() => {
      const send = vm.newFunction('send', (json) => this.#take(JSON.parse(vm.getString(json)) as GuestMessage));
      const parseUrl = vm.newFunction('parseUrl', (...args) =>
        vm.newString(urlParts(...(args.map((arg) => vm.dump(arg) as unknown) as [string, string?]))),
      );
      const setUp = vm.unwrapResult(vm.evalCode(`(send, parseUrl) => { let entry; ${api}; return entry }`, 'pagehand'));
      this.#exports = vm.unwrapResult(vm.callFunction(setUp, vm.undefined, send, parseUrl));
      const compile = (code: string) => vm.evalCode(code, SCRIPT_FILE, { type: 'global' });
      const asExpression = compile(`async () => (\n${source.replace(/;\s*$/, '')}\n)`);
      const compiled = asExpression.error ? compile(`async () => {\n${source}\n}`) : asExpression;
      this.#call('start', vm.unwrapResult(compiled), vm.newString(JSON.stringify(tab)));
    });
  }

  deliver(message: ToGuest): void {
    if ('response' in message) this.#openSteps--;
    else this.#timers.delete(message.timer);
    this.#turn(() => this.#vm.newString(JSON.stringify(message)).consume((json) => this.#call('receive', json)));
  }

  #call(method: 'start' | 'receive', ...args: QuickJSHandle[]): void {
    this.#vm.unwrapResult(this.#vm.callMethod(this.#exports as QuickJSHandle, method, args)).dispose();
  }

  /** Lets the script run until it has only answers to wait for. */
  #turn(enter: () => void): void {
    if (this.#hasEnded) return;
    this.#busyUntil = performance.now() + MAX_BUSY_MS;
    try {
      enter();
      while (!this.#hasEnded && !this.#wasInterrupted && this.#vm.runtime.hasPendingJob())
        this.#vm.runtime.executePendingJobs(1).unwrap();
    } catch (error) {
      const { name, message, stack } = ((error as Error).cause ?? error) as Error;
      return this.#fail({ code: 'script-error', message: `${name}: ${message}`, place: placeIn(stack) });
    }
    if (this.#wasInterrupted || this.#openSteps + this.#timers.size === 0)
      this.#fail({ code: 'script-error', message: 'the script awaits a promise that nothing can settle' });
  }

  #take(message: GuestMessage): void {
    if (this.#hasEnded) return;
    if ('end' in message) {
      if (message.end.failure) return this.#fail(message.end.failure);
      this.#hasEnded = true;
      post(message);
    } else if ('step' in message) {
      if (++this.#openSteps > MAX_OPEN_STEPS) return this.#tooMany(`${MAX_OPEN_STEPS} waits`, message.step.place);
      post(message);
    } else if ('log' in message) this.#log(message.log);
    else if ('clearTimer' in message) {
      clearTimeout(this.#timers.get(message.clearTimer));
      this.#timers.delete(message.clearTimer);
    } else {
      const { timer, ms } = message;
      if (this.#timers.size >= MAX_TIMERS) return this.#tooMany(`${MAX_TIMERS} timers`);
      this.#timers.set(
        timer,
        setTimeout(() => this.deliver({ timer }), ms),
      );
    }
  }

  /** A line goes whole or not at all, since a part of a secret would not be masked. */
  #log(log: string): void {
    if (this.#logged > MAX_LOGGED) return;
    this.#logged += log.length + 1;
    post({ log: this.#logged > MAX_LOGGED ? `… the rest is left out: the log is past ${MAX_LOGGED} characters` : log });
  }

  #tooMany(what: string, place?: Place): void {
    this.#fail({ code: 'too-large', message: `the script has over ${what} at once`, next: 'await each', place });
  }

  #fail(failure: Failure): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    post({ end: { failure: { ...failure, ...this.#limitReached() } } });
  }

  /** At a limit, what the script throws is only a symptom. */
  #limitReached(): Failure | undefined {
    if (memory.isFull)
      return {
        code: 'too-large',
        message: `the script ran out of memory; its limit is ${MAX_MEMORY_MB} MB`,
        next: 'keep less in variables',
      };
    if (!this.#wasInterrupted) return undefined;
    return {
      code: 'timeout',
      message: `the script computed for ${formatDuration(MAX_BUSY_MS)} without a step, and has been stopped`,
      next: 'look for an endless loop, or a missing await',
      // QuickJS knows only where the last call was.
      place: undefined,
    };
  }
}

const guest = loading.then((quickJs) => new Guest(quickJs));
self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if ('start' in data) (await guest).start(data.start);
  else (await guest).deliver(data);
};
