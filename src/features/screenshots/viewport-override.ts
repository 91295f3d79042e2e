import type { PageDocument } from '../../browser/frames/document.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { ignore } from '../../base/errors.ts';
import type { Posed } from '../../protocol/features/screenshot-api.ts';
import { Task } from '../../base/task.ts';

/** A page that is busy gets the call anyway, and acts on it when it can. */
const ANSWER_TIMEOUT_MS = 500;

/** Readies a tab for a screenshot. Disposing of it puts everything back, even after a time-out. */
export class ViewportOverride implements AsyncDisposable {
  readonly #touched = new Set<PageDocument>();
  #isClear = false;

  constructor(private readonly page: TabScope) {}

  /** Its blinking would make two screenshots of the same page differ. */
  async hideCaret(): Promise<void> {
    const { tab, task } = this.page;
    const frames = tab.frames.all.filter((frame) => !frame.parent || tab.seenFrames.has(frame));
    const documents = frames.flatMap(({ document }) => document ?? []);
    const untouched: PageDocument[] = [];
    const hide = async (document: PageDocument): Promise<void> => {
      if (!(await this.#touch(document).call('hideCaret', [], task))) untouched.push(document);
    };
    await task.within(ANSWER_TIMEOUT_MS, Promise.allSettled(documents.map(hide)));
    for (const document of untouched) this.#touched.delete(document);
  }

  async clearBackground(): Promise<void> {
    const { tab, task } = this.page;
    this.#isClear = true;
    await tab.send(tab.cdp, 'Emulation.setDefaultBackgroundColorOverride', { color: { r: 0, g: 0, b: 0, a: 0 } }, task);
  }

  /** For a picture that goes beyond the viewport. */
  async unfold(): Promise<void> {
    const { tab, task } = this.page;
    const main = this.#touch(await tab.document(task));
    await main.call('hideScrollbar', [], task);
    const show = (document: PageDocument): Promise<void> => this.#touch(document).call('showSkipped', [], task);
    const frames = tab.frames.all.flatMap(({ document, parent }) => (parent && document ? show(document) : []));
    await Promise.all([show(main), task.within(ANSWER_TIMEOUT_MS, Promise.allSettled(frames))]);
  }

  pose(document: PageDocument, id: number): Promise<Posed> {
    return this.#touch(document).call('pose', [{ by: 'id', id }], this.page.task);
  }

  /** A frame of another origin is drawn only once it has learnt that it is on screen. */
  async drawn(document: PageDocument): Promise<void> {
    for (let frames = 0; frames < 3; frames++) await document.call('nextFrame', [], this.page.task);
  }

  #touch(document: PageDocument): PageDocument {
    this.#touched.add(document);
    return document;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#isClear) this.page.tab.cdp.post('Emulation.setDefaultBackgroundColorOverride', {});
    using task = new Task(ANSWER_TIMEOUT_MS);
    await Promise.all([...this.#touched].map((document) => document.call('unpose', [], task).catch(ignore)));
  }
}
