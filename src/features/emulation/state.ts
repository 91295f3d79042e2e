/** What is being emulated, and what that comes to once a device and the single settings are laid over each other. */

import type { Clock } from './clock.ts';

export interface Viewport {
  width: number;
  height: number;
  scale?: number;
  mobile?: boolean;
  touch?: boolean;
  landscape?: boolean;
}

export interface Device {
  name: string;
  userAgent: string;
  viewport: Viewport;
}

/** Bytes a second, and milliseconds. These are the figures of Chrome's DevTools. */
export const NETWORKS = {
  Offline: { downloadThroughput: 0, uploadThroughput: 0, latency: 0 },
  'Slow 3G': { downloadThroughput: 50_000, uploadThroughput: 50_000, latency: 2000 },
  'Fast 3G': { downloadThroughput: 180_000, uploadThroughput: 84_375, latency: 562.5 },
  'Slow 4G': { downloadThroughput: 180_000, uploadThroughput: 84_375, latency: 562.5 },
  'Fast 4G': { downloadThroughput: 1_012_500, uploadThroughput: 168_750, latency: 165 },
};
export type NetworkName = keyof typeof NETWORKS;

/** A setting that is off is absent. The keys are in the order in which they were set. */
export interface EmulationState {
  viewport?: Viewport;
  device?: Device;
  media?: 'dark' | 'light' | 'print';
  reducedMotion?: true;
  contrast?: 'more' | 'less' | 'custom';
  forcedColors?: true;
  offline?: true;
  network?: NetworkName;
  cpu?: number;
  timezone?: string;
  clock?: Clock;
  locale?: string;
  userAgent?: string;
  geolocation?: { latitude: number; longitude: number };
  permissions?: Record<string, 'granted' | 'denied'>;
  ignoreHttpsErrors?: true;
}

/** `changes` laid over `state`. An `undefined` turns its setting off. */
export function changed(state: EmulationState, changes: EmulationState): EmulationState {
  const turnedOn = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { ...without(state, Object.keys(changes)), ...Object.fromEntries(turnedOn) };
}

export function without(state: EmulationState, keys: string[]): EmulationState {
  return Object.fromEntries(Object.entries(state).filter(([key]) => !keys.includes(key)));
}

/** A viewport set after a device changes only what it names. */
export function viewportOf(state: EmulationState): Viewport | undefined {
  if (!state.viewport || deviceCameAfter(state, 'viewport')) return state.device?.viewport;
  return { ...state.device?.viewport, landscape: undefined, ...state.viewport };
}

export function userAgentOf(state: EmulationState): string | undefined {
  return !state.userAgent || deviceCameAfter(state, 'userAgent') ? state.device?.userAgent : state.userAgent;
}

export function isOffline({ offline, network }: EmulationState): boolean {
  return offline ?? network === 'Offline';
}

function deviceCameAfter(state: EmulationState, key: keyof EmulationState): boolean {
  const keys = Object.keys(state);
  return keys.indexOf('device') > keys.indexOf(key);
}
