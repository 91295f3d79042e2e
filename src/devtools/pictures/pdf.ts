import type { Page } from '../../browser/page.ts';
import { readStream } from '../../cdp/stream.ts';
import { writeChunks } from '../capture-file.ts';

/** Returns the file's size. */
export async function savePdf({ tab, task }: Page, path: string, landscape = false): Promise<number> {
  task.waitingFor = 'the page to be printed';
  task.progress('printing');
  const params = { landscape, printBackground: true, preferCSSPageSize: true, transferMode: 'ReturnAsStream' } as const;
  const { stream } = await tab.send(tab.cdp, 'Page.printToPDF', params, task);
  return writeChunks(path, readStream(tab.cdp, stream as string, task));
}
