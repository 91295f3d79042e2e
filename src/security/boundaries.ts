import type { Settings } from '../config/flags.ts';

interface Boundaries {
  nonce: string;
  wrap(text: string): string;
}

/** The markers for one reply, if they were asked for. The nonce is drawn after the page has spoken, and used once. */
export function boundaries({ contentBoundaries }: Settings): Boundaries | undefined {
  if (!contentBoundaries) return undefined;
  const nonce = crypto.getRandomValues(Buffer.alloc(12)).toString('hex');
  return {
    nonce,
    wrap: (text) => `--- PAGE_CONTENT nonce=${nonce} ---\n${text}\n--- END_PAGE_CONTENT nonce=${nonce} ---`,
  };
}
