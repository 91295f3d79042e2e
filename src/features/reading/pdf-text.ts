/** A PDF's text, page by page. Runs in a child process. */
import { extractText } from 'unpdf';
import { messageOf, PagehandError } from '../../base/errors.ts';
import { serveJob } from '../shared/child-process.ts';

export interface PdfJob {
  /** In base64. */
  job: string;
  result: string[];
}

serveJob<PdfJob>(async (base64) => {
  const { text } = await extractText(Uint8Array.fromBase64(base64)).catch((error: unknown) => {
    throw new PagehandError('bad-file', `the PDF cannot be read: ${messageOf(error)}`, 'pagehand screenshot');
  });
  return text;
});
