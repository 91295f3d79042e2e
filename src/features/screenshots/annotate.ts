import type { CommandFiles } from '../../store/command-files.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';

/** Saves a screenshot with the refs drawn on it, and returns its path. */
export async function annotatedScreenshot(page: TabScope, files: CommandFiles): Promise<string> {
  const { screenshot } = await import('./screenshot.ts');
  const path = files.capturePath(undefined, 'screenshot', '.png');
  await files.write(files.output(path, 'screenshot'), (await screenshot(page, { annotate: true })).bytes);
  return path;
}
