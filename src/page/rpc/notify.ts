import { BINDING, type News } from '../../protocol/page-api.ts';

export function notify(news: News): void {
  (globalThis as unknown as Record<string, ((payload: string) => void) | undefined>)[BINDING]?.(JSON.stringify(news));
}
