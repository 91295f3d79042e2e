import type { Endpoint, LaunchRequest } from './endpoint.ts';
import { hasBrowser, launchLocal } from './local.ts';

/** Starts or reaches the browser that the settings ask for. */
export function launch(request: LaunchRequest): Promise<Endpoint> {
  return launchLocal(request);
}

/** Starts it before any command has arrived, where that is quick and needs nobody to watch. */
export function launchEarly(request: LaunchRequest): Promise<Endpoint> | undefined {
  return hasBrowser(request) ? launchLocal(request) : undefined;
}
