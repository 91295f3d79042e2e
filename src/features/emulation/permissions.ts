import type { CdpSession, Protocol } from '../../cdp/session.ts';
import { usageError } from '../../base/errors.ts';
import { kebabCase } from '../../config/flags.ts';
import { suggest } from '../../base/suggest.ts';
import type { EmulationState } from './state.ts';

const NAMES = [
  'accelerometer',
  'background-fetch',
  'background-sync',
  'camera',
  'clipboard-read',
  'clipboard-write',
  'display-capture',
  'geolocation',
  'gyroscope',
  'idle-detection',
  'local-fonts',
  'local-network-access',
  'magnetometer',
  'microphone',
  'midi',
  'notifications',
  'payment-handler',
  'persistent-storage',
  'screen-wake-lock',
  'storage-access',
  'window-management',
];

/** The protocol's own names, which other tools take. */
const SYNONYMS = new Map([
  ['video-capture', 'camera'],
  ['audio-capture', 'microphone'],
  ['clipboard', 'clipboard-read'],
  ['clipboard-read-write', 'clipboard-read'],
  ['clipboard-sanitized-write', 'clipboard-write'],
  ['durable-storage', 'persistent-storage'],
]);

/** A permission's name in the web's Permissions API. */
export function permissionName(typed: string): string {
  const word = /^[a-z]/.test(typed) ? kebabCase(typed) : typed.toLowerCase();
  const name = SYNONYMS.get(word) ?? word;
  if (NAMES.includes(name)) return name;
  const [near] = suggest(word, NAMES);
  throw usageError(`"${typed}" is not a permission`, near ? `did you mean ${near}?` : `use: ${NAMES.join(', ')}`);
}

/** Makes a context's permissions match. A position is of no use to a page that may not ask for it. */
export async function sendPermissions(
  root: CdpSession,
  browserContextId: string | undefined,
  { permissions, geolocation }: EmulationState,
): Promise<void> {
  const wanted: Record<string, Protocol.Browser.PermissionSetting> = {
    ...(geolocation && { geolocation: 'granted' }),
    ...permissions,
  };
  await Promise.all([
    root.request('Browser.resetPermissions', { browserContextId }),
    ...Object.entries(wanted).map(([name, setting]) =>
      root.request('Browser.setPermission', { permission: { name }, setting, browserContextId }),
    ),
  ]);
}
