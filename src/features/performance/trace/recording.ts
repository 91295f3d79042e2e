/** Chrome's side of a trace: starting it, and getting it onto the disk. */
import type { Tab } from '../../../browser/tabs/tab.ts';
import { GONE } from '../../../cdp/errors.ts';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Protocol } from '../../../cdp/session.ts';
import { readStream } from '../../../cdp/stream.ts';
import { formatDuration } from '../../../base/duration.ts';
import { hasCode, ignore, ignoring } from '../../../base/errors.ts';
import type { Task } from '../../../base/task.ts';
import { formatBytes } from '../../../base/text.ts';
import { noteGarbage } from '../../shared/garbage.ts';
import { exposeOptimisedCode } from '../profile/expose-code.ts';

export interface RecordingOptions {
  /** Time each CSS selector, which slows the page down. */
  selectors?: boolean;
  /** The most that Chrome holds, in MB of its own compact format. */
  buffer?: number;
}

const DEFAULT_BUFFER = 200;

/** Those of DevTools' Performance panel that it or the engine shows. A test compares them with the engine's list. */
export const CATEGORIES = [
  'blink.console',
  'blink.user_timing',
  'loading',
  'devtools.timeline',
  'v8.execute',
  'v8',
  'cppgc',
  'navigation,rail',
  ...[
    'devtools.screenshot',
    'devtools.target-rundown',
    'devtools.timeline',
    'devtools.timeline.frame',
    'devtools.timeline.stack',
    'devtools.v8-source-rundown',
    'devtools.v8-source-rundown-sources',
    'layout_shift.debug',
    'lighthouse',
    'v8.cpu_profiler',
    'v8.inspector',
  ].map((name) => `disabled-by-default-${name}`),
];
const SELECTOR_CATEGORY = 'disabled-by-default-blink.debug';

export class TraceRecording {
  readonly #startedAt = performance.now();
  readonly #complete = Promise.withResolvers<Protocol.Tracing.TracingCompleteEvent | undefined>();
  readonly #listeners;
  #fullAt?: number;
  #ending?: Promise<Protocol.Tracing.TracingCompleteEvent | undefined>;

  constructor(readonly tab: Tab) {
    const { cdp } = tab;
    this.#listeners = [
      cdp.on('Tracing.tracingComplete', this.#complete.resolve),
      cdp.ended.on(() => this.#complete.resolve(undefined)),
      cdp.on('Tracing.bufferUsage', ({ percentFull = 0 }) => {
        if (percentFull >= 0.99) this.#fullAt ??= performance.now();
      }),
    ];
  }

  /** Only to cross a network: Chrome compresses at its lowest priority, and not at all for seconds after it starts. */
  get #isCompressed(): boolean {
    return Boolean(this.tab.browser.endpoint.remote);
  }

  async start({ selectors, buffer = DEFAULT_BUFFER }: RecordingOptions, task: Task): Promise<void> {
    // A person's password could come to show in a picture.
    const mayFilm = !this.tab.frames.all.some(({ document }) => document?.hasPersonsSecret);
    const categories = CATEGORIES.filter((name) => mayFilm || !name.endsWith('.screenshot'));
    const traceConfig = {
      recordMode: 'recordUntilFull' as const,
      traceBufferSizeInKb: Math.ceil(buffer * 1000),
      includedCategories: selectors ? [...categories, SELECTOR_CATEGORY] : categories,
      excludedCategories: ['*'],
    };
    const delivery = {
      transferMode: 'ReturnAsStream',
      streamCompression: this.#isCompressed ? 'gzip' : 'none',
    } as const;
    task.waitingFor = 'the trace to start';
    exposeOptimisedCode(this.tab.cdp);
    try {
      await this.tab.send(
        this.tab.cdp,
        'Tracing.start',
        { traceConfig, ...delivery, bufferUsageReportingInterval: 500 },
        task,
      );
    } catch (error) {
      // Chrome refused, so a trace that is running is not ours to end.
      if (hasCode(error, 'protocol')) this.#ending = Promise.resolve(this.#stopListening());
      throw error;
    }
    // The sampler starts with the next script, and takes a while: not the page's own, then.
    await this.tab.send(this.tab.cdp, 'Runtime.evaluate', { expression: '0' }, task).catch(ignoring(...GONE));
  }

  /** Ends the trace and hands its JSON to `save`. Returns what was lost, if anything. */
  async end(save: (json: AsyncIterable<Uint8Array>) => Promise<unknown>, task: Task): Promise<string | undefined> {
    const length = performance.now() - this.#startedAt;
    task.waitingFor = 'Chrome to hand over the trace';
    task.progress('ending the trace');
    const { stream, dataLossOccurred } = (await task.race(this.#end())) ?? {};
    this.tab.requireOpen();
    const chunks = readStream(this.tab.cdp, stream as string, task);
    async function* counted(): AsyncGenerator<Buffer> {
      let total = 0;
      for await (const chunk of chunks) {
        task.progress(`reading the trace: ${formatBytes((total += chunk.length))}`);
        noteGarbage(chunk.length);
        yield chunk;
      }
    }
    await save(this.#isCompressed ? pipeline(counted(), createGunzip(), ignore) : counted());
    if (this.#fullAt === undefined) return dataLossOccurred ? 'Chrome dropped some events' : undefined;
    const [full, whole] = [this.#fullAt - this.#startedAt, length].map(formatDuration);
    return `the buffer was full by ${full} of ${whole}, and nothing later was recorded`;
  }

  /** Resolves once Chrome can start another. */
  async discard(): Promise<void> {
    const handle = (await this.#end())?.stream;
    if (handle) this.tab.cdp.post('IO.close', { handle });
  }

  #end(): Promise<Protocol.Tracing.TracingCompleteEvent | undefined> {
    return (this.#ending ??= this.tab.cdp
      .request('Tracing.end', {})
      .then(() => this.#complete.promise, ignore)
      .finally(() => this.#stopListening()));
  }

  #stopListening(): undefined {
    for (const stop of this.#listeners) stop();
  }
}
