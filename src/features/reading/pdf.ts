/** The text of the PDF that a frame shows. It comes from the captured response, so no form is sent again. */
import type { Frame } from '../../browser/frames/frame.ts';
import type { Contexts } from '../../command/define.ts';
import { PagehandError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import type { Content } from '../../protocol/inspect-api.ts';
import { Network } from '../network/network.ts';
import { Child } from '../shared/child-process.ts';
import type { PdfJob } from './pdf-text.ts';

export async function pdfContent(frame: Frame, { session, task, note }: Contexts['tab']): Promise<Content[]> {
  const network = session.use(Network);
  const [address] = frame.url.split('#');
  const request = network.all.findLast(
    ({ frameId, type, url }) => frameId === frame.id && type === 'Document' && url.split('#')[0] === address,
  );
  using child = new Child<PdfJob>(`${import.meta.dir}/pdf-text.ts`, task);
  task.waitingFor = 'the PDF to arrive';
  if (request) await network.finished.until(() => request.endedAt !== undefined, task);
  const body = request
    ? await network.bodies.read(request, 'response', task)
    : { missing: 'its request is not in the capture' };
  if ('missing' in body)
    throw new PagehandError('no-body', `the PDF is not kept: ${body.missing}`, 'pagehand screenshot');
  task.waitingFor = "the PDF's text";
  const pages = await child.run(body.bytes.toBase64());
  const blank = pages.filter((text) => !text.trim()).length;
  if (blank > 0) note(`the PDF has ${plural(blank, 'page')} with no text, as scans are; see: pagehand screenshot`);
  return pages.flatMap((text, index): Content[] => [
    ...(pages.length > 1 ? [{ tag: 'h2', children: [`Page ${index + 1}`] }] : []),
    { tag: 'p', children: text.split('\n').flatMap((line) => [line, { tag: 'br', children: [] }]) },
  ]);
}
