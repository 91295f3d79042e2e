/** Giving files to a zone that takes them only by a drop. */
import type { Pinned } from '../../browser/frames/element.ts';
import { Mouse } from '../../browser/input/mouse.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { aim } from '../actions/pointer.ts';
import { GONE } from '../../cdp/errors.ts';
import { ignoring } from '../../base/errors.ts';
import type { FileInfo } from '../../protocol/inspect-api.ts';

/** Drags the files over the zone, and lets go if it invites them. Returns those that the page then read, if it did. */
export async function dropFiles(
  page: TabScope,
  zone: Pinned,
  files: (FileInfo & { path: string })[],
): Promise<FileInfo[] | undefined> {
  const { tab, task } = page;
  const mouse = tab.use(Mouse);
  const { document } = zone;
  const { point } = await page.onTarget(zone, (at, locator) => aim(page, at, locator, 'drop'));
  await document.call('watchFileDrop', [], task);
  mouse.carry(files.map(({ path }) => path));
  try {
    await mouse.move(point, task);
    // The zone may answer by showing a layer that is to take the drop.
    await document.call('nextFrame', [], task);
    await mouse.move(point, task);
    if (await document.call('invitesDrop', [], task)) await mouse.up('left', task);
  } finally {
    mouse.abandon();
  }
  // A page that answers with a dialog or by leaving has had its event.
  const given = files.map(({ name, size }) => ({ name, size }));
  return document.call('takenFiles', [], task).catch((error: unknown) => ignoring('dialog', ...GONE)(error) ?? given);
}
