import { PassThrough } from 'node:stream';
import type { Page } from '../../browser/page.ts';
import { requireWritable, writeChunks } from '../capture-file.ts';

/** Goes to the disk as it comes. It holds every string of the page, so only its owner can read it. */
export async function saveHeapSnapshot({ tab, task }: Page, path: string): Promise<{ bytes: number; objects: number }> {
  requireWritable(path);
  const { cdp } = tab;
  const chunks = new PassThrough();
  let objects: number | undefined;
  using _chunks = cdp.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => {
    objects ??= Number(/"node_count":(\d+)/.exec(chunk)?.[1] ?? 0);
    chunks.write(chunk);
  });
  using _progress = cdp.on('HeapProfiler.reportHeapSnapshotProgress', ({ done, total }) =>
    task.progress(`taking the heap snapshot: ${Math.round((done / total) * 100)}%`),
  );
  task.waitingFor = 'the heap snapshot';
  const written = writeChunks(path, chunks, 0o600);
  // A failure reaches the writer, which then leaves no file.
  chunks.on('error', () => {});
  void tab
    .send(cdp, 'HeapProfiler.takeHeapSnapshot', { reportProgress: true }, task)
    .then(
      () => chunks.end(),
      (error: Error) => chunks.destroy(error),
    )
    .finally(() => cdp.post('HeapProfiler.disable', {}));
  return { bytes: await written, objects: objects ?? 0 };
}
