/** Where a download goes. The site chooses the name, so it is never trusted. */
import { closeSync, openSync } from 'node:fs';
import { extname, join } from 'node:path';
import { hasCode } from '../../base/errors.ts';
import { printable } from '../../base/text.ts';

/** File systems allow 255 bytes, and a number may have to be added. */
const MAX_STEM_LENGTH = 200;
const MAX_EXTENSION_LENGTH = 16;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** One visible file name that any system takes. */
export function safeName(suggested: string): string {
  const name = printable(suggested.toWellFormed())
    .replace(/[/\\:*?"<>|\t\n]/g, '_')
    .replace(/^[\s.-]+|[\s.]+$/g, '');
  const extension = extname(name).length <= MAX_EXTENSION_LENGTH ? extname(name) : '';
  const stem = name.slice(0, name.length - extension.length) || 'download';
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(MAX_STEM_LENGTH));
  return (WINDOWS_DEVICE.test(stem) ? '_' : '') + stem.slice(0, read).replace(/[\s.]+$/, '') + extension;
}

/** Creates an empty file of this name, or of the first free one like `report (1).csv`, and returns its path. */
export function claimPath(folder: string, name: string): string {
  const extension = /\.tar\.\w+$/.exec(name)?.[0] ?? extname(name);
  const stem = name.slice(0, name.length - extension.length);
  for (let copy = 0; ; copy++) {
    const path = join(folder, copy === 0 ? name : `${stem} (${copy})${extension}`);
    try {
      closeSync(openSync(path, 'wx'));
      return path;
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
}
