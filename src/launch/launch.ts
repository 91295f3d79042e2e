import { usageError } from '../base/errors.ts';
import { kebabCase, type FlagName, type Settings } from '../config/flags.ts';
import type { Endpoint, LaunchRequest } from './endpoint.ts';
import { shouldFetch } from './local/find-browser.ts';
import { launchLocal } from './local/local.ts';

/** Each of these chooses a browser that we do not start. */
const SOURCES = ['port', 'cdp', 'autoConnect', 'provider'] as const satisfies FlagName[];

export function sourceOf(settings: Settings): (typeof SOURCES)[number] | undefined {
  return SOURCES.find((name) => isGiven(settings[name]));
}

/** Starts or reaches the browser that the settings ask for. Only a local launch is loaded ahead of need. */
export async function launch(request: LaunchRequest): Promise<Endpoint> {
  checkFlags(request.settings);
  const source = sourceOf(request.settings);
  if (source === 'provider') return (await import('./cloud/rent.ts')).launchOnProvider(request);
  return source ? (await import('./attach.ts')).attach(request) : launchLocal(request);
}

/** Starts it before any command has arrived, where that is quick and needs nobody to watch. */
export function launchEarly(request: LaunchRequest): Promise<Endpoint> | undefined {
  const { settings, env, paths } = request;
  return sourceOf(settings) || settings.profile || shouldFetch(settings, env, paths.home) ? undefined : launch(request);
}

/** A flag that cannot be honoured is refused. Passing over a proxy, say, would send traffic around it. */
export function checkFlags(settings: Settings): void {
  const source = sourceOf(settings);
  const takesProfile = source === 'provider' || source === 'autoConnect';
  const refuse = (first: FlagName, others: FlagName[], next?: string): void => {
    const other = others.find((name) => name !== first && isGiven(settings[name]));
    if (other && isGiven(settings[first]))
      throw usageError(`--${kebabCase(first)} and --${kebabCase(other)} do not go together`, next);
  };
  if (source) {
    refuse(source, [...SOURCES], 'give one of them, and unset any variable that gives the other');
    const localOnly: FlagName[] = takesProfile ? ['proxy', 'extension'] : ['proxy', 'extension', 'profile'];
    refuse(source, localOnly, 'that flag is for a browser that Pagehand starts: pagehand restart --isolated');
  }
  refuse('isolated', ['profile']);
  refuse('headless', ['headed']);
  if (settings.proxyBypass && !settings.proxy) throw usageError('--proxy-bypass needs --proxy');
  if (settings.cdpHeader?.length && source !== 'cdp' && source !== 'port') throw usageError('--cdp-header needs --cdp');
}

export function isGiven(value: Settings[FlagName]): boolean {
  return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false && value !== '';
}
