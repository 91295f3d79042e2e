/** Has the engine number a tab's objects as they are made, so that one snapshot tells the round of each. */
import { closeSync, openSync, writeSync } from 'node:fs';
import { PagehandError } from '../../base/errors.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import type { CdpSession, Method, Params, Result } from '../../cdp/session.ts';
import { noteGarbage } from '../shared/garbage.ts';

export interface Mark {
  lastId: number;
  heapBytes: number;
  elements: number;
}

const tracked = new WeakSet<CdpSession>();

export class HeapTracker implements Disposable {
  readonly #cdp: CdpSession;
  readonly #stopListening: () => void;
  #wasReset = false;

  constructor(
    private readonly page: TabScope,
    private readonly document: PageDocument,
  ) {
    this.#cdp = document.cdp;
    if (tracked.has(this.#cdp))
      throw new PagehandError('already-recording', `another leak is being looked for in ${page.tab.id}`);
    tracked.add(this.#cdp);
    this.#stopListening = this.#cdp.anyCall.on(({ method }) => (this.#wasReset ||= method === 'HeapProfiler.disable'));
  }

  /** Noting the stack of each allocation slows a page several times, so it is for the last round only. */
  async track(trackAllocations: boolean): Promise<void> {
    await this.#send('HeapProfiler.startTrackingHeapObjects', { trackAllocations });
  }

  /** The engine collects garbage and numbers what is new on a timer of its own. */
  async mark(): Promise<Mark> {
    const { task } = this.page;
    this.requireSameHeap();
    task.waitingFor = 'the page to collect its garbage';
    const elements = await this.document.call('count', [{ by: 'css', value: '*' }], task);
    const { promise, resolve } = Promise.withResolvers<number>();
    using _ = this.#cdp.on('HeapProfiler.lastSeenObjectId', ({ lastSeenObjectId }) => resolve(lastSeenObjectId));
    const lastId = await task.race(promise);
    const { usedSize, backingStorageSize } = await this.#send('Runtime.getHeapUsage', {});
    return { lastId, heapBytes: usedSize + backingStorageSize, elements };
  }

  requireSameHeap(): void {
    if (this.#wasReset)
      throw new PagehandError('not-recording', 'a heap snapshot was taken meanwhile, which ended the count');
    if (!this.document.gone) return;
    const cause = 'the commands loaded a new document, which frees all that the old one held';
    throw new PagehandError('navigated', cause, "open the page first, and go there and back by the app's own links");
  }

  /** The file is ours alone, and has the page's secrets. */
  async save(path: string): Promise<void> {
    this.requireSameHeap();
    this.page.task.waitingFor = 'the heap snapshot';
    const file = openSync(path, 'wx', 0o600);
    const { promise: failed, reject } = Promise.withResolvers<never>();
    try {
      using _ = this.#cdp.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => {
        noteGarbage(chunk.length);
        Promise.try(() => writeSync(file, chunk)).catch(reject);
      });
      await Promise.race([this.#send('HeapProfiler.stopTrackingHeapObjects', {}), failed]);
    } finally {
      closeSync(file);
    }
  }

  #send<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return this.page.tab.send(this.#cdp, method, params, this.page.task);
  }

  [Symbol.dispose](): void {
    this.#stopListening();
    tracked.delete(this.#cdp);
    this.#cdp.post('HeapProfiler.disable', {});
  }
}
