import type { CommandFiles, Output } from '../../../store/command-files.ts';
import { PassThrough } from 'node:stream';
import type { TabScope } from '../../../browser/frames/tab-scope.ts';

/** Goes to the disk as it comes.  */
export async function saveHeapSnapshot(
  { tab, task }: TabScope,
  files: CommandFiles,
  output: Output,
): Promise<{ bytes: number; objects: number }> {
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
  const written = files.write(output, chunks);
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
