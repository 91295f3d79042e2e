import type { Attached, Tab } from '../../browser/tabs/tab.ts';
import type { CdpSession, Protocol } from '../../cdp/session.ts';
import { PagehandError } from '../../base/errors.ts';
import { nextId } from '../../base/ids.ts';
import { Signal } from '../../base/signal.ts';
import { oneLine, truncate } from '../../base/text.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { History } from '../shared/history.ts';
import { purposeOf } from '../network/resend/page-fetch.ts';
import { Pages, type PageLoad, type PageScope } from '../shared/pages.ts';
import { MAX_PART_FRAMES, stackOf, type RawPosition, type Stack } from '../source-maps/position.ts';
import { errorStack, formatted, isAbridged, valueText } from './format.ts';
import { describeIssue } from './issues.ts';
import type { ConsoleMessage, Level } from './message.ts';
import { ObjectReader } from './objects.ts';

type Value = Protocol.Runtime.RemoteObject;
type Written = Pick<ConsoleMessage, 'level' | 'type' | 'stack' | 'source' | 'requestId'> & { time?: number };
type Words = Pick<ConsoleMessage, 'text' | 'args'>;

const BOUNDS = { count: 10_000, bytes: 8e6 };
const MAX_TEXT_LENGTH = 20_000;
const ASYNC_DEPTH = 8;
const MAX_ARGUMENTS = 50;
const MAX_FOLDED = 500;
const ECHO_LENGTH = 100;
const LEVELS: Record<string, Level> = {
  debug: 'debug',
  verbose: 'debug',
  info: 'info',
  warning: 'warning',
  error: 'error',
  assert: 'error',
};

/** Every console line, uncaught error and browser issue of a session. */
export class Console {
  /** For each repeat too. */
  readonly logged = new Signal<ConsoleMessage>();
  readonly history: History<ConsoleMessage>;

  readonly #pages: Pages;
  readonly #recurring = new Map<string, ConsoleMessage>();
  #last?: ConsoleMessage;
  #lastCompileError?: ConsoleMessage;

  constructor(host: FeatureHost) {
    this.#pages = host.use(Pages);
    this.history = new History(this.#pages, BOUNDS, ({ text, args = [] }) => 300 + text.length + args.join().length);
    host.browser.eachTarget((target) => this.#follow(target));
  }

  list(tab: Tab, scope?: PageScope): ConsoleMessage[] {
    return this.history.list(tab, scope);
  }

  /** By `c4` or `4`. */
  get(id: string): ConsoleMessage {
    const message = this.history.get(id.toLowerCase().replace(/^c?/, 'c'));
    if (message) return message;
    const cause = `there is no console message ${id}: it was never logged, or has been cleared or dropped`;
    throw new PagehandError('no-message', cause, 'pagehand console list --preserved');
  }

  addCompileError(page: PageLoad, headline: string, whole: string, source?: string): ConsoleMessage {
    const written = { level: 'error', type: 'compile', stack: [], source } as const;
    const message = newMessage(page, written, { text: headline, args: [headline, whole] });

    this.history.clear(page.tab, ({ type, text }) => type !== 'compile' && isEcho(text, message));
    this.#add((this.#lastCompileError = message));
    return message;
  }

  #add(message: ConsoleMessage): void {
    this.#last = message;
    this.history.add(message);
    this.logged.emit(message);
  }

  #follow(target: Attached): void {
    const { cdp } = target;
    const reader = new ObjectReader(cdp);
    const isReplay = replayTest(cdp);
    cdp.on('Runtime.consoleAPICalled', ({ type, args, stackTrace, timestamp }) => {
      if (isReplay(timestamp) || type === 'endGroup') return;
      const level = LEVELS[type] ?? 'log';
      // A logged error is about where it was made, not where it was caught.
      const made = level === 'error' ? args.map(errorStack).find(({ length }) => length > 0) : undefined;
      const values = type === 'assert' ? [textValue('Assertion failed:'), ...args] : args;
      this.#write(target, reader, values, { level, type, stack: made ?? stackOf(stackTrace), time: timestamp });
    });
    cdp.on('Runtime.exceptionThrown', ({ exceptionDetails: details, timestamp }) => {
      if (isReplay(timestamp)) return;
      const { exception, stackTrace, text } = details;
      const stacks = [stackOf(stackTrace), exception ? errorStack(exception) : [], stackAt(details)];
      const stack = stacks.find(({ length }) => length > 0) ?? [];
      const lead = textValue(exception ? (/^Uncaught( \(in promise\))?/.exec(text)?.[0] ?? 'Uncaught') : text);
      const values = exception?.subtype === 'error' ? [exception] : [lead, exception ?? []].flat();
      this.#write(target, reader, values, { level: 'error', type: 'exception', stack, time: timestamp });
    });
    cdp.on('Log.entryAdded', ({ entry }) => {
      const { source: type, level, text, url, stackTrace, networkRequestId } = entry;
      if (isReplay(entry.timestamp)) return;
      // A worker's lines come from its own session as well. Nobody asked for the icon.
      if (type === 'worker' || url?.endsWith('/favicon.ico') || purposeOf(stackTrace) === 'own') return;
      const about = networkRequestId && url && !text.includes(url) ? ` ${url}` : '';
      const stack = stackTrace ? stackOf(stackTrace) : stackAt(entry);
      this.#write(target, reader, [textValue(text + about)], {
        level: LEVELS[level] ?? 'log',
        type,
        stack,
        requestId: networkRequestId,
      });
    });
    cdp.on('Audits.issueAdded', ({ issue }) => {
      const { text, position = {} } = describeIssue(issue);
      this.#write(target, reader, [textValue(text)], { level: 'warning', type: 'issue', stack: stackAt(position) });
    });
    cdp.post('Log.enable', {});
    cdp.post('Audits.enable', {});
    const recordAsyncStacks = (): void =>
      queueMicrotask(() => cdp.post('Runtime.setAsyncCallStackDepth', { maxDepth: ASYNC_DEPTH }));
    // It is refused before the runtime is enabled, which comes later in the set-up. The debugger's end undoes it.
    recordAsyncStacks();
    // Otherwise each `new Error` captures 200 frames, and React's dev build makes one for every element.
    queueMicrotask(() => cdp.post('Runtime.setMaxCallStackSizeToCapture', { size: MAX_PART_FRAMES }));
    cdp.anyCall.on(({ method }) => method === 'Debugger.disable' && recordAsyncStacks());
  }

  #write({ tab, kind }: Attached, reader: ObjectReader, values: Value[], written: Written): void {
    const page = tab && this.#pages.of(tab);
    const texts = values.map(valueText);
    const words = wording(texts);
    const deeper = reader.read(values);

    if (page && page === this.#lastCompileError?.page && isEcho(words.text, this.#lastCompileError)) return;
    const key = `${tab?.id} ${page?.number} ${written.type} ${words.text.slice(0, 200)}`;
    const foldsAnywhere = written.level === 'error' || written.type === 'issue';
    const candidate = foldsAnywhere ? this.#recurring.get(key) : this.#last;
    // Previews that match may hide a difference.
    const earlier = values.some(isAbridged) ? undefined : candidate;
    if (earlier && this.history.get(earlier.id) && isRepeat(earlier, { ...written, ...words, page })) {
      earlier.count++;
      earlier.at = performance.now();
      this.#last = earlier;
      return this.logged.emit(earlier);
    }
    const message: ConsoleMessage = {
      ...newMessage(page, written, words),
      worker: kind.endsWith('worker') ? kind.replace('_', ' ') : undefined,
      shallow: !deeper && values.some(isAbridged),
    };
    message.reading = deeper?.then((whole) => {
      Object.assign(message, wording(texts.map((text, index) => whole[index] ?? text)), { reading: undefined });
      this.history.reweigh(message);
    });
    if (this.#recurring.size >= MAX_FOLDED) this.#recurring.clear();
    if (foldsAnywhere) this.#recurring.set(key, message);
    this.#add(message);
  }
}

/** Next's client logs a compile error too, before or after we hear of it, and words its end anew. */
function isEcho(text: string, { args = [] }: ConsoleMessage): boolean {
  const start = (each = ''): string => oneLine(Bun.stripANSI(each.slice(0, 2000))).slice(0, ECHO_LENGTH);
  return start(text) === start(args[1]);
}

function newMessage(page: PageLoad | undefined, written: Written, words: Words): ConsoleMessage {
  const when = { count: 1, at: performance.now(), time: written.time ?? Date.now() };
  return {
    id: `c${nextId('c')}`,
    tab: page?.tab,
    page,
    ...written,
    ...words,
    uncaught: written.type === 'exception',
    ...when,
  };
}

/** A page that is restored says again all that it had logged, with the times of then. */
function replayTest(cdp: CdpSession): (timestamp: number) => boolean {
  let latest = 0;
  let heardUpTo = 0;
  cdp.on('Runtime.executionContextsCleared', () => (heardUpTo = latest));
  return (timestamp) => {
    latest = Math.max(latest, timestamp);
    return timestamp <= heardUpTo;
  };
}

function wording(texts: string[]): Words {
  const args = texts.slice(0, MAX_ARGUMENTS).map(shortened);
  return { text: shortened(formatted(args)), args: args.length > 1 ? args : undefined };
}

/** A copy, since a slice would keep the whole of a huge string alive. */
function shortened(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? Buffer.from(truncate(text, MAX_TEXT_LENGTH)).toString() : text;
}

function isRepeat(earlier: ConsoleMessage, next: Pick<ConsoleMessage, 'page' | 'type' | 'text' | 'stack'>): boolean {
  const samePlace = Bun.deepEquals(earlier.stack[0], next.stack[0]);
  return earlier.page === next.page && earlier.type === next.type && earlier.text === next.text && samePlace;
}

function textValue(value: string): Value {
  return { type: 'string', value };
}

function stackAt({ url, lineNumber, columnNumber = 0 }: Partial<RawPosition>): Stack {
  return url && lineNumber !== undefined ? [{ url, lineNumber, columnNumber }] : [];
}
