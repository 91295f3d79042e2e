/** What each step of a replay was seen to do, for a report. */
import type { Effect } from '../../../base/effect.ts';
import { ignore } from '../../../base/errors.ts';
import type { Task } from '../../../base/task.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import type { CapturedRequest } from '../../network/capture/request.ts';
import { capture } from '../../screenshots/capture.ts';
import { showsSecret } from '../../screenshots/shown-secrets.ts';

const SCREENSHOT_TIMEOUT_MS = 3000;
const PICTURE = { format: 'jpeg', quality: 70 } as const;

export interface SeenRequest {
  /** The method and the address. */
  line: string;
  status?: number;
  failed: boolean;
  ms?: number;
  /** Of a failure: why, where in the code it was sent, and how its answer began. */
  detail: string;
}

export interface Evidence {
  requests: SeenRequest[];
  /** As a reply tells them, but for the requests. */
  effects: Effect[];
}

/** A JPEG. A picture cannot be masked, so there is none of a page that shows a secret. */
export type Picture = Uint8Array | 'secret';

export async function pictureOf(tab: Tab, reveal: boolean, task: Task): Promise<Picture | undefined> {
  // A page that a dialog has stopped draws nothing.
  if (!tab.isResponsive) return undefined;
  const captured = await task.within(SCREENSHOT_TIMEOUT_MS, capture(tab, task, PICTURE)).catch(ignore);
  return captured && !reveal && (await showsSecret(tab)) ? 'secret' : captured?.bytes;
}

/** Refs and the ids of messages mean nothing once the replay's context has gone. */
export const withoutRefs = (text: string): string => text.replace(/ ?\[ref=e\d+\]|, ref=e\d+(?=\])|\(@e\d+\)/g, '');

/** Addresses under `origin` are written as paths. */
export function evidenceOf(requests: CapturedRequest[], effects: Effect[], origin: string | undefined): Evidence {
  const seen = requests.map(({ id, method, url, operation, status, failed, failure, startedAt, endedAt }) => {
    const told = effects.find((effect) => effect.kind === 'request' && effect.id === id);
    const address = origin && url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
    const part = (label: string, text: unknown): string | false => typeof text === 'string' && `${label} ${text}`;
    const detail = [failure, part('from', told?.from), part('got', told?.body)];
    return {
      line: [method, address, operation].filter(Boolean).join(' '),
      status,
      failed: failed || told?.failed === true,
      ms: endedAt && endedAt - startedAt,
      detail: detail.filter(Boolean).join('\n'),
    };
  });
  const others = effects.filter(({ kind }) => kind !== 'request');
  return {
    requests: seen,
    effects: others.map(({ kind, text, sign }) => ({
      kind,
      text: kind === 'error' ? text.replace(/^c\d+ /, '') : withoutRefs(text),
      sign,
    })),
  };
}
