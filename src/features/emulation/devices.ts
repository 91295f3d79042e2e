import { usageError } from '../../base/errors.ts';
import { suggest } from '../../base/suggest.ts';
import { truncate } from '../../base/text.ts';
import type { Device } from './state.ts';

type Puppeteer = typeof import('puppeteer-core');

/** The list alone. The package's entry point would load all of Puppeteer. */
const DEVICE_MODULE = 'puppeteer-core/internal/common/Device.js';

/** Puppeteer's Pixels end at the 5. These all have a screen of 1080x2400, and are given with their first Android. */
const LATER_PIXELS = { 'Pixel 6': 12, 'Pixel 7': 13, 'Pixel 8': 14 };

async function knownDevices(): Promise<Record<string, Puppeteer['KnownDevices']['Pixel 5']>> {
  const { KnownDevices } = (await import(DEVICE_MODULE)) as Pick<Puppeteer, 'KnownDevices'>;
  const model = KnownDevices['Pixel 5'];
  const later = Object.entries(LATER_PIXELS).flatMap(([name, android]) => {
    const userAgent = model.userAgent.replace(/Android [^)]+/, `Android ${android}; ${name}`);
    const viewport = { ...model.viewport, width: 412, height: 915, deviceScaleFactor: 2.625 };
    const turned = { ...viewport, width: viewport.height, height: viewport.width, isLandscape: true };
    return [
      [name, { userAgent, viewport }],
      [`${name} landscape`, { userAgent, viewport: turned }],
    ];
  });
  return { ...Object.fromEntries(later), ...KnownDevices };
}

/** By a name in any case and spacing. */
export async function findDevice(typed: string): Promise<Device> {
  const devices = await knownDevices();
  const [name, device] = Object.entries(devices).find(([each]) => squeezed(each) === squeezed(typed)) ?? [];
  if (!name || !device) {
    const upright = Object.keys(devices).filter((each) => !each.endsWith(' landscape'));
    const near = suggest(typed, upright, 6);
    const next = near.length > 0 ? `did you mean: ${near.join(', ')}` : `the devices are: ${upright.join(', ')}`;
    throw usageError(`there is no device named "${truncate(typed, 60)}"`, next);
  }
  const { width, height, deviceScaleFactor, isMobile, hasTouch, isLandscape } = device.viewport;
  return {
    name,
    userAgent: device.userAgent,
    viewport: { width, height, scale: deviceScaleFactor, mobile: isMobile, touch: hasTouch, landscape: isLandscape },
  };
}

export function squeezed(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}
