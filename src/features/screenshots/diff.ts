import { scratchPath } from '../../store/scratch.ts';
import { rmSync } from 'node:fs';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { writeWhole } from '../../store/files.ts';
import type { SessionPaths } from '../../ipc/paths.ts';
import type { Task } from '../../base/task.ts';
import { Child } from '../shared/child-process.ts';
import type { ComparisonJob } from './compare.ts';
import { screenshot, type ScreenshotOptions } from './screenshot.ts';

export async function diffFiles(job: ComparisonJob['job'], task: Task): Promise<ComparisonJob['result']> {
  using child = new Child<ComparisonJob>(`${import.meta.dir}/compare.ts`, task);
  task.waitingFor = 'the pictures to be compared';
  return await child.run(job);
}

/** A screenshot in a file that lasts until the result is disposed of. */
export async function temporaryScreenshot(page: TabScope, paths: SessionPaths, options: ScreenshotOptions) {
  const path = scratchPath(paths, '.png');
  const { bytes, cut } = await screenshot(page, options);
  writeWhole(path, bytes);
  return { path, cut, [Symbol.dispose]: () => rmSync(path, { force: true }) };
}
