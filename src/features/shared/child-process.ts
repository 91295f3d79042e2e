/** Heavy work runs in a short-lived process, so that the daemon stays small and keeps answering. */
import { relative } from 'node:path';
import { PagehandError, toPagehandError } from '../../base/errors.ts';
import { bunCommand, PACKAGE_ROOT } from '../../ipc/runtime.ts';
import type { Task } from '../../base/task.ts';
import { truncate } from '../../base/text.ts';

type Failure = Pick<PagehandError, 'code' | 'message' | 'next'>;

type ToChild =
  | { kind: 'job'; job: unknown }
  | { kind: 'answer'; id: number; value?: unknown; failure?: Failure }
  | { kind: 'news'; news: unknown };

type ToParent =
  | { kind: 'question'; id: number; question: unknown }
  | { kind: 'progress'; text: string }
  | { kind: 'done'; value?: unknown; failure?: Failure };

/** What passes between the two sides of one kind of work. */
export interface Work {
  job: unknown;
  result: unknown;
  question?: unknown;
  news?: unknown;
}

/** The daemon, as the child sees it. */
export interface Parent<W extends Work> {
  progress(text: string): void;
  ask(question: W['question']): Promise<unknown>;
  onPageEvent(listener: (news: W['news']) => void): void;
}

async function outcomeOf(work: () => unknown): Promise<{ value?: unknown; failure?: Failure }> {
  try {
    return { value: await work() };
  } catch (error) {
    const { code, message, next } = toPagehandError(error);
    return { failure: { code, message, next } };
  }
}

function settle(waiting: PromiseWithResolvers<unknown>, { value, failure }: { value?: unknown; failure?: Failure }) {
  if (failure) waiting.reject(new PagehandError(failure.code, failure.message, failure.next));
  else waiting.resolve(value);
}

/** Starts at once, so that it can load its libraries while its job is being got ready. */
export class Child<W extends Work> implements Disposable {
  readonly #process;
  readonly #result = Promise.withResolvers<unknown>();

  /** `entry` is the path of a file that calls `serveJob`. */
  constructor(
    entry: string,
    private readonly task: Task,
    answer?: (question: W['question']) => unknown,
  ) {
    this.#process = Bun.spawn({
      ...bunCommand(relative(PACKAGE_ROOT, entry), [], process.env),
      stdio: ['ignore', 'ignore', 'pipe'],
      serialization: 'json',
      ipc: (message: ToParent) => {
        if (message.kind === 'progress') task.progress(message.text);
        else if (message.kind === 'done') settle(this.#result, message);
        else
          void outcomeOf(() => answer?.(message.question)).then((outcome) =>
            this.#send({ kind: 'answer', id: message.id, ...outcome }),
          );
      },
    });
    void Promise.all([this.#process.stderr.text(), this.#process.exited]).then(([stderr, code]) => {
      const reason = truncate(stderr.trim(), 400) || 'it may have run out of memory';
      this.#result.resolve(
        new PagehandError('worker-failed', `the work stopped with ${this.#process.signalCode ?? code}: ${reason}`),
      );
    });
  }

  async run(job: W['job']): Promise<W['result']> {
    this.#send({ kind: 'job', job });
    const result = await this.task.race(this.#result.promise);
    if (result instanceof PagehandError) throw result;
    return result;
  }

  renderReports(news: W['news']): void {
    this.#send({ kind: 'news', news });
  }

  #send(message: ToChild): void {
    if (this.#process.exitCode === null && !this.#process.killed) this.#process.send(message);
  }

  [Symbol.dispose](): void {
    this.#process.kill();
  }
}

/** The child's side. It lives until the daemon ends it, or goes. */
export function serveJob<W extends Work>(work: (job: W['job'], parent: Parent<W>) => Promise<W['result']>): void {
  const send = (message: ToParent): void => void process.send?.(message);
  const questions = new Map<number, PromiseWithResolvers<unknown>>();
  let lastId = 0;
  let listener: ((news: W['news']) => void) | undefined;
  const parent: Parent<W> = {
    progress: (text) => send({ kind: 'progress', text }),
    onPageEvent: (given) => (listener = given),
    ask(question) {
      const waiting = Promise.withResolvers<unknown>();
      questions.set(++lastId, waiting);
      send({ kind: 'question', id: lastId, question });
      return waiting.promise.finally(questions.delete.bind(questions, lastId));
    },
  };
  process.on('disconnect', () => process.exit());
  process.on('message', (message: ToChild) => {
    if (message.kind === 'news') listener?.(message.news);
    else if (message.kind === 'answer') settle(questions.get(message.id) as PromiseWithResolvers<unknown>, message);
    else void outcomeOf(() => work(message.job, parent)).then((outcome) => send({ kind: 'done', ...outcome }));
  });
}
