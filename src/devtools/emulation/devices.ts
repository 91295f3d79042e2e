import { usageError } from '../../core/errors.ts';
import { suggest } from '../../core/suggest.ts';
import { truncate } from '../../core/text.ts';
import type { Device } from './state.ts';

type Puppeteer = typeof import('puppeteer-core');

/** The list alone. The package's entry point would load all of Puppeteer. */
const DEVICE_MODULE = 'puppeteer-core/internal/common/Device.js';

/** A device from Puppeteer's list, by a name in any case and spacing. */
export async function findDevice(typed: string): Promise<Device> {
  const { KnownDevices } = (await import(DEVICE_MODULE)) as Pick<Puppeteer, 'KnownDevices'>;
  const [name, device] = Object.entries(KnownDevices).find(([each]) => squeezed(each) === squeezed(typed)) ?? [];
  if (!name || !device) {
    const upright = Object.keys(KnownDevices).filter((each) => !each.endsWith(' landscape'));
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
