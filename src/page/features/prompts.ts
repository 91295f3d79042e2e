/** Passes on what `main-world/prompt-hook.ts` announces. */
import type { Prompt } from '../../protocol/page-api.ts';
import { DISMISS_EVENT, HOOK_EVENT } from '../main-world/events.ts';
import { notify } from '../rpc/notify.ts';

function onAnnouncement(event: Event): void {
  const text = String((event as CustomEvent).detail);
  if (text.startsWith('prompt ')) notify({ news: 'prompt', prompt: text.slice('prompt '.length) as Prompt });
}

export function listenForPrompts(): void {
  addEventListener(HOOK_EVENT, onAnnouncement, true);
}

export function dismissPrompt(): void {
  dispatchEvent(new Event(DISMISS_EVENT));
}
