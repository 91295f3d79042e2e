/** The picture, and the marks on it. */
import type { ViewState } from '../../protocol/features/live-view.ts';

import { byId, place } from './dom.ts';

export async function drawFrame(jpeg: Blob): Promise<void> {
  const canvas = byId<HTMLCanvasElement>('picture');
  const bitmap = await createImageBitmap(jpeg);
  const { width, height } = bitmap;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  byId('screen').style.setProperty('--ratio', `${width / height}`);
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
  bitmap.close();
}

export function showMarks({ ask, marked, viewport }: ViewState): void {
  for (const [id, rect] of Object.entries({ hovered: ask?.hovered?.rect, marked })) {
    byId(id).hidden = !rect || !viewport;
    if (rect && viewport) place(byId(id), rect, viewport);
  }
}
