import type { Page } from '../../browser/page.ts';
import { PagehandError } from '../../core/errors.ts';
import type { SessionPaths } from '../../core/paths.ts';

/** Saves a screenshot with the refs drawn on it, and returns its path. */
export async function annotatedScreenshot(_page: Page, _paths: SessionPaths): Promise<string> {
  throw new PagehandError('unsupported', 'annotated screenshots are not built yet');
}
