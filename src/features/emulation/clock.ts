/** The page's date. Chrome's virtual time would race or stall the page's timers, so a script shifts `Date` alone. */
import { injectedFunction } from '../../browser/frames/page-scripts.ts';
import type { Attached } from '../../browser/tabs/tab.ts';
import type { CdpSession } from '../../cdp/session.ts';
import { ignore, usageError } from '../../base/errors.ts';
import { truncate } from '../../base/text.ts';

export interface Clock {
  /** What it was set to. */
  from: string;
  /** Milliseconds ahead of the real time. */
  offset: number;
}

let shift: string | undefined;
/** The id of the script that each target runs in its new documents. */
const added = new WeakMap<CdpSession, Promise<{ identifier: string } | undefined>>();

/** The instant that an ISO date or time names. One with no offset is read in `zone`, by default this machine's. */
export function parseTime(text: string, zone = Temporal.Now.timeZoneId()): string {
  try {
    const instant = /\d:\d.*(z|[+-][\d:]+)$/i.test(text)
      ? Temporal.Instant.from(text)
      : Temporal.PlainDateTime.from(text).toZonedDateTime(zone.replace(/^GMT(?=[+-])/, ''));
    return new Date(instant.epochMilliseconds).toISOString();
  } catch {
    throw usageError(`"${truncate(text, 60)}" is not a time`, 'write it like 2030-01-31 or 2030-01-31T09:30');
  }
}

/** A new target is set up without awaiting, so the script is made ready here. */
export async function startClock(from: string): Promise<Clock> {
  shift ??= await injectedFunction('main-world/clock.ts', 'clock');
  return { from, offset: Date.parse(from) - Date.now() };
}

export async function sendClock(cdp: CdpSession, kind: Attached['kind'], clock: Clock | undefined): Promise<unknown> {
  if (!shift) return undefined;
  const source = `(${shift})(${clock?.offset ?? ''})`;
  if (kind !== 'page' && kind !== 'iframe') return cdp.request('Runtime.evaluate', { expression: source });
  const before = added.get(cdp);
  // Turning it off takes a script too, to reach every open frame.
  const adding = cdp.request('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true });
  added.set(cdp, clock ? adding.catch(ignore) : Promise.resolve(undefined));
  for (const script of [await before, !clock && (await adding)])
    if (script) cdp.post('Page.removeScriptToEvaluateOnNewDocument', script);
  return adding;
}
