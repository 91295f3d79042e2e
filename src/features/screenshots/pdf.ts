import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { readStream } from '../../cdp/stream.ts';
import { refusePersonsPassword } from './shown-secrets.ts';

export async function printPdf({ tab, task }: TabScope, landscape = false): Promise<AsyncIterable<Uint8Array>> {
  await refusePersonsPassword(tab, task);
  task.waitingFor = 'the page to be printed';
  task.progress('printing');
  const params = { landscape, printBackground: true, preferCSSPageSize: true, transferMode: 'ReturnAsStream' } as const;
  const { stream } = await tab.send(tab.cdp, 'Page.printToPDF', params, task);
  return readStream(tab.cdp, stream as string, task);
}
