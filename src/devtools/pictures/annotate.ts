import type { Page } from '../../browser/page.ts';
import { writeWhole } from '../../core/files.ts';
import type { SessionPaths } from '../../core/paths.ts';
import { capturePath } from '../capture-file.ts';

/** Saves a screenshot with the refs drawn on it, and returns its path. */
export async function annotatedScreenshot(page: Page, paths: SessionPaths): Promise<string> {
  const { screenshot } = await import('./screenshot.ts');
  const path = capturePath(undefined, paths, 'screenshot', '.png');
  writeWhole(path, (await screenshot(page, { annotate: true })).bytes);
  return path;
}
