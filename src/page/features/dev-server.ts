/** What a framework does to a page while it starts, or when it fails. */
import { oneLine } from '../../base/text.ts';
import { HYDRATION_EVENT } from '../main-world/events.ts';
import { failForNow } from '../rpc/problem.ts';

const POLL_MS = 25;
const MAX_TEXT_LENGTH = 5000;
/** Each overlay's element, and the parts of it that hold the error. */
const OVERLAYS = [
  ['vite-error-overlay', '.message, .file'],
  ['nextjs-portal', '[data-nextjs-dialog]'],
  ['#webpack-dev-server-client-overlay', 'body'],
] as const;

export const isHydrating = (): boolean => !dispatchEvent(new Event(HYDRATION_EVENT, { cancelable: true }));

export function requireHydrated(): void {
  if (isHydrating())
    failForNow('not-hydrated', 'the page has not hydrated yet, so its handlers are not there', 'pagehand errors');
}

export async function hydrated(): Promise<void> {
  while (isHydrating()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}

export function errorOverlay(): string | undefined {
  const parts = OVERLAYS.flatMap(([host, selector]) =>
    [...document.querySelectorAll(host)].flatMap((element) => {
      const root = element instanceof HTMLIFrameElement ? element.contentDocument : element.shadowRoot;
      return [...(root?.querySelectorAll<HTMLElement>(selector) ?? [])].filter((part) => part.checkVisibility());
    }),
  );
  return oneLine(parts.map(({ innerText }) => innerText).join(' ')).slice(0, MAX_TEXT_LENGTH) || undefined;
}
