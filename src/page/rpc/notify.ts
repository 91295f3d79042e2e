import { BINDING, type PageEvent } from '../../protocol/page-api.ts';

export function notify(news: PageEvent): void {
  (globalThis as unknown as Record<string, ((payload: string) => void) | undefined>)[BINDING]?.(JSON.stringify(news));
}
