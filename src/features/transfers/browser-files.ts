/** The browser's own disk, which may be on another machine. A file input that no page can see is the way to it. */
import { TabScope } from '../../browser/frames/tab-scope.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { ignore } from '../../base/errors.ts';
import { Task } from '../../base/task.ts';

const CHUNK = 4 * 1024 * 1024;
/** For each step, so a large file may take as long as it needs. */
const STEP_TIMEOUT_MS = 60_000;

/** Whether the browser finds a file of this size at the path. */
export async function browserSees(document: PageDocument, path: string, size: number, task: Task): Promise<boolean> {
  const id = await openFile(document, path, task);
  const seen = await document.call('closeFile', [id], task);
  return seen === size;
}

async function openFile(document: PageDocument, path: string, task: Task): Promise<number> {
  const id = await document.call('spareInput', [], task);
  using input = await document.element(id, task);
  await document.frame.tab.send(
    document.cdp,
    'DOM.setFileInputFiles',
    { objectId: input.objectId, files: [path] },
    task,
  );
  return id;
}

/** Reads through `origin`, or through another tab once that has closed. A navigation only interrupts it. */
export async function* readBrowserFile(origin: Tab, path: string): AsyncGenerator<Uint8Array> {
  const { browser } = origin;
  using task = new Task(STEP_TIMEOUT_MS);
  task.waitingFor = 'a page to read the file through';
  let open: { document: PageDocument; id: number } | undefined;
  try {
    for (let offset = 0; ; offset += CHUNK) {
      task.restart(STEP_TIMEOUT_MS);
      const tab = await browser.activity.changed.until(
        () => [origin, origin.opener, browser.selected].find((each) => each?.isResponsive),
        task,
      );
      const base64 = await new TabScope(tab, task).inDocument(async (document) => {
        if (open?.document !== document) open = { document, id: await openFile(document, path, task) };
        return document.call('readFile', [open.id, offset, CHUNK], task);
      });
      const bytes = Uint8Array.fromBase64(base64);
      yield bytes;
      if (bytes.length < CHUNK) return;
    }
  } finally {
    open?.document.call('closeFile', [open.id], task).catch(ignore);
  }
}
