/**
 * For a command that watches other commands: it arms, runs their lines through the pipeline, reports and disarms.
 *
 *     command({ ...WRAPS_COMMANDS, input: () => ({ commands: commandLines() }), positional: ['commands'],
 *       async run({ commands }, context) {
 *         using wrapped = await WrappedCommands.prepare(commands, context);
 *         using probe = await arm(wrapped.page);
 *         await wrapped.run();
 *         return { found: await probe.read(), ...(await wrapped.finish()) };
 *       },
 *       text: ({ steps, found }) => [...steps, ...found].join('\n') })
 */
import { z } from 'zod';
import { PagehandError, toPagehandError, usageError } from '../../base/errors.ts';
import { Task } from '../../base/task.ts';
import { TabScope } from '../../browser/frames/tab-scope.ts';
import { arg } from '../../command/args.ts';
import type { Contexts } from '../../command/define.ts';
import { Digest } from '../scripts/digest.ts';
import { DEFAULT_TIMEOUT_MS } from '../scripts/limits.ts';
import type { Failure } from '../scripts/messages.ts';
import { awaitUntil, reportChanges } from './steps.ts';

/** What was found until then is reported even when the commands have used all their time. */
const REPORT_TIMEOUT_MS = 15_000;
const MAX_COMMANDS = 100;

export interface WrappedResult {
  /** A line for each command, with what went wrong under it. */
  steps: string[];
  unverified?: string;
  /** Of the command that failed. None after it was run. */
  failure?: Failure;
}

/** The part of the definition that all such commands share. The session's scope leaves the tab's queue to the steps. */
export const WRAPS_COMMANDS = {
  scope: 'session',
  effect: 'act',
  autoStart: true,
  runsSteps: true,
  unverified: ({ unverified }: WrappedResult) => unverified,
  failure: ({ failure }: WrappedResult) => failure && new PagehandError(failure.code, failure.message, failure.next),
} as const;

/** A line may type a password, so it is kept out of traces. */
export const commandLines = () =>
  z.array(arg.secret()).max(MAX_COMMANDS, `holds at most ${MAX_COMMANDS}`).describe('Command lines, each in quotes');

export class WrappedCommands implements Disposable {
  readonly #digest = new Digest();
  readonly #notes = new Set<string>();
  readonly #steps: Task;
  #failure?: Failure;

  /** Refuses a line that does not parse before anything is armed or run. */
  static async prepare(
    lines: string[],
    context: Contexts['session'],
    timeout = DEFAULT_TIMEOUT_MS,
  ): Promise<WrappedCommands> {
    const { browser, settings, task } = context;
    if (settings.in !== undefined || settings.nth !== undefined)
      throw usageError('--in and --nth go with a target', 'put them inside the quotes of their command');
    for (const [index, line] of lines.entries()) checkLine(line, index, context);
    if (settings.tab === undefined && browser.selected?.closed !== false)
      browser.selected = await browser.newTab({}, task);
    const page = new TabScope(await browser.reach(settings.tab, task), task, settings);
    return new WrappedCommands(lines, page, context, settings.timeout ?? timeout);
  }

  private constructor(
    private readonly lines: string[],
    /** The tab that the commands begin in. */
    readonly page: TabScope,
    private readonly context: Contexts['session'],
    timeout: number,
  ) {
    const { task } = context;
    task.restart(timeout + REPORT_TIMEOUT_MS);
    this.#steps = new Task(timeout);
    this.#steps.waitingFor = 'the commands to finish';
    this.#steps.remedy = 'allow longer with --timeout';
    task.signal.addEventListener('abort', () => this.#steps.abort(task.signal.reason as PagehandError));
  }

  /** Runs each line once, and says whether all succeeded. A `silent` round tells only of what went wrong. */
  async run({ silent = false } = {}): Promise<boolean> {
    const { context } = this;
    const { signal } = this.#steps;
    for (const [index, command] of this.lines.entries()) {
      const outcome = await context.runStep(command, signal);
      // What a reading command returns is worth its line too.
      this.#digest.add({ place: { line: index + 1, column: 1 }, silent }, { ...outcome, acts: true });
      for (const note of outcome.notes) this.#notes.add(note);
      for (const { data, mimeType } of outcome.images ?? []) context.showImage?.(Uint8Array.fromBase64(data), mimeType);
      if (outcome.error) return this.#fail(signal.aborted ? (signal.reason as PagehandError) : outcome.error);
    }
    const { until } = context.settings;
    const unmet = until !== undefined && (await awaitUntil(until, this.#steps.remaining, context));
    return unmet ? this.#fail(unmet, 'the commands were done, but it ') : true;
  }

  /** Adds the page's changes since the start to the reply. */
  async finish(): Promise<WrappedResult> {
    const { context } = this;
    this.#notes.forEach(context.note);
    if (this.lines.length > 0 && !context.settings.brief) await reportChanges(context);
    return { steps: this.#digest.lines(), unverified: this.#digest.unverified, failure: this.#failure };
  }

  #fail({ code, message, next }: PagehandError, prefix = ''): false {
    // Exit code 2 says that nothing was run.
    this.#failure = { code: code === 'usage' ? 'script-error' : code, message: prefix + message, next };
    return false;
  }

  [Symbol.dispose](): void {
    this.#steps[Symbol.dispose]();
  }
}

function checkLine(line: string, index: number, { checkStep }: Contexts['session']): void {
  try {
    checkStep(line);
  } catch (error) {
    const { code, message, next } = toPagehandError(error);
    const isOneWord = code === 'usage' && !line.trim().includes(' ');
    const way = isOneWord ? 'put each command with its arguments in one pair of quotes: "click Save"' : next;
    throw new PagehandError(code, `command ${index + 1}: ${message}`, way);
  }
}
