import type { Endpoint, LaunchRequest } from './endpoint.ts';
import { launchLocal } from './local.ts';

/** Starts or reaches the browser that the settings ask for. */
export function launch(request: LaunchRequest): Promise<Endpoint> {
  return launchLocal(request);
}
