import type { Endpoint, LaunchRequest } from './endpoint.ts';
import { hasBrowser, launchLocal } from './local.ts';

/** Starts or reaches the browser that the settings ask for. */
export async function launch(request: LaunchRequest): Promise<Endpoint> {
  if (attaches(request)) return (await import('./attach.ts')).attach(request);
  return launchLocal(request);
}

/** Starts it before any command has arrived, where that is quick and needs nobody to watch. */
export function launchEarly(request: LaunchRequest): Promise<Endpoint> | undefined {
  return !attaches(request) && hasBrowser(request) ? launchLocal(request) : undefined;
}

function attaches({ settings }: LaunchRequest): boolean {
  return settings.port !== undefined || settings.cdp !== undefined;
}
