import type { Page } from './page.ts';

/** Returns the way to ask whether the page has begun a request or a navigation since now. */
export function watchRequests({ tab }: Page): () => boolean {
  const { activity } = tab.browser;
  const [finished, began] = [activity.finished, performance.now()];
  return () => activity.finished > finished || activity.pending(tab, began).length > 0;
}
