/** Chrome shows a PDF by putting a page of its own in the response's place. */
import type { Tab } from '../../../browser/tabs/tab.ts';
import { Task } from '../../../base/task.ts';
import { fetchInPage } from '../resend/page-fetch.ts';
import type { CapturedRequest } from './request.ts';

const VIEWER = 'chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/';
const TIMEOUT_MS = 5000;

/** The viewer loads an inner page under the PDF's address, and no server hears of that. */
export function isViewerFrame(tab: Tab | undefined, frameId: string | undefined): boolean {
  return tab?.frames.get(frameId)?.parent?.url.startsWith(VIEWER) ?? false;
}

/** For these the browser keeps only the viewer's page as the body. */
export function isLocalPdf({ type, mimeType, url }: CapturedRequest): boolean {
  return type === 'Document' && mimeType === 'application/pdf' && url.startsWith('blob:');
}

export async function blobBytes({ tab, frameId, url }: CapturedRequest, most: number): Promise<Buffer> {
  using task = new Task(TIMEOUT_MS);
  const document = await tab?.frames.get(frameId)?.ready(task);
  const response = document && (await fetchInPage(document, 'own', { url, init: {}, read: most, binary: true }, task));
  if (response?.text === undefined) throw new Error('the blob has been revoked, or is too large');
  return Buffer.from(response.text, 'base64');
}
