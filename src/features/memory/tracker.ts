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
  #documentId?: string;

  constructor(
    private readonly page: TabScope,
    private readonly document: PageDocument,
  ) {
    this.#cdp = document.cdp;
    if (tracked.has(this.#cdp))
      throw new PagehandError('already-recording', `another leak is being looked for in ${page.tab.id}`);
    tracked.add(this.#cdp);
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
    await this.#requireSameIds();
    const elements = await this.document.call('count', [{ by: 'css', value: '*' }], task);
    const { promise, resolve } = Promise.withResolvers<number>();
    using _ = this.#cdp.on('HeapProfiler.lastSeenObjectId', ({ lastSeenObjectId }) => resolve(lastSeenObjectId));
    const lastId = await task.race(promise);
    const { usedSize, backingStorageSize } = await this.#send('Runtime.getHeapUsage', {});
    return { lastId, heapBytes: usedSize + backingStorageSize, elements };
  }

  requireSameHeap(): void {
    if (!this.document.gone) return;
    const cause = 'the commands loaded a new document, which frees all that the old one held';
    throw new PagehandError('navigated', cause, "open the page first, and go there and back by the app's own links");
  }

  /** The engine forgets its ids after a heap snapshot, and whenever any other session on the page ends. */
  async #requireSameIds(): Promise<void> {
    const objectId = (await this.document.frame.documentHandle) ?? '';
    const { heapSnapshotObjectId: id } = await this.#send('HeapProfiler.getHeapObjectId', { objectId });
    if (id === (this.#documentId ??= id)) return;
    const cause = 'the count of objects was ended meanwhile, as a heap snapshot or another debugger ends it';
    throw new PagehandError('not-recording', cause, 'run leak again');
  }

  /** The file is ours alone, and has the page's secrets. */
  async save(path: string): Promise<void> {
    this.requireSameHeap();
    await this.#requireSameIds();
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
    tracked.delete(this.#cdp);
    this.#cdp.post('HeapProfiler.disable', {});
  }
}
